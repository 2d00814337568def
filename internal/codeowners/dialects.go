package codeowners

import (
	"regexp"
	"strings"
	"sync"

	"gh-prgenie/internal/glob"
)

// Each line is a pattern, then its owners, then perhaps a comment.
var (
	globLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^((?:\\.|[^\s\\#!])(?:\\.|[^\s\\#])*)((?:\s+[\w.%+-]*@[\w.-]+(?:/[\w.-]+)?)*)\s*(?:#.*)?$`)
	})
	regexpLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^((?:\\.|[^\s\\#])+)((?:\s+[^\s#]+)+)\s*(?:#.*)?$`)
	})
	account = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^@([\w.-]+(?:/[\w.-]+)?)$`) })
	escaped = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\(.)`) })
)

// globRule reads a pattern as in .gitignore, except that brackets are plain
// text and that "docs/*" leaves out the folders in docs.
func globRule(line string) (rule, bool) {
	m := globLine().FindStringSubmatch(line)
	if m == nil {
		return rule{}, false
	}
	patterns := []string{strings.NewReplacer(`\[`, `\[`, "[", `\[`).Replace(m[1])}
	if strings.HasSuffix(m[1], "/*") {
		patterns = append(patterns, "!"+patterns[0]+"/")
	}
	return rule{matches: glob.New(patterns).Match, owners: accounts(m[2])}, true
}

// regexpRule reads a pattern that must match the whole path, or after "!" must
// not. One level of backslashes belongs to the file, so a literal dot is `\\.`.
func regexpRule(line string) (rule, bool) {
	m := regexpLine().FindStringSubmatch(line)
	if m == nil {
		return rule{}, false
	}
	pattern, negated := strings.CutPrefix(escaped().ReplaceAllString(m[1], "$1"), "!")
	paths, err := regexp.Compile("^" + pattern + "$")
	return rule{matches: func(path string) bool { return paths.MatchString(path) != negated }, owners: accounts(m[2])}, err == nil
}

// accounts returns the users and teams in a list of owners, without its addresses.
func accounts(list string) (names []string) {
	for word := range strings.FieldsSeq(list) {
		if m := account().FindStringSubmatch(word); m != nil {
			names = append(names, m[1])
		}
	}
	return names
}
