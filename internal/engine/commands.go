package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gh-prgenie/internal/command"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/llm"
	"gh-prgenie/nemoclaw"
)

// replyTool drafts the answers to commands that have no result of their own.
const replyTool Tool = "reply"

// ErrNotAllowed is a command from someone without write permission.
var ErrNotAllowed = errors.New("commands need write permission")

// order is a command, and the comment that holds it.
type order struct {
	command.Command
	comment forge.Comment
	// thread is the first comment of its review thread, or 0 in the conversation.
	thread int64
}

// orders returns the item's commands that are not too old to obey, oldest first.
func (v *visit) orders() []order {
	var all []order
	read := func(c forge.Comment, thread int64) {
		news := slices.Contains(v.Comments, c.ID) || (!v.Alone && !c.At.Before(v.since))
		if !news || v.now().Sub(c.At) >= commandLife || c.Edited || !c.Author.IsPerson() {
			return
		}
		if cmd, ok := command.Parse(c.Body); ok {
			all = append(all, order{Command: cmd, comment: c, thread: thread})
		}
	}
	for _, c := range v.item.detail.Comments {
		read(c, 0)
	}
	for _, thread := range v.item.detail.Threads {
		for _, c := range thread.Comments {
			read(c, thread.Comments[0].ID)
		}
	}
	slices.SortStableFunc(all, func(a, b order) int { return a.comment.At.Compare(b.comment.At) })
	return all
}

// name tells the command from every other on its item. The two kinds of comment are numbered apart.
func (o order) name() string { return fmt.Sprintf("command-%d-%d", o.thread, o.comment.ID) }

// obeyAll stops at a command that must be tried again, since a later one could replace its draft.
// One that is not obeyed is done with too: a later change of role or policy must not bring it to life.
func (v *visit) obeyAll(ctx context.Context) error {
	outsiders := map[string]bool{}
	for _, o := range v.orders() {
		key, by := v.Ref.Key()+o.name(), o.comment.Author.Login
		e, _, err := v.errands.Get(ctx, key)
		if err != nil {
			return err
		}
		if e.Done {
			continue
		}
		meant := !o.Bare || v.item.policy.Settings.Automation.BareCommands
		if meant && !outsiders[by] {
			allowed, err := v.item.reader.CanWrite(ctx, v.Ref.Repo, by)
			if err != nil {
				return fmt.Errorf("check whether %s may give commands: %w", by, err)
			}
			outsiders[by] = !allowed
		}
		switch {
		case !meant: // it is another bot's
		case outsiders[by]:
			v.acts = append(v.acts, Act{Tool: Tool(o.Name), Ref: v.Ref, By: by, Err: ErrNotAllowed})
		default:
			if err := v.obey(ctx, key, e, o); err != nil {
				return fmt.Errorf("%s for %s: %w", o.Name, by, err)
			}
		}
		if err := v.errands.Put(ctx, key, errand{Done: true}); err != nil {
			return err
		}
	}
	return nil
}

// obey reacts to a command, and follows that with its result or with a reason.
func (v *visit) obey(ctx context.Context, key string, e errand, o order) error {
	by := o.comment.Author.Login
	if !e.Acknowledged {
		// A reaction that is refused is in the log, and is no reason to withhold the result.
		if err := v.Acknowledge(ctx, v.Ref, o.comment.ID, o.thread != 0, by); isPassing(ctx, err) {
			return err
		}
		e.Acknowledged = true
		if err := v.errands.Put(ctx, key, e); err != nil {
			return err
		}
	}
	act := Act{Tool: Tool(o.Name), Ref: v.Ref}
	// Under a broken policy nothing can be posted, not even a reason.
	if v.halted(act.Tool, by) {
		return nil
	}
	answer, runnable, err := v.vet(ctx, o)
	if err != nil {
		return err
	}
	if runnable {
		job := Job{
			Tool: Tool(o.Name), Ref: v.Ref, Voice: by, Incremental: o.Incremental,
			Question: Question{Text: o.Text, CommentID: o.comment.ID},
		}
		job.Overrides = append(job.Overrides, o.Settings)
		act = v.carryOut(ctx, key, e, job, &nemoclaw.Approval{By: by})
		// A send that was taken up again may have posted everything the first time.
		if act.Err != nil || (act.Sent == 0 && e.Hash == "" && !stands(act.Posts)) {
			answer = strings.TrimSpace(reasonFor(act) + "\n\n" + answer)
		}
	}
	var replied int
	if isPassing(ctx, act.Err) {
		err = act.Err
	} else if answer != "" {
		replied, err = v.reply(ctx, o, answer)
	}
	act.By, act.Sent = by, act.Sent+replied
	v.acts = append(v.acts, act)
	return err
}

