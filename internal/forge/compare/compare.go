// Package compare works out a diff from the files on both sides, for a forge
// that cannot be asked for one.
package compare

import (
	"maps"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"gh-prgenie/internal/forge"
)

// Trees returns, in the order of their paths, the patches that turn one set of
// texts by path into another. A file that moved unchanged is a rename.
func Trees(before, after map[string]string) []forge.Patch {
	var all []forge.Patch
	for _, path := range slices.Sorted(maps.Keys(after)) {
		if old, existed := before[path]; !existed {
			all = append(all, patch(path, forge.Added, "", after[path]))
		} else if old != after[path] {
			all = append(all, patch(path, forge.Modified, old, after[path]))
		}
	}
	for _, path := range slices.Sorted(maps.Keys(before)) {
		if _, kept := after[path]; kept {
			continue
		}
		moved := slices.IndexFunc(all, func(p forge.Patch) bool { return p.Status == forge.Added && after[p.Path] == before[path] })
		if moved < 0 {
			all = append(all, patch(path, forge.Deleted, before[path], ""))
			continue
		}
		all[moved] = forge.Patch{Path: all[moved].Path, OldPath: path, Status: forge.Renamed}
	}
	slices.SortFunc(all, func(a, b forge.Patch) int { return strings.Compare(a.Path, b.Path) })
	return all
}

// IsBinary reports whether a file is binary by git's rule: it holds a NUL.
func IsBinary(text string) bool { return strings.Contains(text, "\x00") }

func patch(path string, status forge.FileStatus, before, after string) forge.Patch {
	p := forge.Patch{Path: path, Status: status, Binary: IsBinary(before) || IsBinary(after)}
	if p.Binary {
		return p
	}
	if _, hunks, ok := strings.Cut(string(diff.Diff("a", []byte(before), "b", []byte(after))), "+++ b\n"); ok {
		p.Text, p.Additions, p.Deletions = hunks, strings.Count(hunks, "\n+"), strings.Count(hunks, "\n-")
	}
	return p
}
