package diff

import (
	"cmp"
	"slices"

	"gh-prgenie/internal/forge"
)

// Options says what to pack, and into how much room.
type Options struct {
	// Budget is the most tokens in a part, and Parts the most parts.
	Budget, Parts int
	// Tokens counts a text. It must never count more than the sum of its pieces.
	Tokens func(string) int
	// Ignored paths are never sent. Sensitive ones go first, deletions included.
	Ignored, Sensitive func(path string) bool
	// Contents has, by path, the new version of the files that may be widened.
	Contents map[string]forge.File
	Widening Widening
}

// Packed is a diff cut into parts that each fit one call to a model.
type Packed struct {
	// Parts hold "=== path" above each file, "@@ line section" above each hunk,
	// and lines with their marks. Lines have no numbers, which would cost a third
	// more: anchors come from quotes.
	Parts    []string
	Coverage Coverage
}

// Pack fits files into as few parts as it can: sensitive files first, then
// source, tests and prose. Extra context is added only where it costs no
// further part. When the parts run out it gives up context, then hunks that
// only delete, then the last files. The same input gives the same bytes.
func Pack(files []File, o Options) Packed {
	skipped := map[string]Reason{}
	var readable []File
	for _, f := range files {
		if reason := o.unsent(f); reason != "" {
			skipped[f.Path] = reason
		} else {
			readable = append(readable, f)
		}
	}
	slices.SortStableFunc(readable, func(a, b File) int { return cmp.Compare(o.rank(a), o.rank(b)) })

	best := o.fit(readable)
	packed := Packed{Coverage: Coverage{Files: len(files), Skipped: []Skip{}}}
	for _, p := range best.parts {
		packed.Parts = append(packed.Parts, p.text.String())
	}
	for _, f := range files {
		if reason := cmp.Or(skipped[f.Path], best.cuts[f.Path]); reason != "" {
			packed.Coverage.Skipped = append(packed.Coverage.Skipped, Skip{f.Path, reason})
		} else {
			packed.Coverage.FilesRead++
		}
	}
	return packed
}

// fit tries ever leaner forms of the files until one fits.
func (o Options) fit(files []File) *packer {
	p := o.pack(files, func(f File) []Hunk { return f.Hunks })
	if !p.overflowed {
		wide := o.pack(files, func(f File) []Hunk { return widen(f.Hunks, o.Contents[f.Path].Text, o.Widening) })
		if !wide.overflowed && len(wide.parts) == len(p.parts) {
			return wide
		}
		return p
	}
	for _, keep := range []int{1, 0} {
		if p = o.pack(files, func(f File) []Hunk { return narrow(f.Hunks, keep) }); !p.overflowed {
			return p
		}
	}
	deletesOnly := func(h Hunk) bool { return !h.has(Added) }
	p = o.pack(files, func(f File) []Hunk {
		if o.sensitive(f) {
			return narrow(f.Hunks, 0)
		}
		return narrow(slices.DeleteFunc(slices.Clone(f.Hunks), deletesOnly), 0)
	})
	for _, f := range files {
		if !o.sensitive(f) && slices.ContainsFunc(f.Hunks, deletesOnly) {
			p.cuts[f.Path] = cmp.Or(p.cuts[f.Path], NoDeletions)
		}
	}
	return p
}

func (o Options) pack(files []File, shape func(File) []Hunk) *packer {
	p := &packer{Options: o, cuts: map[string]Reason{}}
	for _, f := range files {
		f.Hunks = shape(f)
		p.add(f)
	}
	return p
}

func (o Options) unsent(f File) Reason {
	switch reason := Unreviewable(f.Patch); {
	case o.Ignored(f.Path):
		return Ignored
	case reason != "":
		return reason
	case f.Status == forge.Deleted && !o.sensitive(f):
		return DeletedFile
	case len(f.Hunks) == 0 && f.Text != "":
		return Damaged
	case !o.sensitive(f) && declaresGenerated(f, o.Contents[f.Path].Text):
		return Generated
	}
	return ""
}

func (o Options) sensitive(f File) bool {
	return o.Sensitive(f.Path) || f.OldPath != "" && o.Sensitive(f.OldPath)
}

func (o Options) rank(f File) int {
	return slices.Index([]bool{o.sensitive(f), !IsTest(f.Path) && !IsProse(f.Path), !IsProse(f.Path), true}, true)
}