// vet reports whether a command names a run, and what to tell its author besides the result.
func (v *visit) vet(ctx context.Context, o order) (answer string, runnable bool, err error) {
	switch {
	case o.Name == command.Help:
		return strings.TrimSpace(o.Problem + " " + command.Usage), false, nil
	case o.Problem != "":
		return o.Problem, false, nil
	case !v.item.detail.IsPull:
		return "This command works on pull requests only.", false, nil
	}
	with, err := v.policies.At(ctx, v.Ref.Repo, v.item.head, o.Settings)
	if with.Err != nil {
		return "An option cannot be used: " + with.Err.Error(), false, err
	}
	for _, warning := range with.Warnings {
		if !slices.Contains(v.item.policy.Warnings, warning) {
			answer += fmt.Sprintf("- %s\n", warning)
		}
	}
	return answer, true, err
}

// stands reports whether a run's result is on the forge as it is, so that a reply would only send mail.
func stands(posts []nemoclaw.Post) bool {
	return len(posts) > 0 && !slices.ContainsFunc(posts, func(p nemoclaw.Post) bool { return !p.Allowed || !p.Unchanged })
}

// isPassing reports whether err may be gone at the next try.
func isPassing(ctx context.Context, err error) bool {
	return err != nil && (forge.OutOfReach(err) || ctx.Err() != nil || slices.ContainsFunc(
		[]error{forge.ErrUncertain, forge.ErrPartial, forge.ErrSignIn, nemoclaw.ErrStale},
		func(passing error) bool { return errors.Is(err, passing) },
	))
}

// isRefusal tells the policy's no from a policy that could not be fetched just now.
func isRefusal(ctx context.Context, err error) bool {
	return errors.Is(err, nemoclaw.ErrRefused) && !isPassing(ctx, err)
}

// reasonFor says in public why a command has no result. An error's own words
// stay in the log, since they can name the operator's hosts and files.
func reasonFor(act Act) string {
	switch {
	case errors.Is(act.Err, llm.ErrUnavailable):
		return "No model is available just now. Give the command again later."
	case llm.BadAnswer(act.Err):
		return "The model gave no usable answer. Give the command again."
	case errors.Is(act.Err, llm.ErrOverflow):
		return "The request is too long for the model."
	case errors.Is(act.Err, forge.ErrForbidden):
		return "PRGenie lacks a permission that this needs. Its log says which."
	case errors.Is(act.Err, nemoclaw.ErrRefused):
		return "The repository's policy does not allow this."
	case act.Err != nil:
		return "The command failed. PRGenie's log says why."
	case act.Reason != "":
		return act.Reason
	}
	var reasons []string
	for _, p := range act.Posts {
		if p.Reason != "" && !slices.Contains(reasons, p.Reason) {
			reasons = append(reasons, p.Reason)
		}
	}
	return "Nothing was posted: " + cmp.Or(strings.Join(reasons, "; "), "there is nothing new to say") + "."
}

// reply answers a command in its own thread, once.
func (v *visit) reply(ctx context.Context, o order, text string) (sent int, err error) {
	draft, err := v.gate.Save(ctx, v.item.preview([]nemoclaw.Post{{Kind: nemoclaw.KindReply, Key: o.name(), ReplyTo: o.thread, Text: text}}))
	if err != nil || !draft.Pending() {
		return 0, err
	}
	receipt, err := v.Send(ctx, nemoclaw.Approval{ID: draft.ID, Hash: draft.Hash, By: o.comment.Author.Login})
	if isRefusal(ctx, err) {
		return 0, nil
	}
	return receipt.Sent(), err
}
