// Package cache keeps typed records on disk, in two Badger databases: one for
// what can be fetched again and one for what the person made.
//
// Badger admits one process at a time, yet a command must work beside an open
// console. So a [Store] borrows each database in bursts: it takes a file lock,
// opens the database, and closes it once idle or when another process asks.
package cache

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
)

// Kind names one of a store's two databases.
type Kind int

const (
	// Fetched holds what can be had again. It is emptied when it is damaged or
	// of another format.
	Fetched Kind = iota
	// Personal holds what the person made. A write returns once it is on disk
	// twice, in the database and in its backup.
	Personal
)

// String returns the name of the database's folder.
func (k Kind) String() string { return [...]string{"fetched", "personal"}[k] }

// The ways a store fails. They come wrapped with the cause and the next step.
var (
	ErrClosed   = errors.New("the store is closed")
	ErrBusy     = errors.New("the store is busy")
	ErrNewer    = errors.New("written by a newer PRGenie")
	ErrDiskFull = errors.New("the disk is full")
	ErrTooLarge = errors.New("too large to store")
)

// Options adjust a store.
type Options struct {
	// Hold keeps the databases open while idle, which suits a server. Another
	// process still gets its turn.
	Hold bool
	// Notice tells the user of a repair. It may be called from any goroutine,
	// and must not use the store.
	Notice func(string)
}

// Store is a pair of databases. It is safe for concurrent use.
type Store struct {
	databases [2]database
	locks     *locks
}

// Open returns the store in dir. It touches nothing until it is first used.
func Open(dir string, opts Options) (*Store, error) {
	if dir == "" {
		return nil, errors.New("open the store: no folder is named")
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, fmt.Errorf("open the store: %w", err)
	}
	if opts.Notice == nil {
		opts.Notice = func(string) {}
	}
	return &Store{
		databases: [2]database{newDisk(dir, Fetched, opts), newDisk(dir, Personal, opts)},
		locks:     newLocks(filepath.Join(dir, "locks")),
	}, nil
}

// Memory returns a store that keeps nothing on disk.
func Memory() *Store {
	return &Store{databases: [2]database{newMemory(), newMemory()}, locks: newLocks("")}
}

// Close waits for calls in progress and gives the databases back.
func (s *Store) Close() error {
	return errors.Join(s.databases[Fetched].close(), s.databases[Personal].close())
}

// Generation returns a number that moves when another process has written. It
// opens no database, so it can be polled.
func (s *Store) Generation() uint64 {
	return s.databases[Fetched].generation() + s.databases[Personal].generation()
}

// Lock waits for the named lock, which excludes other goroutines and other
// processes. It holds no database, so it may be kept across a network call.
func (s *Store) Lock(ctx context.Context, name string) (unlock func(), err error) {
	return s.locks.acquire(ctx, name)
}

// Op is a write that waits for [Store.Apply].
type Op struct {
	kind   Kind
	change change
	err    error
}

// Apply makes all of the writes or none. They must belong to one database and
// come to at most 512 KB, not counting records of 64 KB or more.
func (s *Store) Apply(ctx context.Context, ops ...Op) error {
	if len(ops) == 0 {
		return nil
	}
	changes := make([]change, len(ops))
	for i, op := range ops {
		if op.err != nil {
			return op.err
		}
		if op.kind != ops[0].kind {
			return errors.New("one write cannot span both databases")
		}
		changes[i] = op.change
	}
	if len(batches(changes)) > 1 {
		return fmt.Errorf("%d records are %w in one write", len(changes), ErrTooLarge)
	}
	return s.databases[ops[0].kind].write(ctx, always(changes))
}
