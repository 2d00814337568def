package diff

import (
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"gh-prgenie/internal/forge"
)

// Since returns the hunks of current that earlier did not have. Hunks are
// compared by their changed lines alone, so a rebase or a force-push that only
// moves them makes none new. An anchor in the result is valid in current.
func Since(earlier, current []forge.Patch) []forge.Patch {
	type change struct{ path, lines string }
	seen := map[change]int{}
	textless := map[forge.Patch]bool{}
	for _, p := range earlier {
		all := fragments(p)
		textless[p] = len(all) == 0
		for _, f := range all {
			seen[change{p.Path, changedLines(f)}]++
		}
	}
	var fresh []forge.Patch
	for _, p := range current {
		all := fragments(p)
		if len(all) == 0 {
			if !textless[p] {
				fresh = append(fresh, p)
			}
			continue
		}
		var text strings.Builder
		p.Additions, p.Deletions = 0, 0
		for _, f := range all {
			if key := (change{p.Path, changedLines(f)}); seen[key] > 0 {
				seen[key]--
				continue
			}
			text.WriteString(f.String())
			p.Additions += int(f.LinesAdded)
			p.Deletions += int(f.LinesDeleted)
		}
		if p.Text = text.String(); p.Text != "" {
			fresh = append(fresh, p)
		}
	}
	return fresh
}

func changedLines(f *gitdiff.TextFragment) string {
	var b strings.Builder
	for _, l := range f.Lines {
		if l.Op != gitdiff.OpContext {
			b.WriteString(l.String())
		}
	}
	return b.String()
}
