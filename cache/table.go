package cache

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
	"unicode/utf8"
)

// Table is a set of records of one type, in the order of their keys. A record
// is stored by its exported fields and their json tags.
type Table[T any] struct {
	store *Store
	kind  Kind
	name  string
	ttl   time.Duration
}

// NewTable declares a table. Its name must be unique in its database and hold no colon.
func NewTable[T any](store *Store, kind Kind, name string) *Table[T] {
	return &Table[T]{store: store, kind: kind, name: name}
}

// WithTTL returns the same table, whose writes expire after d, to the second.
func (t *Table[T]) WithTTL(d time.Duration) *Table[T] {
	return &Table[T]{store: t.store, kind: t.kind, name: t.name, ttl: d}
}

// Get returns a record and whether it exists.
func (t *Table[T]) Get(ctx context.Context, key string) (record T, found bool, err error) {
	err = t.database().read(ctx, func(v view) error {
		record, found, err = t.load(v.get, key)
		return err
	})
	return record, found, err
}

// List returns the records whose keys start with prefix, in the order of the keys.
func (t *Table[T]) List(ctx context.Context, prefix string) ([]T, error) {
	return collect(ctx, t.database(), span{prefix: t.key(prefix)}, t.decode)
}

// Each passes the records that [Table.List] would return to visit, without
// holding them all in memory. Visit must not wait or use the store, and sees a
// record twice if the database had to be repaired on the way.
func (t *Table[T]) Each(ctx context.Context, prefix string, visit func(T)) error {
	return t.database().read(ctx, func(v view) error {
		return v.scan(span{prefix: t.key(prefix)}, func(c change) error {
			var record T
			err := t.decode(c, &record)
			if err == nil {
				visit(record)
			}
			return err
		})
	})
}

// Last returns up to n of the records whose keys start with prefix, the greatest key first.
func (t *Table[T]) Last(ctx context.Context, prefix string, n int) ([]T, error) {
	if n <= 0 {
		return nil, nil
	}
	return collect(ctx, t.database(), span{prefix: t.key(prefix), reverse: true, limit: n}, t.decode)
}

// Keys returns, in order, the keys that start with prefix.
func (t *Table[T]) Keys(ctx context.Context, prefix string) ([]string, error) {
	skip := len(t.key(""))
	return collect(ctx, t.database(), span{prefix: t.key(prefix), keysOnly: true}, func(c change, key *string) error {
		*key = c.Key[skip:]
		return nil
	})
}

// Put stores a record of up to 32 MB. A fetched one is measured compressed.
func (t *Table[T]) Put(ctx context.Context, key string, record T) error {
	return t.store.Apply(ctx, t.PutOp(key, record))
}

// PutAll stores any number of records. A failure may leave some of them stored.
func (t *Table[T]) PutAll(ctx context.Context, records map[string]T) error {
	changes := make([]change, 0, len(records))
	for _, key := range slices.Sorted(maps.Keys(records)) {
		op := t.PutOp(key, records[key])
		if op.err != nil {
			return op.err
		}
		changes = append(changes, op.change)
	}
	return writeAll(ctx, t.database(), changes)
}

// Delete removes any number of records. A missing one is no error.
func (t *Table[T]) Delete(ctx context.Context, keys ...string) error {
	changes := make([]change, len(keys))
	for i, key := range keys {
		changes[i] = t.DeleteOp(key).change
	}
	return writeAll(ctx, t.database(), changes)
}

// Update lets edit change a record, with no other write in between. A missing
// record arrives as the zero value. If edit fails, nothing is written and its
// error is returned as it is. Edit runs once, and must not wait or use the store.
func (t *Table[T]) Update(ctx context.Context, key string, edit func(record *T, found bool) error) error {
	return t.database().write(ctx, func(get getter) ([]change, error) {
		record, found, err := t.load(get, key)
		if err != nil {
			return nil, err
		}
		if err := edit(&record, found); err != nil {
			return nil, err
		}
		op := t.PutOp(key, record)
		return []change{op.change}, op.err
	})
}

// PutOp is [Table.Put] for [Store.Apply].
func (t *Table[T]) PutOp(key string, record T) Op {
	value, err := t.kind.encode(&record)
	if len(value) > maxRecord || len(key) > maxKey {
		err = ErrTooLarge
	}
	if t.kind == Personal && !utf8.ValidString(key) {
		err = errors.New("the key is not UTF-8")
	}
	if err != nil {
		return Op{err: fmt.Errorf("store record %.100q: %w", t.key(key), err)}
	}
	op := Op{kind: t.kind, change: change{Key: t.key(key), Value: value}}
	if t.ttl != 0 {
		op.change.Expires = time.Now().Add(t.ttl).Unix()
	}
	return op
}

// DeleteOp is [Table.Delete] for [Store.Apply].
func (t *Table[T]) DeleteOp(key string) Op {
	// One byte past the limit names no record either, and Badger accepts it.
	return Op{kind: t.kind, change: change{Key: t.key(key[:min(len(key), maxKey+1)])}}
}

func (t *Table[T]) database() database { return t.store.databases[t.kind] }

func (t *Table[T]) key(key string) string { return t.name + ":" + key }

func (t *Table[T]) load(get getter, key string) (record T, found bool, err error) {
	value, err := get(t.key(key))
	if err != nil || value == nil {
		return record, false, err
	}
	err = t.decode(change{Key: t.key(key), Value: value}, &record)
	return record, err == nil, err
}

func (t *Table[T]) decode(c change, record *T) error {
	if err := t.kind.decode(c.Value, record); err != nil {
		return fmt.Errorf("read record %.100q: %w", c.Key, err)
	}
	return nil
}

// collect has fill make one element from each record in the span.
func collect[E any](ctx context.Context, db database, s span, fill func(change, *E) error) ([]E, error) {
	var all []E
	err := db.read(ctx, func(v view) error {
		all = nil
		return v.scan(s, func(c change) error {
			all = append(all, *new(E))
			return fill(c, &all[len(all)-1])
		})
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

func writeAll(ctx context.Context, db database, changes []change) error {
	for _, batch := range batches(changes) {
		if err := db.write(ctx, always(batch)); err != nil {
			return err
		}
	}
	return nil
}
