package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
	"gh-prgenie/nemoclaw"
)

// reanchor moves a draft to a pull request's head, finding each remark's code in the new diff.
func (e *Engine) reanchor(ctx context.Context, draft nemoclaw.Draft, pull forge.Pull) (nemoclaw.Draft, error) {
	patches, err := e.patches(ctx, draft.Ref.Repo, pull)
	if err != nil {
		return nemoclaw.Draft{}, err
	}
	files := diff.Parse(patches)
	return e.gate.Reanchor(ctx, draft.ID, pull.HeadSHA, func(f nemoclaw.Finding) (forge.Anchor, bool) { return locate(files, f) })
}

// Remark is a finding that the maintainer writes.
type Remark struct {
	// HeadSHA is the commit whose diff the anchor was chosen in, or empty for the current one.
	HeadSHA string
	forge.Anchor
	Body string
	// Suggestion, if any, replaces the anchored lines.
	Suggestion string
}

// AddFinding adds the maintainer's own remark to the pull request's review
// draft, and starts that draft if there is none. It needs no model and, once the
// diff has been shown, no network.
func (e *Engine) AddFinding(ctx context.Context, ref forge.Ref, remark Remark) (nemoclaw.Draft, error) {
	if strings.TrimSpace(remark.Body) == "" && remark.Suggestion == "" {
		return nemoclaw.Draft{}, errors.New("the finding is empty: write a remark or a suggested change")
	}
	detail, err := e.Conversation(ctx, ref)
	if err != nil {
		return nemoclaw.Draft{}, err
	}
	f, err := e.place(ctx, ref.Repo, detail.Pull, remark)
	if err != nil {
		return nemoclaw.Draft{}, err
	}
	defer e.changed(ref, TopicDrafts)
	draft, err := e.gate.Draft(ctx, Review.DraftID(ref))
	switch {
	case errors.Is(err, nemoclaw.ErrNoDraft):
		return e.startReview(ctx, ref, detail, f)
	case err == nil && draft.HeadSHA != detail.Pull.HeadSHA:
		_, err = e.reanchor(ctx, draft, detail.Pull)
	}
	if err != nil {
		return nemoclaw.Draft{}, err
	}
	return e.gate.AddFinding(ctx, draft.ID, f)
}

// place checks a remark's anchor. If the author has pushed since it was chosen, the remark follows its code.
func (e *Engine) place(ctx context.Context, repo forge.Repo, pull forge.Pull, remark Remark) (nemoclaw.Finding, error) {
	shown, err := e.patchesAt(ctx, repo, pull, cmp.Or(remark.HeadSHA, pull.HeadSHA))
	if err != nil {
		return nemoclaw.Finding{}, err
	}
	remark.Side = cmp.Or(remark.Side, forge.Right)
	quote, valid := diff.Quote(diff.Parse(shown), remark.Anchor)
	if !valid {
		return nemoclaw.Finding{}, fmt.Errorf("line %d of %s is not in the diff: choose lines of one hunk", remark.Line, remark.Path)
	}
	f := nemoclaw.Finding{Anchor: remark.Anchor, Quote: quote, Body: remark.Body, Suggestion: remark.Suggestion, Own: true}
	if remark.HeadSHA == "" || remark.HeadSHA == pull.HeadSHA {
		return f, nil
	}
	current, err := e.patches(ctx, repo, pull)
	var found bool
	if f.Anchor, found = locate(diff.Parse(current), f); !found {
		f.Anchor = forge.Anchor{Path: remark.Path}
	}
	return f, err
}

// locate finds a finding's code in a diff. A suggestion replaces its lines
// whole, so they must be the very ones that it was written for.
func locate(files []diff.File, f nemoclaw.Finding) (forge.Anchor, bool) {
	anchor, found := diff.Locate(files, f.Path, f.Quote, f.Line)
	quote, _ := diff.Quote(files, anchor)
	return anchor, found && (f.Suggestion == "" || quote == f.Quote)
}

// startReview makes a review draft of one finding, from what the cache knows.
func (e *Engine) startReview(ctx context.Context, ref forge.Ref, detail forge.Detail, f nemoclaw.Finding) (draft nemoclaw.Draft, err error) {
	r := &run{Engine: e, Tool: Review, Ref: ref, detail: detail}
	if r.reader, err = e.readers(ref.Repo); err != nil {
		return draft, err
	}
	if r.state, err = e.mirror.State(ctx, ref.Repo); err != nil {
		return draft, err
	}
	if r.policy, err = e.policies.Cached(ctx, ref.Repo); err != nil {
		return draft, err
	}
	return e.gate.Save(ctx, r.preview([]nemoclaw.Post{{Kind: nemoclaw.KindReview, Findings: []nemoclaw.Finding{f}}}))
}
