// Package term makes untrusted text safe to show on a terminal. Titles, bodies,
// diffs and model output all pass [Clean] or [Line] first.
package term

import (
	"html"
	"regexp"
	"strings"
	"unicode"
)

// entity matches a character reference, also one whose ampersand is itself escaped.
var entity = regexp.MustCompile(`&(?:amp;)*(#[0-9]+;?|#[xX][0-9a-fA-F]+;?|[a-zA-Z]+;)`)

// Clean returns s with nothing that a terminal would obey. Line ends become
// "\n" and tabs stay. Every other control or bidirectional character becomes a
// visible stand-in, as does an HTML entity for one, because the Markdown
// renderer decodes entities.
func Clean(s string) string {
	s = strings.TrimSuffix(strings.ReplaceAll(s, "\r\n", "\n"), "\r")
	s = strings.Map(Visible, s)
	if !strings.Contains(s, "&") {
		return s
	}
	return entity.ReplaceAllStringFunc(s, func(match string) string {
		decoded := html.UnescapeString("&" + entity.FindStringSubmatch(match)[1])
		// Callers expand the tabs that they see, and would miss this one.
		if shown := strings.ReplaceAll(strings.Map(Visible, decoded), "\t", "␉"); shown != decoded {
			return shown
		}
		return match
	})
}

// Line is [Clean] for a place that has one line: each run of white space
// becomes one space.
func Line(s string) string { return Clean(strings.Join(strings.Fields(s), " ")) }

// Visible returns r, or a printable stand-in if r is a control or
// bidirectional character other than a line feed or a tab. Replacing, unlike
// removing, cannot join harmless neighbours into something harmful.
func Visible(r rune) rune {
	switch {
	case r == '\n', r == '\t', r >= ' ' && r <= '~':
		return r
	case r < ' ':
		return '␀' + r
	case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
		return unicode.ReplacementChar
	}
	return r
}
