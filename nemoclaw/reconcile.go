package nemoclaw

import (
	"context"
	"slices"
)

// foundLater is the reason of a post that is logged after its send has ended.
const foundLater = "found on the forge after its answer was lost"

// logLanded logs the posts of an interrupted send that a newer run finds on the
// forge. Without it they would vanish with the draft that the run replaces.
func (g *Gate) logLanded(ctx context.Context, old Draft, d *Draft) error {
	for _, was := range old.Posts {
		i := slices.IndexFunc(d.Posts, was.sameTarget)
		if was.Progress != Sending || i < 0 || !d.Posts[i].Unchanged {
			continue
		}
		d.Posts[i].Progress = Unsent
		was.note(foundLater)
		if err := g.record(ctx, []Entry{g.entry(old, was, old.ApprovedBy, OutcomeSent)}); err != nil {
			return err
		}
	}
	return nil
}

// reconcile settles the posts that an earlier send began and never heard back about.
func (s *sending) reconcile(ctx context.Context) error {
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
