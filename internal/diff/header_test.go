package diff_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"gh-prgenie/internal/diff"
)

func TestHeadersGiveThePath(t *testing.T) {
	const hunk = "@@ -1 +1 @@\n-old\n+new\n"
	for name, c := range map[string]struct{ header, old, path string }{
		"trailing spaces":        {"diff --git a/src/x.go b/src/x.go  \nindex 1..2 100644 \n--- a/src/x.go \n+++ b/src/x.go \n", "", "src/x.go"},
		"trailing spaces, plain": {"--- a/src/x.go \n+++ b/src/x.go  \n", "", "src/x.go"},
		"a name ending in space": {"diff --git a/x  b/x \n--- a/x \t\n+++ b/x \t\n", "", "x "},
		"no prefix":              {"diff --git src/x.go src/x.go\nindex 1..2 100644\n--- src/x.go\n+++ src/x.go\n", "", "src/x.go"},
		"no prefix, at the root": {"diff --git x.go x.go\n--- x.go\n+++ x.go\n", "", "x.go"},
		"no prefix, folder a":    {"diff --git a/x y.go a/x y.go\n--- a/x y.go\t\n+++ a/x y.go\t\n", "", "a/x y.go"},
		"no prefix, quoted":      {`diff --git "d/\303\251" "d/\303\251"` + "\n" + `--- "d/\303\251"` + "\n" + `+++ "d/\303\251"` + "\n", "", "d/é"},
		"no prefix, renamed": {
			"diff --git a/x.go lib/y.go\nsimilarity index 50%\nrename from a/x.go\nrename to lib/y.go\n--- a/x.go\n+++ lib/y.go\n", "a/x.go", "lib/y.go",
		},
		"mnemonic prefixes": {"diff --git i/src/x.go w/src/x.go\n--- i/src/x.go\n+++ w/src/x.go\n", "", "src/x.go"},
	} {
		t.Run(name, func(t *testing.T) {
			patches, err := diff.Split(c.header + hunk)
			if err != nil {
				t.Fatal(err)
			}
			if d := cmp.Diff([]string{c.old, c.path}, []string{patches[0].OldPath, patches[0].Path}); d != "" {
				t.Error(d)
			}
		})
	}
}
