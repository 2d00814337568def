package markdown_test

import (
	"strings"
	"testing"

	"gh-prgenie/internal/markdown"
)

func TestTangledStartsPastTheLimit(t *testing.T) {
	for _, unit := range []string{">", "> ", "- ", "*\t", "12. ", "1) ", "[a]("} {
		line := strings.Repeat(unit, markdown.MaxPerLine)
		if markdown.Tangled(line + "x\n" + line) {
			t.Errorf("two lines with %q at the limit are tangled", unit)
		}
		if !markdown.Tangled("Intro\r\n" + line + unit + "x") {
			t.Errorf("a line with %q past the limit is not tangled", unit)
		}
	}
	for _, unit := range []string{"-", "1 ", "a > "} {
		if markdown.Tangled(strings.Repeat(unit, 10*markdown.MaxPerLine)) {
			t.Errorf("a line of %q, which opens nothing, is tangled", unit)
		}
	}
}
