package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/figure"
	"gh-prgenie/internal/llm"
	"gh-prgenie/internal/markdown"
	"gh-prgenie/internal/marker"
	"gh-prgenie/nemoclaw"
)

// Result adds the preview of a run: its scores and every write.
func (p *Page) Result(r engine.Result) {
	p.heading("%s %s", r.Ref, r.Title)
	p.scores(r.Trust, r.Risk, r.Demand, r.Reviewers)
	p.posts(r.Posts, false)
}

// Local adds what a run found in a change that has no pull request.
func (p *Page) Local(r engine.Result) {
	for _, post := range r.Posts {
		p.markdown(post.Text)
		for _, f := range post.Findings {
			p.heading("%s %s", diff.Place(f.Anchor), f.Severity)
			p.markdown(f.Body)
			if f.Suggestion != "" {
				p.markdown(markdown.Fenced("suggestion", f.Suggestion))
			}
		}
		if len(post.Labels) > 0 {
			p.heading("Labels: %s", strings.Join(post.Labels, ", "))
		}
	}
}

// Provenance adds what a run left out, how much of the diff it read, its notes, and its model calls.
func (p *Page) Provenance(r engine.Result) {
	if len(r.Dropped) > 0 {
		p.heading("Left out:")
	}
	for _, dropped := range r.Dropped {
		p.bullets(dropped.Path + ": " + dropped.Reason)
	}
	p.gap()
	p.coverage(r.Coverage)
	for _, note := range r.Notes {
		p.hang(p.th.Warn.Render("Note: "), note)
	}
	for _, call := range r.Metrics.Calls {
		p.hang(p.th.Dim.Render("Model call: "), fmt.Sprintf("%s on %s, %d ms, %d tokens in (cached: %s), %d out",
			call.Agent, call.Model, call.LatencyMS, call.PromptTokens, cached(call), call.CompletionTokens))
	}
}

func (p *Page) coverage(c diff.Coverage) {
	const shown = 10
	if c.Files == 0 {
		return
	}
	p.hang(p.th.Dim.Render("Coverage: "), fmt.Sprintf("read %d of %s", c.FilesRead, figure.Count(c.Files, "file")))
	for _, skip := range c.Skipped[:min(shown, len(c.Skipped))] {
		p.bullets(fmt.Sprintf("%s: %s", skip.Path, skip.Reason))
	}
	if more := len(c.Skipped) - shown; more > 0 {
		p.bullets(fmt.Sprintf("and %d more, which --json lists", more))
	}
}

func cached(call llm.Call) string {
	if call.CachedTokens == nil {
		return "unknown"
	}
	return strconv.Itoa(*call.CachedTokens)
}

// Draft adds a draft with every write. With raw, a terminal gets the exact text too.
func (p *Page) Draft(d nemoclaw.Draft, raw bool) {
	p.heading("%s %s", d.Ref, d.Title)
	p.Linef("Draft %s by %s: %s. Hash: %s", d.ID, d.Tool, state(d), d.Hash)
	if d.Error != "" {
		p.hang(p.th.Bad.Render("Last send: "), d.Error)
	}
	p.posts(d.Posts, raw)
}

func (p *Page) posts(posts []nemoclaw.Post, raw bool) {
	shown := map[string]bool{"": true}
	for i, post := range posts {
		p.heading("[%d] %s%s", i+1, post.Summary(), standing(post))
		switch {
		case post.Kind == nemoclaw.KindCheck && (post.Body == "" || shown[post.Text]):
		case raw || !p.terminal:
			if text := post.Raw(); text != "" {
				p.Text(text)
			}
		default:
			p.rendered(post)
		}
		shown[post.Text] = true
	}
}

func (p *Page) rendered(post nemoclaw.Post) {
	p.markdown(marker.Strip(post.Body))
	for _, comment := range post.Comments {
		p.heading("%s", diff.Place(comment.Anchor))
		p.markdown(marker.Strip(comment.Body))
	}
	if post.Kind == nemoclaw.KindCommit {
		p.heading("%s", post.Commit.Path)
		p.Text(post.Text)
	}
}

// standing says why a post will not be sent as it was proposed, if that is so.
func standing(post nemoclaw.Post) string {
	switch {
	case post.Progress == nemoclaw.Sent:
		return " (sent)"
	case !post.Allowed:
		return " (refused: " + post.Reason + ")"
	case post.Reason != "" || post.Unchanged:
		return " (" + cmp.Or(post.Reason, "unchanged") + ")"
	case post.Superseded:
		return " (your edit, in place of a newer proposal)"
	}
	return ""
}

func state(d nemoclaw.Draft) string {
	switch {
	case d.Stale:
		return "stale"
	case d.Error != "":
		return "failed"
	case !d.Pending():
		return "held"
	case d.Edited:
		return "edited"
	}
	return "ready"
}

// Question lists the writes that sending a draft would make, and asks whether to.
func Question(d nemoclaw.Draft) string {
	var question strings.Builder
	fmt.Fprintf(&question, "\nFor %s:\n", d.Ref)
	for _, post := range d.Posts {
		if post.Pending() {
			fmt.Fprintf(&question, "  - %s\n", post.Summary())
		}
	}
	return question.String() + "Send?"
}

// Outcome says in one line what became of a post. It leaves out a reason that failure, the send's error, gives anyway.
func Outcome(e nemoclaw.Entry, failure error) string {
	line := fmt.Sprintf("%s %s: %s", e.Ref, e.Outcome, e.Summary)
	if e.Reason != "" && (failure == nil || !strings.Contains(failure.Error(), e.Reason)) {
		line += " (" + e.Reason + ")"
	}
	return strings.TrimSpace(line + " " + e.URL)
}
