package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/figure"
	"gh-prgenie/internal/term"
	"gh-prgenie/nemoclaw"
	"gh-prgenie/tui/dialog"
	"gh-prgenie/tui/keys"
	"gh-prgenie/tui/layout"
	"gh-prgenie/tui/talk"
)

// preparing is how many drafts of a batch are made at once.
const preparing = 4

// parcel is one target of a send: its draft, or why it is left out.
type parcel struct {
	Target
	draft   nemoclaw.Draft
	leftOut error
}

// prepare reads or makes each target's draft, and then asks once.
func (d *Desk) prepare(targets []Target, confirmed func()) {
	parcels, renewKey := make([]parcel, len(targets)), d.host.Keys.Key(keys.Reanchor)
	var stopWaiting func()
	stopWaiting = dialog.Wait(d.host, d.host.Start("Preparing the preview", func(ctx context.Context, progress func(string)) error {
		var group errgroup.Group
		var done atomic.Int64
		group.SetLimit(preparing)
		for i, t := range targets {
			group.Go(func() error {
				if ctx.Err() == nil {
					draft, err := d.fetch(ctx, t)
					if err == nil && draft.Stale {
						err = fmt.Errorf("the draft is stale: press %s to renew it, then read it again", renewKey)
					}
					parcels[i] = parcel{t, draft, err}
					progress(fmt.Sprintf("%d of %d", done.Add(1), len(targets)))
				}
				return ctx.Err()
			})
		}
		return group.Wait()
	}, func(err error) {
		if stopWaiting(); err != nil {
			d.host.Fail(err)
			return
		}
		d.confirm(parcels, confirmed)
	}))
}

// fetch returns a target's draft. It makes one only for the tools that need no
// word from the person.
func (d *Desk) fetch(ctx context.Context, t Target) (nemoclaw.Draft, error) {
	draft, err := d.engine.Draft(ctx, t.id())
	if errors.Is(err, nemoclaw.ErrNoDraft) && (t.Tool == engine.Triage || t.Tool == engine.Demand) {
		result, err := d.engine.Run(ctx, engine.Job{Tool: t.Tool, Ref: t.Ref})
		switch {
		case result.DraftID != "":
			return d.engine.Draft(ctx, result.DraftID)
		case err != nil:
			return draft, err
		}
		return draft, nothingToPost(result.Posts)
	}
	switch {
	case errors.Is(err, nemoclaw.ErrNoDraft):
		return draft, fmt.Errorf("there is no %s draft to send", t.Tool)
	case err == nil && !draft.Pending():
		return draft, nothingToPost(draft.Posts)
	}
	return draft, err
}

func nothingToPost(posts []nemoclaw.Post) error {
	reasons := []string{"nothing to post"}
	for _, post := range posts {
		if post.Reason != "" {
			reasons = append(reasons, string(post.Kind)+": "+post.Reason)
		}
	}
	return errors.New(strings.Join(reasons, "; "))
}

func (d *Desk) confirm(parcels []parcel, confirmed func()) {
	var drafts []nemoclaw.Draft
	writes := 0
	for _, p := range parcels {
		if p.leftOut == nil {
			drafts = append(drafts, p.draft)
			writes += len(pending(p.draft))
		}
	}
	body := func(width int) []string { return d.manifest(parcels, width) }
	switch {
	case len(drafts) > 0:
		dialog.Confirm(d.host, dialog.Question{
			Title: "Send " + figure.Count(writes, "write") + "?", Verb: "send",
			Body: body, Raw: func(width int) []string { return d.raw(drafts, width) },
			Yes: func() { confirmed(); d.send(drafts) },
		})
	case len(parcels) == 1:
		d.host.Fail(fmt.Errorf("#%d: %w", parcels[0].Ref.Number, parcels[0].leftOut))
	default:
		dialog.Show(d.host, "Nothing to send", body)
	}
}

func pending(draft nemoclaw.Draft) []nemoclaw.Post {
	var posts []nemoclaw.Post
	for _, post := range draft.Posts {
		if post.Pending() {
			posts = append(posts, post)
		}
	}
	return posts
}

