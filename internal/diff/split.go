package diff

import (
	"errors"
	"fmt"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gh-prgenie/internal/forge"
)

// MaxBytes is the size of the largest diff that [Split] reads.
const MaxBytes = 64 << 20

// Split cuts a git diff or a plain unified diff into one patch per file. Line
// endings become LF. A blank input has no patches; any other input that holds
// none is an error.
func Split(raw string) ([]forge.Patch, error) {
	if len(raw) > MaxBytes {
		return nil, fmt.Errorf("the diff is larger than %d MB: limit it to fewer paths", MaxBytes>>20)
	}
	text, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), raw)
	if err != nil {
		return nil, fmt.Errorf("decode the diff: %w", err)
	}
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	text = tidyHeaders(withLF(text))
	files, _, err := gitdiff.Parse(strings.NewReader(text))
	if err != nil {
		return nil, fmt.Errorf("the diff is damaged, so make it again with `git diff --no-color`: %w", err)
	}
	if len(files) == 0 {
		return nil, errors.New("this is not a unified diff: make one with `git diff --no-color` or `diff -u`")
	}
	// The parser removes the a/ and b/ prefixes only under a git header.
	plain := !strings.Contains("\n"+text, "\ndiff --git ")
	patches := make([]forge.Patch, len(files))
	for i, f := range files {
		if plain {
			f.OldName, f.NewName = strings.TrimPrefix(f.OldName, "a/"), strings.TrimPrefix(f.NewName, "b/")
		}
		patches[i] = patchOf(f)
		if i > 0 && isTorn(patches[i-1], patches[i]) {
			return nil, fmt.Errorf("the diff is damaged in the header of %q, so make it again with `git diff --no-color`", patches[i-1].Path)
		}
	}
	return patches, nil
}

// isTorn reports whether the parser, stopped by a line it does not know in a git
// header, took the header for one file and its hunks for another.
func isTorn(header, hunks forge.Patch) bool {
	return header.Text == "" && !header.Binary && (hunks.Path == "b/"+header.Path || hunks.Path == "a/"+header.Path)
}

// withLF ends every line of text, the last one too, with a bare line feed.
func withLF(text string) string {
	return strings.ReplaceAll(strings.TrimSuffix(text, "\n")+"\n", "\r\n", "\n")
}

func patchOf(f *gitdiff.File) forge.Patch {
	p := forge.Patch{Path: f.NewName, Status: forge.Modified, Binary: f.IsBinary}
	switch {
	case f.IsDelete:
		p.Path, p.Status = f.OldName, forge.Deleted
	case f.IsNew, f.IsCopy:
		p.Status = forge.Added
	case f.IsRename:
		p.OldPath, p.Status = f.OldName, forge.Renamed
	}
	var text strings.Builder
	for _, fragment := range f.TextFragments {
		p.Additions += int(fragment.LinesAdded)
		p.Deletions += int(fragment.LinesDeleted)
		text.WriteString(fragment.String())
	}
	p.Text = text.String()
	return p
}
