// Package glob matches paths against patterns as a .gitignore file reads them.
package glob

import (
	"strings"

	"github.com/git-pkgs/gitignore"
)

// Set is a list of patterns. The zero Set matches nothing. It is safe for concurrent use.
type Set struct {
	matcher *gitignore.Matcher
}

// New compiles patterns. Later ones win, "!" excepts, and a malformed one matches nothing.
func New(patterns []string) Set {
	if len(patterns) == 0 {
		return Set{}
	}
	matcher := gitignore.New("")
	matcher.AddPatterns([]byte(strings.Join(patterns, "\n")), "")
	return Set{matcher}
}

// Match reports whether the patterns select a file, given by its
// slash-separated path from the repository's root.
func (s Set) Match(path string) bool {
	return s.matcher != nil && s.matcher.MatchPath(path, false)
}
