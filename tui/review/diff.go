// Package review has the two tabs in which a review is given: the diff, where
// findings are read in place and written, and the list of findings.
package review

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/figure"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/marker"
	"gh-prgenie/internal/queue"
	"gh-prgenie/nemoclaw"
	"gh-prgenie/tui/desktop"
	"gh-prgenie/tui/dialog"
	"gh-prgenie/tui/diffview"
	"gh-prgenie/tui/keys"
	"gh-prgenie/tui/pane"
	"gh-prgenie/tui/talk"
)

// Engine is what a review needs.
type Engine interface {
	Diff(ctx context.Context, ref forge.Ref, sinceReview bool) (engine.Diff, error)
	AddFinding(context.Context, forge.Ref, engine.Remark) (nemoclaw.Draft, error)
	EditFinding(ctx context.Context, id, findingID, body, suggestion string) (nemoclaw.Draft, error)
	DropFinding(ctx context.Context, id, findingID string, dropped bool) (nemoclaw.Draft, error)
	SetVerdict(ctx context.Context, id string, requestChanges bool) (nemoclaw.Draft, error)
}

// Diff is the Diff tab.
type Diff struct {
	host    *pane.Host
	desktop *desktop.Desktop
	engine  Engine
	talk    *talk.View

	key    diffKey
	change pane.Value[diffKey, engine.Diff]
	view   *diffview.View // nil until there are files to show
	loads  int            // of change, when view was made
	// goal is where to move once the diff is there.
	goal *forge.Anchor
}

type diffKey struct {
	ref   forge.Ref
	head  string
	since bool
}

// NewDiff returns the tab. It takes the threads from conversation.
func NewDiff(host *pane.Host, desktop *desktop.Desktop, engine Engine, conversation *talk.View) *Diff {
	d := &Diff{host: host, desktop: desktop, engine: engine, talk: conversation}
	d.change.Delay = pane.Settle
	return d
}

// Follow turns the tab to a pull request, so that no key acts on the one before.
func (d *Diff) Follow(row *queue.Row) {
	if key := (diffKey{row.Ref(), row.HeadSHA, d.key.since && d.key.ref == row.Ref()}); key != d.key {
		d.key, d.view, d.goal = key, nil, nil
	}
}

// Show moves to an anchor.
func (d *Diff) Show(a forge.Anchor) { d.goal = &a }

// Draw draws a pull request's diff with the findings of its review draft.
func (d *Diff) Draw(row *queue.Row, draft nemoclaw.Draft, width, height int, focused bool) []string {
	th := d.host.Theme
	d.Follow(row)
	key := d.key
	d.change.Want(d.host, key, func(ctx context.Context) (engine.Diff, error) { return d.engine.Diff(ctx, key.ref, key.since) })
	change, whole := d.change.Data, "Press "+d.host.Keys.Key(keys.SinceMine)+" for the whole diff."
	switch {
	case !d.change.Ready:
		return []string{th.Dim.Render("Loading the diff…")}
	case errors.Is(d.change.Err, engine.ErrNotReviewed):
		return []string{"You have not reviewed this pull request yet. " + whole}
	case d.change.Err != nil:
		return d.host.Problem(d.change.Err, width)
	case len(change.Files) == 0 && key.since:
		return []string{"Nothing has changed since your last review. " + whole}
	case len(change.Files) == 0:
		return []string{"This pull request changes no file."}
	}
	if d.view == nil || d.loads != d.change.Loads {
		d.loads = d.change.Loads
		d.view = diffview.New(d.host, change.Files, func(path string) bool { return slices.Contains(change.Sensitive, path) })
	}
	threads := change.Threads
	if detail := d.talk.Detail(talk.Subject{Ref: key.ref, UpdatedAt: row.UpdatedAt}); detail.IsPull {
		threads = detail.Threads
	}
	d.view.SetNotes(notes(threads, draft))
	if d.goal != nil {
		d.view.Show(*d.goal)
		d.goal = nil
	}
	var remarks []string
	if change.Since != "" {
		remarks = append(remarks, fmt.Sprintf("since your review of %.7s", change.Since))
	}
	if change.Unlisted > 0 {
		remarks = append(remarks, figure.Count(change.Unlisted, "more file")+" not listed by the forge")
	}
	return d.view.Draw(width, height, focused, th.Warn.Render(strings.Join(remarks, ", ")))
}

