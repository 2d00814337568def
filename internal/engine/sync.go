package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/mirror"
)

// Status says how current the cached copy of a repository is.
type Status struct {
	// SyncedAt is zero until a first sync has brought in the open items.
	SyncedAt time.Time `json:"synced_at,omitzero"`
	Viewer   string    `json:"viewer"`
	CanWrite bool      `json:"can_write"`
	// PolicyErr says why the policy cannot be read, which stops all posts.
	PolicyErr error `json:"-"`
	SyncState `json:"-"`
}

// SyncState describes this process's running or last sync of a repository.
type SyncState struct {
	Syncing  bool
	Progress mirror.Progress
	// Err is why the last sync failed, such as [forge.ErrUnreachable] or a [forge.RateLimitError].
	Err error
}

// Status returns a repository's status.
func (e *Engine) Status(ctx context.Context, repo forge.Repo) (Status, error) {
	state, err := e.mirror.State(ctx, repo)
	if err != nil {
		return Status{}, err
	}
	policy, err := e.policies.Cached(ctx, repo)
	status := Status{SyncedAt: state.SyncedAt, Viewer: state.Overview.Viewer, CanWrite: state.Overview.CanWrite, PolicyErr: policy.Err}
	if sync, found := e.syncs.Load(repo.Key()); found {
		status.SyncState = sync.(SyncState)
	}
	return status, err
}

// Sync brings the cache level with the forge and scores what changed. What
// arrived before an error is kept, and is in the report.
func (e *Engine) Sync(ctx context.Context, repo forge.Repo, opts mirror.Options) (report mirror.Report, err error) {
	e.setSync(repo, SyncState{Syncing: true})
	defer func() { e.setSync(repo, SyncState{Err: err}) }()

	reader, err := e.readers(repo)
	if err != nil {
		return mirror.Report{}, err
	}
	tell := opts.Progress
	opts.Progress = func(progress mirror.Progress) {
		e.setSync(repo, SyncState{Syncing: true, Progress: progress})
		if progress.Changed {
			e.changed(repo.Item(0), TopicRows)
		}
		if tell != nil {
			tell(progress)
		}
	}
	report, err = e.mirror.Sync(ctx, reader, repo, opts)
	if forge.Failed(err) {
		return report, err
	}
	return report, errors.Join(err, e.settle(ctx, repo, report))
}

// settle does what follows from a sync, so that the next start finds it done.
func (e *Engine) settle(ctx context.Context, repo forge.Repo, report mirror.Report) error {
	state, err := e.mirror.State(ctx, repo)
	if err != nil {
		return err
	}
	if err := e.policies.Follow(ctx, repo, state.Head); err != nil {
		return err
	}
	rescored, err := e.rescore(ctx, repo)
	if err != nil {
		return err
	}
	if !rescored && !report.Changed {
		return e.storeBoards(ctx, repo)
	}
	defer e.changed(repo.Item(0), TopicRows, TopicDrafts)
	return e.tidy(ctx, repo)
}

func (e *Engine) setSync(repo forge.Repo, state SyncState) {
	e.syncs.Store(repo.Key(), state)
	e.changed(repo.Item(0), TopicStatus)
}

// ErrNotSynced is the answer from the cache about a repository that is not in it.
var ErrNotSynced = errors.New("not in the cache yet")

func notSynced(repo forge.Repo) error {
	return fmt.Errorf("%s is %w: run `gh prgenie sync %[1]s`", repo, ErrNotSynced)
}
