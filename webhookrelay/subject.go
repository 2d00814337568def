package webhookrelay

import (
	"context"

	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/mirror"
	"gh-prgenie/internal/queue"
)

// The dashboard lists this many of a repository's pull requests and issues.
const topPulls, topIssues = 30, 10

// subject is what the dashboard shows of an address before any agent runs.
type subject struct {
	Ref forge.Ref `json:"ref"`
	// Kind is "repo", "pull" or "issue".
	Kind     string   `json:"kind"`
	Warnings []string `json:"warnings,omitempty"`

	Pulls  listing[queue.Row]      `json:"pulls,omitzero"`
	Issues listing[queue.IssueRow] `json:"issues,omitzero"`

	Title     string          `json:"title,omitempty"`
	Author    string          `json:"author,omitempty"`
	URL       string          `json:"url,omitempty"`
	Forbidden []config.Action `json:"forbidden,omitempty"`
}

type listing[T any] struct {
	Total int `json:"total"`
	Top   []T `json:"top"`
}

func topOf[T any](rows []T, n int) listing[T] {
	return listing[T]{Total: len(rows), Top: rows[:min(n, len(rows))]}
}

// openSubject syncs first, since demand and the persona's owner come from the whole repository.
func (r *Relay) openSubject(ctx context.Context, ref forge.Ref) (any, error) {
	s := &subject{Ref: ref}
	if _, syncErr := r.app.Sync(ctx, ref.Repo, mirror.Options{}); syncErr != nil {
		if status, err := r.app.Status(ctx, ref.Repo); err != nil || status.SyncedAt.IsZero() {
			return nil, syncErr
		}
		s.Warnings = append(s.Warnings, "The cached copy may be out of date: "+r.explain(syncErr))
	}
	if ref.Number == 0 {
		return s, r.describeRepo(ctx, s)
	}
	return s, r.describeItem(ctx, s)
}

func (r *Relay) describeRepo(ctx context.Context, s *subject) error {
	pulls, err := r.app.Queue(ctx, s.Ref.Repo)
	if err != nil {
		return err
	}
	issues, err := r.app.Issues(ctx, s.Ref.Repo)
	s.Kind, s.Pulls, s.Issues = "repo", topOf(pulls, topPulls), topOf(issues, topIssues)
	return err
}

func (r *Relay) describeItem(ctx context.Context, s *subject) error {
	detail, err := r.app.Conversation(ctx, s.Ref)
	if err != nil {
		return err
	}
	s.Kind, s.Title, s.Author, s.URL = "issue", detail.Pull.Title, detail.Pull.Author.Login, detail.Pull.URL
	if detail.IsPull {
		s.Kind = "pull"
	}
	policy, err := r.app.Policy(ctx, s.Ref.Repo)
	if err != nil {
		return err
	}
	if s.Forbidden = policy.Settings.AllForbidden(); policy.Err != nil {
		s.Warnings = append(s.Warnings, "Nothing can be posted until the policy is mended: "+r.explain(policy.Err))
	}
	return nil
}
