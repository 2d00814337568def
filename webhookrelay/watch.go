package webhookrelay

import (
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/mirror"
	"gh-prgenie/webhookrelay/stream"
)

const (
	syncsAtOnce = 4
	// hookedPoll is the time between syncs of a repository whose webhooks arrive.
	hookedPoll = 10 * time.Minute
	// syncGap is the least time between syncs, however many webhooks ask for one.
	syncGap = 5 * time.Second
	// slowPoll is the time between looks at the App's installations, and at a repository that is gone.
	slowPoll = time.Hour
)

// watchAll keeps a watch on every repository, also on those that are added later.
func (r *Relay) watchAll(ctx context.Context) {
	var group sync.WaitGroup
	defer group.Wait()
	if r.roster.appHost != "" {
		group.Go(func() { r.followInstallations(ctx) })
	}
	slots, watched := semaphore.NewWeighted(syncsAtOnce), map[forge.Repo]bool{}
	for {
		select {
		case <-ctx.Done():
			return
		case <-r.roster.grown:
		}
		for _, repo := range r.roster.repos() {
			if !watched[repo] {
				watched[repo] = true
				synced := make(chan struct{}, 1)
				group.Go(func() { r.poll(engine.Unasked(ctx), r.roster.find(repo), slots, synced) })
				group.Go(func() { r.keepHouse(engine.Unasked(ctx), repo, synced) })
			}
		}
	}
}

func (r *Relay) followInstallations(ctx context.Context) {
	for ; ctx.Err() == nil; pause(ctx, slowPoll, nil) {
		repos, err := r.app.Installed(ctx)
		for _, repo := range repos {
			_, admitErr := r.admit(ctx, repo)
			err = errors.Join(err, admitErr)
		}
		r.warn(ctx, "the App's repositories cannot be listed, so each is served from its first webhook", err)
	}
}

// poll finds what no webhook has told: all of it at first and without webhooks, and little otherwise.
func (r *Relay) poll(ctx context.Context, m *member, slots *semaphore.Weighted, synced chan<- struct{}) {
	for ctx.Err() == nil && slots.Acquire(ctx, 1) == nil {
		err := r.catchUp(ctx, m.repo)
		slots.Release(1)
		r.metrics.syncs.WithLabelValues(outcome(err)).Inc()
		r.warn(ctx, "sync failed", err, "repo", m.repo.String())

		wait, wake := r.env.Poll(), m.wake
		switch limit, limited := errors.AsType[*forge.RateLimitError](err); {
		case limited:
			wait, wake = max(wait, time.Until(limit.Reset)), nil
		case errors.Is(err, forge.ErrNotFound):
			wait = max(wait, slowPoll)
		case err == nil:
			signal(synced)
			if m.hooked.Load() {
				wait = max(wait, hookedPoll)
			}
		}
		pause(ctx, syncGap, nil)
		pause(ctx, wait-syncGap, wake)
	}
}

func (r *Relay) catchUp(ctx context.Context, repo forge.Repo) error {
	report, err := r.app.Sync(ctx, repo, mirror.Options{})
	if forge.Failed(err) {
		return err
	}
	if report.Changed {
		r.events.Publish(stream.Changed, repo.Item(0))
	}
	visits, err := r.attendant.Due(ctx, repo)
	for i := 0; err == nil && i < len(visits); i++ {
		err = r.inbox.Add(ctx, visits[i], 0)
	}
	return err
}

// keepHouse clusters the issues and refreshes the persona, apart from polling, which a slow model must not hold up.
func (r *Relay) keepHouse(ctx context.Context, repo forge.Repo, synced <-chan struct{}) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-synced:
		}
		voice, voiceErr := r.app.MostActiveReviewer(ctx, repo)
		next, err := r.app.Chores(ctx, repo, voice)
		r.warn(ctx, "clusters and persona are not up to date", errors.Join(voiceErr, err), "repo", repo.String())
		pause(ctx, next, nil)
	}
}

// pause waits until d has passed, wake is signalled or ctx ends.
func pause(ctx context.Context, d time.Duration, wake <-chan struct{}) {
	select {
	case <-ctx.Done():
	case <-wake:
	case <-time.After(d):
	}
}
