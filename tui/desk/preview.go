package desk

import (
	"strings"

	"gh-prgenie/internal/markdown"
	"gh-prgenie/internal/marker"
	"gh-prgenie/internal/term"
	"gh-prgenie/nemoclaw"
	"gh-prgenie/tui/keys"
	"gh-prgenie/tui/layout"
	"gh-prgenie/tui/pane"
	"gh-prgenie/tui/talk"
	"gh-prgenie/tui/theme"
)

// Warnings returns what the person must know before sending a draft.
func (d *Desk) Warnings(draft nemoclaw.Draft, width int) []string {
	th := d.host.Theme
	var lines []string
	warn := func(mark, text string) {
		lines = append(lines, layout.Hang(mark, text, min(width, pane.Measure))...)
	}
	if draft.Stale {
		warn(th.Warn.Render("! stale: "), "the pull request has changed since this draft. It is kept: press "+d.host.Keys.Key(keys.Reanchor)+" to renew it.")
	} else if draft.Error != "" {
		warn(th.Bad.Render("✗ not sent: "), term.Line(draft.Error))
	}
	for _, post := range draft.Posts {
		if !post.Allowed {
			warn(fate(th, post), describe(post))
		}
		if post.Superseded {
			warn(th.Warn.Render("! "), "Your edited "+string(post.Kind)+" stands in place of a newer text.")
		}
	}
	return lines
}

// Posts renders the posts that have a body. It returns nothing until that is done.
func (d *Desk) Posts(posts []nemoclaw.Post, width int) []string {
	var parts []string
	for _, post := range posts {
		switch {
		case post.Kind == nemoclaw.KindCheck:
		case post.Kind == nemoclaw.KindCommit:
			parts = append(parts, markdown.Code(post.Commit.Path), markdown.Fenced("", post.Text))
		case post.Kind == nemoclaw.KindDescription && post.Title != "":
			parts = append(parts, "New title: "+markdown.Code(post.Title), post.Body)
		case post.Body != "":
			parts = append(parts, marker.Strip(post.Body))
		}
		for _, c := range post.Comments {
			parts = append(parts, "---", markdown.Code(talk.Place(c.Anchor)), marker.Strip(c.Body))
		}
	}
	lines, _ := d.host.Render(strings.Join(parts, "\n\n"), width)
	return lines
}

// Outlook says in one line what sending a draft would do.
func (d *Desk) Outlook(draft nemoclaw.Draft, width int) string {
	th := d.host.Theme
	var writes []string
	policy := th.Good.Render("policy: allowed")
	for _, post := range draft.Posts {
		switch {
		case !post.Allowed:
			policy = th.Bad.Render("policy: refuses some")
		case !post.Pending():
		case post.Kind == nemoclaw.KindCheck:
			writes = append(writes, "check")
		default:
			writes = append(writes, term.Line(post.Summary()))
		}
	}
	if draft.Stale {
		policy = th.Warn.Render("stale")
	}
	if draft.Edited {
		policy = th.Dim.Render("edited  ") + policy
	}
	if writes == nil {
		writes = []string{"nothing"}
	}
	return layout.Spread(th.Bold.Render("Will post: ")+strings.Join(writes, " · "), policy, width)
}

// fate marks what sending does with a post.
func fate(th *theme.Theme, post nemoclaw.Post) string {
	switch {
	case post.Pending():
		return th.Good.Render("→ ")
	case !post.Allowed:
		return th.Bad.Render("✗ refused: ")
	case post.Progress == nemoclaw.Sent:
		return th.Dim.Render("✓ sent already: ")
	default:
		return th.Dim.Render("= not needed: ")
	}
}

func describe(post nemoclaw.Post) string {
	if post.Reason == "" {
		return term.Line(post.Summary())
	}
	return term.Line(post.Summary() + " (" + post.Reason + ")")
}
