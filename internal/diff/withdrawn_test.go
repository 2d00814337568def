package diff_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
)

func TestWithdrawnUndoesWhatHasNoSuccessor(t *testing.T) {
	const (
		check   = "@@ -10,2 +10,3 @@ func save\n open\n+check\n write\n"
		limit   = "@@ -50,1 +51,1 @@\n-max = 1\n+max = 2\n"
		noCheck = "@@ -10,3 +10,2 @@ func save\n open\n-check\n write\n"
	)
	withheld := forge.Patch{Path: "a", Withheld: true}
	earlier := []forge.Patch{patch("a", check+limit), patch("new", "@@ -0,0 +1 @@\n+x\n")}
	for name, c := range map[string]struct {
		current []forge.Patch
		want    map[string]string
	}{
		"nothing":       {earlier, map[string]string{}},
		"a rebase":      {[]forge.Patch{patch("a", "@@ -70,1 +70,2 @@\n+check\n write\n@@ -90,1 +91,1 @@\n-max = 1\n+max = 2\n"), earlier[1]}, map[string]string{}},
		"edits":         {[]forge.Patch{patch("a", check+"@@ -50,1 +51,1 @@\n-max = 1\n+max = 3\n"), patch("new", "@@ -0,0 +1 @@\n+y\n")}, map[string]string{}},
		"a hidden diff": {[]forge.Patch{withheld, earlier[1]}, map[string]string{}},
		"a hunk":        {[]forge.Patch{patch("a", limit), earlier[1]}, map[string]string{"a": noCheck}},
		"a replacement": {[]forge.Patch{patch("a", check), earlier[1]}, map[string]string{"a": "@@ -51,1 +50,1 @@\n-max = 2\n+max = 1\n"}},
		"a rename":      {[]forge.Patch{{Path: "b", OldPath: "a", Status: forge.Renamed, Text: check + limit}, earlier[1]}, map[string]string{}},
		"a file":        {earlier[:1], map[string]string{"new": "@@ -1,1 +0,0 @@\n-x\n"}},
		"a hunk, with another moved into its place": {
			[]forge.Patch{patch("a", "@@ -10,1 +10,1 @@\n-max = 1\n+max = 2\n"), earlier[1]}, map[string]string{"a": noCheck},
		},
	} {
		got := map[string]string{}
		for _, p := range diff.Withdrawn(earlier, c.current) {
			if got[p.Path] = p.Text; p.Status != diff.TakenBack {
				t.Errorf("%s: %s has the status %q", name, p.Path, p.Status)
			}
		}
		if d := cmp.Diff(c.want, got); d != "" {
			t.Errorf("%s: %s", name, d)
		}
	}
}
