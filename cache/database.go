package cache

import (
	"context"
	"encoding/json"
	"errors"
)

const (
	maxKey    = 8 << 10
	maxRecord = 32 << 20
	// largeRecord is the size from which Badger keeps a record in its value
	// log, and only a pointer in the transaction.
	largeRecord = 64 << 10
	// maxBatch is below Badger's limit for a transaction, 15% of the memtable.
	maxBatch = 512 << 10
	// changeOverhead keeps a batch of tiny records below Badger's limit on their number.
	changeOverhead = 96
)

// errDamaged makes a database on disk repair itself and try the call again.
var errDamaged = errors.New("the database is damaged")

// database is an ordered map of bytes, on disk or in memory.
type database interface {
	// read may run see twice, the second time after a repair.
	read(ctx context.Context, see func(view) error) error
	// write makes the planned changes, with no other write between the plan's
	// reads and them.
	write(ctx context.Context, p plan) error
	// replace swaps all records for those of a backup.
	replace(ctx context.Context, backup []entry) error
	generation() uint64
	close() error
}

// view is a database at one moment.
type view interface {
	get(key string) ([]byte, error)
	// scan lends each record's value to visit for the length of the call.
	scan(s span, visit func(change) error) error
}

// span selects the records to scan.
type span struct {
	prefix   string
	reverse  bool
	keysOnly bool
	// limit, unless zero, bounds the number of records.
	limit int
}

// getter returns a record's value, or nil if there is none.
type getter func(key string) ([]byte, error)

// plan decides on at most one batch of changes.
type plan func(getter) ([]change, error)

func always(changes []change) plan {
	return func(getter) ([]change, error) { return changes, nil }
}

// change sets a record, or deletes it when Value is nil.
type change struct {
	Key string `json:"key"`
	// Value is JSON in the personal database, the only one whose changes are backed up.
	Value json.RawMessage `json:"value,omitempty"`
	// Expires is a Unix time, or zero for never.
	Expires int64 `json:"expires,omitempty"`
}

// weight is how much of a transaction the changes take up.
func weight(changes ...change) int {
	sum := 0
	for _, c := range changes {
		sum += changeOverhead + len(c.Key)
		if len(c.Value) < largeRecord {
			sum += len(c.Value)
		}
	}
	return sum
}

// bulk is how many bytes the changes hold.
func bulk(changes []change) (size int64) {
	for _, c := range changes {
		size += int64(len(c.Key) + len(c.Value))
	}
	return size
}

// batches cuts changes into runs that each fit a transaction.
func batches(changes []change) [][]change {
	var runs [][]change
	start, sum := 0, 0
	for i, c := range changes {
		if sum += weight(c); sum > maxBatch {
			runs = append(runs, changes[start:i])
			start, sum = i, weight(c)
		}
	}
	if start < len(changes) {
		runs = append(runs, changes[start:])
	}
	return runs
}
