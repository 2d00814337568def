package diff_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/sample"
)

// options counts a byte as a token.
func options(budget, parts int) diff.Options {
	return diff.Options{
		Budget: budget, Parts: parts, Contents: map[string]forge.File{},
		Tokens:    func(s string) int { return len(s) },
		Ignored:   func(path string) bool { return path == "ignored.go" },
		Sensitive: func(path string) bool { return strings.HasPrefix(path, "auth/") },
	}
}

func withStatus(p forge.Patch, status forge.FileStatus) forge.Patch {
	p.Status = status
	return p
}

func TestPackOrdersAndSkips(t *testing.T) {
	const add, remove, banner = "@@ -0,0 +1 @@\n+x\n", "@@ -1 +0,0 @@\n-x\n", "@@ -0,0 +1 @@\n+// @generated\n"
	got := diff.Pack(diff.Parse([]forge.Patch{
		patch("README.md", add), patch("a_test.go", add), patch("hides.go", banner), patch("a\n=== b", add),
		{Path: "moved.go", OldPath: "auth/was.go", Status: forge.Renamed},
		withStatus(patch("auth/check.go", remove), forge.Deleted),
		withStatus(patch("gone.go", remove), forge.Deleted),
		withStatus(patch("made.go", banner), forge.Added),
		patch("go.sum", add), patch("x/vendor/y.go", add), patch("ignored.go", add), patch("cut.go", "@@ -1,5 +1,5 @@\n-x\n"),
		{Path: "logo.png", Binary: true},
		{Path: "big.c", Withheld: true},
	}), options(1000, 8))
	want := diff.Packed{
		Parts: []string{"=== moved.go (renamed from auth/was.go)\n=== auth/check.go (deleted)\n@@ 1\n-x\n" +
			"=== hides.go\n@@ 1\n+// @generated\n=== \"a\\n=== b\"\n@@ 1\n+x\n=== a_test.go\n@@ 1\n+x\n=== README.md\n@@ 1\n+x\n"},
		Coverage: diff.Coverage{Files: 14, FilesRead: 6, Skipped: []diff.Skip{
			{"gone.go", diff.DeletedFile}, {"made.go", diff.Generated}, {"go.sum", diff.LockFile}, {"x/vendor/y.go", diff.Vendored},
			{"ignored.go", diff.Ignored}, {"cut.go", diff.Damaged}, {"logo.png", diff.Binary}, {"big.c", diff.Withheld},
		}},
	}
	if d := cmp.Diff(want, got); d != "" {
		t.Error(d)
	}
}

func TestPackWidens(t *testing.T) {
	const content = "top\nfunc f() {\n3\n4\n5\nsix\n7\neight\n9\n10\n"
	const plain = "=== a.go\n@@ 6 func f() {\n+six\n@@ 8 func f() {\n+eight\n"
	files := diff.Parse([]forge.Patch{patch("a.go", "@@ -5,0 +6 @@ func f() {\n+six\n@@ -6,0 +8 @@ func f() {\n+eight\n")})
	for _, tt := range []struct {
		name, content string
		budget        int
		enclosing     bool
		want          string
	}{
		{"more before than after", content, 500, false, "=== a.go\n@@ 4 func f() {\n 4\n 5\n+six\n 7\n+eight\n 9\n"},
		{"to the function", strings.ReplaceAll(content, "\n", "\r\n"), 500, true, "=== a.go\n@@ 2 func f() {\n func f() {\n 3\n 4\n 5\n+six\n 7\n+eight\n 9\n"},
		{"not at the price of a call", content, len(plain), true, plain},
		{"not from another revision", "new\n" + content, 500, true, plain},
	} {
		o := options(tt.budget, 8)
		o.Contents["a.go"], o.Widening = forge.File{Text: tt.content}, diff.Widening{Before: 2, After: 1, Enclosing: tt.enclosing}
		if d := cmp.Diff([]string{tt.want}, diff.Pack(files, o).Parts); d != "" {
			t.Errorf("%s: %s", tt.name, d)
		}
	}
}

