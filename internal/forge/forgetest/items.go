package forgetest

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"gh-prgenie/internal/forge"
)

// missing is a number that no item has.
const missing = 9_999_999

func (s *suite) checkOverview(t *testing.T) {
	o := s.overview
	holds(t, o.URL != "" && o.DefaultBranch != "" && o.Viewer != "" && o.CanWrite, "the overview lacks something: %+v", o)
	holds(t, o.Writers == nil || slices.Contains(o.Writers, o.Viewer), "the writers %q lack the viewer", o.Writers)
	head := try(s.Reader.Head(t.Context(), s.Repo)).in(t)
	holds(t, head != "" && (o.Head == "" || o.Head == head), "the head is %q, and %q in the overview", head, o.Head)
	same(t, "the viewer can write", try(s.Reader.CanWrite(t.Context(), s.Repo, o.Viewer)).in(t), true)
	same(t, "a stranger can write", try(s.Reader.CanWrite(t.Context(), s.Repo, "no-such-login")).in(t), false)
	holds(t, len(s.Reader.Capabilities().ConfigDirs) > 0, "no folder is named for the policy")
}

func (s *suite) checkLists(t *testing.T) {
	checkItems(t, itemsOfPulls(s.open), true)
	checkItems(t, itemsOfPulls(s.decided), false)
	checkItems(t, itemsOfIssues(s.issues), true)
	for _, p := range s.open {
		holds(t, p.HeadSHA != "" && p.BaseSHA != "" && p.HeadRef != "" && p.BaseRef != "", "#%d lacks a branch or commit", p.Number)
		holds(t, len(p.Files) <= p.ChangedFiles, "#%d lists %d of %d files", p.Number, len(p.Files), p.ChangedFiles)
	}
	merged := s.merged(t)
	holds(t, merged.MergedBy.Login != "" && len(merged.Files) > 0, "#%d lacks its merger or its files", merged.Number)
}

func checkItems(t *testing.T, items []forge.Item, open bool) {
	seen := map[int]bool{}
	for i, it := range items {
		holds(t, !seen[it.Number], "#%d is listed twice", it.Number)
		seen[it.Number] = true
		holds(t, it.Title != "" && it.URL != "" && it.Author.Login != "" && !it.CreatedAt.IsZero(), "#%d lacks something: %+v", it.Number, it)
		holds(t, (it.State == forge.Open) == open && it.ClosedAt.IsZero() == open, "#%d is %s, closed at %v", it.Number, it.State, it.ClosedAt)
		holds(t, i == 0 || !it.UpdatedAt.After(items[i-1].UpdatedAt), "#%d is out of order", it.Number)
		inOrder := slices.IsSortedFunc(it.Events, func(a, b forge.Event) int { return a.At.Compare(b.At) })
		holds(t, inOrder, "the events of #%d are out of order", it.Number)
	}
}

func (s *suite) checkQueries(t *testing.T) {
	same(t, "a limit of one", len(s.pulls(t, forge.Query{Scope: forge.AllItems, Limit: 1})), 1)
	same(t, "a limit of one issue", len(s.listIssues(t, forge.Query{Scope: forge.AllItems, Limit: 1})), 1)

	since := s.open[1].UpdatedAt
	want := slices.DeleteFunc(slices.Clone(s.open), func(p forge.Pull) bool { return p.UpdatedAt.Before(since) })
	same(t, "pull requests since a time", numbers(itemsOfPulls(s.pulls(t, forge.Query{Since: since}))), numbers(itemsOfPulls(want)))
	recent := numbers(itemsOfIssues(s.listIssues(t, forge.Query{Since: s.issues[0].UpdatedAt})))
	holds(t, slices.Contains(recent, s.issues[0].Number), "an issue updated at the very time is left out")

	future := forge.Query{Scope: forge.AllItems, Since: time.Date(2090, 1, 1, 0, 0, 0, 0, time.UTC)}
	same(t, "items updated in the future", len(s.pulls(t, future))+len(s.listIssues(t, future)), 0)

	stop := errors.New("stop")
	fails(t, "a yield that fails", s.Reader.Pulls(t.Context(), s.Repo, forge.Query{}, func([]forge.Pull) error { return stop }), stop)
}

func (s *suite) checkSweep(t *testing.T) {
	sweep := try(s.Reader.Sweep(t.Context(), s.Repo)).in(t)
	same(t, "entries", []int{len(sweep.Health), len(sweep.Reactions)}, []int{len(s.open), len(s.issues)})
	for _, p := range s.open {
		same(t, "checks", sweep.Health[p.Number].Checks, p.Checks)
	}
	for _, issue := range s.issues {
		same(t, "reactions", sweep.Reactions[issue.Number], issue.Reactions)
	}
}

