package cache

import (
	"context"
	"os"
	"path/filepath"
	"sync"

	"github.com/dgraph-io/badger/v4"
)

// disk is a database that is opened for each call, under a file lock.
type disk struct {
	path string
	kind Kind
	mu   sync.Mutex
}

func newDisk(dir string, kind Kind, _ Options) *disk {
	return &disk{path: filepath.Join(dir, kind.String()), kind: kind}
}

func (d *disk) use(ctx context.Context, work func(*badger.DB) error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := os.MkdirAll(d.path, ownerDir); err != nil {
		return err
	}
	lock, err := lockFile(ctx, d.path+".lock")
	if err != nil {
		return err
	}
	defer lock.Close()
	db, err := badger.Open(badgerOptions(d.path, d.kind))
	if err != nil {
		return err
	}
	defer db.Close()
	return work(db)
}

func (d *disk) read(ctx context.Context, look func(view) error) error {
	return d.use(ctx, func(db *badger.DB) error {
		return db.View(func(txn *badger.Txn) error { return look(badgerView{txn}) })
	})
}

func (d *disk) write(ctx context.Context, p plan) error {
	return d.use(ctx, func(db *badger.DB) error {
		txn := db.NewTransaction(false)
		defer txn.Discard()
		changes, err := p(badgerView{txn}.get)
		if err != nil {
			return err
		}
		return commit(db, changes)
	})
}

func (d *disk) generation() uint64 { return 0 }

func (d *disk) close() error { return nil }
