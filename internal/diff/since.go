package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gh-prgenie/internal/forge"
)

const (
	// runLength is how many changed lines in a row must be as they were to count
	// as reviewed. Fewer would take a closing brace for another.
	runLength = 4
	// sinceContext is the usual context of a diff.
	sinceContext = 3
)

// Since returns the parts of current that earlier did not have. Only changed
// lines are compared, so a rebase or a force-push that moves them makes none new,
// and of a long hunk only the surroundings of an edit are kept. An anchor in the
// result is valid in current.
func Since(earlier, current []forge.Patch) []forge.Patch {
	before := map[string]File{}
	for _, f := range Parse(earlier) {
		before[f.Path] = f
	}
	var fresh []forge.Patch
	for _, f := range Parse(current) {
		was := before[f.Path]
		if hunks := newParts(was.Hunks, f.Hunks); len(hunks) > 0 {
			fresh = append(fresh, withHunks(f.Patch, hunks))
		} else if len(f.Hunks) == 0 && was.Patch != f.Patch {
			fresh = append(fresh, f.Patch)
		}
	}
	return fresh
}

// newParts sets aside the hunks that both have, and keeps of the rest the runs
// of changed lines that have become more frequent.
func newParts(earlier, current []Hunk) []Hunk {
	gained := map[string]int{}
	count := func(h Hunk, n int) {
		for _, r := range runsOf(h) {
			gained[r.text] += n
		}
	}
	for _, h := range earlier {
		count(h, -1)
	}
	for _, h := range current {
		count(h, 1)
	}
	var parts []Hunk
	for _, h := range unmatched(current, earlier) {
		isNew := make([]bool, len(h.Lines))
		for _, r := range runsOf(h) {
			for i := r.first; i <= r.last && gained[r.text] > 0; i++ {
				isNew[i] = h.Lines[i].changed()
			}
		}
		// The same runs in another order are a change as well.
		if !slices.Contains(isNew, true) {
			parts = append(parts, h)
		}
		parts = append(parts, h.around(isNew, sinceContext)...)
	}
	return parts
}

// unmatched returns the hunks for whose changed lines others has no twin.
func unmatched(hunks, others []Hunk) (left []Hunk) {
	twins := map[string]int{}
	for _, h := range others {
		twins[h.change()]++
	}
	for _, h := range hunks {
		if twins[h.change()]--; twins[h.change()] < 0 {
			left = append(left, h)
		}
	}
	return left
}

// run is some changed lines in a row, and the indexes of its ends in their hunk.
type run struct {
	text        string
	first, last int
}

// runsOf includes the shorter runs at both ends, so that a line lost there shows.
func runsOf(h Hunk) []run {
	var changed []int
	for i, l := range h.Lines {
		if l.changed() {
			changed = append(changed, i)
		}
	}
	var runs []run
	for start := 1 - runLength; start < len(changed) && len(changed) > 0; start++ {
		first, last := changed[max(start, 0)], changed[min(start+runLength, len(changed))-1]
		runs = append(runs, run{fmt.Sprint(min(start, 0), Hunk{Lines: h.Lines[first : last+1]}.change()), first, last})
	}
	return runs
}

// change returns the hunk's changed lines.
func (h Hunk) change() string {
	var text strings.Builder
	for _, l := range h.Lines {
		if l.changed() {
			text.WriteString(l.String() + "\n")
		}
	}
	return text.String()
}

// withHunks returns the patch with other hunks, whose lines keep their numbers.
func withHunks(p forge.Patch, hunks []Hunk) forge.Patch {
	var text strings.Builder
	p.Additions, p.Deletions = 0, 0
	for _, h := range hunks {
		left, right := h.side(forge.Left), h.side(forge.Right)
		oldStart, newStart := 0, h.Start-1 // An empty range names the line before it.
		for _, l := range slices.Backward(h.Lines) {
			oldStart, newStart = cmp.Or(l.Old, oldStart), cmp.Or(l.New, newStart)
		}
		header := fmt.Sprintf("@@ -%d,%d +%d,%d @@ %s", oldStart, len(left), newStart, len(right), h.Section)
		text.WriteString(strings.TrimSpace(header) + "\n")
		for _, l := range h.Lines {
			text.WriteString(l.String() + "\n")
		}
		p.Additions += len(h.Lines) - len(left)
		p.Deletions += len(h.Lines) - len(right)
	}
	p.Text = text.String()
	return p
}
