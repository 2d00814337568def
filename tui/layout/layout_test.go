package layout

import (
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
	"pgregory.net/rapid"

	"gh-prgenie/internal/forge/sample"
	"gh-prgenie/tui/theme"
)

func TestFitAndWrapKeepToTheWidth(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a", "word", " ", "-", "日本", "👩‍💻", "1\ufe0f\u20e3", "#\ufe0f", "a\ufe0f", "é", "\x1b[1mb\x1b[22m"})
	sample.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 0, 30).Draw(t, "text"), "")
		width := rapid.IntRange(2, 30).Draw(t, "width")
		if got := Width(Fit(text, width)); got != width {
			t.Fatalf("Fit is %d wide", got)
		}
		if got := Width(From(text, width)); got != max(0, Width(text)-width) {
			t.Fatalf("From is %d wide", got)
		}
		if got := Width(Tail(text, width)); got > width {
			t.Fatalf("Tail is %d wide", got)
		}
		for _, line := range Wrap(text, width) {
			if Width(line) > width {
				t.Fatalf("Wrap gave %q", line)
			}
		}
	})
}

func TestAge(t *testing.T) {
	const day = 24 * time.Hour
	for d, want := range map[time.Duration]string{-day: "0m", 59 * time.Minute: "59m", 47 * time.Hour: "47h", 99 * day: "99d", 400 * day: "13mo", 1100 * day: "3y"} {
		if got := Age(d); got != want {
			t.Errorf("Age(%v) = %q, want %q", d, got, want)
		}
	}
}

func TestTabsScrollToTheActiveOne(t *testing.T) {
	var tabs Tabs
	got := ansi.Strip(tabs.Draw(theme.New(true, termenv.Ascii), []string{"first", "second", "third"}, 2, 18))
	if want := "…second │ third"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if i, ok := tabs.At(12); !ok || i != 2 {
		t.Errorf("At(12) = %d, %v, want the third", i, ok)
	}
}