func (s *suite) checkLookups(t *testing.T) {
	author := s.merged(t).Author.Login
	pulls := try(s.Reader.PullsBy(t.Context(), s.Repo, []string{author, "no-such-login"}, 2)).in(t)
	holds(t, len(pulls) == 1 || len(pulls) == 2, "got %d of %s's pull requests, want 1 or 2", len(pulls), author)
	for _, p := range pulls {
		holds(t, p.Author.Login == author && p.State != forge.Open, "#%d is %s and by %s", p.Number, p.State, p.Author.Login)
	}
	issues := try(s.Reader.IssuesByNumber(t.Context(), s.Repo, []int{s.pull.Number, s.issues[0].Number, missing})).in(t)
	same(t, "issues by number", numbers(itemsOfIssues(issues)), []int{s.issues[0].Number})
}

func (s *suite) checkDetail(t *testing.T) {
	d := s.detail(t, s.pull.Number)
	holds(t, d.IsPull && len(d.Commits) > 0, "#%d is no pull request, or has no commits", s.pull.Number)
	// Conflicts are worked out on demand, so they may be known by now.
	d.Pull.Mergeable = s.pull.Mergeable
	same(t, "the pull request, against its listing", d.Pull, s.pull)

	issue := find(t, "issue with a comment", s.issues, func(i forge.Issue) bool { return len(i.Events) > 0 })
	d = s.detail(t, issue.Number)
	holds(t, !d.IsPull && len(d.Comments) == len(issue.Events), "#%d has %d comments and %d events", issue.Number, len(d.Comments), len(issue.Events))
	same(t, "the issue, against its listing", d.Pull.Item, issue.Item)
}

func (s *suite) checkReviewsBy(t *testing.T) {
	var reviewer string
	for _, p := range s.decided {
		for _, e := range p.Events {
			if e.Kind == forge.LineCommented && e.Actor.IsPerson() && e.Actor != p.Author && reviewer == "" {
				reviewer = e.Actor.Login
			}
		}
	}
	reviews := try(s.Reader.ReviewsBy(t.Context(), s.Repo, reviewer, sampled)).in(t)
	holds(t, len(reviews) <= sampled, "got %d reviews, want at most %d", len(reviews), sampled)
	for i, r := range reviews {
		holds(t, r.Author.Login == reviewer && r.URL != "" && r.Number > 0, "a review is not %s's, or lacks something: %+v", reviewer, r)
		holds(t, i == 0 || !r.At.After(reviews[i-1].At), "the review of #%d is out of order", r.Number)
	}
	find(t, "review with inline comments", reviews, func(r forge.PastReview) bool { return len(r.Inline) > 0 })
}

func (s *suite) checkFailures(t *testing.T) {
	ctx, elsewhere := t.Context(), s.Repo
	elsewhere.Name = "no-such-repository"
	fails(t, "an unknown repository", try(s.Reader.Overview(ctx, elsewhere)).err, forge.ErrNotFound)
	fails(t, "the head of one", try(s.Reader.Head(ctx, elsewhere)).err, forge.ErrNotFound)
	fails(t, "the files of one", try(s.Reader.Files(ctx, elsewhere, "", []string{"README.md"})).err, forge.ErrNotFound)
	fails(t, "an unknown number", try(s.Reader.Detail(ctx, s.Repo.Item(missing))).err, forge.ErrNotFound)
	fails(t, "a comment on one", try(s.Writer.Comment(ctx, s.Repo.Item(missing), "text")).err, forge.ErrNotFound)
	fails(t, "an unknown wiki file", try(s.Reader.WikiFile(ctx, s.Repo, "no-such-file.md")).err, forge.ErrNotFound)

	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	fails(t, "a cancelled read", try(s.Reader.Head(cancelled, s.Repo)).err, context.Canceled)
}

func (s *suite) merged(t *testing.T) forge.Pull {
	t.Helper()
	return find(t, "merged pull request", s.decided, func(p forge.Pull) bool { return p.State == forge.Merged && p.Author.IsPerson() })
}

func itemsOfPulls(pulls []forge.Pull) (items []forge.Item) {
	for _, p := range pulls {
		items = append(items, p.Item)
	}
	return items
}

func itemsOfIssues(issues []forge.Issue) (items []forge.Item) {
	for _, issue := range issues {
		items = append(items, issue.Item)
	}
	return items
}

func numbers(items []forge.Item) (all []int) {
	for _, it := range items {
		all = append(all, it.Number)
	}
	slices.Sort(all)
	return all
}
