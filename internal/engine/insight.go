package engine

import (
	"context"
	"errors"

	"gh-prgenie/internal/backtest"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/mirror"
	"gh-prgenie/internal/policy"
	"gh-prgenie/internal/pulse"
)

// Health returns how a repository's maintainers are keeping up.
func (e *Engine) Health(ctx context.Context, repo forge.Repo) (pulse.Health, error) {
	s, err := e.mirror.Snapshot(ctx, repo)
	if err != nil {
		return pulse.Health{}, err
	}
	if s.SyncedAt.IsZero() {
		return pulse.Health{}, notSynced(repo)
	}
	return pulse.Measure(pulse.Facts{
		Pulls: s.Pulls, History: s.History, Issues: s.Issues, ClosedIssues: s.ClosedIssues, Maintainers: s.Maintainers, Now: e.now(),
	}), nil
}

// Backtest fetches up to limit pull requests and replays the scorers over them.
// An error that wraps [forge.ErrPartial] comes with the report on what did arrive.
func (e *Engine) Backtest(ctx context.Context, repo forge.Repo, limit int, progress func(mirror.Progress)) (backtest.Report, error) {
	reader, err := e.readers(repo)
	if err != nil {
		return backtest.Report{}, err
	}
	policy, err := e.policies.Fresh(ctx, repo)
	if err != nil {
		return backtest.Report{}, err
	}
	past, partial := mirror.LoadPast(ctx, reader, repo, limit, progress)
	if forge.Failed(partial) {
		return backtest.Report{}, partial
	}
	report, err := backtest.Run(ctx, past.Pulls, past.Commits, policy.Settings)
	return report, errors.Join(err, partial)
}

// Policy fetches a repository's settings as they are now, with where each came from.
func (e *Engine) Policy(ctx context.Context, repo forge.Repo) (policy.Policy, error) {
	return e.policies.Fresh(ctx, repo)
}

// Overview fetches who is signed in to a repository's forge, and what they may do there.
func (e *Engine) Overview(ctx context.Context, repo forge.Repo) (forge.Overview, error) {
	reader, err := e.readers(repo)
	if err != nil {
		return forge.Overview{}, err
	}
	return reader.Overview(ctx, repo)
}
