package cache

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
)

// folder is one database on disk and the files beside it, which share its name:
//
//	personal/            Badger's files
//	personal.backup      the journal, which the fetched database lacks
//	personal.format      the format's number
//	personal.generation  see [generation]
//	personal.seal        see [seal]
//	personal.lock        see [lease], also for personal.turnstile
type folder struct {
	dir, path  string
	kind       Kind
	notice     func(string)
	generation generation
	migrations []migration
	freeSpace  func(dir string) (int64, error)
}

func newFolder(dir string, kind Kind, notice func(string)) *folder {
	path := filepath.Join(dir, kind.String())
	return &folder{
		dir: dir, path: path, kind: kind, notice: notice,
		generation: generation{path: path + ".generation"},
		migrations: migrations(),
		freeSpace:  freeSpace,
	}
}

func (f *folder) sealPath() string    { return f.path + ".seal" }
func (f *folder) journalPath() string { return f.path + ".backup" }

// borrow waits for the lease and opens the database. It returns nil to a reader
// when there is no database yet.
func (f *folder) borrow(ctx context.Context, write bool) (*burst, error) {
	// A newer store is refused before even a lock file is made in it.
	format, err := f.storedFormat()
	if err != nil {
		return nil, err
	}
	if !write && format == 0 && !exists(f.path) && !exists(f.journalPath()) {
		return nil, nil
	}
	if err := os.MkdirAll(f.dir, ownerDir); err != nil {
		return nil, err
	}
	lease, err := takeLease(ctx, f.path)
	if err != nil {
		return nil, err
	}
	b := &burst{
		folder: f, lease: lease, ended: make(chan struct{}),
		journal: journal{path: f.journalPath()},
		// Badger cannot open a database only for reading on Windows.
		writable: write || runtime.GOOS == "windows",
	}
	if err := b.begin(); err != nil {
		b.abandon()
		return nil, err
	}
	return b, nil
}
