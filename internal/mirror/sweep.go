package mirror

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"gh-prgenie/internal/forge"
)

// sweep picks up what moves no timestamp: reactions, CI results, conflicts, and
// items that were deleted or moved to another repository.
func (j *job) sweep(ctx context.Context) error {
	pullsBefore, errPulls := j.pulls.versions(ctx, j.repo)
	issuesBefore, errIssues := j.issues.versions(ctx, j.repo)
	if err := errors.Join(errPulls, errIssues); err != nil {
		return err
	}
	found, partial := j.reader.Sweep(ctx, j.repo)
	if forge.Failed(partial) {
		return partial
	}
	err := j.save(ctx, StageSweep, len(found.Health)+len(found.Reactions), func(ctx context.Context, l *ledger) (bool, error) {
		l.SweptAt = j.start
		pulls, errPulls := j.pulls.amend(ctx, j.repo, pullsBefore, partial == nil, func(p *forge.Pull) (ok bool) {
			p.Health, ok = found.Health[p.Number]
			return ok
		})
		issues, errIssues := j.issues.amend(ctx, j.repo, issuesBefore, partial == nil, func(i *forge.Issue) (ok bool) {
			i.Reactions, ok = found.Reactions[i.Number]
			return ok
		})
		j.report.Pulls, j.report.Issues = append(j.report.Pulls, pulls...), append(j.report.Issues, issues...)
		return len(pulls)+len(issues) > 0, errors.Join(errPulls, errIssues)
	})
	if err != nil {
		return err
	}
	return cmp.Or(j.recoverMissed(ctx, absent(found.Health, pullsBefore), absent(found.Reactions, issuesBefore)), partial)
}

// maxRecovered bounds the requests that one sweep spends on single items of a kind.
const maxRecovered = 10

// absent returns the newest open items that the mirror lacks.
func absent[V any](open map[int]V, stored map[int]time.Time) []int {
	numbers := slices.DeleteFunc(slices.Sorted(maps.Keys(open)), func(n int) bool {
		_, ok := stored[n]
		return ok
	})
	return numbers[max(0, len(numbers)-maxRecovered):]
}

// recoverMissed fetches, one by one, open items that no listing delivered.
func (j *job) recoverMissed(ctx context.Context, pulls, issues []int) error {
	var steps []step
	for _, number := range slices.Concat(pulls, issues) {
		steps = append(steps, func(ctx context.Context) error {
			detail, err := j.reader.Detail(ctx, j.repo.Item(number))
			if errors.Is(err, forge.ErrNotFound) {
				return nil
			} else if err != nil {
				return err
			}
			return j.save(ctx, StageSweep, 0, func(ctx context.Context, l *ledger) (bool, error) {
				if detail.IsPull {
					j.report.Pulls = append(j.report.Pulls, number)
				} else {
					j.report.Issues = append(j.report.Issues, number)
				}
				return j.putDetail(ctx, j.repo, l, detail)
			})
		})
	}
	return inTurn(ctx, steps...)
}

// versions returns when each open item was last updated.
func (s shelf[T]) versions(ctx context.Context, repo forge.Repo) (map[int]time.Time, error) {
	versions := map[int]time.Time{}
	err := s.open.Each(ctx, repo.Key(), func(record T) {
		item := s.item(record)
		versions[item.Number] = item.UpdatedAt
	})
	return versions, err
}

// amend edits the open items that are still at the given versions: the sweep
// knows nothing of later ones. Edit reports whether the item still exists, which
// is believed only if the sweep was whole. It returns the numbers that changed.
func (s shelf[T]) amend(ctx context.Context, repo forge.Repo, versions map[int]time.Time, whole bool, edit func(*T) bool) ([]int, error) {
	var (
		edited  []T
		numbers []int
		keys    []string
	)
	err := s.open.Each(ctx, repo.Key(), func(old T) {
		item, fresh := s.item(old), old
		if at, ok := versions[item.Number]; !ok || !at.Equal(item.UpdatedAt) {
			return
		}
		if exists := edit(&fresh); exists && !same(old, fresh) {
			edited = append(edited, fresh)
		} else if !exists && whole {
			numbers, keys = append(numbers, item.Number), append(keys, repo.Item(item.Number).Key())
		}
	})
	if err != nil {
		return nil, err
	}
	if err := s.open.Delete(ctx, keys...); err != nil {
		return nil, err
	}
	changed, err := s.put(ctx, repo, edited)
	return slices.Concat(numbers, changed), err
}