func notes(threads []forge.Thread, draft nemoclaw.Draft) []diffview.Note {
	var all []diffview.Note
	for _, t := range threads {
		if len(t.Comments) == 0 {
			continue
		}
		note := diffview.Note{Anchor: t.Anchor, Title: t.Comments[0].Author.Login + talk.State(t)}
		if t.Outdated {
			note.Line = 0
		}
		if t.Resolved {
			note.Title += ", " + figure.Count(len(t.Comments), "comment")
		} else {
			note.Body = marker.Strip(t.Comments[0].Body)
			for _, c := range t.Comments[1:] {
				note.Body += "\n↳ " + c.Author.Login + ": " + marker.Strip(c.Body)
			}
		}
		all = append(all, note)
	}
	review, _ := draft.Review()
	for _, f := range review.Findings {
		if f.Dropped || f.Posted {
			continue
		}
		note := diffview.Note{Anchor: f.Anchor, Finding: true, Title: "draft finding: " + label(f), Body: f.Body}
		if f.Suggestion != "" {
			note.Body += "\nSuggested change:\n+ " + strings.ReplaceAll(f.Suggestion, "\n", "\n+ ")
		}
		if draft.Stale { // Its line numbers belong to another diff.
			note.Line, note.Title = 0, "stale "+note.Title
		}
		all = append(all, note)
	}
	return all
}

// Range returns the lines that the person has selected, if any, and ends the selection.
func (d *Diff) Range() (forge.Anchor, error) {
	if d.view == nil || !d.view.Ranged() {
		return forge.Anchor{}, nil
	}
	anchor, _, err := d.view.Selection()
	d.view.Deselect()
	return anchor, err
}

// Do performs an action of the diff.
func (d *Diff) Do(action keys.Action) bool {
	switch {
	case action == keys.SinceMine:
		d.key.since, d.view = !d.key.since, nil
	case d.view == nil:
		return false
	case action == keys.Write, action == keys.Suggest:
		d.host.Fail(d.write(action == keys.Suggest))
	default:
		return d.view.Do(action)
	}
	return true
}

// Mouse passes the event to the diff.
func (d *Diff) Mouse(m pane.Mouse) {
	if d.view != nil {
		d.view.Mouse(m)
	}
}

func (d *Diff) write(suggest bool) error {
	anchor, code, err := d.view.Selection()
	if err != nil {
		return err
	}
	if suggest && anchor.Side == forge.Left {
		return errors.New("a suggestion replaces lines of the new file: select added or unchanged ones")
	}
	d.view.Deselect()
	ref, change := d.key.ref, d.change.Data
	save := func(ctx context.Context, text string) (err error) {
		remark := engine.Remark{HeadSHA: change.HeadSHA, Anchor: anchor}
		if remark.Body, remark.Suggestion, err = split(text, code); errors.Is(err, errDeletes) {
			remark.Anchor, remark.Suggestion, err = deletion(change.Files, anchor)
		}
		if err == nil {
			_, err = d.engine.AddFinding(ctx, ref, remark)
		}
		return err
	}
	if suggest {
		d.desktop.Edit(".md", join("", asSuggestion(code)), save)
		return nil
	}
	d.prompt(anchor, save)
	return nil
}

// prompt takes a finding of one line, and gives it back if it cannot be saved.
func (d *Diff) prompt(anchor forge.Anchor, save func(context.Context, string) error) {
	line := dialog.Line{Label: talk.Place(anchor), Example: "your finding, or enter for your editor", Precious: true}
	line.Accept = func(text string) error {
		if strings.TrimSpace(text) == "" {
			d.desktop.Edit(".md", "", save)
			return nil
		}
		d.host.SaveThen(func(ctx context.Context) error { return save(ctx, text) }, func(err error) {
			if err == nil {
				d.host.Say("Saved in the review draft.")
			} else {
				line.Value, line.Problem = text, err
				dialog.Prompt(d.host, line)
			}
		})
		return nil
	}
	dialog.Prompt(d.host, line)
}
