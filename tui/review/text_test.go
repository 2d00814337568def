package review

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/sample"
)

func TestSplit(t *testing.T) {
	for _, tt := range []struct{ text, body, suggestion, fail string }{
		{text: " words \n", body: "words"},
		{text: "before\n```suggestion\n\tnew\n```\nafter", body: "before\nafter", suggestion: "\tnew"},
		{text: "words\n```suggestion\nold\n```", body: "words"},
		{text: "```suggestion\nnew", fail: "not closed"},
		{text: "```suggestion\n```", fail: "empty"},
		{text: "```suggestion\n\n```", suggestion: "\n"},
	} {
		body, suggestion, err := split(tt.text, "old")
		if body != tt.body || suggestion != tt.suggestion || (err != nil) != (tt.fail != "") || err != nil && !strings.Contains(err.Error(), tt.fail) {
			t.Errorf("split(%q) = %q, %q, %v", tt.text, body, suggestion, err)
		}
	}
}

func TestSplitUndoesJoin(t *testing.T) {
	line := rapid.SampledFrom([]string{"code", "\tindented", "", "```", "````", "```suggestion"})
	sample.Check(t, func(t *rapid.T) {
		code := asSuggestion(strings.Join(rapid.SliceOf(line).Draw(t, "lines"), "\n"))
		if body, suggestion, err := split(join("why", code), "old"); body != "why" || suggestion != code || err != nil {
			t.Fatalf("got %q, %q, %v", body, suggestion, err)
		}
	})
}

func TestDeletionKeepsANeighbour(t *testing.T) {
	patch := forge.Patch{Text: "@@ -0,0 +1,3 @@\n+one\n+two\n+three\n",
		Path: "f"}
	files := diff.Parse([]forge.Patch{patch})
	at := func(from, to int) forge.Anchor {
		return forge.Anchor{Path: "f", Side: forge.Right, StartLine: from, Line: to}
	}
	for _, tt := range []struct {
		lines, want forge.Anchor
		kept        string
	}{{at(0, 2), at(1, 2), "one"}, {at(1, 2), at(1, 3), "three"}, {at(1, 3), at(1, 3), ""}} {
		if got, kept, err := deletion(files, tt.lines); got != tt.want || kept != tt.kept || (err != nil) != (kept == "") {
			t.Errorf("deletion(%v) = %v, %q, %v", tt.lines, got, kept, err)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("a\n```suggestion\nb\n```")
	f.Fuzz(func(t *testing.T, text string) {
		if _, suggestion, _ := split(text, ""); !strings.Contains(text, suggestion) {
			t.Fatalf("%q is not in the text", suggestion)
		}
	})
}
