package cache

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
)

// Every commit writes both of these keys, which sort around all others. That
// makes each table overlap the rest, so that compaction merges them all and
// short bursts leave no pile of small tables behind.
const (
	revisionKey = "\x00"
	lastKey     = "\xff"
)

// badgerOptions size Badger for a short-lived command, not for a server.
func badgerOptions(dir string, kind Kind) badger.Options {
	return badger.DefaultOptions(dir).
		WithLogger(nil).
		WithMetricsEnabled(false).
		WithSyncWrites(kind == Personal).
		WithDetectConflicts(false). // writes are made one at a time
		WithMemTableSize(4 << 20).
		WithBaseTableSize(2 << 20).
		WithNumMemtables(2).
		WithValueThreshold(largeRecord).
		WithValueLogFileSize(maxRecord).
		WithVerifyValueChecksum(true).
		WithCompression(options.None). // it would need a block cache, and buffers
		WithBlockCacheSize(0).
		WithNumCompactors(2)
}

// badgerView is a view of a Badger database.
type badgerView struct{ txn *badger.Txn }

func (v badgerView) get(key string) (value []byte, err error) {
	item, err := v.txn.Get([]byte(key))
	if errors.Is(err, badger.ErrKeyNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	err = lend(item, func(data []byte) error {
		value = append(value, data...)
		return nil
	})
	return value, err
}

func (v badgerView) scan(s span, visit func(change) error) error {
	it := v.txn.NewIterator(badger.IteratorOptions{Prefix: []byte(s.prefix), Reverse: s.reverse})
	defer it.Close()
	start := s.prefix
	if s.reverse {
		start += "\xff" // no byte of UTF-8 is greater
	}
	seen := 0
	for it.Seek([]byte(start)); it.Valid() && (s.limit == 0 || seen < s.limit); it.Next() {
		item := it.Item()
		c := change{Key: string(item.Key()), Expires: int64(item.ExpiresAt())}
		var err error
		if s.keysOnly {
			err = visit(c)
		} else {
			err = lend(item, func(data []byte) error {
				c.Value = data
				return visit(c)
			})
		}
		if err != nil {
			return err
		}
		seen++
	}
	return nil
}

// lend passes an item's value to use. Badger answers a failed read of its value
// log with an empty value and no error, and no record is empty.
func lend(item *badger.Item, use func([]byte) error) error {
	return item.Value(func(data []byte) error {
		if len(data) == 0 {
			return fmt.Errorf("%w: record %.100q is unreadable", errDamaged, item.Key())
		}
		return use(data)
	})
}

// look runs see on the database as it is now.
func look(db *badger.DB, see func(view) error) error {
	return db.View(func(txn *badger.Txn) error { return see(badgerView{txn}) })
}

// revisionOf returns the number of the database's last commit.
func revisionOf(db *badger.DB) (revision uint64, err error) {
	err = look(db, func(v view) error {
		value, err := v.get(revisionKey)
		revision, _ = binary.Uvarint(value)
		return err
	})
	return revision, err
}

// commit writes one batch of changes as the given revision.
func commit(db *badger.DB, revision uint64, changes []change) error {
	number := binary.AppendUvarint(nil, revision)
	ends := []change{{Key: revisionKey, Value: number}, {Key: lastKey, Value: number}}
	return db.Update(func(txn *badger.Txn) error {
		for _, c := range append(ends, changes...) {
			var err error
			if c.Value == nil {
				err = txn.Delete([]byte(c.Key))
			} else {
				err = txn.SetEntry(&badger.Entry{Key: []byte(c.Key), Value: c.Value, ExpiresAt: uint64(c.Expires)})
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// liveSize returns the bytes of the current keys and values, without reading a value.
func liveSize(db *badger.DB) (size int64) {
	txn := db.NewTransaction(false)
	defer txn.Discard()
	it := txn.NewIterator(badger.IteratorOptions{})
	defer it.Close()
	for it.Rewind(); it.Valid(); it.Next() {
		size += it.Item().KeySize() + it.Item().ValueSize()
	}
	return size
}