func TestPackGivesUpContextThenDeletions(t *testing.T) {
	const text = "@@ -1,2 +1,3 @@\n context far\n context near\n+added\n@@ -9 +9,0 @@\n-removed\n"
	files := diff.Parse([]forge.Patch{patch("a", text), patch("auth/b", text)})
	const changes = "@@ 3\n+added\n@@ 10\n-removed\n"
	for want, skipped := range map[string][]diff.Skip{
		"=== auth/b\n" + changes + "=== a\n" + changes:     {},
		"=== auth/b\n" + changes + "=== a\n@@ 3\n+added\n": {{"a", diff.NoDeletions}},
		"=== auth/b\n" + changes:                           {{"a", diff.OverBudget}},
	} {
		got := diff.Pack(files, options(len(want), 1))
		if d := cmp.Diff([]string{want}, got.Parts) + cmp.Diff(skipped, got.Coverage.Skipped); d != "" {
			t.Error(d)
		}
	}
}

func TestPackClipsAHugeLine(t *testing.T) {
	got := diff.Pack(diff.Parse([]forge.Patch{patch("a.js", "@@ -0,0 +1,2 @@\n+"+strings.Repeat("é", 1<<19)+"\n+after\n")}), options(1002, 1))
	want := diff.Packed{
		Parts:    []string{"=== a.js\n@@ 1\n+" + strings.Repeat("é", 250) + "… [line clipped, 1048576 bytes in all]\n+after\n"},
		Coverage: diff.Coverage{Files: 1, Skipped: []diff.Skip{{"a.js", diff.Clipped}}},
	}
	if d := cmp.Diff(want, got); d != "" {
		t.Error(d)
	}
}

func TestPackSendsEachChangedLineOnceOrSaysSo(t *testing.T) {
	sample.Check(t, func(t *rapid.T) {
		var patches []forge.Patch
		for i := range rapid.IntRange(1, 6).Draw(t, "files") {
			marks := append(rapid.SliceOfN(rapid.SampledFrom([]string{" ", "+", "-"}), 0, 40).Draw(t, "marks"), "+")
			all := strings.Join(marks, "")
			var text strings.Builder
			fmt.Fprintf(&text, "@@ -1,%d +1,%d @@\n", len(all)-strings.Count(all, "+"), len(all)-strings.Count(all, "-"))
			for j, mark := range marks {
				fmt.Fprintf(&text, "%sline %d.%d\n", mark, i, j)
			}
			patches = append(patches, patch(fmt.Sprint("f", i), text.String()))
		}
		files := diff.Parse(patches)
		o := options(rapid.IntRange(40, 600).Draw(t, "budget"), rapid.IntRange(1, 8).Draw(t, "parts"))
		got := diff.Pack(files, o)
		if len(got.Parts) > o.Parts || slices.ContainsFunc(got.Parts, func(p string) bool { return len(p) > o.Budget || !strings.HasPrefix(p, "=== ") }) {
			t.Fatalf("the parts break the limits: %q", got.Parts)
		}
		sent := strings.Join(got.Parts, "")
		for _, f := range files {
			whole := !slices.ContainsFunc(f.Hunks[0].Lines, func(l diff.Line) bool {
				return l.Kind != diff.Context && strings.Count(sent, l.String()+"\n") != 1
			})
			if named := slices.ContainsFunc(got.Coverage.Skipped, func(s diff.Skip) bool { return s.Path == f.Path }); whole == named {
				t.Fatalf("%s: sent whole %t, named as skipped %t", f.Path, whole, named)
			}
		}
	})
}

func TestCoverageMarkdown(t *testing.T) {
	many := append(slices.Repeat([]diff.Skip{{"x", diff.OverBudget}}, 7), diff.Skip{Path: "a`b\n", Reason: diff.Binary})
	for want, c := range map[string]diff.Coverage{
		"PRGenie read the one changed file.": {Files: 1, FilesRead: 1},
		"PRGenie read all 3 changed files.":  {Files: 3, FilesRead: 3},
		"PRGenie read 2 of 14 changed files in full. Left out: `x`, `x`, `x`, `x`, `x` and 2 more (over budget); `` a`b  `` (binary); " +
			"4 that the forge does not list.": {Files: 14, FilesRead: 2, Skipped: many, Unlisted: 4},
	} {
		if got := c.Markdown(); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
