// Package theme holds the console's colours for light, dark and colourless
// terminals.
package theme

import (
	"strconv"
	"strings"

	"github.com/muesli/termenv"
)

// Style is a way to draw text. It undoes only what it set, so coloured text
// can sit on a background, and it costs one concatenation.
type Style struct{ on, off string }

// Render returns s in the style.
func (st Style) Render(s string) string {
	if s == "" {
		return s
	}
	return st.on + s + st.off
}

// Theme is the set of styles for one kind of terminal.
type Theme struct {
	Dark    bool
	Profile termenv.Profile

	Bold, Dim, Accent, Active Style
	Good, Warn, Bad, Special  Style
	// Rule draws borders and separators.
	Rule Style
	// Match marks what a search found.
	Match Style
	// Selected, Added and Removed are backgrounds. With few colours they do
	// nothing, so a mark in the text has to say the same.
	Selected, Added, Removed Style
	// The colours of source code.
	Keyword, Literal, Name Style
}

// shade is a colour as RGB, as one of 256 and as one of 16.
type shade struct{ rgb, extended, basic string }

// New returns the theme for a background and a depth of colour.
func New(dark bool, profile termenv.Profile) *Theme {
	code := func(onDark, onLight shade, background bool) string {
		s := onLight
		if dark {
			s = onDark
		}
		name := map[termenv.Profile]string{termenv.TrueColor: s.rgb, termenv.ANSI256: s.extended, termenv.ANSI: s.basic}[profile]
		if name == "" {
			return ""
		}
		return profile.Color(name).Sequence(background)
	}
	text := func(onDark, onLight shade) Style { return sgr(code(onDark, onLight, false), "39") }
	fill := func(onDark, onLight shade) Style { return sgr(code(onDark, onLight, true), "49") }

	t := &Theme{
		Dark:     dark,
		Profile:  profile,
		Bold:     sgr("1", "22"),
		Match:    sgr("7", "27"),
		Dim:      text(shade{"#9198a1", "246", ""}, shade{"#59636e", "241", ""}),
		Rule:     text(shade{"#4b535d", "240", "8"}, shade{"#b7bfc7", "249", "8"}),
		Accent:   text(shade{"#58a6ff", "75", "12"}, shade{"#0969da", "26", "4"}),
		Good:     text(shade{"#56d364", "77", "10"}, shade{"#1a7f37", "28", "2"}),
		Warn:     text(shade{"#e3b341", "179", "11"}, shade{"#9a6700", "130", "3"}),
		Bad:      text(shade{"#ff7b72", "210", "9"}, shade{"#cf222e", "160", "1"}),
		Special:  text(shade{"#d2a8ff", "183", "13"}, shade{"#8250df", "92", "5"}),
		Literal:  text(shade{"#a5d6ff", "153", "14"}, shade{"#0a3069", "24", "6"}),
		Selected: fill(shade{"#263247", "237", ""}, shade{"#dceafc", "254", ""}),
		Added:    fill(shade{"#14301f", "22", ""}, shade{"#dafbe1", "194", ""}),
		Removed:  fill(shade{"#3a1b1f", "52", ""}, shade{"#ffebe9", "224", ""}),
	}
	t.Active = Style{t.Accent.on + "\x1b[1;4m", "\x1b[22;24m" + t.Accent.off}
	t.Keyword, t.Name = t.Bad, t.Special
	return t
}

func sgr(on, off string) Style {
	if on == "" {
		return Style{}
	}
	return Style{"\x1b[" + on + "m", "\x1b[" + off + "m"}
}

// IsDark decides the background from the user's setting ("light", "dark" or
// anything else for automatic) and the COLORFGBG variable. The terminal is
// never asked, so with neither it is dark.
func IsDark(setting, colorFGBG string) bool {
	if setting == "light" || setting == "dark" {
		return setting == "dark"
	}
	background, err := strconv.Atoi(colorFGBG[strings.LastIndexByte(colorFGBG, ';')+1:])
	return err != nil || background < 7 || background == 8
}
