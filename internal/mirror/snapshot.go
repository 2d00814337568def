package mirror

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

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
	// Pulls and Issues are the open ones.
	Pulls  []forge.Pull
	Issues []forge.Issue
	// History holds decided pull requests, without body and health.
	History []forge.Pull
	// ClosedIssues are those of the past half year, without body.
	ClosedIssues []forge.Issue
	// Commits are the past year's to the open pull requests' paths, newest first.
	Commits []forge.Commit
	// CodeOwners and Vouched are the texts of CODEOWNERS and VOUCHED.td.
	CodeOwners, Vouched string
	// Loaded holds the logins whose last pull requests are all in History.
	Loaded map[string]bool
}

// State reads the small part of a repository from the cache.
func (m *Mirror) State(ctx context.Context, repo forge.Repo) (State, error) {
	l, err := m.ledger(ctx, repo)
	return l.state(), err
}

// Snapshot reads a repository from the cache.
func (m *Mirror) Snapshot(ctx context.Context, repo forge.Repo) (Snapshot, error) {
	// The ledger is read first, so it never claims more than the rest holds.
	l, err := m.ledger(ctx, repo)
	if err != nil {
		return Snapshot{}, err
	}
	s := Snapshot{State: l.state(), Loaded: make(map[string]bool, len(l.Authors))}
	for login := range l.Authors {
		s.Loaded[login] = true
	}
	key := repo.Key()
	var g errgroup.Group
	g.Go(func() (err error) { s.Pulls, err = m.pulls.open.List(ctx, key); return err })
	g.Go(func() (err error) { s.Issues, err = m.issues.open.List(ctx, key); return err })
	g.Go(func() (err error) { s.History, err = m.pulls.closed.List(ctx, key); return err })
	g.Go(func() (err error) { s.ClosedIssues, err = m.issues.closed.List(ctx, key); return err })
	g.Go(func() error {
		log, _, err := m.commits.Get(ctx, key)
		s.Commits = log.Commits
		return err
	})
	g.Go(func() error {
		files, _, err := m.people.Get(ctx, key)
		s.CodeOwners, s.Vouched = files.CodeOwners, files.Vouched
		return err
	})
	if err := g.Wait(); err != nil {
		return Snapshot{}, fmt.Errorf("read the cache of %s: %w", repo, err)
	}
	s.dropOwnPosts()
	return s, nil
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
