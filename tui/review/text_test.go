package review

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSplit(t *testing.T) {
	for _, tt := range []struct{ text, body, suggestion, fail string }{
		{text: " words \n", body: "words"},
		{text: "before\n```suggestion\n\tnew\n```\nafter", body: "before\nafter", suggestion: "\tnew"},
		{text: "words\n```suggestion\nold\n```", body: "words"},
		{text: "```suggestion\nnew", fail: "not closed"},
		{text: "```suggestion\n```", fail: "empty"},
	} {
		body, suggestion, err := split(tt.text, "old")
		if body != tt.body || suggestion != tt.suggestion || (err != nil) != (tt.fail != "") || err != nil && !strings.Contains(err.Error(), tt.fail) {
			t.Errorf("split(%q) = %q, %q, %v", tt.text, body, suggestion, err)
		}
	}
}

func TestSplitUndoesJoin(t *testing.T) {
	line := rapid.SampledFrom([]string{"code", "\tindented", "", "```", "````", "```suggestion"})
	rapid.Check(t, func(t *rapid.T) {
		code := "x\n" + strings.Join(rapid.SliceOf(line).Draw(t, "lines"), "\n") + "\ny"
		if body, suggestion, err := split(join("why", code), "old"); body != "why" || suggestion != code || err != nil {
			t.Fatalf("got %q, %q, %v", body, suggestion, err)
		}
	})
}

func FuzzSplit(f *testing.F) {
	f.Add("a\n```suggestion\nb\n```")
	f.Fuzz(func(t *testing.T, text string) {
		if _, suggestion, _ := split(text, ""); !strings.Contains(text, suggestion) {
			t.Fatalf("%q is not in the text", suggestion)
		}
	})
}
