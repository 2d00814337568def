package engine

import (
	"context"
	"errors"
	"sync"
	"time"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/mirror"
)

const (
	// neighbourEvery is how often the store is asked whether another process wrote.
	neighbourEvery = time.Second
	// livePoll is the time between syncs while events arrive. Reactions and CI send none.
	livePoll = 10 * time.Minute
)

// EventSource tells of changes on a forge as they happen.
type EventSource interface {
	// Follow calls changed for each event, until ctx ends.
	Follow(ctx context.Context, changed func(forge.Repo))
	// Live reports whether a repository's events are arriving now.
	Live(repo forge.Repo) bool
}

// Watch keeps the repositories current until ctx ends, and does the work that
// nobody has to ask for: clustering, the weekly persona, and triage of what is in
// [Engine.Focus]. It reports through [Engine.Subscribe] and [Engine.Status].
func (e *Engine) Watch(ctx context.Context, repos ...forge.Repo) {
	e.watching.Store(true)
	defer e.watching.Store(false)

	var group sync.WaitGroup
	wakes := map[string]chan struct{}{}
	for _, repo := range repos {
		wake, synced := make(chan struct{}, 1), make(chan struct{}, 1)
		wakes[repo.Key()] = wake
		group.Go(func() { e.keepSynced(ctx, repo, wake, synced) })
		group.Go(func() { e.keepHouse(Unasked(ctx), repo, synced) })
	}
	if e.events != nil {
		group.Go(func() { e.events.Follow(ctx, func(repo forge.Repo) { signal(wakes[repo.Key()]) }) })
	}
	group.Go(func() { e.triageFocused(Unasked(ctx)) })
	defer group.Wait()

	tick := time.NewTicker(neighbourEvery)
	defer tick.Stop()
	for generation := e.store.Generation(); ; {
		select {
		case <-ctx.Done():
			return
		case <-e.resync:
			for _, wake := range wakes {
				signal(wake)
			}
		case <-tick.C:
			if now := e.store.Generation(); now != generation {
				generation = now
				e.changed(forge.Ref{}, TopicRows, TopicStatus, TopicDrafts, TopicPersona, TopicActivity)
			}
		}
	}
}

// keepSynced syncs one repository at each poll and each wake. Only the first
// sync, which the person is waiting for, may use the last of the rate limit.
func (e *Engine) keepSynced(ctx context.Context, repo forge.Repo, wake <-chan struct{}, synced chan<- struct{}) {
	for syncCtx := ctx; ctx.Err() == nil; syncCtx = forge.InBackground(ctx) {
		_, err := e.Sync(syncCtx, repo, mirror.Options{})
		if err == nil {
			signal(synced)
			signal(e.attention.wake)
		}
		e.awaitSync(ctx, repo, wake, err)
	}
	_ = e.storeBoards(context.WithoutCancel(ctx), repo) // A failure only slows the next start.
}

// awaitSync returns when the next sync is due, given how the last one ended.
func (e *Engine) awaitSync(ctx context.Context, repo forge.Repo, wake <-chan struct{}, last error) {
	pause := e.poll
	if limit, limited := errors.AsType[*forge.RateLimitError](last); limited {
		pause, wake = max(pause, limit.Reset.Sub(e.now())), nil
	}
	for waited := time.Duration(0); waited < livePoll; waited += pause {
		select {
		case <-ctx.Done():
			return
		case <-wake:
			return
		case <-time.After(pause):
		}
		if last != nil || e.events == nil || !e.events.Live(repo) {
			return
		}
	}
}

// keepHouse runs the chores after a sync, when the clustering interval has passed.
// They fail for want of a model, which the triage preview explains, and are tried again.
func (e *Engine) keepHouse(ctx context.Context, repo forge.Repo, synced <-chan struct{}) {
	var due time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-synced:
		}
		if now := e.now(); !now.Before(due) {
			pause, _ := e.Chores(ctx, repo, "")
			due = now.Add(pause)
		}
	}
}

// Chores runs a round of clustering and, if it is due, refreshes a persona. It
// returns the time until the next round. Pass it an [Unasked] context.
func (e *Engine) Chores(ctx context.Context, repo forge.Repo, login string) (next time.Duration, err error) {
	policy, err := e.policies.Cached(ctx, repo)
	next = time.Duration(policy.Settings.Demand.ClusterIntervalMinutes) * time.Minute
	return next, errors.Join(err, e.ClusterIssues(about(ctx, repo.Item(0)), repo), e.personaIfDue(ctx, repo, login))
}

// personaIfDue refreshes a persona that is missing or a week old, and reads nothing for it unless a model may answer.
func (e *Engine) personaIfDue(ctx context.Context, repo forge.Repo, login string) error {
	known, err := e.Persona(ctx, repo, login)
	if err != nil || !known.Stale(e.now()) {
		return err
	}
	if _, err := e.model.Info(ctx); err != nil {
		return err
	}
	_, err = e.RefreshPersona(ctx, repo, login, false)
	return err
}
