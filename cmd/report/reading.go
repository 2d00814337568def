package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/marker"
	"gh-prgenie/internal/term"
)

// Diff adds patches as a unified diff.
func (p *Page) Diff(patches []forge.Patch) {
	for _, patch := range patches {
		before, after := "a/"+cmp.Or(patch.OldPath, patch.Path), "b/"+patch.Path
		switch patch.Status {
		case forge.Added:
			before = "/dev/null"
		case forge.Deleted:
			after = "/dev/null"
		case diff.TakenBack:
			after += " (taken back)"
		default:
		}
		p.add(p.th.Bold.Render("--- "+term.Line(before)), p.th.Bold.Render("+++ "+term.Line(after)))
		if patch.Binary || patch.Withheld {
			p.add(p.th.Dim.Render("(binary, or too large for the forge to send)"))
		}
		for line := range strings.Lines(term.Clean(patch.Text)) {
			p.add(p.diffLine(strings.TrimSuffix(line, "\n")))
		}
	}
}

func (p *Page) diffLine(line string) string {
	switch {
	case strings.HasPrefix(line, "+"):
		return p.th.Good.Render(line)
	case strings.HasPrefix(line, "-"):
		return p.th.Bad.Render(line)
	case strings.HasPrefix(line, "@"):
		return p.th.Accent.Render(line)
	}
	return line
}

// Conversation adds an item's text, its comments and reviews in order, and then its threads.
func (p *Page) Conversation(ref forge.Ref, d forge.Detail) {
	type remark struct {
		forge.Comment
		what string
	}
	var remarks []remark
	for _, comment := range d.Comments {
		remarks = append(remarks, remark{comment, "comment"})
	}
	for _, review := range d.Reviews {
		if review.Body != "" || review.Verdict != forge.VerdictComment {
			remarks = append(remarks, remark{review.Comment, "review, " + strings.ReplaceAll(string(review.Verdict), "_", " ")})
		}
	}
	slices.SortStableFunc(remarks, func(a, b remark) int { return a.At.Compare(b.At) })

	p.heading("%s %s (%s)", ref, d.Pull.Title, d.Pull.State)
	p.said(forge.Comment{Author: d.Pull.Author, Body: d.Pull.Body, At: d.Pull.CreatedAt}, "opened")
	for _, r := range remarks {
		p.said(r.Comment, r.what)
	}
	for _, thread := range d.Threads {
		where := diff.Place(thread.Anchor)
		if thread.Resolved {
			where += ", resolved"
		}
		for _, comment := range thread.Comments {
			p.said(comment, where)
		}
	}
}

func (p *Page) said(comment forge.Comment, what string) {
	p.heading("%s · %s · %s", comment.Author.Login, what, comment.At.In(p.now.Location()).Format(time.DateTime))
	p.markdown(marker.Strip(comment.Body))
}
