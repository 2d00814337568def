package cache

import (
	"errors"
	"io"
	"io/fs"
	"os"
)

// replay commits the journal's entries that are newer than the database, and
// reports whether the journal is whole.
func (b *burst) replay(steps []migration) (whole bool, err error) {
	file, err := os.Open(b.journal.path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	defer file.Close()

	had := b.revision
	var pending []change
	var size int64
	flush := func() error {
		for _, batch := range batches(pending) {
			if err := commit(b.db, b.revision, batch); err != nil {
				return err
			}
		}
		pending, size = nil, 0
		return nil
	}
	whole, err = readEntries(file, steps, func(e entry) error {
		if e.Revision <= had {
			return nil
		}
		b.revision = max(b.revision, e.Revision)
		pending = append(pending, e.Changes...)
		if size += bulk(e.Changes); size < maxBatch {
			return nil
		}
		return flush()
	})
	if err != nil {
		return false, err
	}
	return whole, flush()
}

// upgrade levels the journal with a sound database of an older format, and then
// builds a new database from it, which migrates every record.
func (b *burst) upgrade(format int) error {
	// A crash may have come after the journal was upgraded, which the first replay then refuses.
	_, err := b.replay(b.migrations[:format-1])
	if err == nil {
		err = b.rewriteJournal(format)
	}
	if err != nil && !errors.Is(err, ErrNewer) {
		return err
	}
	if err := b.rebuild(); err != nil {
		return err
	}
	return b.rewriteJournal(b.currentFormat())
}

// replace makes a backup the journal, and builds a new database from it.
func (b *burst) replace(backup []entry) error {
	size := b.journal.sum.Size
	for _, e := range backup {
		size += bulk(e.Changes)
	}
	if err := b.needRoom(roomToWrite + 2*size); err != nil {
		return err
	}
	previous := journal{path: b.journal.path + "-before-restore"}
	err := previous.rewrite(func(w io.Writer) error {
		return look(b.db, func(v view) error { return copyRecords(w, v, entry{Format: b.currentFormat(), Revision: 1}) })
	})
	if err != nil {
		return err
	}
	if err := errors.Join(b.breakSeal(), b.closeDB()); err != nil {
		return err
	}
	err = b.journal.rewrite(func(w io.Writer) error {
		for _, e := range backup {
			e.Revision = 1
			if err := writeEntry(w, e); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return b.rebuild()
}

// rebuild replaces the database with what the journal holds.
func (b *burst) rebuild() error {
	if err := b.startAfresh(); err != nil {
		return err
	}
	if _, err := b.replay(b.migrations); err != nil {
		return errors.Join(err, b.closeDB())
	}
	return b.sealOpen(&b.seal)
}
