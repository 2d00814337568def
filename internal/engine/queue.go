package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"gh-prgenie/agents/trust"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/logins"
	"gh-prgenie/internal/queue"
)

// Queue returns the open pull requests of the repositories, ranked as one queue.
func (e *Engine) Queue(ctx context.Context, repos ...forge.Repo) ([]queue.Row, error) {
	var all [][]queue.Row
	marks := queue.Marks{Snoozes: map[string]queue.Snooze{}, Read: map[string]time.Time{}}
	for _, repo := range repos {
		scored, err := e.pullRows(ctx, repo)
		if err != nil {
			return nil, err
		}
		own, _, err := e.personal.marks.Get(ctx, repo.Key())
		if err != nil {
			return nil, err
		}
		all = append(all, scored)
		maps.Copy(marks.Snoozes, own.Snoozes)
		maps.Copy(marks.Read, own.Read)
	}
	return queue.Arrange(marks, e.now(), all...), nil
}

// Snooze puts a pull request aside until a time or, if that is zero, until someone else acts on it.
func (e *Engine) Snooze(ctx context.Context, ref forge.Ref, until time.Time) error {
	if !until.IsZero() && !until.After(e.now()) {
		return fmt.Errorf("cannot snooze until %s, which has passed: give a later time", until.Format(time.DateTime))
	}
	return e.mark(ctx, ref, func(marks *queue.Marks, row queue.Row) {
		marks.Snoozes[ref.Key()] = queue.Snooze{Seen: row.ActiveAt, Until: until, HeadSHA: row.HeadSHA}
	})
}

// Wake ends a snooze.
func (e *Engine) Wake(ctx context.Context, ref forge.Ref) error {
	return e.mark(ctx, ref, func(marks *queue.Marks, _ queue.Row) { delete(marks.Snoozes, ref.Key()) })
}

// MarkRead records that a pull request has been looked at as it now is, or takes that back.
func (e *Engine) MarkRead(ctx context.Context, ref forge.Ref, read bool) error {
	return e.mark(ctx, ref, func(marks *queue.Marks, row queue.Row) {
		if delete(marks.Read, ref.Key()); read {
			// The row's own time, so that what has not been synced yet stays unread.
			marks.Read[ref.Key()] = row.ActiveAt
		}
	})
}

// Bands returns the trust bands that the user has set in private, by login.
func (e *Engine) Bands(ctx context.Context, repo forge.Repo) (map[string]trust.Level, error) {
	bands, _, err := e.personal.bands.Get(ctx, repo.Key())
	return bands, err
}

// SetBand overrides an author's band for this user alone; no post or prompt ever
// shows it. [trust.High] vouches for them, and an empty level ends the override.
func (e *Engine) SetBand(ctx context.Context, repo forge.Repo, login string, level trust.Level) error {
	if !slices.Contains([]trust.Level{"", trust.High, trust.Medium, trust.New, trust.Flagged}, level) {
		return fmt.Errorf("%q is not a trust band: use high, medium, new or flagged", level)
	}
	login = logins.Key(login)
	defer e.changed(repo.Item(0), TopicRows)
	return e.personal.bands.Update(ctx, repo.Key(), func(bands *map[string]trust.Level, _ bool) error {
		*bands = made(*bands)
		if delete(*bands, login); level != "" {
			(*bands)[login] = level
		}
		return nil
	})
}

func (e *Engine) mark(ctx context.Context, ref forge.Ref, change func(*queue.Marks, queue.Row)) error {
	row, err := e.row(ctx, ref)
	if err != nil {
		return err
	}
	defer e.changed(ref, TopicRows)
	return e.personal.marks.Update(ctx, ref.Repo.Key(), func(marks *queue.Marks, _ bool) error {
		marks.Snoozes, marks.Read = made(marks.Snoozes), made(marks.Read)
		change(marks, row)
		return nil
	})
}

func (e *Engine) pullRows(ctx context.Context, repo forge.Repo) ([]queue.Row, error) {
	return e.rows(ctx, repo, &e.boards.pulls, e.fetched.pulls)
}

// row returns the scored row of an open pull request.
func (e *Engine) row(ctx context.Context, ref forge.Ref) (queue.Row, error) {
	scored, err := e.pullRows(ctx, ref.Repo)
	if err != nil {
		return queue.Row{}, err
	}
	i := slices.IndexFunc(scored, func(row queue.Row) bool { return row.Number == ref.Number })
	if i < 0 {
		return queue.Row{}, fmt.Errorf("%w: %s is not an open pull request in the cache: check the number, or sync first", forge.ErrNotFound, ref)
	}
	return scored[i], nil
}

// made returns m, or an empty map in place of nil.
func made[V any](m map[string]V) map[string]V {
	if m == nil {
		return map[string]V{}
	}
	return m
}
