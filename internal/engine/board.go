package engine

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"gh-prgenie/agents/trust"
	"gh-prgenie/cache"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/mirror"
	"gh-prgenie/internal/queue"
)

// rescoreAfter is how long rows stand when no fact changes. Scores also move with the clock.
const rescoreAfter = time.Hour

// restFactor is how many times as long as a scoring took the next one waits,
// while a person watches. A stream of changes then leaves the cores to their keys.
const restFactor = 3

// board is a repository's scored rows. It is stored whole, so that a first
// frame costs one read however many facts lie behind it.
type board[R any] struct {
	// Stamp identifies the facts, settings and private bands that were scored.
	Stamp    string    `json:"stamp"`
	ScoredAt time.Time `json:"scored_at"`
	Rows     []R       `json:"rows"`
}

// boards keeps the boards last used in memory, by repository.
type boards struct {
	// scoring admits one goroutine, so that a change is scored once.
	scoring sync.Mutex
	// rested is when each repository may be scored again. It is guarded by scoring.
	rested map[string]time.Time
	pulls  shelf[queue.Row]
	issues shelf[queue.IssueRow]
}

// shelf holds boards of one kind in front of their table.
type shelf[R any] struct {
	sync.Map
	// unstored has the keys of the boards that are newer than the table's.
	unstored sync.Map
}

func (s *shelf[R]) keep(repo forge.Repo, b board[R]) {
	s.Store(repo.Key(), b)
	s.unstored.Store(repo.Key(), true)
}

func (s *shelf[R]) flush(ctx context.Context, table *cache.Table[board[R]], repo forge.Repo) error {
	if _, due := s.unstored.LoadAndDelete(repo.Key()); !due {
		return nil
	}
	kept, _ := s.Load(repo.Key())
	return table.Put(ctx, repo.Key(), kept.(board[R]))
}

// find returns the latest board, and whether it has the stamp. The table is read
// only once: after that it seldom holds anything newer than memory does.
func (s *shelf[R]) find(ctx context.Context, table *cache.Table[board[R]], repo forge.Repo, stamp string) (board[R], bool, error) {
	kept, found := s.Load(repo.Key())
	if !found {
		stored, _, err := table.Get(ctx, repo.Key())
		if err != nil {
			return board[R]{}, false, err
		}
		kept, _ = s.LoadOrStore(repo.Key(), stored)
	}
	b := kept.(board[R])
	return b, b.Stamp == stamp, nil
}

// rows returns a repository's rows of one kind, scoring them first if the facts have moved.
func (e *Engine) rows[R any](ctx context.Context, repo forge.Repo, s *shelf[R], table *cache.Table[board[R]]) ([]R, error) {
	in, err := e.scoringInputs(ctx, repo)
	if err != nil {
		return nil, err
	}
	if b, found, err := s.find(ctx, table, repo, in.stamp()); found || err != nil {
		return b.Rows, err
	}
	if _, err := e.rescore(ctx, repo); err != nil {
		return nil, err
	}
	kept, _ := s.Load(repo.Key())
	return kept.(board[R]).Rows, nil
}

// rescore builds both boards of a repository unless they are current, and reports whether it did.
func (e *Engine) rescore(ctx context.Context, repo forge.Repo) (bool, error) {
	e.boards.scoring.Lock()
	defer e.boards.scoring.Unlock()
	if current, err := e.boardsCurrent(ctx, repo); current || err != nil {
		return false, err
	}
	select {
	case <-time.After(time.Until(e.boards.rested[repo.Key()])):
	case <-ctx.Done():
		return false, ctx.Err()
	}

	in, err := e.scoringInputs(ctx, repo)
	if err != nil {
		return false, err
	}
	stamp, now := in.stamp(), e.now()
	began := time.Now()
	// The snapshot may be newer than the stamp, which only costs a second scoring.
	snapshot, err := e.mirror.Snapshot(ctx, repo)
	if err != nil {
		return false, err
	}
	facts := queueFacts(repo, snapshot, in.Settings, now)
	facts.Overrides = in.Bands
	e.boards.pulls.keep(repo, board[queue.Row]{Stamp: stamp, ScoredAt: now, Rows: queue.Build(facts)})
	e.boards.issues.keep(repo, board[queue.IssueRow]{Stamp: stamp, ScoredAt: now, Rows: queue.BuildIssues(facts)})
	if e.watching.Load() {
		e.boards.rested[repo.Key()] = time.Now().Add(restFactor * time.Since(began))
		return true, nil // More changes may follow: the boards are stored at a quiet sync, and at the end.
	}
	return true, e.storeBoards(ctx, repo)
}

func (e *Engine) boardsCurrent(ctx context.Context, repo forge.Repo) (bool, error) {
	in, err := e.scoringInputs(ctx, repo)
	if err != nil {
		return false, err
	}
	stamp := in.stamp()
	pulls, havePulls, err := e.boards.pulls.find(ctx, e.fetched.pulls, repo, stamp)
	if err != nil {
		return false, err
	}
	_, haveIssues, err := e.boards.issues.find(ctx, e.fetched.issues, repo, stamp)
	return havePulls && haveIssues && e.now().Sub(pulls.ScoredAt) < rescoreAfter, err
}

// storeBoards writes the boards for the next start. One that is lost only has to be scored again.
func (e *Engine) storeBoards(ctx context.Context, repo forge.Repo) error {
	return errors.Join(e.boards.pulls.flush(ctx, e.fetched.pulls, repo), e.boards.issues.flush(ctx, e.fetched.issues, repo))
}

// scoringInputs is everything that a board depends on besides the clock.
type scoringInputs struct {
	Revision uint64
	Settings config.Settings
	Bands    map[string]trust.Level
}

func (e *Engine) scoringInputs(ctx context.Context, repo forge.Repo) (scoringInputs, error) {
	state, err := e.mirror.State(ctx, repo)
	if err != nil {
		return scoringInputs{}, err
	}
	policy, err := e.policies.Cached(ctx, repo)
	if err != nil {
		return scoringInputs{}, err
	}
	bands, _, err := e.personal.bands.Get(ctx, repo.Key())
	return scoringInputs{Revision: state.Revision, Settings: policy.Settings, Bands: bands}, err
}

func (in scoringInputs) stamp() string {
	encoded, _ := json.Marshal(in) // Plain data, which cannot fail.
	return fmt.Sprintf("%x", sha256.Sum256(encoded))
}

func queueFacts(repo forge.Repo, s mirror.Snapshot, settings config.Settings, now time.Time) queue.Facts {
	return queue.Facts{
		Repo: repo, Overview: s.Overview, Maintainers: s.Maintainers,
		Pulls: s.Pulls, Issues: s.Issues, History: s.History, Commits: s.Commits,
		CodeOwners: s.CodeOwners, Vouched: s.Vouched, Loaded: s.Loaded,
		Settings: settings, Now: now,
	}
}
