package triage

import (
	"fmt"
	"strings"

	"gh-prgenie/agents/requirement"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/figure"
	"gh-prgenie/internal/markdown"
)

// Comment returns the Markdown of the triage post, without marker or disclosure.
func Comment(r Result, in Input, settings config.Settings) string {
	badges := []string{"**Priority:** " + string(r.Priority)}
	if in.Risk.Label() != "" {
		badges = append(badges, "**Risk:** "+string(in.Risk.Level)+sensitivePaths(in.Risk.Sensitive))
	}
	if settings.Trust.AutoLabel && in.Trust.Label() != "" {
		badges = append(badges, "**Trust:** "+string(in.Trust.Level))
	}
	badges = append(badges, "**Suggested next step:** "+r.SuggestedAction.advice())

	var people []string
	for _, s := range in.Reviewers {
		name := markdown.Code(s.Login)
		if settings.Reviewers.Mention {
			name = "@" + s.Login
		}
		people = append(people, name+": "+s.Reason)
	}
	return "### Triage\n\n" + r.Summary + "\n\n" + strings.Join(badges, " · ") + "\n\n" +
		markdown.List("Worth a look", "- ", r.Concerns) +
		markdown.List("Linked issues", "- ", requirement.Bullets(r.Requirements)) +
		markdown.List("For the reviewer", "- [ ] ", r.Checklist) +
		markdown.List("Who could review", "- ", people) +
		r.Coverage.Markdown()
}

// CheckTitle returns the one line that the check shows. It has no model's words
// in it, and fits the 140 characters of a commit status.
func CheckTitle(r Result, in Input) string {
	title := "Priority " + string(r.Priority)
	if in.Risk.Label() != "" {
		title += ", risk " + string(in.Risk.Level)
	}
	if len(r.Concerns) == 0 {
		return title + ", no concerns"
	}
	return title + ", " + figure.Count(len(r.Concerns), "concern")
}

func sensitivePaths(paths []string) string {
	switch len(paths) {
	case 0:
		return ""
	case 1:
		return " (touches " + markdown.Code(paths[0]) + ")"
	default:
		return fmt.Sprintf(" (touches %s and %d more)", markdown.Code(paths[0]), len(paths)-1)
	}
}

// advice words an action so that a contributor cannot take it for a decision.
func (a Action) advice() string {
	switch a {
	case ActionApprove:
		return "a final check"
	case ActionRequestChanges:
		return "another revision"
	case ActionEscalate:
		return "an in-depth review"
	default:
		return "a regular review"
	}
}
