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

func TestSinceIgnoresMovedHunks(t *testing.T) {
	binary := forge.Patch{Path: "logo.png", Binary: true}
	earlier := []forge.Patch{patch("a", "@@ -1 +1 @@\n-x\n+y\n"), patch("b", "@@ -1 +1 @@\n-x\n+y\n"), binary}
	const again = "@@ -50,1 +50,1 @@\n-x\n+y\n"
	current := []forge.Patch{patch("a", "@@ -8,2 +8,2 @@\n rebased\n-x\n+y\n"+again), earlier[1], binary}
	want := patch("a", again)
	want.Additions, want.Deletions = 1, 1
	if d := cmp.Diff([]forge.Patch{want}, diff.Since(earlier, current)); d != "" {
		t.Error(d)
	}
}

func newFile(lines []string) []forge.Patch {
	return []forge.Patch{patch("a", fmt.Sprintf("@@ -0,0 +1,%d @@\n+%s\n", len(lines), strings.Join(lines, "\n+")))}
}

func TestSinceKeepsOnlyTheSurroundingsOfAnEdit(t *testing.T) {
	var lines []string
	for i := range 100 {
		lines = append(lines, fmt.Sprint("step ", i+1))
	}
	for want, current := range map[string][]string{
		"@@ -0,0 +44,13 @@": slices.Replace(slices.Clone(lines), 49, 50, "edited"),
		"@@ -0,0 +44,12 @@": slices.Delete(slices.Clone(lines), 49, 50),
		"@@ -0,0 +95,7 @@":  append(slices.Clone(lines), "added"),
		"@@ -0,0 +94,6 @@":  lines[:99],
		"@@ -0,0 +1,6 @@":   lines[1:],
	} {
		got := diff.Parse(diff.Since(newFile(lines), newFile(current)))
		if len(got) != 1 || len(got[0].Hunks) != 1 || got[0].Hunks[0].Header != want {
			t.Errorf("want one hunk %s, got %v", want, got)
		}
	}
}

func TestSinceShowsEveryNewLineWhereItIs(t *testing.T) {
	line := rapid.SampledFrom([]string{"+}", "+a", "-}", "-b", " c"})
	hunk := func(lines []string) []forge.Patch {
		text := "\n" + strings.Join(lines, "\n")
		header := fmt.Sprintf("@@ -5,%d +9,%d @@", len(lines)-strings.Count(text, "\n+"), len(lines)-strings.Count(text, "\n-"))
		return []forge.Patch{patch("a", header+text+"\n")}
	}
	sample.Check(t, func(t *rapid.T) {
		lines := append(rapid.SliceOfN(line, 0, 60).Draw(t, "lines"), " c", "+end")
		added := rapid.SampledFrom([]string{"+new", "-new"}).Draw(t, "new")
		current := hunk(slices.Insert(slices.Clone(lines), rapid.IntRange(0, len(lines)).Draw(t, "at"), added))
		want, _ := diff.Locate(diff.Parse(current), "a", added, 1)
		if got, found := diff.Locate(diff.Parse(diff.Since(hunk(lines), current)), "a", added, 1); !found || got != want {
			t.Fatalf("the new line is at %v, want %v", got, want)
		}
	})
}
