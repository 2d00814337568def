package mirror

import (
	"context"
	"fmt"
	"time"

	"gh-prgenie/internal/forge"
)

// Detail fetches one item whole and stores it. PRGenie's own posts are in the
// result: see [State.WithoutOwn]. A partial answer is returned, but not stored.
func (m *Mirror) Detail(ctx context.Context, reader forge.Reader, ref forge.Ref) (forge.Detail, error) {
	detail, err := reader.Detail(ctx, ref)
	if err != nil {
		return detail, err
	}
	return detail, m.update(ctx, ref.Repo, func(ctx context.Context, l *ledger) (bool, error) {
		return m.putDetail(ctx, ref.Repo, l, detail)
	})
}

func (m *Mirror) putDetail(ctx context.Context, repo forge.Repo, l *ledger, detail forge.Detail) (bool, error) {
	key := repo.Item(detail.Pull.Number).Key()
	if err := m.details.Put(ctx, key, detail); err != nil {
		return false, err
	}
	if detail.IsPull {
		changed, err := m.putPulls(ctx, repo, l, []forge.Pull{detail.Pull})
		return len(changed) > 0, err
	}
	old, err := m.issues.find(ctx, key)
	if err != nil {
		return false, err
	}
	changed, err := m.issues.put(ctx, repo, []forge.Issue{{Item: detail.Pull.Item, Reactions: old.Reactions}})
	return len(changed) > 0, err
}

// CachedDetail returns what [Mirror.Detail] last stored, and whether there is any.
// It is out of date if its UpdatedAt is before that of the item in a [Snapshot].
func (m *Mirror) CachedDetail(ctx context.Context, ref forge.Ref) (forge.Detail, bool, error) {
	return m.details.Get(ctx, ref.Key())
}

// Item returns an open pull request or issue from the cache, and whether it is there.
func (m *Mirror) Item(ctx context.Context, ref forge.Ref) (forge.Item, bool, error) {
	if pull, found, err := m.pulls.open.Get(ctx, ref.Key()); found || err != nil {
		return pull.Item, found, err
	}
	issue, found, err := m.issues.open.Get(ctx, ref.Key())
	return issue.Item, found, err
}

// Refresh returns the [State], having read the overview and the head again if
// their timer has run out. With an error it returns the state that is cached.
func (m *Mirror) Refresh(ctx context.Context, reader forge.Reader, repo forge.Repo) (State, error) {
	j, err := m.begin(ctx, reader, repo, nil)
	if err == nil {
		err = j.refreshOverview(ctx)
	}
	if err != nil {
		return j.before.state(), err
	}
	return m.State(ctx, repo)
}

func (j *job) refreshOverview(ctx context.Context) error {
	if !j.due(j.before.OverviewAt, overviewEvery) {
		return nil
	}
	return j.refreshRepo(ctx, true)
}

// Prepare loads the least that scoring one pull request needs: the overview, its
// author's history, the past year's reviews and the commits of its paths. It makes
// no request for what was loaded or synced within maxAge.
func (m *Mirror) Prepare(ctx context.Context, reader forge.Reader, repo forge.Repo, pull forge.Pull, maxAge time.Duration) error {
	j, err := m.begin(ctx, reader, repo, nil)
	if err != nil {
		return err
	}
	l, pulls := j.before, []forge.Pull{pull}
	missing := func(loaded time.Time) bool {
		return j.due(loaded, maxAge) && (!l.followed(loaded) || j.due(l.Pulls.AskedAt, maxAge))
	}
	err = together(ctx,
		// Who may write decides whose markers count, so the overview keeps its own timer.
		j.refreshOverview,
		func(ctx context.Context) error { return j.loadAuthors(ctx, l, pulls, missing) },
		// A year of reviews hardly moves in a day, and is too dear to read more often.
		when(missing(l.YearAt) && j.due(l.YearAt, day), j.loadYear),
		func(ctx context.Context) error { return j.loadCommits(ctx, l, pulls) },
	)
	if err != nil {
		return fmt.Errorf("load the history of %s: %w", repo, err)
	}
	return nil
}

// Pull returns one pull request from the cache, and whether it is there as an open one.
func (m *Mirror) Pull(ctx context.Context, ref forge.Ref) (forge.Pull, bool, error) {
	return m.pulls.open.Get(ctx, ref.Key())
}
