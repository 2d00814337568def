// Package talk shows what has been said on a pull request or an issue.
package talk

import (
	"context"
	"slices"
	"strings"
	"time"

	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/marker"
	"gh-prgenie/internal/term"
	"gh-prgenie/tui/layout"
	"gh-prgenie/tui/pane"
	"gh-prgenie/tui/theme"
)

// Engine is what the conversation needs.
type Engine interface {
	Conversation(context.Context, forge.Ref) (forge.Detail, error)
}

// Subject is an item at some moment. A later moment has more to read.
type Subject struct {
	Ref       forge.Ref
	UpdatedAt time.Time
}

// View loads and renders one conversation at a time.
type View struct {
	host   *pane.Host
	engine Engine
	detail pane.Value[Subject, forge.Detail]
	lines  pane.Value[[2]int, []string]
}

// New returns a view.
func New(host *pane.Host, engine Engine) *View {
	v := &View{host: host, engine: engine}
	v.detail.Delay = pane.Settle
	return v
}

// Detail returns the item, which is empty until it has loaded.
func (v *View) Detail(s Subject) forge.Detail {
	v.detail.Want(v.host, s, func(ctx context.Context) (forge.Detail, error) { return v.engine.Conversation(ctx, s.Ref) })
	return v.detail.Data
}

// Lines returns the conversation, or why it is not there yet.
func (v *View) Lines(s Subject, width int) []string {
	detail, th, now := v.Detail(s), v.host.Theme, v.host.Now()
	if v.detail.Err != nil {
		return v.host.Problem(v.detail.Err, width)
	}
	if v.detail.Ready {
		v.lines.Want(v.host, [2]int{v.detail.Loads, width}, func(ctx context.Context) ([]string, error) {
			lines := checks(th, detail.Pull.Checks)
			for _, e := range entries(th, detail) {
				if err := ctx.Err(); err != nil {
					return nil, err
				}
				lines = append(lines, e.heading+th.Dim.Render(" · "+layout.Ago(now, e.at)))
				body := v.host.Markdown.Render(marker.Strip(e.body), min(width, pane.Measure)-2)
				lines = append(append(lines, layout.Prefix(th.Rule.Render("│ "), body)...), "")
			}
			return lines, nil
		})
	}
	if !v.detail.Ready || !v.lines.Ready {
		return []string{th.Dim.Render("Loading the conversation…")}
	}
	return v.lines.Data
}

// checks names the checks that have not passed.
func checks(th *theme.Theme, all []forge.Check) []string {
	var lines []string
	for _, state := range []forge.CheckState{forge.CheckFailed, forge.CheckPending} {
		for _, c := range all {
			if c.State != state || c.Name == forge.CheckName {
				continue
			}
			mark := th.Bad.Render("✗ failed ")
			if state == forge.CheckPending {
				mark = th.Warn.Render("… running ")
			}
			lines = append(lines, mark+term.Line(c.Name)+"  "+th.Dim.Render(term.Line(c.Title)))
		}
	}
	if len(lines) > 0 {
		lines = append(lines, "")
	}
	return lines
}

type entry struct {
	at            time.Time
	heading, body string
}

// entries returns the opening post and then all else, oldest first. A thread
// stays together.
func entries(th *theme.Theme, d forge.Detail) []entry {
	say := func(c forge.Comment, did string) entry {
		return entry{c.At, th.Bold.Render(term.Line(c.Author.Login)) + " " + did, c.Body}
	}
	var groups [][]entry
	for _, c := range d.Comments {
		groups = append(groups, []entry{say(c, "commented")})
	}
	for _, r := range d.Reviews {
		did := map[forge.Verdict]string{
			forge.VerdictApproved:  th.Good.Render("approved"),
			forge.VerdictChanges:   th.Bad.Render("requested changes"),
			forge.VerdictDismissed: th.Dim.Render("reviewed, since dismissed"),
			forge.VerdictComment:   "reviewed",
		}[r.Verdict]
		if r.Verdict != forge.VerdictComment || strings.TrimSpace(r.Body) != "" {
			groups = append(groups, []entry{say(r.Comment, did)})
		}
	}
	for _, t := range d.Threads {
		var group []entry
		did := "on " + th.Accent.Render(Place(t.Anchor)) + th.Dim.Render(State(t))
		for _, c := range t.Comments {
			group, did = append(group, say(c, did)), "replied"
		}
		if len(group) > 0 {
			groups = append(groups, group)
		}
	}
	slices.SortStableFunc(groups, func(a, b []entry) int { return a[0].at.Compare(b[0].at) })
	opening := say(forge.Comment{Author: d.Pull.Author, At: d.Pull.CreatedAt, Body: d.Pull.Body}, "opened this")
	return append([]entry{opening}, slices.Concat(groups...)...)
}

// Place is [diff.Place], safe for a terminal.
func Place(a forge.Anchor) string { return term.Line(diff.Place(a)) }

// State returns a suffix for a thread that is resolved or outdated.
func State(t forge.Thread) string {
	switch {
	case t.Resolved:
		return " (resolved)"
	case t.Outdated:
		return " (outdated)"
	default:
		return ""
	}
}
