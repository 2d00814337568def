package mirror

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"gh-prgenie/cache"
	"gh-prgenie/internal/codeowners"
	"gh-prgenie/internal/forge"
)

// State is the small part of a mirrored repository. It is zero for one that was never read.
type State struct {
	Overview forge.Overview
	// Head is the default branch's commit.
	Head string
	// Maintainers have write permission or more. Where the token may not list
	// them, they are whoever merged a pull request or is named in CODEOWNERS.
	Maintainers []string
	// SyncedAt is when the open items were last all brought up to date, or zero if never.
	SyncedAt time.Time
	// Revision moves whenever the repository's [Snapshot] changes.
	Revision uint64
}

// Snapshot is all that is mirrored of a repository, without PRGenie's own posts
// and check. Items are in the order of their numbers.
type Snapshot struct {
	State
	// Pulls and Issues are the open ones. [Mirror.Item] has a pull request's body.
	Pulls  []forge.Pull
	Issues []forge.Issue
	// History holds decided pull requests, without body and health.
	History []forge.Pull
	// ClosedIssues are those of the past half year, without body.
	ClosedIssues []forge.Issue
	// Commits are the past year's to the open pull requests' paths, newest first.
	Commits    []forge.Commit
	CodeOwners codeowners.Source
	// Vouched is the text of VOUCHED.td.
	Vouched string
	// Loaded holds the logins whose last pull requests are all in History.
	Loaded map[string]bool
}

// State reads the small part of a repository from the cache.
func (m *Mirror) State(ctx context.Context, repo forge.Repo) (State, error) {
	l, err := m.ledger(ctx, repo)
	return l.state(), err
}

// Snapshot reads a repository from the cache. Callers share its lists until the
// revision moves, and must not change them.
func (m *Mirror) Snapshot(ctx context.Context, repo forge.Repo) (Snapshot, error) {
	m.last.Lock()
	defer m.last.Unlock()
	// The ledger is read first, so it never claims more than the rest holds.
	l, err := m.ledger(ctx, repo)
	if err != nil {
		return Snapshot{}, err
	}
	if m.last.key != repo.Key() || m.last.snapshot.Revision != l.Revision {
		fresh, err := m.read(ctx, repo.Key(), l.state())
		if err != nil {
			return Snapshot{}, fmt.Errorf("read the cache of %s: %w", repo, err)
		}
		m.last.key, m.last.snapshot = repo.Key(), fresh
	}
	s := m.last.snapshot
	s.State, s.Loaded = l.state(), make(map[string]bool, len(l.Authors))
	for login := range l.Authors {
		s.Loaded[login] = true
	}
	return s, nil
}

// lastSnapshot is the one that was read last. A change is followed by several
// readers (the sync, the scoring, each triage), who would each decode a copy, and
// the next snapshot shares with it every item that has not changed.
type lastSnapshot struct {
	sync.Mutex
	key      string
	snapshot Snapshot

	pulls, history       *cache.Listing[forge.Pull]
	issues, closedIssues *cache.Listing[forge.Issue]
}

// read takes one table at a time, which leaves a core for the console's keys.
func (m *Mirror) read(ctx context.Context, key string, state State) (Snapshot, error) {
	s := Snapshot{State: state}
	var (
		log   commitLog
		files peopleFiles
		errs  [6]error
	)
	words, whole := dictionary{}, func(*forge.Issue) {}
	s.Pulls, errs[0] = m.last.pulls.List(ctx, key, words.slim)
	s.Issues, errs[1] = m.last.issues.List(ctx, key, whole)
	s.History, errs[2] = m.last.history.List(ctx, key, words.slim)
	s.ClosedIssues, errs[3] = m.last.closedIssues.List(ctx, key, whole)
	log, _, errs[4] = m.commits.Get(ctx, key)
	files, _, errs[5] = m.people.Get(ctx, key)
	s.Commits, s.CodeOwners, s.Vouched = log.Commits, files.codeOwners(), files.Vouched
	s.dropOwnPosts()
	return s, cmp.Or(errs[:]...)
}

func (s *Snapshot) dropOwnPosts() {
	for _, pulls := range [][]forge.Pull{s.Pulls, s.History} {
		for i := range pulls {
			pulls[i] = s.WithoutOwn(pulls[i])
		}
	}
	for _, issues := range [][]forge.Issue{s.Issues, s.ClosedIssues} {
		for i := range issues {
			issues[i].Events = without(issues[i].Events, s.isOwn)
		}
	}
}

// WithoutOwn returns the pull request as a [Snapshot] has it, without PRGenie's
// own posts and check. The argument is left as it is.
func (s State) WithoutOwn(pull forge.Pull) forge.Pull {
	pull.Events = without(pull.Events, s.isOwn)
	pull.Checks = without(pull.Checks, func(c forge.Check) bool { return c.Name == forge.CheckName })
	return pull
}

// isOwn believes a marker only from those who can run PRGenie here: anyone can type one.
func (s State) isOwn(e forge.Event) bool {
	is := func(login string) bool { return strings.EqualFold(login, e.Actor.Login) }
	return e.Marked && (e.Actor.Bot || is(s.Overview.Viewer) || slices.ContainsFunc(s.Maintainers, is))
}

// without copies the list only if something has to go.
func without[T any](list []T, drop func(T) bool) []T {
	if !slices.ContainsFunc(list, drop) {
		return list
	}
	return slices.DeleteFunc(slices.Clone(list), drop)
}

func (l ledger) state() State {
	return State{Overview: l.Overview, Head: l.Head, Maintainers: l.maintainers(), SyncedAt: l.SyncedAt, Revision: l.Revision}
}
