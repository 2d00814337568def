package markdown_test

import (
	"strings"
	"testing"

	"gh-prgenie/internal/markdown"
)

func FuzzScan(f *testing.F) {
	f.Add("a `b` <i>c</i>\n\n```go\nd\n```\n\n|e|\n|-|\n|<b>f|\n\n[^1]: g\n\n\t- h")
	f.Fuzz(func(t *testing.T, text string) {
		if doc := markdown.Scan(text); len(doc) != len(text) {
			t.Errorf("%d kinds for %d bytes", len(doc), len(text))
		}
		// Text that was put in a block or a span must not get out of it.
		for _, code := range []string{markdown.Fenced("", text+"Z"), markdown.Code(text + "Z")} {
			if !markdown.Scan(code).IsCode(strings.LastIndexByte(code, 'Z')) || markdown.Unfinished(code) {
				t.Errorf("the text left %q", code)
			}
		}
	})
}
