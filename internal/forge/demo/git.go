package demo

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	textdiff "github.com/rogpeppe/go-internal/diff"

	"gh-prgenie/internal/forge"
)

// Files maps paths to their new text, or to [Removed].
type Files = map[string]string

// Removed, as the text of a file, deletes it.
const Removed = "\x00removed"

// commit holds a whole tree. History is linear: a merge is a squash.
type commit struct {
	forge.Commit
	parent *commit
	tree   Files
	checks []forge.Check
}

func (f *Forge) commit(parent *commit, by act, subject string, files Files) *commit {
	c := &commit{parent: parent, tree: Files{}, Commit: forge.Commit{
		SHA: hash(fmt.Sprint(len(f.commits), subject, files)), Subject: subject, Author: by.actor, At: by.at,
	}}
	if parent != nil {
		c.tree = maps.Clone(parent.tree)
	}
	for path, text := range files {
		if c.tree[path] = text; text == Removed {
			delete(c.tree, path)
		}
	}
	f.commits[c.SHA] = c
	return c
}

// resolve finds a commit by its SHA or a branch, the default one if rev is empty.
func (f *Forge) resolve(rev string) (*commit, error) {
	if rev == "" {
		rev = DefaultBranch
	}
	if c := cmp.Or(f.commits[rev], f.branches[rev]); c != nil {
		return c, nil
	}
	return nil, fmt.Errorf("commit %s: %w", rev, forge.ErrNotFound)
}

func (c *commit) setCheck(check forge.Check) {
	c.checks = append(slices.DeleteFunc(c.checks, func(old forge.Check) bool { return old.Name == check.Name }), check)
}

// differs reports whether two commits disagree on a file.
func (c *commit) differs(other *commit, path string) bool {
	text, has := c.tree[path]
	otherText, otherHas := other.tree[path]
	return has != otherHas || text != otherText
}

// changesSince returns what turns base into c.
func (c *commit) changesSince(base *commit) Files {
	files := Files{}
	for path := range base.tree {
		if _, kept := c.tree[path]; !kept {
			files[path] = Removed
		}
	}
	for path, text := range c.tree {
		if c.differs(base, path) {
			files[path] = text
		}
	}
	return files
}

func mergeBase(a, b *commit) *commit {
	ancestors := map[*commit]bool{}
	for ; a != nil; a = a.parent {
		ancestors[a] = true
	}
	for !ancestors[b] {
		b = b.parent
	}
	return b
}

// patches returns the diff of two commits. A file that moved unchanged is a rename.
func patches(base, head *commit) []forge.Patch {
	changes := head.changesSince(base)
	paths := slices.Sorted(maps.Keys(changes))
	var all []forge.Patch
	for _, path := range paths {
		if changes[path] != Removed {
			all = append(all, patch(path, base.tree, head.tree))
		}
	}
	for _, path := range paths {
		if changes[path] != Removed {
			continue
		}
		moved := slices.IndexFunc(all, func(p forge.Patch) bool { return p.Status == forge.Added && changes[p.Path] == base.tree[path] })
		if moved < 0 {
			all = append(all, patch(path, base.tree, head.tree))
			continue
		}
		all[moved] = forge.Patch{FileChange: forge.FileChange{Path: all[moved].Path, OldPath: path, Status: forge.Renamed}}
	}
	slices.SortFunc(all, func(a, b forge.Patch) int { return strings.Compare(a.Path, b.Path) })
	return all
}

func patch(path string, base, head Files) forge.Patch {
	p := forge.Patch{FileChange: forge.FileChange{Path: path, Status: forge.Modified}}
	before, existed := base[path]
	after, exists := head[path]
	switch {
	case !existed:
		p.Status = forge.Added
	case !exists:
		p.Status = forge.Deleted
	}
	if p.Binary = isBinary(before) || isBinary(after); p.Binary {
		return p
	}
	if _, hunks, ok := strings.Cut(string(textdiff.Diff("a", []byte(before), "b", []byte(after))), "+++ b\n"); ok {
		p.Text, p.Additions, p.Deletions = hunks, strings.Count(hunks, "\n+"), strings.Count(hunks, "\n-")
	}
	return p
}

func isBinary(text string) bool { return strings.Contains(text, "\x00") }

// hash looks like the name of a git object.
func hash(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))[:40] }
