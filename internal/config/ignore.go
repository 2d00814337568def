package config

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gh-prgenie/internal/config/fnmatch"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/glob"
)

// Ignore holds the rules that keep pull requests from automation and files from the model.
type Ignore struct {
	Titles         []string `json:"titles" format:"regex" doc:"Regular expressions, searched for in the title."`
	SourceBranches []string `json:"source_branches" format:"regex" doc:"Regular expressions, searched for in the name of the pull request's branch."`
	TargetBranches []string `json:"target_branches" format:"regex" doc:"Regular expressions, searched for in the name of the base branch."`
	Authors        []string `json:"authors" format:"regex" doc:"Logins, or regular expressions searched for in the author's login."`
	Labels         []string `json:"labels" doc:"Names of labels, in any letter case."`
	Files          []string `json:"files" doc:"Paths, written as in .gitignore."`
	FileGlobs      []string `json:"file_globs" format:"glob" doc:"Patterns for the whole path in which * crosses /, as in PR-Agent."`
	FileRegexes    []string `json:"file_regexes" format:"regex" doc:"Regular expressions, matched from the start of the path."`
}

// Pull reports whether a rule keeps automation away from the pull request, and which.
func (ig Ignore) Pull(pull forge.Pull) (reason string, ignored bool) {
	for _, rule := range []struct {
		key, text string
		patterns  []string
	}{
		{"titles", pull.Title, ig.Titles},
		{"source_branches", pull.HeadRef, ig.SourceBranches},
		{"target_branches", pull.BaseRef, ig.TargetBranches},
		{"authors", pull.Author.Login, ig.Authors},
	} {
		for _, pattern := range rule.patterns {
			// Read as an expression, "renovate[bot]" does not match itself.
			if found, _ := regexp.MatchString(pattern, rule.text); found || strings.EqualFold(pattern, rule.text) {
				return fmt.Sprintf("ignore.%s has %q", rule.key, pattern), true
			}
		}
	}
	for _, label := range ig.Labels {
		if slices.ContainsFunc(pull.Labels, func(has string) bool { return strings.EqualFold(has, label) }) {
			return fmt.Sprintf("ignore.labels has %q", label), true
		}
	}
	return "", false
}

// FileMatcher compiles the rules on files into a test of whether a path is ignored.
func (ig Ignore) FileMatcher() func(path string) bool {
	expressions := slices.Clone(ig.FileRegexes)
	for _, pattern := range ig.FileGlobs {
		expressions = append(expressions, fnmatch.Expression(pattern))
	}
	var compiled []*regexp.Regexp
	for _, expression := range expressions {
		// An expression that does not compile was reported when its layer was read.
		if re, err := regexp.Compile(expression); err == nil {
			compiled = append(compiled, re)
		}
	}
	files := glob.New(ig.Files)
	return func(path string) bool {
		return files.Match(path) || slices.ContainsFunc(compiled, func(re *regexp.Regexp) bool {
			at := re.FindStringIndex(path)
			return at != nil && at[0] == 0
		})
	}
}
