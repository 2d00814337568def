package review

import (
	"fmt"
	"strings"

	"gh-prgenie/agents/finding"
	"gh-prgenie/agents/requirement"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/markdown"
)

// SecurityLabel marks a pull request whose review names a security concern.
const SecurityLabel = "possible security concern"

// Labels returns the labels of a review. They say nothing that its [Body] does not.
func Labels(r Result, settings config.Settings) []string {
	if settings.Review.SecurityLabel && settings.Review.Security && len(r.Security) > 0 {
		return []string{SecurityLabel}
	}
	return nil
}

// Body returns the Markdown of the review's body, without marker, disclosure
// or findings. It does not count them, since a maintainer may yet drop some.
func Body(r Result, settings config.Settings) string {
	show := settings.Review
	var body strings.Builder
	body.WriteString("### Review")
	if r.Incremental {
		body.WriteString(" of the changes since the last one")
	}
	body.WriteString("\n\n")
	if len(r.Findings) == 0 {
		body.WriteString("No new findings in the lines that were read.\n\n")
	}

	var badges []string
	if show.Effort {
		badges = append(badges, fmt.Sprintf("**Effort to review:** %d of %d", r.Effort, maxEffort))
	}
	if show.Tests {
		badges = append(badges, "**Tests:** "+map[bool]string{true: "included", false: "none seen"}[r.Tests])
	}
	if show.Security && len(r.Security) == 0 {
		badges = append(badges, "**Security:** no concerns seen")
	}
	if len(badges) > 0 {
		body.WriteString(strings.Join(badges, " · ") + "\n\n")
	}
	if show.Security {
		body.WriteString(markdown.List("Possible security concerns", "- ", r.Security))
	}
	body.WriteString(markdown.List("Linked issues", "- ", requirement.Bullets(r.Requirements)))
	body.WriteString(r.Coverage.Markdown())
	if r.Unchecked {
		body.WriteString(" " + finding.UncheckedNote)
	}
	return body.String()
}
