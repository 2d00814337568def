package nemoclaw

import (
	"context"
	"slices"
	"time"
)

// The reasons of a post that is logged after its send has ended.
const (
	foundLater = "found on the forge after its answer was lost"
	neverHeard = "an earlier send got no answer, so it may be on the forge"
)

// accountFor returns entries for the posts of an interrupted send that d
// replaces or changes. Without them such a post would leave no trace.
func (g *Gate) accountFor(old Draft, d *Draft) (entries []Entry) {
	for _, was := range old.Posts {
		if was.Progress != Sending {
			continue
		}
		i := slices.IndexFunc(d.Posts, was.sameTarget)
		outcome, reason := OutcomeFailed, neverHeard
		switch _, found := d.Basis.find(was); {
		case found || (i >= 0 && d.Posts[i].Unchanged && !d.Posts[i].Edited):
			outcome, reason = OutcomeSent, foundLater
		case i >= 0 && d.Posts[i].Progress == Sending && d.Posts[i].hash() == was.hash():
			continue // the next send looks for it
		}
		if i >= 0 {
			d.Posts[i].Progress = Unsent
		}
		was.note(reason)
		entries = append(entries, g.entry(old, was, old.ApprovedBy, outcome))
	}
	return entries
}

// settle looks at the forge, and again once no earlier write can still arrive there. A
// forge goes on with a request whose sender has died, so that a post is missing
// proves nothing until the forge's time for it is up.
func (s *sending) settle(ctx context.Context) error {
	looked := s.gate.deps.Now()
	if err := s.reconcile(ctx); err != nil {
		return err
	}
	memory, err := s.gate.recall(ctx, s.draft.Ref)
	if err != nil {
		return err
	}
	var wait time.Duration
	for _, p := range s.fresh.Posts {
		if since, open := memory.Unanswered[p.target()]; open && p.Pending() {
			wait = max(wait, s.facts.Capabilities.WriteLag-max(looked.Sub(since), 0))
		}
	}
	if wait == 0 {
		return nil
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(wait):
		return s.reconcile(ctx)
	}
}

// reconcile looks at the forge, and logs the posts there that an earlier send never heard back about.
func (s *sending) reconcile(ctx context.Context) error {
	if err := s.look(ctx); err != nil {
		return s.stop(ctx, OutcomeFailed, err)
	}
	for i, p := range s.draft.Posts {
		if p.Progress != Sending {
			continue
		}
		if url, landed := s.landed(ctx, p); landed {
			p.note(foundLater)
			if err := s.sent(ctx, i, p, url); err != nil {
				return err
			}
		}
	}
	return nil
}

// landed reports whether the forge, at the last look, had the post.
func (s *sending) landed(ctx context.Context, p Post) (url string, landed bool) {
	now, itemURL := s.fresh.Basis, s.facts.Detail.Pull.URL
	switch p.Kind {
	case KindLabels:
		lacks := func(label string) bool { return !s.hasLabel(label) }
		return itemURL, !slices.ContainsFunc(p.Add, lacks) && !slices.ContainsFunc(p.Remove, s.hasLabel)
	case KindCheck:
		return itemURL, now.Check == p.Title
	case KindDescription:
		return itemURL, bodyDigest(now.Body) == bodyDigest(p.Body) && (p.Title == "" || p.Title == now.Title)
	case KindCommit:
		// If this fetch fails, the blob that the commit names still keeps it from being made twice.
		files, err := s.reader.Files(ctx, s.draft.Ref.Repo, now.HeadSHA, []string{p.Commit.Path})
		return itemURL, err == nil && files[p.Commit.Path].Text == p.Commit.Content
	default:
		earlier, found := now.find(p)
		return earlier.URL, found
	}
}