// manifest lists every write, and all that is left out.
func (d *Desk) manifest(parcels []parcel, width int) []string {
	th := d.host.Theme
	var lines []string
	for _, p := range parcels {
		lines = append(lines, "", th.Accent.Render(term.Line(p.Ref.String()))+" "+string(p.Tool)+"  "+th.Bold.Render(term.Line(p.draft.Title)))
		if p.leftOut != nil {
			lines = append(lines, layout.Hang(th.Warn.Render("  – left out: "), term.Line(p.leftOut.Error()), width)...)
			continue
		}
		for _, post := range p.draft.Posts {
			lines = append(lines, layout.Hang("  "+fate(th, post), describe(post), width)...)
			if post.Pending() {
				for _, line := range gist(post, width-4) {
					lines = append(lines, "    "+th.Dim.Render(line))
				}
			}
		}
	}
	return lines[1:]
}

// gist returns how a post's words begin, and each finding that goes with them.
// The draft may be new, or of a row that was never looked at.
func gist(post nemoclaw.Post, width int) []string {
	const most = 3
	if post.Kind == nemoclaw.KindCheck { // It repeats the comment.
		return nil
	}
	var lines []string
	for line := range strings.Lines(strings.ReplaceAll(post.Text, "**", "")) {
		if line = term.Line(line); line != "" && !strings.HasPrefix(line, "##") {
			lines = append(lines, layout.Wrap(line, width)...)
		}
		if len(lines) > most {
			lines = append(lines[:most-1], layout.Cut(lines[most-1]+" …", width, "…"))
			break
		}
	}
	for _, f := range post.Findings {
		if !f.Dropped && !f.Posted {
			lines = append(lines, layout.Fit("• "+talk.Place(f.Anchor)+" "+term.Line(cmp.Or(f.Body, "a suggested change")), width))
		}
	}
	return lines
}

// raw returns every write as the forge gets it. Rendering would hide HTML.
func (d *Desk) raw(drafts []nemoclaw.Draft, width int) []string {
	var lines []string
	for _, draft := range drafts {
		for _, post := range pending(draft) {
			lines = append(lines, "", d.host.Theme.Accent.Render(term.Line(draft.Ref.String()+" "+post.Summary())))
			if text := post.Raw(); text != "" {
				lines = append(lines, layout.Wrap(term.Clean(text), width)...)
			}
		}
	}
	return lines[1:]
}

// send sends each draft by the hash that was shown. One that fails stays a
// draft, and neither stops nor repeats the others.
func (d *Desk) send(drafts []nemoclaw.Draft) {
	var sent, writes int
	d.host.Start("Sending", func(ctx context.Context, progress func(string)) error {
		var failures []error
		for i, draft := range drafts {
			if ctx.Err() != nil {
				return errors.New("cancelled")
			}
			progress(fmt.Sprintf("%d of %d", i+1, len(drafts)))
			receipt, err := d.engine.Send(ctx, nemoclaw.Approval{ID: draft.ID, Hash: draft.Hash, Previewed: true})
			if writes += receipt.Sent(); err == nil {
				sent++
			} else {
				failures = append(failures, fmt.Errorf("#%d: %w", draft.Ref.Number, err))
			}
		}
		return errors.Join(failures...)
	}, func(err error) {
		switch {
		case err != nil && len(drafts) == 1:
			d.host.Fail(fmt.Errorf("still in Drafts: %w", err))
		case err != nil:
			//nolint:errorlint // Not wrapped: the counts matter after a cancellation too.
			d.host.Fail(fmt.Errorf("sent %d of %s, and the rest wait in Drafts: %v", sent, figure.Count(len(drafts), "draft"), err))
		case len(drafts) == 1:
			d.host.Say(fmt.Sprintf("Sent %s to %s.", figure.Count(writes, "write"), drafts[0].Ref))
		default:
			d.host.Say(fmt.Sprintf("Sent %s from %d drafts.", figure.Count(writes, "write"), sent))
		}
	})
}
