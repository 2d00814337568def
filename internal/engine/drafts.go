package engine

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/queue"
	"gh-prgenie/nemoclaw"
)

// Drafts returns the drafts that wait in a repository, or in all for the zero Repo.
func (e *Engine) Drafts(ctx context.Context, repo forge.Repo) ([]nemoclaw.Draft, error) {
	drafts, err := e.gate.Drafts(ctx, repo)
	for i := range drafts {
		e.noteStale(ctx, &drafts[i])
	}
	return drafts, err
}

// Draft returns one draft, or [nemoclaw.ErrNoDraft].
func (e *Engine) Draft(ctx context.Context, id string) (nemoclaw.Draft, error) {
	draft, err := e.gate.Draft(ctx, id)
	if err == nil {
		e.noteStale(ctx, &draft)
	}
	return draft, err
}

// noteStale marks a draft whose pull request the cache has seen move on, ahead of any attempt to send it.
// A cache that cannot be read must not hide a person's drafts, and a send asks the forge.
func (e *Engine) noteStale(ctx context.Context, draft *nemoclaw.Draft) {
	pull, open, err := e.mirror.Pull(ctx, draft.Ref)
	draft.Stale = draft.Stale || (err == nil && open && pull.HeadSHA != draft.HeadSHA)
}

// EditDraft replaces the text of the draft's post at index.
func (e *Engine) EditDraft(ctx context.Context, id string, index int, text string) (nemoclaw.Draft, error) {
	return e.edited(e.gate.Edit(ctx, id, index, text))
}

// EditFinding replaces a finding's words and its suggested change.
func (e *Engine) EditFinding(ctx context.Context, id, findingID, body, suggestion string) (nemoclaw.Draft, error) {
	return e.edited(e.gate.EditFinding(ctx, id, findingID, body, suggestion))
}

// DropFinding leaves a finding out of this review and every later one or, with dropped false, keeps it after all.
func (e *Engine) DropFinding(ctx context.Context, id, findingID string, dropped bool) (nemoclaw.Draft, error) {
	return e.edited(e.gate.DropFinding(ctx, id, findingID, dropped))
}

// SetVerdict chooses whether the draft's review requests changes or only comments.
func (e *Engine) SetVerdict(ctx context.Context, id string, requestChanges bool) (nemoclaw.Draft, error) {
	return e.edited(e.gate.SetVerdict(ctx, id, requestChanges))
}

// Renew brings a stale draft up to the pull request's head, to be previewed and
// approved again. Findings and answers follow their code; any other draft speaks
// of the whole change, and is made anew. The person's edits are kept either way.
// It returns [nemoclaw.ErrNoDraft] if nothing is left to post.
func (e *Engine) Renew(ctx context.Context, id string) (nemoclaw.Draft, error) {
	draft, err := e.gate.Draft(ctx, id)
	if err != nil {
		return draft, err
	}
	if _, isReview := draft.Review(); !isReview && Tool(draft.Tool) != Ask {
		if _, err := e.Run(ctx, Job{Tool: Tool(draft.Tool), Ref: draft.Ref}); err != nil {
			return draft, err
		}
		return e.Draft(ctx, id)
	}
	detail, err := e.Fetch(ctx, draft.Ref)
	if err != nil {
		return draft, err
	}
	return e.edited(e.reanchor(ctx, draft, detail.Pull))
}

// DropDraft throws a draft away. By names who did, by default the signed-in user.
func (e *Engine) DropDraft(ctx context.Context, id, by string) error {
	draft, by, err := e.actOn(ctx, id, by)
	if err != nil {
		return err
	}
	defer e.changed(draft.Ref, TopicDrafts, TopicActivity)
	return e.gate.Drop(ctx, id, by)
}

// Send makes the writes of an approved draft: see [nemoclaw.Gate.Send]. The
// approval is by the signed-in user unless it names someone.
func (e *Engine) Send(ctx context.Context, approval nemoclaw.Approval) (nemoclaw.Receipt, error) {
	draft, by, err := e.actOn(ctx, approval.ID, approval.By)
	if err != nil {
		return nemoclaw.Receipt{}, err
	}
	approval.By = by
	defer e.changed(draft.Ref, TopicDrafts, TopicActivity)
	defer signal(e.resync)
	return e.gate.Send(ctx, approval)
}

// Log returns a page of what was sent, refused or dropped, newest first.
func (e *Engine) Log(ctx context.Context, query nemoclaw.LogQuery) ([]nemoclaw.Entry, error) {
	return e.gate.Log(ctx, query)
}

// Acknowledge puts a reaction on the comment in which by typed a command.
func (e *Engine) Acknowledge(ctx context.Context, ref forge.Ref, commentID int64, inline bool, by string) error {
	defer e.changed(ref, TopicActivity)
	return e.gate.Acknowledge(ctx, ref, commentID, inline, by)
}

// actOn returns a draft and who acts on it: by, or else the signed-in user.
func (e *Engine) actOn(ctx context.Context, id, by string) (nemoclaw.Draft, string, error) {
	draft, err := e.gate.Draft(ctx, id)
	if err != nil || by != "" {
		return draft, by, err
	}
	state, err := e.mirror.State(ctx, draft.Ref.Repo)
	return draft, state.Overview.Viewer, err
}

func (e *Engine) edited(draft nemoclaw.Draft, err error) (nemoclaw.Draft, error) {
	e.changed(draft.Ref, TopicDrafts)
	return draft, err
}

// tidy forgets what only mattered while a pull request was open: its read mark,
// and a triage that nobody touched or tried to send.
func (e *Engine) tidy(ctx context.Context, repo forge.Repo) error {
	scored, err := e.pullRows(ctx, repo)
	if err != nil {
		return err
	}
	open := make(map[string]bool, len(scored))
	for _, row := range scored {
		open[repo.Item(row.Number).Key()] = true
	}
	drafts, err := e.gate.Drafts(ctx, repo)
	if err != nil {
		return err
	}
	for _, d := range drafts {
		if Tool(d.Tool) == Triage && !open[d.Ref.Key()] && lapsesOnClose(d) {
			if err := e.gate.Drop(ctx, d.ID, "PRGenie, as the pull request was closed"); err != nil && !errors.Is(err, nemoclaw.ErrNoDraft) {
				return err
			}
		}
	}
	closed := func(key string) bool { return !open[key] }
	marks, _, err := e.personal.marks.Get(ctx, repo.Key())
	if err != nil || !slices.ContainsFunc(slices.Collect(maps.Keys(marks.Read)), closed) {
		return err
	}
	return e.personal.marks.Update(ctx, repo.Key(), func(marks *queue.Marks, _ bool) error {
		maps.DeleteFunc(marks.Read, func(key string, _ time.Time) bool { return closed(key) })
		return nil
	})
}

// lapsesOnClose reports whether a draft is worth nothing once its item is
// closed: it was made for an open one, and nobody edited it or tried to send it.
func lapsesOnClose(d nemoclaw.Draft) bool {
	return d.Basis.State == forge.Open && !d.Edited && d.Error == ""
}
