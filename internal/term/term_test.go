package term_test

import (
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/glamour"
	"pgregory.net/rapid"

	"gh-prgenie/internal/forge/sample"
	"gh-prgenie/internal/term"
)

func TestClean(t *testing.T) {
	for in, want := range map[string]string{
		"plain\ttext\n日本語 👩‍💻":      "plain\ttext\n日本語 👩‍💻",
		"a\r\nb\r":                  "a\nb",
		"safe\rforged":              "safe␍forged",
		"\x1b]52;c;aGk=\a":          "␛]52;c;aGk=␇",
		"\u009b2J \x9b \x7f":        "�2J � �",
		"admin\u202e\u2066":         "admin��",
		"&#27;[8m &#x1b; &#27 ":     "␛[8m ␛ ␛ ",
		"&#009A &Tab;":              "␉A ␉",
		"&rlm; &amp;#27;":           "� ␛",
		"a &amp; b &lt; &#10; a&&b": "a &amp; b &lt; &#10; a&&b",
	} {
		if got := term.Clean(in); got != want {
			t.Errorf("Clean(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestLine(t *testing.T) {
	if got, want := term.Line(" Fix\r\n\tthe \x1b[31mbug\u2028now "), "Fix the ␛[31mbug now"; got != want {
		t.Errorf("Line = %q, want %q", got, want)
	}
}

func obeyed(r rune) bool {
	return r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control)
}

func TestNothingSurvivesTheMarkdownRenderer(t *testing.T) {
	renderer, err := glamour.NewTermRenderer(glamour.WithStandardStyle("notty"))
	if err != nil {
		t.Fatal(err)
	}
	pieces := rapid.SampledFrom([]string{
		"&", "&", "#27", "#x1b", "#", "27", ";", "amp;", "amp", "AMP;", "#38;", "#x26;", "rlm;", "&#27;", "\x1b", "\r", "\\",
		"`", "*", "[", "](x)", "<b>", "<div>", "<!-- -->", "\n", " ", "|a|\n|-|\n|", "&amp;", "&num;", "&#35;",
	})
	sample.Check(t, func(t *rapid.T) {
		clean := term.Clean(strings.Join(rapid.SliceOfN(pieces, 1, 8).Draw(t, "pieces"), ""))
		out, err := renderer.Render(clean)
		if err != nil || strings.ContainsFunc(out, obeyed) {
			t.Fatalf("%q renders as %q, %v", clean, out, err)
		}
	})
}

func FuzzClean(f *testing.F) {
	f.Add("\x1b[2J&#27\r\n\u202e&amp;#x1b;")
	f.Fuzz(func(t *testing.T, in string) {
		clean := term.Clean(in)
		if strings.ContainsFunc(clean, obeyed) || term.Clean(clean) != clean || strings.Contains(term.Line(in), "\n") {
			t.Fatalf("Clean(%q) = %q, and Line = %q", in, clean, term.Line(in))
		}
	})
}
