package mirror

import (
	"cmp"
	"context"
	"slices"
	"time"

	"gh-prgenie/internal/forge"
)

// authorsPerPage is how many authors' histories are read before any is stored.
const authorsPerPage = 30

// loadHistory reads whatever the open pull requests need and the mirror lacks.
func (j *job) loadHistory(ctx context.Context) error {
	l, err := j.ledger(ctx, j.repo)
	if err != nil {
		return err
	}
	snapshot, err := j.Snapshot(ctx, j.repo)
	if err != nil {
		return err
	}
	open := slices.Clone(snapshot.Pulls)
	slices.SortStableFunc(open, newestUpdateFirst)
	missing := func(loaded time.Time) bool { return !l.followed(loaded) }
	return inTurn(ctx,
		func(ctx context.Context) error { return j.loadAuthors(ctx, l, open, missing) },
		when(missing(l.YearAt), j.loadYear),
		func(ctx context.Context) error { return j.loadCommits(ctx, l, open) },
		when(l.ClosedIssuesAt.IsZero(), j.loadClosedIssues),
	)
}

// followed reports whether syncs keep up to date the history that was loaded at
// the given time. What was loaded before they began may have a gap.
func (l ledger) followed(loaded time.Time) bool {
	return !loaded.IsZero() && !l.Pulls.Began.IsZero() && !loaded.Before(l.Pulls.Began)
}

func when(needed bool, run step) step {
	if needed {
		return run
	}
	return func(context.Context) error { return nil }
}

func (j *job) loadAuthors(ctx context.Context, l ledger, pulls []forge.Pull, missing func(time.Time) bool) error {
	var authors []forge.Actor
	seen := map[string]bool{}
	for _, pull := range pulls {
		if login := pull.Author.Login; !seen[login] && missing(l.Authors[login]) {
			seen[login], authors = true, append(authors, pull.Author)
		}
	}
	var steps []step
	for page := range slices.Chunk(authors, authorsPerPage) {
		steps = append(steps, func(ctx context.Context) error { return j.loadAuthorPage(ctx, page) })
	}
	return inTurn(ctx, steps...)
}

func (j *job) loadAuthorPage(ctx context.Context, authors []forge.Actor) error {
	var people []string // bots and deleted accounts have no record to score
	for _, author := range authors {
		if author.IsPerson() {
			people = append(people, author.Login)
		}
	}
	var pulls []forge.Pull
	if len(people) > 0 {
		var err error
		// Half of a record would give a wrong band, so a partial answer is not kept.
		if pulls, err = j.reader.PullsBy(ctx, j.repo, people, pullsPerAuthor); err != nil {
			return err
		}
	}
	return j.save(ctx, StageAuthors, len(authors), func(ctx context.Context, l *ledger) (bool, error) {
		for _, author := range authors {
			l.Authors[author.Login] = j.start
		}
		_, err := j.putPulls(ctx, j.repo, l, pulls)
		return true, err
	})
}

// loadYear reads the past year's decided pull requests, for their reviews.
func (j *job) loadYear(ctx context.Context) error {
	query := forge.Query{Scope: forge.DecidedItems, Since: j.start.Add(-year), Limit: maxYearPulls}
	err := j.reader.Pulls(ctx, j.repo, query, func(page []forge.Pull) error {
		return j.save(ctx, StageHistory, len(page), func(ctx context.Context, l *ledger) (bool, error) {
			changed, err := j.putPulls(ctx, j.repo, l, page)
			return len(changed) > 0, err
		})
	})
	return j.settle(ctx, err, func(l *ledger) { l.YearAt = j.start })
}

func (j *job) loadClosedIssues(ctx context.Context) error {
	query := forge.Query{Scope: forge.DecidedItems, Since: j.start.Add(-closedIssueAge), Limit: maxClosedIssues}
	err := j.reader.Issues(ctx, j.repo, query, func(page []forge.Issue) error {
		return j.save(ctx, StageClosedIssues, len(page), func(ctx context.Context, _ *ledger) (bool, error) {
			changed, err := j.issues.put(ctx, j.repo, page)
			return len(changed) > 0, err
		})
	})
	return j.settle(ctx, err, func(l *ledger) { l.ClosedIssuesAt = j.start })
}

// settle makes a ledger entry for a listing, unless that failed. These listings
// are samples, so one with a gap is not worth repeating.
func (j *job) settle(ctx context.Context, err error, entry func(*ledger)) error {
	if forge.Failed(err) {
		return err
	}
	return cmp.Or(j.mark(ctx, j.repo, entry), err)
}

func newestUpdateFirst(a, b forge.Pull) int { return b.UpdatedAt.Compare(a.UpdatedAt) }
