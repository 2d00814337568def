package queue

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"gh-prgenie/internal/figure"
	"gh-prgenie/internal/forge"
)

const (
	maxRivals = 5
	// A change is compared with its next few by size among those that touch each
	// of its first few files, which keeps the work linear in the number of rows.
	neighbours  = 8
	filesProbed = 8

	minPathOverlap  = 0.75
	minSizeRatio    = 0.75
	minTitleOverlap = 0.65
	// Equal line counts say little about a change smaller than this.
	minTellingLines = 30
)

// shape is what can be compared of two changes without their diffs.
type shape struct {
	row          *Row
	base         string
	lines        int
	paths, words []string
}

// markRivals fills in Competing. Rows and pulls are in the same order.
func markRivals(rows []Row, pulls []forge.Pull) {
	closers := closersOf(pulls)
	shapes := make([]*shape, len(rows))
	for i := range rows {
		row := &rows[i]
		for _, issue := range row.Closes {
			others := closers[issue]
			for _, number := range others[:min(len(others), maxRivals+1)] {
				row.addRival(number, fmt.Sprintf("also closes #%d", issue))
			}
		}
		shapes[i] = &shape{row, pulls[i].BaseRef, pulls[i].Lines(), slices.Sorted(slices.Values(row.Paths)), titleWords(row.Title)}
	}
	slices.SortFunc(shapes, func(a, b *shape) int {
		return cmp.Or(a.lines-b.lines, strings.Compare(a.row.Title, b.row.Title), a.row.Number-b.row.Number)
	})
	byPath := map[string][]*shape{}
	for _, s := range shapes {
		for _, path := range s.paths[:min(len(s.paths), filesProbed)] {
			earlier := byPath[path]
			for _, other := range earlier[max(0, len(earlier)-neighbours):] {
				if (s.row.lacks(other.row.Number) || other.row.lacks(s.row.Number)) && s.resembles(other) {
					s.row.addRival(other.row.Number, "nearly the same change")
					other.row.addRival(s.row.Number, "nearly the same change")
				}
			}
			byPath[path] = append(earlier, s)
		}
	}
}

// lacks reports whether the row has room for a rival that it does not list yet.
func (r *Row) lacks(number int) bool {
	return number != r.Number && len(r.Competing) < maxRivals &&
		!slices.ContainsFunc(r.Competing, func(rival Rival) bool { return rival.Number == number })
}

func (r *Row) addRival(number int, reason string) {
	if r.lacks(number) {
		r.Competing = append(r.Competing, Rival{number, reason})
	}
}

// resembles takes a shape that is no larger. A backport has another base, so it is no rival.
func (s *shape) resembles(smaller *shape) bool {
	if s.base != smaller.base || float64(smaller.lines) < minSizeRatio*float64(s.lines) || overlap(s.paths, smaller.paths) < minPathOverlap {
		return false
	}
	// A lone file or a pair, such as a manifest and its lock file, too often changes by the same count.
	sameCounts := s.lines >= minTellingLines && len(s.paths) > 2 && s.lines == smaller.lines && s.row.Additions == smaller.row.Additions
	return sameCounts || overlap(s.words, smaller.words) >= minTitleOverlap
}

// overlap is the Jaccard index of two sorted sets.
func overlap(a, b []string) float64 {
	shared := 0
	for _, s := range a {
		if _, found := slices.BinarySearch(b, s); found {
			shared++
		}
	}
	return figure.Share(shared, len(a)+len(b)-shared)
}

// titleWords returns a title's words as a sorted set, without those that any title may have.
func titleWords(title string) []string {
	// A dot is part of a word, which keeps a version or a file's name whole.
	separates := func(r rune) bool { return r != '.' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := strings.FieldsFunc(strings.ToLower(strings.TrimRight(title, ".")), separates)
	words = slices.DeleteFunc(words, func(word string) bool {
		switch word {
		case "a", "an", "the", "to", "from", "in", "on", "of", "for", "and", "bump", "chore", "build", "deps", "dev":
			return true
		}
		return false
	})
	slices.Sort(words)
	return slices.Compact(words)
}
