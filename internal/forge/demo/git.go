package demo

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/compare"
)

// Files maps paths to their new text, or to [Removed].
type Files = map[string]string

// Removed is the text that deletes a file.
const Removed = "\x00removed"

// commit holds a whole tree. History is linear: a merge is a squash.
type commit struct {
	forge.Commit
	parent *commit
	tree   Files
	checks []forge.Check
}

func (f *Forge) commit(parent *commit, by act, subject string, files Files) *commit {
	c := &commit{parent: parent, tree: Files{},
		SHA: hash(fmt.Sprint(len(f.commits), subject, files)), Subject: subject, Author: by.actor, At: by.at}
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

func patches(base, head *commit) []forge.Patch { return compare.Trees(base.tree, head.tree) }

// hash looks like the name of a git object.
func hash(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))[:40] }
