package finding_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"gh-prgenie/agents/finding"
	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
)

func files(start string) []diff.File {
	return diff.Parse([]forge.Patch{{
		Path: "src/café db.go",
		Text: "@@ -" + start + ",1 +" + start + ",2 @@\n-\tcheck(user)\r\n+\trows := query(name)\r\n+\treturn rows\r\n",
	}})
}

func TestPlace(t *testing.T) {
	const path, fix = "src/café db.go", "\trows := safe(name)"
	for _, tt := range []struct {
		name, path, quote, suggestion string
		line                          int
		kept                          string
	}{
		{"exact", path, "\trows := query(name)\n", fix, 5, fix},
		{"fenced, with git's prefix", "b/" + path, "```go\n\trows := query(name)\n```", "```go\n" + fix + "\n```", 5, fix},
		{"base name", "café db.go", "\trows := query(name)", fix, 5, fix},
		{"part of the line", path, "query(name)", "safe(name)", 5, ""},
		{"indentation lost", path, "rows := query(name)", "rows := safe(name)", 5, ""},
		{"no change", path, "\treturn rows", "\treturn rows", 6, ""},
		{"deleted line", path, "\tcheck(user)", fix, 5, ""},
		{"invented code", path, "\tdrop(table)", fix, 0, ""},
		{"another file", "other.go", "\treturn rows", fix, 0, ""},
	} {
		got := finding.Place(files("5"), finding.Claim{Path: tt.path, Quote: tt.quote, Line: 6, Suggestion: tt.suggestion})
		line := 0
		if got.Anchor != nil {
			line = got.Anchor.Line
		}
		if line != tt.line || got.Suggestion != tt.kept {
			t.Errorf("%s: line %d, suggestion %q; want %d, %q", tt.name, line, got.Suggestion, tt.line, tt.kept)
		}
	}
}

func TestIDOutlivesRewordingAndMoving(t *testing.T) {
	first := finding.Place(files("5"), finding.Claim{Path: "src/café db.go", Quote: "query(name)", Body: "Injection."})
	again := finding.Place(files("70"), finding.Claim{Path: "café db.go", Quote: "+ rows := query(name)", Body: "Bind it."})
	other := finding.Place(files("5"), finding.Claim{Path: "src/café db.go", Quote: "return rows", Body: "Injection."})
	if first.ID != again.ID || first.ID == other.ID {
		t.Errorf("IDs: first %s, again %s, other %s", first.ID, again.ID, other.ID)
	}
}

func TestHarsh(t *testing.T) {
	for text, want := range map[string]bool{
		"This is stupid.":                        true,
		"Did you even run it?":                   true,
		"This is garbage.":                       true,
		"This is garbage collected too early.":   false,
		"Lazy loading scraps the dumb terminal.": false,
		"Rename `stupid_hack`.":                  false,
	} {
		if got := finding.Harsh(text); got != want {
			t.Errorf("Harsh(%q) = %t", text, got)
		}
	}
}

func TestRemarks(t *testing.T) {
	got := finding.Remarks([]string{
		"", "No", "None.", "N/A", "No security concerns.", "No obvious security issues were found in this change.",
		"- No check of\nthe token", "no check of the token", "What sloppy work", "缺少检查", "Nonce reuse", "One too many",
	}, 3)
	if d := cmp.Diff([]string{"No check of the token", "缺少检查", "Nonce reuse"}, got); d != "" {
		t.Error(d)
	}
}
