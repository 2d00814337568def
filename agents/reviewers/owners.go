package reviewers

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"gh-prgenie/internal/glob"
	"gh-prgenie/internal/logins"
)

// maxCodeOwners is the size from which GitHub ignores a CODEOWNERS file.
const maxCodeOwners = 3 << 20

// ownersLine is a pattern, then users, teams or addresses, then perhaps a comment.
var ownersLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^((?:\\.|[^\s\\#!])(?:\\.|[^\s\\#])*)((?:\s+[\w.%+-]*@[\w.-]+(?:/[\w.-]+)?)*)\s*(?:#.*)?$`)
})

type codeOwners struct {
	rules []ownersRule
	// byPath remembers answers, as a large file has thousands of rules to try.
	byPath *sync.Map
}

type ownersRule struct {
	files  glob.Set
	owners []string
}

// parseCodeOwners passes over a bad line, which must not void the rest.
func parseCodeOwners(text string) codeOwners {
	owners := codeOwners{byPath: new(sync.Map)}
	if len(text) >= maxCodeOwners {
		return owners
	}
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		if m := ownersLine().FindStringSubmatch(strings.TrimSpace(line)); m != nil {
			owners.rules = append(owners.rules, newOwnersRule(m[1], strings.Fields(m[2])))
		}
	}
	return owners
}

// newOwnersRule reads a pattern as in .gitignore, except that brackets are plain
// text and that "docs/*" leaves out the folders in docs.
func newOwnersRule(pattern string, owners []string) ownersRule {
	patterns := []string{strings.NewReplacer(`\[`, `\[`, "[", `\[`).Replace(pattern)}
	if strings.HasSuffix(pattern, "/*") {
		patterns = append(patterns, "!"+patterns[0]+"/")
	}
	rule := ownersRule{files: glob.New(patterns)}
	for _, owner := range owners {
		if name, isAccount := strings.CutPrefix(owner, "@"); isAccount {
			rule.owners = append(rule.owners, name)
		}
	}
	return rule
}

// of returns the users and teams that own any of the paths, each once.
func (c codeOwners) of(paths []string) []string {
	if len(c.rules) == 0 {
		return nil
	}
	var names []string
	seen := logins.Set{}
	for _, path := range paths {
		for _, owner := range c.ofPath(path) {
			if !seen.Has(owner) {
				seen.Add(owner)
				names = append(names, owner)
			}
		}
	}
	return names
}

func (c codeOwners) ofPath(path string) []string {
	if known, ok := c.byPath.Load(path); ok {
		return known.([]string)
	}
	var owners []string
	for _, rule := range slices.Backward(c.rules) {
		if rule.files.Match(path) {
			owners = rule.owners
			break
		}
	}
	c.byPath.Store(path, owners)
	return owners
}
