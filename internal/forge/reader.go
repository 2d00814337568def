package forge

import (
	"context"
	"time"
)

// Reader reads from one host. It is safe for concurrent use.
//
// A method that gets only part of an answer delivers that part and returns an
// error that wraps [ErrPartial].
type Reader interface {
	Capabilities() Capabilities

	// Overview returns the slowly changing facts of a repository.
	Overview(ctx context.Context, repo Repo) (Overview, error)
	// Head returns the default branch's commit, in one request.
	Head(ctx context.Context, repo Repo) (string, error)
	// CanWrite reports whether login has write permission or more right now.
	CanWrite(ctx context.Context, repo Repo, login string) (bool, error)

	// Pulls passes pages of pull requests to yield as they arrive, the most
	// recently updated first. It makes one request when nothing matches.
	Pulls(ctx context.Context, repo Repo, q Query, yield func([]Pull) error) error
	// Issues does for issues what Pulls does for pull requests.
	Issues(ctx context.Context, repo Repo, q Query, yield func([]Issue) error) error
	// Sweep returns what changes in open items without moving their timestamps.
	Sweep(ctx context.Context, repo Repo) (Sweep, error)
	// PullsBy returns up to limit of each login's newest pull requests that are
	// no longer open, with their events. Files and health may be left out.
	PullsBy(ctx context.Context, repo Repo, logins []string, limit int) ([]Pull, error)
	// IssuesByNumber returns those of the numbers that are issues, open or not.
	// Events may be left out.
	IssuesByNumber(ctx context.Context, repo Repo, numbers []int) ([]Issue, error)
	// Detail returns one item whole.
	Detail(ctx context.Context, ref Ref) (Detail, error)
	// ReviewsBy returns up to limit of login's newest reviews of other people's work.
	ReviewsBy(ctx context.Context, repo Repo, login string, limit int) ([]PastReview, error)

	// Diff returns the changes of a pull request.
	Diff(ctx context.Context, repo Repo, pull Pull) ([]Patch, error)
	// Compare returns the changes from the merge base of two commits to head.
	Compare(ctx context.Context, repo Repo, base, head string) ([]Patch, error)
	// Files returns files by path at a commit, or on the default branch as it is
	// now when rev is empty. A path that does not exist is absent from the
	// result; a failed fetch is an error.
	Files(ctx context.Context, repo Repo, rev string, paths []string) (map[string]File, error)
	// Tree returns the path of every file at a commit.
	Tree(ctx context.Context, repo Repo, rev string) ([]string, error)
	// Commits returns, newest first and each once, the default branch's last
	// limit commits to each of the paths, no older than since. A commit's Paths
	// are those of the given paths that it changed.
	Commits(ctx context.Context, repo Repo, paths []string, since time.Time, limit int) ([]Commit, error)
	// WikiFile returns a file of the repository's wiki, or [ErrNotFound].
	WikiFile(ctx context.Context, repo Repo, path string) (string, error)
}

// Readers returns the reader for a repository's host. It signs in on first use,
// so work that needs only the cache never asks for a token.
type Readers func(Repo) (Reader, error)

// Query selects pull requests or issues.
type Query struct {
	Scope Scope
	// Since, unless zero, keeps the items updated at or after it.
	Since time.Time
	// Limit, unless zero, bounds the number of items.
	Limit int
}

// Scope selects items by state. Items that are not open may come without body and health.
type Scope int

// The scopes of a query.
const (
	OpenItems Scope = iota
	DecidedItems
	AllItems
)

// Sweep has an entry for every open item, by number.
type Sweep struct {
	Health    map[int]Health
	Reactions map[int]int
}

type backgroundKey struct{}

// InBackground marks reads that nobody is waiting for. They stop with a
// [RateLimitError] while a fifth of the rate limit is left for the user.
func InBackground(ctx context.Context) context.Context {
	return context.WithValue(ctx, backgroundKey{}, true)
}

// IsBackground reports whether ctx comes from [InBackground].
func IsBackground(ctx context.Context) bool { return ctx.Value(backgroundKey{}) != nil }

type sideBySideKey struct{}

// SideBySide marks small reads that start at the same moment, which a forge may
// then answer in one request. Within such a context it changes nothing.
func SideBySide(ctx context.Context) context.Context {
	if Shared(ctx) != nil {
		return ctx
	}
	return context.WithValue(ctx, sideBySideKey{}, ctx)
}

// Shared returns the context that was given to [SideBySide], or nil.
func Shared(ctx context.Context) context.Context {
	shared, _ := ctx.Value(sideBySideKey{}).(context.Context)
	return shared
}
