package mdview

import (
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
	"pgregory.net/rapid"

	"gh-prgenie/internal/forge/sample"
)

func plain(lines []string) string { return ansi.Strip(strings.Join(lines, "\n")) }

func TestRender(t *testing.T) {
	tests := []struct{ name, source, want string }{
		{"emphasis is drawn, not spelled", "a **bold** word", "a bold word"},
		{"a list", "- one\n- two", "• one\n• two"},
		{"CRLF", "one\r\n\r\ntwo\r\n", "one\n\ntwo"},
		{"a marker is hidden", "<!-- prgenie:triage -->\nText", "Text"},
		{"empty", "", ""},
		{"an entity for escape stays text", "&#27;[8mseen", "␛[8mseen"},
		{"a harmless entity is decoded", "**a** &amp; b", "a & b"},
		{"an entity that markup splits stays text", "~~&`#27;[8m`seen~~", "~~&`#27;[8m`seen~~"},
		{"an unfinished entity in HTML stays text", "<div>&#7</div>", "<div>&#7</div>"},
		{"deep quotes fall back to plain", strings.Repeat(">", 30) + " x", strings.Repeat(">", 30) + " x"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			if got := plain(New(true, termenv.TrueColor).Render(tt.source, 40)); got != tt.want {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}

func TestNestingAndSizeAreCapped(t *testing.T) {
	var stairs strings.Builder
	for depth := range 90 {
		stairs.WriteString(strings.Repeat("  ", depth) + "- **x**\n")
	}
	for name, source := range map[string]string{
		"quotes":  strings.Repeat("> ", 200) + "**x**",
		"bullets": strings.Repeat("- ", 200) + "**x**",
		"stairs":  stairs.String(),
		"size":    strings.Repeat("**x** ", maxBytes/5),
	} {
		if !strings.Contains(plain(New(true, termenv.ANSI256).Render(source, 80)), "**x**") {
			t.Errorf("%s: was rendered, want it plain", name)
		}
	}
}

func TestCached(t *testing.T) {
	r := New(false, termenv.Ascii)
	r.Render("text", 20)
	if lines, ok := r.Cached("text", 20); !ok || strings.Join(lines, "") != "text" {
		t.Errorf("Cached = %q, %v, want the rendered text with no sequence", lines, ok)
	}
	if _, ok := r.Cached("text", 21); ok {
		t.Error("another width was found in the cache")
	}
}

var (
	style   = regexp.MustCompile(`\x1b\[[0-9;]*m`)
	control = regexp.MustCompile(`[\x00-\x1f\x7f\x{80}-\x{9f}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)
)

func checkSafe(t interface{ Fatalf(string, ...any) }, source string) {
	for _, line := range New(true, termenv.ANSI256).Render(source, 30) {
		if control.MatchString(style.ReplaceAllString(line, "")) || strings.Contains(line, "\x1b[8m") || ansi.StringWidth(line) > 30 {
			t.Fatalf("%q gave the line %q", source, line)
		}
	}
}

func TestOutputIsSafeAndFits(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		"\x1b]52;c;eA==\a", "\x1b[8m", "&#27;[8m", "&#x1b", "&amp;#27;[8m", "&#<b></b>27;[8m", "&", "#27;[8m", "\\", "*", "\u202e", "&rlm;", "\r", "\n", "\t",
		"`", "~~", "<div>", "&#7", "```\n", "> ", "- ", "|a|b|\n|-|-|\n", "[x](y)", "<b>", "日本語のテキスト日本語のテキスト", "👩‍💻", strings.Repeat("1\ufe0f\u20e3", 20), "https://example.org/" + strings.Repeat("x", 50),
	})
	sample.Check(t, func(t *rapid.T) { checkSafe(t, strings.Join(rapid.SliceOfN(piece, 0, 12).Draw(t, "pieces"), "")) })
}

func FuzzRender(f *testing.F) {
	f.Add("# a\n&#27;[8m `&#x1b;`")
	f.Fuzz(func(t *testing.T, source string) { checkSafe(t, source) })
}
