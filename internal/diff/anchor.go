package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gh-prgenie/internal/forge"
)

// minFragment is the shortest part of a line that is taken to identify it.
const minFragment = 8

// Valid reports whether a forge accepts a comment at the anchor: both of its
// ends are in one hunk, on deleted lines for the left side and on others for the right.
func Valid(files []File, a forge.Anchor) bool {
	_, ok := Quote(files, a)
	return ok
}

// Quote returns the code at a valid anchor, without marks or a final newline.
func Quote(files []File, a forge.Anchor) (string, bool) {
	first := cmp.Or(a.StartLine, a.Line)
	if a.StartLine >= a.Line || a.Side != forge.Left && a.Side != forge.Right {
		return "", false
	}
	for _, h := range hunksOf(files, a.Path) {
		lines := h.side(a.Side)
		from := slices.IndexFunc(lines, func(l Line) bool { return l.number(a.Side) == first })
		to := slices.IndexFunc(lines, func(l Line) bool { return l.number(a.Side) == a.Line })
		if from < 0 || to < 0 || a.Side == forge.Left && (!lines[from].changed() || !lines[to].changed()) {
			continue
		}
		return codeOf(lines[from : to+1]), true
	}
	return "", false
}

// Overlapping returns the code of every span of at most the given lines that
// shares a line with a valid anchor.
func Overlapping(files []File, a forge.Anchor, lines int) []string {
	var quotes []string
	for _, h := range hunksOf(files, a.Path) {
		side := h.side(a.Side)
		for i, first := range side {
			for j := i; j < min(i+lines, len(side)) && first.number(a.Side) <= a.Line; j++ {
				if side[j].number(a.Side) >= cmp.Or(a.StartLine, a.Line) {
					quotes = append(quotes, codeOf(side[i:j+1]))
				}
			}
		}
	}
	return quotes
}

func codeOf(lines []Line) string {
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = l.Text
	}
	return strings.Join(texts, "\n")
}

// Place names an anchor as "path", "path:7" or "path:5-7".
func Place(a forge.Anchor) string {
	switch {
	case a.Line <= 0:
		return a.Path
	case a.StartLine > 0 && a.StartLine < a.Line:
		return fmt.Sprintf("%s:%d-%d", a.Path, a.StartLine, a.Line)
	}
	return fmt.Sprintf("%s:%d", a.Path, a.Line)
}

// Locate finds quoted code in the diff of one file and returns a valid anchor.
// Spacing, blank lines and copied diff marks do not matter, and a quote of one
// line may be part of it. Among several places a changed one wins, then the
// one closest to the line near, which is only a hint.
func Locate(files []File, path, quote string, near int) (forge.Anchor, bool) {
	hunks := hunksOf(files, path)
	for _, r := range readings(quote) {
		var found []match
		for _, side := range r.sides {
			for _, h := range hunks {
				found = append(found, r.matches(h.side(side), side)...)
			}
		}
		if len(found) == 0 {
			continue
		}
		best := slices.MinFunc(found, func(a, b match) int {
			return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.distance(near), b.distance(near)))
		})
		a := forge.Anchor{Path: path, Line: best.last, Side: best.side}
		if best.first < best.last {
			a.StartLine = best.first
		}
		return a, true
	}
	return forge.Anchor{}, false
}

// reading is one way to understand a quote.
type reading struct {
	lines    []string
	sides    []forge.Side
	fragment bool
}

// readings lists the ways to understand a quote, the most literal first.
func readings(quote string) []reading {
	var literal, right, left []string
	for line := range strings.Lines(quote) {
		literal = appendWords(literal, line)
		switch Kind(line[0]) {
		case Added:
			right = appendWords(right, line[1:])
		case Deleted:
			left = appendWords(left, line[1:])
		default:
			right, left = appendWords(right, line), appendWords(left, line)
		}
	}
	both := []forge.Side{forge.Right, forge.Left}
	all := []reading{{lines: literal, sides: both}, {lines: right, sides: both[:1]}, {lines: left, sides: both[1:]}}
	if len(left) > len(right) && !strings.Contains("\n"+quote, "\n+") {
		all[1], all[2] = all[2], all[1] // It quotes a deletion, not the context around it.
	}
	for _, r := range all[:3] {
		if len(r.lines) == 1 && len(r.lines[0]) >= minFragment {
			r.fragment = true
			all = append(all, r)
		}
	}
	return slices.DeleteFunc(all, func(r reading) bool { return len(r.lines) == 0 })
}

// appendWords appends a line with its spacing made uniform, unless it is blank.
func appendWords(lines []string, line string) []string {
	if words := strings.Fields(line); len(words) > 0 {
		return append(lines, strings.Join(words, " "))
	}
	return lines
}

type match struct {
	first, last int
	side        forge.Side
	// rank is 0 for added code, 1 for deleted and 2 for unchanged.
	rank int
}

func (m match) distance(line int) int { return max(m.first-line, line-m.last, 0) }

func (r reading) matches(all []Line, side forge.Side) []match {
	var lines []Line
	var texts []string
	for _, l := range all {
		if texts = appendWords(texts, l.Text); len(texts) > len(lines) {
			lines = append(lines, l)
		}
	}
	var found []match
	for i := 0; i+len(r.lines) <= len(lines); i++ {
		end := i + len(r.lines)
		if slices.Equal(texts[i:end], r.lines) || r.fragment && strings.Contains(texts[i], r.lines[0]) {
			if m, ok := matchOf(lines[i:end], side); ok {
				found = append(found, m)
			}
		}
	}
	return found
}

func matchOf(span []Line, side forge.Side) (match, bool) {
	m := match{side: side}
	switch {
	case side == forge.Left:
		m.rank = 1
		span = slices.DeleteFunc(slices.Clone(span), func(l Line) bool { return !l.changed() })
	case !slices.ContainsFunc(span, Line.changed):
		m.rank = 2
	}
	if len(span) == 0 {
		return m, false
	}
	m.first, m.last = span[0].number(side), span[len(span)-1].number(side)
	return m, m.first > 0
}

func hunksOf(files []File, path string) []Hunk {
	for _, f := range files {
		if f.Path == path {
			return f.Hunks
		}
	}
	return nil
}

// side returns the lines of the hunk that one of the two files has.
func (h Hunk) side(side forge.Side) []Line {
	return slices.DeleteFunc(slices.Clone(h.Lines), func(l Line) bool { return l.number(side) <= 0 })
}

func (l Line) number(side forge.Side) int {
	if side == forge.Left {
		return l.Old
	}
	return l.New
}
