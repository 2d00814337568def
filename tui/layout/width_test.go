package layout_test

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"gh-prgenie/internal/forge/sample"
	"gh-prgenie/tui/layout"
)

func TestWidthAgreesWithCountingClusters(t *testing.T) {
	piece := rapid.OneOf(
		rapid.StringMatching(`[ -~\x{2190}-\x{28ff}·×–“”•…]{0,6}`),
		rapid.SampledFrom([]string{"\x1b[0m", "\x1b[38;2;1;2;3m", "\x1b[m", "\x1b[2J", "\x1b[", "\t", "\xff", "\ufe0f", "\u200d", "\u0301", "\u20e3", "文", "👩", "🏽"}),
	)
	sample.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 0, 5).Draw(t, "pieces"), "")
		if got, want := layout.Width(text), ansi.StringWidth(text); got != want {
			t.Errorf("%q takes %d cells, want %d", text, got, want)
		}
	})
}
