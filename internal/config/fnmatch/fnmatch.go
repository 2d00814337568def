// Package fnmatch translates the globs of a .pr_agent.toml, which differ from those of .gitignore.
package fnmatch

import (
	"regexp"
	"strings"
)

// Expression returns the regular expression for a glob that must match a whole
// path. "*" crosses "/", and a leading "**/" also matches the root.
func Expression(pattern string) string {
	var re strings.Builder
	re.WriteString("(?s)^")
	if rest, ok := strings.CutPrefix(pattern, "**/"); ok {
		re.WriteString("(?:.*/)?")
		pattern = rest
	}
	for pattern != "" {
		at := strings.IndexAny(pattern, "*?[")
		if at < 0 {
			re.WriteString(regexp.QuoteMeta(pattern))
			break
		}
		re.WriteString(regexp.QuoteMeta(pattern[:at]))
		special := pattern[at]
		pattern = pattern[at+1:]
		set, rest, closed := strings.Cut(pattern, "]")
		members, negated := strings.CutPrefix(set, "!")
		switch {
		case special == '*':
			re.WriteString(".*")
		case special == '?':
			re.WriteString(".")
		case !closed || members == "":
			re.WriteString(`\[`)
		case negated:
			re.WriteString("[^" + regexp.QuoteMeta(members) + "]")
			pattern = rest
		default:
			re.WriteString("[" + regexp.QuoteMeta(members) + "]")
			pattern = rest
		}
	}
	return re.String() + "$"
}
