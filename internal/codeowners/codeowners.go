// Package codeowners reads a CODEOWNERS file.
package codeowners

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"gh-prgenie/internal/glob"
	"gh-prgenie/internal/logins"
)

// maxSize is the size from which GitHub ignores a CODEOWNERS file.
const maxSize = 3 << 20

// ruleLine is a pattern, then users, teams or addresses, then perhaps a comment.
var ruleLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^((?:\\.|[^\s\\#!])(?:\\.|[^\s\\#])*)((?:\s+[\w.%+-]*@[\w.-]+(?:/[\w.-]+)?)*)\s*(?:#.*)?$`)
})

// File says who owns which paths.
type File struct {
	rules []rule
	// byPath remembers answers, as a large file has thousands of rules to try.
	byPath *sync.Map
}

type rule struct {
	files  glob.Set
	owners []string
}

// Parse passes over a bad line, which must not void the rest.
func Parse(text string) File {
	owners := File{byPath: new(sync.Map)}
	if len(text) >= maxSize {
		return owners
	}
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		if m := ruleLine().FindStringSubmatch(strings.TrimSpace(line)); m != nil {
			owners.rules = append(owners.rules, newRule(m[1], strings.Fields(m[2])))
		}
	}
	return owners
}

// newRule reads a pattern as in .gitignore, except that brackets are plain
// text and that "docs/*" leaves out the folders in docs.
func newRule(pattern string, owners []string) rule {
	patterns := []string{strings.NewReplacer(`\[`, `\[`, "[", `\[`).Replace(pattern)}
	if strings.HasSuffix(pattern, "/*") {
		patterns = append(patterns, "!"+patterns[0]+"/")
	}
	r := rule{files: glob.New(patterns)}
	for _, owner := range owners {
		if name, isAccount := strings.CutPrefix(owner, "@"); isAccount {
			r.owners = append(r.owners, name)
		}
	}
	return r
}

// Users returns the accounts that any rule names, without teams and addresses. Some may repeat.
func (f File) Users() []string {
	var users []string
	for _, r := range f.rules {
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
	for _, r := range slices.Backward(f.rules) {
		if r.files.Match(path) {
			owners = r.owners
			break
		}
	}
	f.byPath.Store(path, owners)
	return owners
}
