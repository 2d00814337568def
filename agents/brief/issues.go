package brief

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/markdown"
	"gh-prgenie/internal/marker"
)

const (
	// maxIssues bounds the linked issues, so that a list of references cannot crowd out the diff.
	maxIssues = 3
	// maxReferences is larger, since many turn out to be pull requests or nothing.
	maxReferences = 10
)

var (
	// A reference is a URL, "owner/name#1" or "#1".
	reference = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:https?://([^\s/]+)/([\w.-]+/[\w.-]+)/issues/|([\w.-]+/[\w.-]+)#|(?:^|[^\w&/])#)(\d{1,9})\b`)
	})
	// A number that goes on with "." or "-" and a digit is a version or a date.
	branchNumber = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:^|/)(?:issues?[-_]?|gh-)?(\d{1,6})(?:$|/|[-_]\D)`)
	})
)

// LinkedIssues returns the numbers of the issues that a pull request is about:
// those it closes, then those in its author's text, then its branch's. Another
// repository's are never among them. A number may turn out to be no issue.
func LinkedIssues(repo forge.Repo, pull forge.Pull, settings config.Settings) []int {
	var numbers []int
	add := func(n int) {
		if n > 0 && n != pull.Number && len(numbers) < maxReferences && !slices.Contains(numbers, n) {
			numbers = append(numbers, n)
		}
	}
	for _, n := range pull.Closes {
		add(n)
	}
	ours := func(got, want string) bool { return got == "" || strings.EqualFold(got, want) }
	text := markdown.WithoutCode(pull.Title + "\n" + prose(marker.AuthorText(pull.Body)))
	for _, m := range reference().FindAllStringSubmatch(text, -1) {
		if n, _ := strconv.Atoi(m[4]); ours(m[1], repo.Host) && ours(m[2]+m[3], repo.String()) {
			add(n)
		}
	}
	if m := branchNumber().FindStringSubmatch(pull.HeadRef); m != nil && settings.Context.BranchIssues {
		n, _ := strconv.Atoi(m[1])
		add(n)
	}
	return numbers
}
