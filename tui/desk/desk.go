// Package desk is where drafts are previewed, edited, discarded and approved,
// whichever pane shows them. It is the console's only caller of Send.
package desk

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/term"
	"gh-prgenie/nemoclaw"
	"gh-prgenie/tui/desktop"
	"gh-prgenie/tui/dialog"
	"gh-prgenie/tui/keys"
	"gh-prgenie/tui/pane"
)

// Engine is what the desk needs.
type Engine interface {
	Run(context.Context, engine.Job) (engine.Result, error)
	Draft(ctx context.Context, id string) (nemoclaw.Draft, error)
	EditDraft(ctx context.Context, id string, index int, text string) (nemoclaw.Draft, error)
	DropDraft(ctx context.Context, id, by string) error
	Renew(ctx context.Context, id string) (nemoclaw.Draft, error)
	Send(context.Context, nemoclaw.Approval) (nemoclaw.Receipt, error)
}

// Target names a tool's draft for an item, whether or not there is one yet.
type Target struct {
	Ref  forge.Ref
	Tool engine.Tool
}

// TargetOf returns the target that a draft is for.
func TargetOf(d nemoclaw.Draft) Target { return Target{d.Ref, engine.Tool(d.Tool)} }

func (t Target) id() string { return t.Tool.DraftID(t.Ref) }

func (t Target) String() string { return fmt.Sprintf("the %s draft of #%d", t.Tool, t.Ref.Number) }

// Desk acts on drafts.
type Desk struct {
	host    *pane.Host
	desktop *desktop.Desktop
	engine  Engine
}

// New returns a desk.
func New(host *pane.Host, desktop *desktop.Desktop, engine Engine) *Desk {
	return &Desk{host, desktop, engine}
}

// Do performs an action on drafts. Sending and discarding take all the chosen
// targets, and call done once they are confirmed; the rest take the selected one.
func (d *Desk) Do(action keys.Action, selected Target, chosen []Target, done func()) bool {
	switch action {
	case keys.Send:
		d.prepare(chosen, done)
	case keys.Drop:
		if len(chosen) == 1 {
			d.with(chosen[0], func(nemoclaw.Draft) { d.drop(chosen, done) })
		} else {
			d.drop(chosen, done)
		}
	case keys.Edit:
		d.with(selected, d.edit)
	case keys.Reanchor:
		d.with(selected, d.renew)
	default:
		return false
	}
	return true
}

// with reads a draft as it is now, and not as it was last drawn.
func (d *Desk) with(t Target, use func(nemoclaw.Draft)) {
	var draft nemoclaw.Draft
	d.host.SaveThen(func(ctx context.Context) (err error) {
		draft, err = d.engine.Draft(ctx, t.id())
		return err
	}, func(err error) {
		if errors.Is(err, nemoclaw.ErrNoDraft) {
			d.host.Say(fmt.Sprintf("#%d has no %s draft.", t.Ref.Number, t.Tool))
		} else if d.host.Fail(err); err == nil {
			use(draft)
		}
	})
}

func (d *Desk) edit(draft nemoclaw.Draft) {
	var options []dialog.Option
	for _, post := range draft.Posts {
		// A check repeats the comment's text, and follows it.
		if post.Editable() && post.Kind != nemoclaw.KindCheck {
			options = append(options, dialog.Option{Label: term.Line(post.Summary() + ": " + post.Key), Choose: func() {
				d.desktop.Edit(".md", post.Text+"\n", func(ctx context.Context, text string) error {
					return d.saveText(ctx, draft.ID, post, text)
				})
			}})
		}
	}
	switch len(options) {
	case 0:
		d.host.Say("This draft has no text to edit.")
	case 1:
		options[0].Choose()
	default:
		dialog.Menu(d.host, "Edit which post?", options...)
	}
}

// saveText finds the post again, as the draft may have been made anew while the editor was open.
func (d *Desk) saveText(ctx context.Context, id string, edited nemoclaw.Post, text string) error {
	draft, err := d.engine.Draft(ctx, id)
	if err != nil {
		return err
	}
	index := slices.IndexFunc(draft.Posts, func(p nemoclaw.Post) bool { return p.Kind == edited.Kind && p.Key == edited.Key })
	if index < 0 {
		return fmt.Errorf("the draft no longer has this %s", edited.Kind)
	}
	_, err = d.engine.EditDraft(ctx, id, index, text)
	return err
}

func (d *Desk) renew(draft nemoclaw.Draft) {
	d.host.Start(fmt.Sprintf("Renewing #%d", draft.Ref.Number), func(ctx context.Context, _ func(string)) error {
		_, err := d.engine.Renew(ctx, draft.ID)
		return err
	}, func(err error) {
		if errors.Is(err, nemoclaw.ErrNoDraft) {
			d.host.Say("Nothing is left to post.")
			return
		}
		d.host.Say("The draft is up to date with the new head. Read it again before you send it.")
		d.host.Fail(err)
	})
}

func (d *Desk) drop(targets []Target, done func()) {
	title := "Discard " + targets[0].String() + "?"
	if len(targets) > 1 {
		title = fmt.Sprintf("Discard the drafts of %d marked rows?", len(targets))
	}
	dialog.Confirm(d.host, dialog.Question{
		Title: title, Verb: "discard", Body: dialog.Plain("Nothing is posted. Your edits are lost."),
		Yes: func() {
			done()
			d.host.Save("Discarded.", func(ctx context.Context) error {
				var errs []error
				for _, t := range targets {
					if err := d.engine.DropDraft(ctx, t.id(), ""); !errors.Is(err, nemoclaw.ErrNoDraft) {
						errs = append(errs, err)
					}
				}
				return errors.Join(errs...)
			})
		},
	})
}
