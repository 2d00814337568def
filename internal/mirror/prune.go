package mirror

import (
	"context"
	"errors"
	"slices"

	"gh-prgenie/internal/forge"
)

// prune drops, once a day, the history that has aged out of its bounds.
func (j *job) prune(ctx context.Context) error {
	if !j.due(j.before.PrunedAt, day) {
		return nil
	}
	return j.update(ctx, j.repo, func(ctx context.Context, l *ledger) (bool, error) {
		l.PrunedAt = j.start
		pulls, errPulls := j.prunePulls(ctx, l)
		issues, errIssues := j.pruneIssues(ctx)
		changed := pulls || issues
		j.report.Changed = j.report.Changed || changed
		return changed, errors.Join(errPulls, errIssues)
	})
}

func (j *job) prunePulls(ctx context.Context, l *ledger) (bool, error) {
	open, errOpen := j.pulls.open.List(ctx, j.repo.Key())
	decided, errDecided := j.pulls.closed.List(ctx, j.repo.Key())
	if err := errors.Join(errOpen, errDecided); err != nil {
		return false, err
	}
	room := map[string]int{}
	for _, pull := range open {
		room[pull.Author.Login] = pullsPerAuthor
	}
	authors := len(l.Authors)
	for login, loaded := range l.Authors {
		if room[login] == 0 && j.due(loaded, day) {
			delete(l.Authors, login)
		} else {
			room[login] = pullsPerAuthor
		}
	}
	keep := map[int]bool{}
	for _, pull := range slices.Backward(decided) {
		keep[pull.Number] = room[pull.Author.Login] > 0
		room[pull.Author.Login]--
	}
	slices.SortStableFunc(decided, newestUpdateFirst)
	var stale []string
	for i, pull := range decided {
		if !keep[pull.Number] && (i >= maxYearPulls || j.due(pull.UpdatedAt, year)) {
			stale = append(stale, j.repo.Item(pull.Number).Key())
		}
	}
	return len(stale) > 0 || len(l.Authors) < authors, j.pulls.closed.Delete(ctx, stale...)
}

func (j *job) pruneIssues(ctx context.Context) (bool, error) {
	closed, err := j.issues.closed.List(ctx, j.repo.Key())
	if err != nil {
		return false, err
	}
	slices.SortStableFunc(closed, func(a, b forge.Issue) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
	var stale []string
	for i, issue := range closed {
		if i >= maxClosedIssues || j.due(issue.UpdatedAt, closedIssueAge) {
			stale = append(stale, j.repo.Item(issue.Number).Key())
		}
	}
	return len(stale) > 0, j.issues.closed.Delete(ctx, stale...)
}
