// Package mirror keeps the cache level with a forge, and reads it back as the
// facts that scores are made from.
//
// Open items are mirrored whole. History is bounded, so an old repository costs
// no more than a young one. Every write can be repeated and none replaces newer
// facts with older ones, so syncs may be interrupted and may overlap.
package mirror

import (
	"context"
	"fmt"
	"time"

	"gh-prgenie/cache"
	"gh-prgenie/internal/forge"
)

const (
	day  = 24 * time.Hour
	year = 365 * day

	overviewEvery = time.Hour
	sweepEvery    = 10 * time.Minute
	// commitsEvery is how far the commits of a path may lag behind the head.
	commitsEvery = 6 * time.Hour
	detailKept   = 30 * day

	// pullsPerAuthor is the 20 that trust is scored on, and the one at hand.
	pullsPerAuthor  = 21
	maxYearPulls    = 1000
	closedIssueAge  = 180 * day
	maxClosedIssues = 500
	pathsPerPull    = 50
	maxPaths        = 2000
	commitsPerPath  = 100
)

// Mirror is the cached copy of any number of repositories. It is safe for
// concurrent use, also by several processes.
type Mirror struct {
	store *cache.Store
	now   func() time.Time

	ledgers *cache.Table[ledger]
	people  *cache.Table[peopleFiles]
	commits *cache.Table[commitLog]
	details *cache.Table[forge.Detail]
	pulls   shelf[forge.Pull]
	issues  shelf[forge.Issue]

	last lastSnapshot
}

// New returns the mirror that lives in store.
func New(store *cache.Store, now func() time.Time) *Mirror {
	pulls, issues := newPullShelf(store), newIssueShelf(store)
	return &Mirror{
		store:   store,
		now:     now,
		ledgers: cache.NewTable[ledger](store, cache.Fetched, "ledgers"),
		people:  cache.NewTable[peopleFiles](store, cache.Fetched, "people-files"),
		commits: cache.NewTable[commitLog](store, cache.Fetched, "commit-logs"),
		details: cache.NewTable[forge.Detail](store, cache.Fetched, "details").WithTTL(detailKept),
		pulls:   pulls,
		issues:  issues,
		last: lastSnapshot{
			pulls: pulls.open.Listing(), history: pulls.closed.Listing(),
			issues: issues.open.Listing(), closedIssues: issues.closed.Listing(),
		},
	}
}

// ledger records how much of a repository is in, and how fresh it is. An entry
// is made only after the facts that it vouches for are stored.
type ledger struct {
	Overview forge.Overview `json:"overview"`
	Head     string         `json:"head"`
	Revision uint64         `json:"revision"`
	// Mergers and Owners stand in for the maintainers where those cannot be listed.
	Mergers []string `json:"mergers"`
	Owners  []string `json:"owners"`

	Pulls  cursor `json:"pulls"`
	Issues cursor `json:"issues"`

	SyncedAt       time.Time `json:"synced_at"`
	OverviewAt     time.Time `json:"overview_at"`
	HeadMovedAt    time.Time `json:"head_moved_at"`
	SweptAt        time.Time `json:"swept_at"`
	PrunedAt       time.Time `json:"pruned_at"`
	YearAt         time.Time `json:"year_at"`
	ClosedIssuesAt time.Time `json:"closed_issues_at"`
	// Authors has the time at which each one's history was loaded.
	Authors map[string]time.Time `json:"authors"`
}

// update changes a repository's ledger, and moves its revision if edit reports
// that the facts changed. Edit runs under the repository's lock, so it may
// compare and write other records too, but must not wait on the network.
func (m *Mirror) update(ctx context.Context, repo forge.Repo, edit func(context.Context, *ledger) (bool, error)) error {
	unlock, err := m.store.Lock(ctx, "mirror/"+repo.Key())
	if err != nil {
		return fmt.Errorf("update the cache of %s: %w", repo, err)
	}
	defer unlock()
	// Once begun, a change runs to its end: else facts could move without the revision.
	ctx = context.WithoutCancel(ctx)
	l, err := m.ledger(ctx, repo)
	if err != nil {
		return err
	}
	changed, err := edit(ctx, &l)
	if err != nil {
		return fmt.Errorf("update the cache of %s: %w", repo, err)
	}
	if changed {
		// Taken from the clock, a revision is not used again after the cache is emptied.
		l.Revision = max(l.Revision+1, uint64(m.now().UnixMilli()))
	}
	return m.ledgers.Put(ctx, repo.Key(), l)
}

// mark is update for an entry that changes no facts.
func (m *Mirror) mark(ctx context.Context, repo forge.Repo, edit func(*ledger)) error {
	return m.update(ctx, repo, func(_ context.Context, l *ledger) (bool, error) {
		edit(l)
		return false, nil
	})
}

func (m *Mirror) ledger(ctx context.Context, repo forge.Repo) (ledger, error) {
	l, _, err := m.ledgers.Get(ctx, repo.Key())
	if err != nil {
		return ledger{}, fmt.Errorf("read the cache of %s: %w", repo, err)
	}
	if l.Authors == nil {
		l.Authors = map[string]time.Time{}
	}
	return l, nil
}
