package mirror

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"gh-prgenie/internal/forge"
)

// Options adjust one [Mirror.Sync].
type Options struct {
	// Progress is called after each stored page, one call at a time.
	Progress func(Progress)
	// Overview and Sweep run these steps now, without waiting for their timers.
	// The sweep finds new reactions, CI results and conflicts, and deleted items.
	Overview, Sweep bool
}

// Stage names a part of a sync, in words fit for a status line.
type Stage string

// The stages of a sync.
const (
	StageRepository   Stage = "repository"
	StagePulls        Stage = "pull requests"
	StageIssues       Stage = "issues"
	StageSweep        Stage = "reactions and CI"
	StageAuthors      Stage = "authors"
	StageHistory      Stage = "past pull requests"
	StageCommits      Stage = "file histories"
	StageClosedIssues Stage = "closed issues"
)

// Progress says how far a stage has come.
type Progress struct {
	Stage Stage `json:"stage"`
	// Done counts the things that the stage has read so far.
	Done int `json:"done"`
	// Changed reports that this page changed the [Snapshot].
	Changed bool `json:"changed"`
}

// Report says what a sync changed.
type Report struct {
	// Cold reports that no sync had finished before: what it lists is backlog, not news.
	Cold bool `json:"cold"`
	// Changed reports that the [Snapshot] changed in any way.
	Changed   bool `json:"changed"`
	HeadMoved bool `json:"head_moved"`
	// Pulls and Issues list, in order, the items that were opened, updated, closed or deleted.
	Pulls  []int `json:"pulls"`
	Issues []int `json:"issues"`
}

// job is one run of reads from a forge into the mirror.
type job struct {
	*Mirror
	reader   forge.Reader
	repo     forge.Repo
	progress func(Progress)
	start    time.Time
	// before is the ledger as it was at the start.
	before ledger

	mu     sync.Mutex
	done   map[Stage]int
	report Report
}

func (m *Mirror) begin(ctx context.Context, reader forge.Reader, repo forge.Repo, progress func(Progress)) (*job, error) {
	before, err := m.ledger(ctx, repo)
	return &job{Mirror: m, reader: reader, repo: repo, progress: progress, start: m.now(), before: before, done: map[Stage]int{}}, err
}

// due reports whether a timer has run out. A clock that was set back runs it out too.
func (j *job) due(last time.Time, every time.Duration) bool {
	return j.start.Sub(last).Abs() >= every
}

// save stores one page of count things, and tells of it.
func (j *job) save(ctx context.Context, stage Stage, count int, edit func(context.Context, *ledger) (bool, error)) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	var changed bool
	err := j.update(ctx, j.repo, func(ctx context.Context, l *ledger) (_ bool, err error) {
		changed, err = edit(ctx, l)
		return changed, err
	})
	if err != nil {
		return err
	}
	j.done[stage] += count
	j.report.Changed = j.report.Changed || changed
	if j.progress != nil {
		j.progress(Progress{Stage: stage, Done: j.done[stage], Changed: changed})
	}
	return nil
}

// Sync brings a repository up to date: open pull requests first, then issues,
// then whatever history is missing. With nothing changed it makes three requests.
//
// What was stored before an error stays, and is in the report. After an error
// that wraps [forge.ErrPartial] every stage has run, and later syncs ask
// again for the open items that were left out.
func (m *Mirror) Sync(ctx context.Context, reader forge.Reader, repo forge.Repo, opts Options) (Report, error) {
	j, err := m.begin(ctx, reader, repo, opts.Progress)
	if err != nil {
		return Report{}, err
	}
	j.report = Report{Cold: j.before.SyncedAt.IsZero(), Pulls: []int{}, Issues: []int{}}
	err = inTurn(ctx,
		func(ctx context.Context) error { return j.refreshOpen(ctx, opts) },
		j.loadHistory,
		j.prune,
	)
	for _, numbers := range []*[]int{&j.report.Pulls, &j.report.Issues} {
		slices.Sort(*numbers)
		*numbers = slices.Compact(*numbers)
	}
	if err != nil {
		return j.report, fmt.Errorf("sync %s: %w", repo, err)
	}
	return j.report, nil
}

func (j *job) refreshOpen(ctx context.Context, opts Options) error {
	withOverview := opts.Overview || j.due(j.before.OverviewAt, overviewEvery)
	// A first listing is as fresh as a sweep would make it.
	fresh := j.before.Pulls.Began.IsZero()
	sweep := opts.Sweep || !fresh && j.due(j.before.SweptAt, sweepEvery)
	err := together(ctx,
		func(ctx context.Context) error { return j.refreshRepo(ctx, withOverview) },
		func(ctx context.Context) error { return inTurn(ctx, j.followPulls, j.followIssues) },
	)
	if err != nil {
		return err
	}
	err = j.mark(ctx, j.repo, func(l *ledger) {
		l.SyncedAt = j.start
		if fresh {
			l.SweptAt = j.start
		}
	})
	if err != nil || !sweep {
		return err
	}
	return j.sweep(ctx)
}
