package cluster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// maxListed bounds the references in a comment: each leaves a line in that
// issue's timeline.
const maxListed = 30

// Comment returns the Markdown of the cluster's one comment, which goes on its
// lead, and whether one is due. It changes only when the members do. None is due
// once a lead that may carry it has left.
func (c Cluster) Comment(minSize int) (body string, due bool) {
	if !c.Confirmed || cmp.Or(c.CommentOn, c.Lead) != c.Lead || len(c.Issues) < minSize {
		return "", false
	}
	others := slices.Sorted(slices.Values(without(c.Issues, []int{c.Lead})))
	var text strings.Builder
	fmt.Fprintf(&text, "### Related issues\n\n%d open issues, this one among them, appear to be about the same thing: %s\n\n", len(c.Issues), c.Name)
	for _, number := range others[:min(maxListed, len(others))] {
		fmt.Fprintf(&text, "- #%d\n", number)
	}
	if more := len(others) - maxListed; more > 0 {
		fmt.Fprintf(&text, "- and %d more\n", more)
	}
	text.WriteString("\nThe grouping is a suggestion: a maintainer decides whether they are duplicates.")
	return text.String(), true
}

// CommentFor returns the comment that is due on an issue, or "", and records
// that its cluster can have it on no other.
func (s *State) CommentFor(issue, minSize int) string {
	for i, c := range s.Clusters {
		if body, due := c.Comment(minSize); due && c.Lead == issue {
			s.Clusters[i].CommentOn = issue
			return body
		}
	}
	return ""
}
