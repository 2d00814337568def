package reviewers

import (
	"strings"
	"sync"

	"github.com/hmarr/codeowners"

	"gh-prgenie/internal/logins"
)

// maxCodeOwners is the size from which GitHub ignores a CODEOWNERS file.
const maxCodeOwners = 3 << 20

type codeOwners struct {
	rules codeowners.Ruleset
	// byPath remembers answers, as a large file has thousands of rules to try.
	byPath *sync.Map
}

// parseCodeOwners reads line by line, because a bad line must not void the rest.
func parseCodeOwners(text string) codeOwners {
	owners := codeOwners{byPath: new(sync.Map)}
	if len(text) >= maxCodeOwners {
		return owners
	}
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		// A lone "/" matches nothing, and the library panics when it tries one.
		if rules, err := codeowners.ParseFile(strings.NewReader(line)); err == nil && len(rules) == 1 && rules[0].RawPattern() != "/" {
			owners.rules = append(owners.rules, rules[0])
		}
	}
	return owners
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
			if owner.Type != codeowners.EmailOwner && !seen.Has(owner.Value) {
				seen.Add(owner.Value)
				names = append(names, owner.Value)
			}
		}
	}
	return names
}

func (c codeOwners) ofPath(path string) []codeowners.Owner {
	if known, ok := c.byPath.Load(path); ok {
		return known.([]codeowners.Owner)
	}
	var owners []codeowners.Owner
	if rule, err := c.rules.Match(path); err == nil && rule != nil {
		owners = rule.Owners
	}
	c.byPath.Store(path, owners)
	return owners
}
