package mirror

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"gh-prgenie/cache"
	"gh-prgenie/internal/forge"
)

// shelf holds one kind of item. Open and closed ones are in separate tables, so
// that the open ones can be listed alone.
type shelf[T any] struct {
	open, closed *cache.Table[T]
	item         func(T) forge.Item
	// merge returns what to store, given the stored item or the zero value.
	merge func(old, fresh T) T
}

func newPullShelf(store *cache.Store) shelf[forge.Pull] {
	return shelf[forge.Pull]{
		open:   cache.NewTable[forge.Pull](store, cache.Fetched, "open-pulls"),
		closed: cache.NewTable[forge.Pull](store, cache.Fetched, "decided-pulls"),
		item:   func(p forge.Pull) forge.Item { return p.Item },
		merge:  mergePull,
	}
}

func newIssueShelf(store *cache.Store) shelf[forge.Issue] {
	return shelf[forge.Issue]{
		open:   cache.NewTable[forge.Issue](store, cache.Fetched, "open-issues"),
		closed: cache.NewTable[forge.Issue](store, cache.Fetched, "closed-issues"),
		item:   func(i forge.Issue) forge.Item { return i.Item },
		merge: func(_, fresh forge.Issue) forge.Issue {
			if fresh.State != forge.Open {
				fresh.Body = ""
			}
			return fresh
		},
	}
}

// mergePull keeps what a forge may leave out of one answer and not another.
func mergePull(old, fresh forge.Pull) forge.Pull {
	if old.HeadSHA == fresh.HeadSHA {
		if len(fresh.Files) == 0 {
			fresh.Files = old.Files
		}
		if fresh.Mergeable == forge.MergeUnknown {
			fresh.Mergeable = old.Mergeable
		}
	}
	if fresh.State != forge.Open {
		fresh.Body, fresh.Health = "", forge.Health{}
	}
	return fresh
}

// find returns a stored item, open or not, or else the zero value.
func (s shelf[T]) find(ctx context.Context, key string) (T, error) {
	record, found, err := s.open.Get(ctx, key)
	if err == nil && !found {
		record, _, err = s.closed.Get(ctx, key)
	}
	return record, err
}

// put stores those of the items that are news, and returns their numbers.
func (s shelf[T]) put(ctx context.Context, repo forge.Repo, items []T) ([]int, error) {
	var changed []int
	open, closed := map[string]T{}, map[string]T{}
	for _, fresh := range items {
		item := s.item(fresh)
		key := repo.Item(item.Number).Key()
		old, err := s.find(ctx, key)
		if err != nil {
			return nil, err
		}
		fresh = s.merge(old, fresh)
		if s.item(old).UpdatedAt.After(item.UpdatedAt) || same(old, fresh) {
			continue
		}
		changed = append(changed, item.Number)
		if item.State == forge.Open {
			open[key] = fresh
		} else {
			closed[key] = fresh
		}
	}
	if len(changed) == 0 {
		return nil, nil
	}
	// In this order, a crash between two steps leaves a difference that the next put finds.
	for _, step := range []func() error{
		func() error { return s.open.Delete(ctx, slices.Collect(maps.Keys(closed))...) },
		func() error { return s.closed.Delete(ctx, slices.Collect(maps.Keys(open))...) },
		func() error { return s.open.PutAll(ctx, open) },
		func() error { return s.closed.PutAll(ctx, closed) },
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return changed, nil
}

// same compares two records as they are stored, where an empty list is no list.
func same[T any](a, b T) bool {
	x, errA := json.Marshal(a)
	y, errB := json.Marshal(b)
	return errors.Join(errA, errB) == nil && bytes.Equal(x, y)
}

// putPulls stores pull requests, and notes who merged them.
func (m *Mirror) putPulls(ctx context.Context, repo forge.Repo, l *ledger, pulls []forge.Pull) ([]int, error) {
	l.Mergers = withMergers(l.Mergers, pulls)
	return m.pulls.put(ctx, repo, pulls)
}
