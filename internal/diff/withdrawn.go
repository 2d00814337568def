package diff

import (
	"cmp"
	"slices"

	"gh-prgenie/internal/forge"
)

// TakenBack is the status of a patch from [Withdrawn]. No anchor in it is valid in the pull request.
const TakenBack forge.FileStatus = "taken back"

// Withdrawn returns the patches that undo what earlier had and current has
// nothing in place of. [Since] cannot show that, as it is no part of current.
func Withdrawn(earlier, current []forge.Patch) []forge.Patch {
	after := map[string]File{}
	for _, f := range Parse(current) {
		if _, taken := after[f.OldPath]; f.OldPath != "" && !taken {
			after[f.OldPath] = f // A change that has moved with its file still stands.
		}
		after[f.Path] = f
	}
	var undone []forge.Patch
	for _, was := range Parse(earlier) {
		now, kept := after[was.Path]
		var hunks []Hunk
		edited := unmatched(now.Hunks, was.Hunks)
		for _, h := range unmatched(was.Hunks, now.Hunks) {
			if !slices.ContainsFunc(edited, h.overlaps) {
				hunks = append(hunks, h.reversed())
			}
		}
		if !kept || (len(hunks) > 0 && !now.Withheld) {
			was.Status, was.OldPath = TakenBack, ""
			undone = append(undone, withHunks(was.Patch, hunks))
		}
	}
	return undone
}

// overlaps reports whether two hunks cover any of the same lines of the old file.
func (h Hunk) overlaps(other Hunk) bool {
	first, last := h.oldRange()
	otherFirst, otherLast := other.oldRange()
	return first <= otherLast && otherFirst <= last
}

// oldRange is 0 to 0 in a new file.
func (h Hunk) oldRange() (first, last int) {
	for _, l := range h.Lines {
		first, last = cmp.Or(first, l.Old), max(last, l.Old)
	}
	return first, last
}

// reversed returns the hunk that undoes this one.
func (h Hunk) reversed() Hunk {
	opposite := map[Kind]Kind{Context: Context, Added: Deleted, Deleted: Added}
	undo := Hunk{Section: h.Section, Start: 1}
	for _, l := range h.Lines {
		undo.Lines = append(undo.Lines, Line{Kind: opposite[l.Kind], Old: l.New, New: l.Old, Text: l.Text})
	}
	// Within each run of changes, a diff has the deleted lines first. Their New is 0.
	for start := 0; start < len(undo.Lines); start++ {
		end := start
		for end < len(undo.Lines) && undo.Lines[end].changed() {
			end++
		}
		slices.SortStableFunc(undo.Lines[start:end], func(a, b Line) int { return cmp.Compare(a.New, b.New) })
		start = end
	}
	return undo
}
