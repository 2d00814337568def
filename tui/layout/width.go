package layout

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// The blocks from arrows to Braille hold what the console draws with. No
// character in them joins another of them, or a letter, into one cluster.
const firstSymbol, lastSymbol = '\u2190', '\u28ff'

// symbolWidths has the cells of those characters, and of the punctuation that goes with them.
var symbolWidths = sync.OnceValue(func() (widths *[lastSymbol + 1]uint8) {
	widths = new([lastSymbol + 1]uint8)
	for r := rune(firstSymbol); r <= lastSymbol; r++ {
		widths[r] = uint8(ansi.StringWidth(string(r)))
	}
	for _, r := range "·×–“”•…" {
		widths[r] = uint8(ansi.StringWidth(string(r)))
	}
	return widths
})

// Width returns the cells that s takes. Finding clusters would be most of a
// frame's time, so text that can have none is only counted.
func Width(s string) int {
	cells, symbols := 0, symbolWidths()
	for rest := s; rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		switch {
		case ' ' <= r && r <= '~':
			cells++
		case r <= lastSymbol && symbols[r] > 0:
			cells += int(symbols[r])
		default:
			if size = styleLength(rest); size == 0 {
				return ansi.StringWidth(s)
			}
		}
		rest = rest[size:]
	}
	return cells
}

// styleLength returns the bytes of the sequence that sets a style at the start of s, if there is one.
func styleLength(s string) int {
	parameters, found := strings.CutPrefix(s, "\x1b[")
	end := strings.TrimLeft(parameters, "0123456789;")
	if !found || !strings.HasPrefix(end, "m") {
		return 0
	}
	return len(s) - len(end) + 1
}

var keycap = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([0-9#*])\x{fe0f}(\x{20e3}?)`) })

// cuttable returns s, as wide as it was, with each keycap emoji as its narrow form
// and a blank. The ansi package measures a keycap as two cells, but cuts it as one.
func cuttable(s string) string {
	if !strings.Contains(s, "\ufe0f") {
		return s
	}
	return keycap().ReplaceAllString(s, "$1$2 ")
}
