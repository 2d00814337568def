// Package diff reads unified diffs, places comments on them by the code that
// they quote, and packs them into a token budget.
package diff

import (
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"gh-prgenie/internal/forge"
)

// File is a patch with its hunks. It has none if it is binary, withheld, only
// renamed, or if its text is damaged.
type File struct {
	forge.Patch
	Hunks []Hunk
}

// Hunk is a run of changed lines and their context.
type Hunk struct {
	// Header is the whole "@@" line.
	Header string
	// Section is the function or heading that the header names, if any.
	Section string
	// Start is the number, in the new file, of the first line at or after the
	// top of the hunk.
	Start int
	Lines []Line
}

// Line is one line of a hunk.
type Line struct {
	Kind Kind
	// Old and New are its numbers in the two files, and zero where it is absent.
	Old, New int
	// Text has neither the leading mark nor the line ending.
	Text string
}

// Kind says what a diff does to a line. Its value is the line's mark.
type Kind byte

// The kinds of line.
const (
	Context Kind = ' '
	Added   Kind = '+'
	Deleted Kind = '-'
)

// String returns the line as a diff shows it.
func (l Line) String() string { return string(rune(l.Kind)) + l.Text }

func (l Line) changed() bool { return l.Kind != Context }

func (h Hunk) has(kind Kind) bool {
	return slices.ContainsFunc(h.Lines, func(l Line) bool { return l.Kind == kind })
}

// Parse reads the hunks of each patch.
func Parse(patches []forge.Patch) []File {
	files := make([]File, len(patches))
	for i, p := range patches {
		files[i].Patch = p
		for _, fragment := range fragments(p) {
			files[i].Hunks = append(files[i].Hunks, hunkOf(fragment))
		}
	}
	return files
}

// fragments returns nothing for a damaged patch, which packing then reports.
func fragments(p forge.Patch) []*gitdiff.TextFragment {
	parsed, _, err := gitdiff.Parse(strings.NewReader("--- f\n+++ f\n" + withLF(p.Text)))
	if err != nil || len(parsed) != 1 {
		return nil
	}
	return parsed[0].TextFragments
}

func hunkOf(f *gitdiff.TextFragment) Hunk {
	oldLine, newLine := int(f.OldPosition), int(f.NewPosition)
	if f.NewLines == 0 {
		newLine++ // An empty range names the line before it.
	}
	h := Hunk{Header: strings.TrimSpace(f.Header()), Section: f.Comment, Start: newLine, Lines: make([]Line, len(f.Lines))}
	for i, l := range f.Lines {
		line := Line{Kind: Kind(l.Op.String()[0]), Text: strings.TrimSuffix(l.Line, "\n")}
		if l.Old() {
			line.Old = oldLine
			oldLine++
		}
		if l.New() {
			line.New = newLine
			newLine++
		}
		h.Lines[i] = line
	}
	return h
}
