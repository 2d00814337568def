// Package forgetest is the contract that every forge keeps. The suite learns a
// repository through the reader under test, holds the answers against each
// other, and reads back what it writes.
package forgetest

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
)

// Subject is a forge to test. The suite writes to it, so it must be disposable.
type Subject struct {
	Reader forge.Reader
	Writer forge.Writer
	// Repo lets the viewer write. It has two open pull requests, of which one is
	// someone else's and adds two lines in a row to an existing file; a merged
	// one with an inline review; and an open issue with a comment.
	Repo forge.Repo
}

// sampled bounds the items looked at, so that a large repository stays quick.
const sampled = 30

// suite is a subject and what was learnt of it.
type suite struct {
	Subject
	overview forge.Overview
	open     []forge.Pull
	decided  []forge.Pull
	issues   []forge.Issue
	// pull is the one that is written to, and added a range of its added lines.
	pull  forge.Pull
	added forge.Anchor
}

// Run checks a forge against the contract.
func Run(t *testing.T, subject Subject) {
	s := learn(t, subject)
	for _, check := range []struct {
		name string
		run  func(*testing.T)
	}{
		{"Overview", s.checkOverview},
		{"Lists", s.checkLists},
		{"Queries", s.checkQueries},
		{"Sweep", s.checkSweep},
		{"Lookups", s.checkLookups},
		{"Detail", s.checkDetail},
		{"ReviewsBy", s.checkReviewsBy},
		{"Diff", s.checkDiff},
		{"Files", s.checkFiles},
		{"Commits", s.checkCommits},
		{"Failures", s.checkFailures},
		{"Comment", s.checkComment},
		{"Labels", s.checkLabels},
		{"Review", s.checkReview},
		{"Check", s.checkCheck},
		{"Describe", s.checkDescribe},
		{"CommitFile", s.checkCommitFile},
	} {
		t.Run(check.name, check.run)
	}
}

func learn(t *testing.T, subject Subject) *suite {
	s := &suite{Subject: subject}
	s.overview = try(s.Reader.Overview(t.Context(), s.Repo)).in(t)
	s.open = s.pulls(t, forge.Query{Scope: forge.OpenItems})
	s.decided = s.pulls(t, forge.Query{Scope: forge.DecidedItems, Limit: sampled})
	s.issues = s.listIssues(t, forge.Query{Scope: forge.OpenItems})
	if len(s.open) < 2 || len(s.decided) == 0 || len(s.issues) == 0 {
		t.Fatalf("too few items: %d open and %d decided pull requests, %d issues", len(s.open), len(s.decided), len(s.issues))
	}
	// A branch of the repository itself comes first, since it can be committed to.
	for _, fromFork := range []bool{false, true} {
		for _, pull := range s.open {
			if pull.FromFork != fromFork || pull.Author.Login == s.overview.Viewer || pull.ChangedFiles > sampled {
				continue
			}
			if anchor, ok := addedRange(try(s.Reader.Diff(t.Context(), s.Repo, pull)).in(t)); ok {
				s.pull, s.added = pull, anchor
				return s
			}
		}
	}
	t.Fatal("no open pull request by someone else adds two lines in a row to an existing file")
	return nil
}

func addedRange(patches []forge.Patch) (forge.Anchor, bool) {
	for _, file := range diff.Parse(patches) {
		for _, hunk := range file.Hunks {
			for i, line := range hunk.Lines[1:] {
				if file.Status == forge.Modified && line.Kind == diff.Added && hunk.Lines[i].Kind == diff.Added {
					return forge.Anchor{Path: file.Path, StartLine: line.New - 1, Line: line.New, Side: forge.Right}, true
				}
			}
		}
	}
	return forge.Anchor{}, false
}

func (s *suite) ref() forge.Ref { return s.Repo.Item(s.pull.Number) }

func (s *suite) detail(t *testing.T, number int) forge.Detail {
	t.Helper()
	return try(s.Reader.Detail(t.Context(), s.Repo.Item(number))).in(t)
}

func (s *suite) pulls(t *testing.T, q forge.Query) (all []forge.Pull) {
	t.Helper()
	ok(t, s.Reader.Pulls(t.Context(), s.Repo, q, gather(&all)))
	return all
}

func (s *suite) listIssues(t *testing.T, q forge.Query) (all []forge.Issue) {
	t.Helper()
	ok(t, s.Reader.Issues(t.Context(), s.Repo, q, gather(&all)))
	return all
}

func gather[T any](all *[]T) func([]T) error {
	return func(page []T) error {
		*all = append(*all, page...)
		return nil
	}
}

// result lets a call that returns a value and an error be checked in one expression.
type result[T any] struct {
	value T
	err   error
}

func try[T any](value T, err error) result[T] { return result[T]{value, err} }

func (r result[T]) in(t *testing.T) T {
	t.Helper()
	ok(t, r.err)
	return r.value
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fails(t *testing.T, what string, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("%s: the error is %v, want %v", what, err, want)
	}
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	byPath := cmpopts.SortSlices(func(a, b forge.FileChange) int { return strings.Compare(a.Path, b.Path) })
	if d := cmp.Diff(want, got, cmpopts.EquateEmpty(), byPath); d != "" {
		t.Errorf("%s (-want +got):\n%s", what, d)
	}
}

func holds(t *testing.T, condition bool, format string, args ...any) {
	t.Helper()
	if !condition {
		t.Errorf(format, args...)
	}
}

func find[T any](t *testing.T, what string, all []T, match func(T) bool) T {
	t.Helper()
	i := slices.IndexFunc(all, match)
	if i < 0 {
		t.Fatalf("found no %s among %d", what, len(all))
	}
	return all[i]
}
