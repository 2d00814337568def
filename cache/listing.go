package cache

import (
	"context"
	"hash/maphash"
)

// Listing lists a table again and again, and decodes only the records that have
// changed since the last time. It is not safe for concurrent use.
type Listing[T any] struct {
	table *Table[T]
	seed  maphash.Seed
	// known has the records last listed, by the hash of their stored bytes.
	known map[uint64]*T
}

// Listing returns a listing of the table that has read nothing yet.
func (t *Table[T]) Listing() *Listing[T] { return &Listing[T]{table: t, seed: maphash.MakeSeed()} }

// List is [Table.List], except that each record passes through prepare once, as
// it is decoded. The list is the caller's, but what its records point to is
// shared with later lists and must not be changed.
func (l *Listing[T]) List(ctx context.Context, prefix string, prepare func(*T)) ([]T, error) {
	seen := make(map[uint64]*T, len(l.known))
	records, err := collect(ctx, l.table.database(), span{prefix: l.table.key(prefix)}, func(c change, record **T) error {
		sum := maphash.Bytes(l.seed, c.Value)
		if *record = l.known[sum]; *record == nil {
			*record = new(T)
			if err := l.table.decode(c, *record); err != nil {
				return err
			}
			prepare(*record)
		}
		seen[sum] = *record
		return nil
	})
	if err != nil {
		return nil, err
	}
	l.known = seen
	list := make([]T, len(records))
	for i, record := range records {
		list[i] = *record
	}
	return list, nil
}
