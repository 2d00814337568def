package mirror

import (
	"cmp"
	"context"
	"time"

	"gh-prgenie/internal/forge"
)

// cursor is how far one kind of item has been followed.
type cursor struct {
	// Began is when following began. History that was loaded since is kept up to date by it.
	Began time.Time `json:"began"`
	// Listed reports that the open items have all been read once.
	Listed bool `json:"listed"`
	// Since is the forge's time up to which every update has been read.
	Since time.Time `json:"since"`
	// AskedAt is when the last whole listing began.
	AskedAt time.Time `json:"asked_at"`
	// Partial counts the listings in a row that were answered only in part.
	Partial int `json:"partial"`
}

// maxPartial is how often a listing is repeated for what it left out. After that
// the cursor moves on: one item that the forge can never give must not make
// every sync a full one. The sweep goes on asking for it.
const maxPartial = 2

// from returns the first time to ask about. Timestamps are whole seconds, so the
// newest second is asked about again until it lay safely in the past.
func (c cursor) from() time.Time {
	if c.AskedAt.Sub(c.Since) > time.Minute {
		return c.Since.Add(time.Second)
	}
	return c.Since
}

// feed is one kind of item, on the forge and in the mirror.
type feed[T any] struct {
	*job
	stage   Stage
	list    func(context.Context, forge.Repo, forge.Query, func([]T) error) error
	item    func(T) forge.Item
	put     func(context.Context, *ledger, []T) ([]int, error)
	cursor  func(*ledger) *cursor
	changed *[]int
}

func (j *job) followPulls(ctx context.Context) error {
	return feed[forge.Pull]{
		job: j, stage: StagePulls, list: j.reader.Pulls, item: j.pulls.item, changed: &j.report.Pulls,
		put: func(ctx context.Context, l *ledger, page []forge.Pull) ([]int, error) {
			return j.putPulls(ctx, j.repo, l, page)
		},
		cursor: func(l *ledger) *cursor { return &l.Pulls },
	}.follow(ctx)
}

func (j *job) followIssues(ctx context.Context) error {
	return feed[forge.Issue]{
		job: j, stage: StageIssues, list: j.reader.Issues, item: j.issues.item, changed: &j.report.Issues,
		put: func(ctx context.Context, _ *ledger, page []forge.Issue) ([]int, error) {
			return j.issues.put(ctx, j.repo, page)
		},
		cursor: func(l *ledger) *cursor { return &l.Issues },
	}.follow(ctx)
}

// follow lists the open items once, and after that only what was updated.
func (f feed[T]) follow(ctx context.Context) error {
	c := *f.cursor(&f.before)
	if !c.Listed {
		resumed := !c.Began.IsZero()
		if err := f.listOpen(ctx, &c); err != nil || !resumed {
			return err
		}
		// Items that the interrupted listing stored may have been closed since.
	}
	newest := c.Since
	err := f.list(ctx, f.repo, forge.Query{Scope: forge.AllItems, Since: c.from()}, func(page []T) error {
		newest = f.newest(newest, page)
		return f.store(ctx, page, c)
	})
	return f.finish(ctx, &c, err, func() { c.Since, c.AskedAt = newest, f.start })
}

// finish stores the cursor after a listing that ended with err, advanced if it may be.
func (f feed[T]) finish(ctx context.Context, c *cursor, err error, advance func()) error {
	if forge.Failed(err) {
		return err
	}
	if c.Partial++; err == nil || c.Partial > maxPartial {
		c.Partial = 0
		advance()
	}
	return cmp.Or(f.mark(ctx, f.repo, func(l *ledger) { *f.cursor(l) = *c }), err)
}

func (f feed[T]) listOpen(ctx context.Context, c *cursor) error {
	// The forge's own timestamps are immune to a wrong clock here. The floor is
	// for a repository whose open items are all old, or that has none.
	anchor := func(page []T) {
		if c.Began.IsZero() {
			*c = cursor{Began: f.start, Since: f.newest(f.start.Add(-day), page), AskedAt: f.start}
		}
	}
	err := f.list(ctx, f.repo, forge.Query{Scope: forge.OpenItems}, func(page []T) error {
		anchor(page)
		return f.store(ctx, page, *c)
	})
	anchor(nil)
	return f.finish(ctx, c, err, func() { c.Listed = true })
}

func (f feed[T]) store(ctx context.Context, page []T, c cursor) error {
	return f.save(ctx, f.stage, len(page), func(ctx context.Context, l *ledger) (bool, error) {
		if f.cursor(l).Began.IsZero() {
			*f.cursor(l) = c
		}
		changed, err := f.put(ctx, l, page)
		*f.changed = append(*f.changed, changed...)
		// An update is reported even if another read, or an interrupted sync, stored it first.
		for _, record := range page {
			if item := f.item(record); item.UpdatedAt.After(c.Since) {
				*f.changed = append(*f.changed, item.Number)
			}
		}
		return len(changed) > 0, err
	})
}

func (f feed[T]) newest(newest time.Time, page []T) time.Time {
	for _, record := range page {
		if at := f.item(record).UpdatedAt; at.After(newest) {
			newest = at
		}
	}
	return newest
}
