package diff

import (
	"cmp"
	"slices"
	"strings"
)

// Widening says how much unchanged code to add to the context that a diff has.
type Widening struct {
	Before, After int
	// Enclosing starts a hunk at its function or class, where that is near.
	Enclosing bool
}

// enclosingReach is how far above a hunk its function may start and still be shown.
const enclosingReach = 20

// widen adds lines of the new file around each hunk, and joins hunks that then
// meet. The added lines are for reading only: they are not in the forge's diff.
// Content that disagrees with the hunks is of another revision and is not used.
func widen(hunks []Hunk, content string, w Widening) []Hunk {
	content = strings.TrimSuffix(withLF(content), "\n")
	text := strings.Split(content, "\n")
	if content == "" || !agrees(hunks, text) {
		return hunks
	}
	lines := func(from, to int) (extra []Line) {
		for n := from; n < to; n++ {
			extra = append(extra, Line{Kind: Context, New: n, Text: text[n-1]})
		}
		return extra
	}
	var wide []Hunk
	shown := 1 // The first line that no earlier hunk shows.
	for i, h := range hunks {
		from := max(w.top(h, text), shown)
		to := min(h.end()+w.After, len(text)+1)
		if i+1 < len(hunks) {
			to = min(to, hunks[i+1].Start)
		}
		h.Lines, h.Start = slices.Concat(lines(from, h.Start), h.Lines, lines(h.end(), to)), from
		if i > 0 && from == shown {
			wide[len(wide)-1].Lines = append(wide[len(wide)-1].Lines, h.Lines...)
		} else {
			wide = append(wide, h)
		}
		shown = to
	}
	return wide
}

// top returns the line at which a widened hunk starts.
func (w Widening) top(h Hunk, text []string) int {
	if w.Enclosing && h.Section != "" {
		for n := h.Start - 1; n >= max(h.Start-enclosingReach, 1); n-- {
			if strings.HasPrefix(strings.TrimSpace(text[n-1]), h.Section) {
				return n
			}
		}
	}
	return h.Start - w.Before
}

// agrees reports whether the hunks are in order and show what text has.
func agrees(hunks []Hunk, text []string) bool {
	next := 1
	for _, h := range hunks {
		if h.Start < next || h.Start > len(text)+1 || h.end() > len(text)+1 {
			return false
		}
		if slices.ContainsFunc(h.Lines, func(l Line) bool { return l.New > 0 && l.Text != text[l.New-1] }) {
			return false
		}
		next = h.end()
	}
	return true
}

// end returns the number, in the new file, of the first line below the hunk.
func (h Hunk) end() int {
	for _, l := range slices.Backward(h.Lines) {
		if l.New > 0 {
			return l.New + 1
		}
	}
	return h.Start
}

// from returns the hunk without the lines before index i.
func (h Hunk) from(i int) Hunk {
	return Hunk{Section: h.Section, Start: Hunk{Start: h.Start, Lines: h.Lines[:i]}.end(), Lines: h.Lines[i:]}
}

// narrow keeps only the given number of unchanged lines around each change.
func narrow(hunks []Hunk, keep int) []Hunk {
	var narrowed []Hunk
	for _, h := range hunks {
		changed := make([]bool, len(h.Lines))
		for i, l := range h.Lines {
			changed[i] = l.changed()
		}
		narrowed = append(narrowed, h.around(changed, keep)...)
	}
	return narrowed
}

// around returns the pieces of a hunk that are within keep lines of a marked one.
func (h Hunk) around(marked []bool, keep int) []Hunk {
	var pieces []Hunk
	next, open := h.Start, false
	for i, l := range h.Lines {
		near := slices.Contains(marked[max(i-keep, 0):min(i+keep+1, len(marked))], true)
		if near && !open {
			pieces = append(pieces, Hunk{Section: h.Section, Start: cmp.Or(l.New, next)})
		}
		if open = near; open {
			last := &pieces[len(pieces)-1]
			last.Lines = append(last.Lines, l)
		}
		next = max(next, l.New+1)
	}
	return pieces
}
