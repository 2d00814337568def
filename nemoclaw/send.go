package nemoclaw

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"gh-prgenie/internal/forge"
)

// Approval is the word to send one draft.
type Approval struct {
	ID string `json:"id"`
	// Hash is that of the draft as it was approved.
	Hash string `json:"hash"`
	// By names who approved, for the log. By default it is the signed-in user.
	By string `json:"by"`
	// Previewed reports that a person saw the draft. Otherwise a review only
	// comments, unless review.request_changes is on.
	Previewed bool `json:"previewed"`
	// Auto reports that no person approved or typed a command, which needs relay.auto_post.
	Auto bool `json:"auto,omitempty"`
}

// Receipt says what became of each post of a draft.
type Receipt struct {
	Results []Entry `json:"results"`
	// Kept is the draft as it now waits, when the send did not finish.
	Kept *Draft `json:"kept,omitempty"`
}

// Sent counts the posts that reached the forge.
func (r Receipt) Sent() int {
	n := 0
	for _, e := range r.Results {
		if e.Outcome == OutcomeSent {
			n++
		}
	}
	return n
}

// sending is one attempt to send a draft. It holds the item's lock.
type sending struct {
	gate     *Gate
	approval Approval
	reader   forge.Reader
	writer   forge.Writer
	draft    Draft
	// facts and fresh are the world, and the draft in it, as they are now.
	facts   Facts
	fresh   Draft
	results []Entry
}

// Send makes the writes of an approved draft, and no others. The draft is
// checked against the policy and the item, both fetched afresh. Whatever the
// error, the draft is kept, and sending it again repeats nothing.
//
// [ErrStale] asks for a new preview and approval, and [ErrRefused] reports the
// policy's no. The receipt is good with an error too.
func (g *Gate) Send(ctx context.Context, a Approval) (Receipt, error) {
	d, unlock, err := g.open(ctx, a.ID)
	if err != nil {
		return Receipt{}, err
	}
	defer unlock()

	s := &sending{gate: g, approval: a, draft: d, results: []Entry{}}
	if err = s.run(ctx); err == nil {
		return Receipt{Results: s.results}, g.record(ctx, nil, g.drafts.DeleteOp(d.key()))
	}
	s.draft.Error = g.explain(err)
	return Receipt{Results: s.results, Kept: &s.draft}, errors.Join(err, s.save(ctx))
}

func (s *sending) run(ctx context.Context) (err error) {
	if s.approval.Hash != s.draft.Hash {
		return s.stop(ctx, OutcomeRefused, fmt.Errorf("%w: it changed after it was approved; preview it again", ErrStale))
	}
	if s.reader, s.writer, err = s.gate.deps.Forge(s.draft.Ref.Repo); err != nil {
		return s.stop(ctx, OutcomeFailed, err)
	}
	if err := s.settle(ctx); err != nil {
		return err
	}
	if err := s.permitted(); err != nil {
		return s.stop(ctx, OutcomeRefused, err)
	}
	if err := s.checkCurrent(ctx); err != nil {
		return err
	}
	return s.deliver(ctx)
}

// look fetches the policy and the item side by side.
func (s *sending) look(ctx context.Context) error {
	ctx = forge.SideBySide(ctx)
	deps, repo := s.gate.deps, s.draft.Ref.Repo
	var (
		f                       = Facts{Capabilities: s.reader.Capabilities()}
		group                   sync.WaitGroup
		trustedErr, overviewErr error
	)
	group.Go(func() { f.Settings, f.PolicyError = deps.Policy(ctx, repo) })
	group.Go(func() { f.Viewer, f.Maintainers, trustedErr = deps.Trusted(ctx, repo) })
	if hasKind(s.draft.Posts, KindCommit) {
		group.Go(func() {
			var overview forge.Overview
			overview, overviewErr = s.reader.Overview(ctx, repo)
			f.DefaultBranch = overview.DefaultBranch
		})
	}
	detail, detailErr := s.reader.Detail(ctx, s.draft.Ref)
	group.Wait()
	for _, err := range []error{detailErr, trustedErr, overviewErr} {
		if err != nil {
			return fmt.Errorf("check %s before sending: %w", s.draft.Ref, err)
		}
	}
	f.Detail = detail
	s.facts, s.approval.By = f, cmp.Or(s.approval.By, f.Viewer)

	memory, err := s.gate.recall(ctx, s.draft.Ref)
	if err != nil {
		return err
	}
	s.fresh = s.draft
	s.fresh.Basis = memory.complete(newBasis(f, s.draft.Posts))
	s.fresh = s.gate.render(s.fresh)
	return nil
}

func (s *sending) permitted() error {
	switch {
	case s.facts.PolicyError != nil:
		return unreadablePolicy(s.facts.PolicyError)
	case s.approval.Auto && !s.facts.Settings.Relay.AutoPost:
		return fmt.Errorf("%w: relay.auto_post is off, so the draft waits for a person", ErrRefused)
	case s.approval.Auto && s.draft.Edited:
		return fmt.Errorf("%w: a person has edited the draft, so it waits for them", ErrRefused)
	}
	return nil
}

// current reports [ErrStale] if what was approved is no longer what would be sent.
func (s *sending) current() error {
	was, now := s.draft, s.fresh
	stale := func(why string) error { return fmt.Errorf("%w: %s; it is kept, so preview it again", ErrStale, why) }
	switch {
	case !was.Pending() && slices.ContainsFunc(was.Posts, func(p Post) bool { return p.Progress == Sent }):
		return nil
	case now.Stale:
		return stale(fmt.Sprintf("%s got new commits (now at %.7s)", was.Ref, now.Basis.HeadSHA))
	case was.Basis.State == forge.Open && now.Basis.State != forge.Open:
		return stale(fmt.Sprintf("%s has been %s", was.Ref, now.Basis.State))
	case !was.Pending() && now.Pending():
		return stale("it has writes now that were not previewed")
	}
	for i, p := range was.Posts {
		// Labels can only become fewer than were approved.
		if p.Pending() && now.Posts[i].Pending() && p.Kind != KindLabels && p.hash() != now.Posts[i].hash() {
			return stale(fmt.Sprintf("its %s had to change with %s", p.Kind, was.Ref))
		}
	}
	return nil
}

// checkCurrent stops a stale send, and keeps the draft as it would be now.
func (s *sending) checkCurrent(ctx context.Context) error {
	err := s.current()
	if err != nil {
		err = s.stop(ctx, OutcomeRefused, err)
		s.draft.Basis = s.fresh.Basis
		s.draft = s.gate.render(s.draft)
	}
	return err
}

// stop logs that nothing more is sent, and returns why.
func (s *sending) stop(ctx context.Context, outcome Outcome, why error) error {
	var entries []Entry
	for _, p := range s.draft.Posts {
		if p.Progress != Sent && !p.Unchanged {
			p.Reason = s.gate.explain(why)
			entries = append(entries, s.gate.entry(s.draft, p, s.approval.By, outcome))
		}
	}
	return errors.Join(why, s.save(ctx, entries...))
}

// save stores the draft's progress together with the entries that tell of it.
func (s *sending) save(ctx context.Context, entries ...Entry) error {
	s.results = append(s.results, entries...)
	return s.gate.record(ctx, entries, s.gate.drafts.PutOp(s.draft.key(), s.draft))
}
