// Package codeowners reads a CODEOWNERS file, in either of its two dialects.
package codeowners

import (
	"slices"
	"strings"
	"sync"

	"gh-prgenie/internal/logins"
)

// maxSize is the size from which GitHub ignores a CODEOWNERS file.
const maxSize = 3 << 20

// Source is a CODEOWNERS file's text.
type Source struct {
	Text string
	// Regexps says that its patterns are regular expressions, and that every line
	// that matches counts. Otherwise they are globs, and the last match wins.
	Regexps bool
}

// File says who owns which paths.
type File struct {
	// rules has the last line first.
	rules    []rule
	allCount bool
	// byPath remembers answers, as a large file has thousands of rules to try.
	byPath *sync.Map
}

type rule struct {
	matches func(path string) bool
	owners  []string
}

// Parse passes over a bad line, which must not void the rest.
func Parse(source Source) File {
	file := File{allCount: source.Regexps, byPath: new(sync.Map)}
	if len(source.Text) >= maxSize {
		return file
	}
	parse := globRule
	if source.Regexps {
		parse = regexpRule
	}
	for line := range strings.Lines(strings.TrimPrefix(source.Text, "\ufeff")) {
		if r, valid := parse(strings.TrimSpace(line)); valid {
			file.rules = append(file.rules, r)
		}
	}
	slices.Reverse(file.rules)
	return file
}

// Users returns the accounts that any rule names, without teams. Some may repeat.
func (f File) Users() []string {
	var users []string
	for _, r := range slices.Backward(f.rules) {
		users = append(users, r.owners...)
	}
	return slices.DeleteFunc(users, func(name string) bool { return strings.Contains(name, "/") })
}

// Of returns the users and teams that own any of the paths, each once.
func (f File) Of(paths []string) []string {
	if len(f.rules) == 0 {
		return nil
	}
	var names []string
	seen := logins.Set{}
	for _, path := range paths {
		for _, owner := range f.ofPath(path) {
			if !seen.Has(owner) {
				seen.Add(owner)
				names = append(names, owner)
			}
		}
	}
	return names
}

func (f File) ofPath(path string) []string {
	if known, ok := f.byPath.Load(path); ok {
		return known.([]string)
	}
	var owners []string
	for _, r := range f.rules {
		if !r.matches(path) {
			continue
		}
		if owners = append(owners, r.owners...); !f.allCount {
			break
		}
	}
	f.byPath.Store(path, owners)
	return owners
}
