package markdown_test

import (
	"strings"
	"testing"

	"gh-prgenie/internal/markdown"
)

func TestScan(t *testing.T) {
	for source, want := range map[string]markdown.Kind{
		"a X":                          markdown.Prose,
		"a `X`":                        markdown.Span,
		"a `X":                         markdown.Prose,
		"```\nX\n```":                  markdown.Block,
		"> - ~~~\n>   X":               markdown.Block,
		"    X":                        markdown.Block,
		"<div>\n`X`":                   markdown.HTML,
		"<details>\n\n`X`":             markdown.Span,
		"|a|\n|-|\n|<b title=X>|":      markdown.CellTag,
		"a <b title=X>":                markdown.HTML,
		"|a|b|\n|-|-|\n|`a|X`|":        markdown.Prose,
		"a[^1]\n\n[^1]: note\n\n    X": markdown.Prose,
		"https://example.org/` X `":    markdown.Prose,
	} {
		if got := markdown.Scan(source)[strings.Index(source, "X")]; got != want {
			t.Errorf("the X in %q is of kind %d, want %d", source, got, want)
		}
	}
}

func TestUnfinished(t *testing.T) {
	for source, want := range map[string]bool{
		"": false, "```\ncode\n```\n": false, "> ```\n> code": false, "````\ncode\n```": true, "<!-- open": true,
	} {
		if got := markdown.Unfinished(source); got != want {
			t.Errorf("Unfinished(%q) = %v, want %v", source, got, want)
		}
	}
}

func TestFencedCannotBeLeft(t *testing.T) {
	if got, want := markdown.Fenced("go", "a\n```\nb"), "````go\na\n```\nb\n````"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
