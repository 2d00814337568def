package diff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gh-prgenie/internal/forge"
)

const (
	// maxLineBytes lets through a paragraph of prose or a row of test vectors.
	maxLineBytes = 8000
	// maxSectionBytes is what git itself keeps of a function's name.
	maxSectionBytes = 80
)

// packer pours files into parts, in the order given.
type packer struct {
	Options
	parts []*part
	// cuts says which files were not sent whole.
	cuts       map[string]Reason
	overflowed bool
}

type part struct {
	text strings.Builder
	room int
}

func (p *part) write(text string, tokens int) {
	p.text.WriteString(text)
	p.room -= tokens
}

// add keeps a file whole where it can, since a model that sees half of one
// reports the other half missing.
func (p *packer) add(f File) {
	var whole strings.Builder
	whole.WriteString(title(f))
	for _, h := range f.Hunks {
		whole.WriteString(heading(h))
		for _, l := range h.Lines {
			whole.WriteString(p.line(f, l))
		}
	}
	tokens := p.Tokens(whole.String())
	if into := p.withRoom(tokens); into != nil {
		into.write(whole.String(), tokens)
		return
	}
	reason := OverBudget
	for rest := f.Hunks; len(rest) > 0; reason = PartlyRead {
		// A sliver of a file is not worth its headings.
		into := p.withRoom(max(p.Budget/8, p.Tokens(title(f))+p.Tokens(heading(rest[0]))+p.Tokens(p.line(f, rest[0].Lines[0]))))
		if into == nil {
			break
		}
		if rest = p.pour(into, f, rest); len(rest) == 0 {
			return
		}
	}
	p.cuts[f.Path], p.overflowed = reason, true
}

// pour writes as much of the hunks as fits, and returns the rest.
func (p *packer) pour(into *part, f File, hunks []Hunk) []Hunk {
	into.write(title(f), p.Tokens(title(f)))
	for i, h := range hunks {
		above := heading(h)
		for j, l := range h.Lines {
			text := above + p.line(f, l)
			tokens := p.Tokens(text)
			if tokens > into.room {
				return slices.Concat([]Hunk{h.from(j)}, hunks[i+1:])
			}
			into.write(text, tokens)
			above = ""
		}
	}
	return nil
}

// withRoom returns the first part with room for the tokens, a new one if need
// be, or nil.
func (p *packer) withRoom(tokens int) *part {
	if i := slices.IndexFunc(p.parts, func(part *part) bool { return part.room >= tokens }); i >= 0 {
		return p.parts[i]
	}
	if tokens > p.Budget || len(p.parts) >= p.Parts {
		return nil
	}
	p.parts = append(p.parts, &part{room: p.Budget})
	return p.parts[len(p.parts)-1]
}

func (p *packer) line(f File, l Line) string {
	if limit := min(maxLineBytes, p.Budget/2); len(l.Text) > limit {
		if l.changed() {
			p.cuts[f.Path] = Clipped
		}
		l.Text = fmt.Sprintf("%s… [line clipped, %d bytes in all]", clip(l.Text, limit), len(l.Text))
	}
	return l.String() + "\n"
}

func title(f File) string {
	switch {
	case f.OldPath != "":
		return fmt.Sprintf("=== %s (renamed from %s)\n", Name(f.Path), Name(f.OldPath))
	case f.Status == forge.Added, f.Status == forge.Deleted:
		return fmt.Sprintf("=== %s (%s)\n", Name(f.Path), f.Status)
	}
	return "=== " + Name(f.Path) + "\n"
}

func heading(h Hunk) string {
	return strings.TrimSpace(fmt.Sprintf("@@ %d %s", h.Start, clip(h.Section, maxSectionBytes))) + "\n"
}

// Name returns a path as a prompt shows it: quoted, if it could break its line.
func Name(path string) string {
	if strings.ContainsFunc(path, unicode.IsControl) {
		return strconv.Quote(path)
	}
	return path
}

func clip(s string, bytes int) string {
	return strings.ToValidUTF8(s[:max(min(len(s), bytes), 0)], "")
}
