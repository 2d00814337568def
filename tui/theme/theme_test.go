package theme

import (
	"testing"

	"github.com/muesli/termenv"
)

func TestIsDark(t *testing.T) {
	for _, tt := range []struct {
		setting, colorFGBG string
		want               bool
	}{
		{"auto", "", true}, {"auto", "15;0", true}, {"auto", "0;15", false}, {"", "0;default;7", false},
		{"auto", "default;default", true}, {"light", "15;0", false}, {"dark", "0;15", true},
	} {
		if got := IsDark(tt.setting, tt.colorFGBG); got != tt.want {
			t.Errorf("IsDark(%q, %q) = %v, want %v", tt.setting, tt.colorFGBG, got, tt.want)
		}
	}
}

func TestDepthOfColour(t *testing.T) {
	for profile, want := range map[termenv.Profile]string{
		termenv.Ascii:   "x",
		termenv.ANSI:    "\x1b[91mx\x1b[39m",
		termenv.ANSI256: "\x1b[48;5;237m\x1b[38;5;210mx\x1b[39m\x1b[49m",
	} {
		th := New(true, profile)
		if got := th.Selected.Render(th.Bad.Render("x")); got != want {
			t.Errorf("%s: got %q, want %q", profile.Name(), got, want)
		}
	}
}
