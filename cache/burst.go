package cache

import (
	"errors"
	"fmt"
	"io"

	"github.com/dgraph-io/badger/v4"
)

const (
	// compactEvery is how many writing bursts share the cost of one compaction.
	compactEvery = 4
	// maxReclaimed bounds the value logs rewritten as one burst ends.
	maxReclaimed = 16
)

// burst is one spell of having a database open. One that only reads changes no
// file, so it is quick and works on a full disk.
type burst struct {
	*folder
	lease *lease
	// db is nil after a repair that failed.
	db       *badger.DB
	writable bool
	seal     seal
	journal  journal
	revision uint64
	// announced reports that the generation has moved for this burst.
	announced bool
	// damaged makes the next burst rebuild the database.
	damaged bool
	ended   chan struct{}
}

// begin opens the database, and repairs it first if anything is amiss.
func (b *burst) begin() error {
	var found findings
	var err error
	if found.format, err = b.storedFormat(); err != nil {
		return err
	}
	if b.seal, found.intact, err = b.inspect(); err != nil {
		return err
	}
	if b.journal.sum, err = sumFile(b.journal.path); err != nil {
		return err
	}
	b.journal.base = b.seal.BackupBase
	found.interrupted = b.seal.Recovering
	found.journalChanged = b.seal.Closed && b.journal.sum != b.seal.Backup
	if !found.intact || !b.seal.Closed || found.journalChanged || found.format != b.currentFormat() {
		return b.repair(found)
	}
	if b.writable {
		if err := b.needRoom(roomToWrite); err != nil {
			return err
		}
		if err := b.sealOpen(&b.seal); err != nil {
			return err
		}
	}
	return b.open()
}

func (b *burst) open() error {
	tables := int64(0)
	for _, file := range b.seal.Files {
		tables += file.Size
	}
	compact := b.writable && b.generation.total()%compactEvery == compactEvery-1 && b.needRoom(roomToWrite+tables) == nil
	db, err := badger.Open(badgerOptions(b.path, b.kind).WithReadOnly(!b.writable).WithCompactL0OnClose(compact))
	if err != nil {
		return err
	}
	b.db = db
	b.revision, err = revisionOf(db)
	return err
}

// commit writes one batch, to the journal first if there is one.
func (b *burst) commit(changes []change) error {
	if err := b.needRoom(roomToWrite + 2*bulk(changes)); err != nil {
		return err
	}
	if err := b.announce(); err != nil {
		return err
	}
	apply := func() error { return commit(b.db, b.revision+1, changes) }
	var err error
	if b.kind == Personal {
		err = b.journal.append(entry{Format: b.currentFormat(), Revision: b.revision + 1, Changes: changes}, apply)
	} else {
		err = apply()
	}
	if err != nil {
		return fmt.Errorf("write to the store in %s: %w", b.dir, err)
	}
	b.revision++
	b.trimJournal()
	return nil
}

// trimJournal rewrites the journal once it is mostly old versions. Writers wait
// meanwhile, so one that has only grown with its records is left alone.
func (b *burst) trimJournal() {
	if !b.journal.bloated() || b.needRoom(roomToWrite+b.journal.sum.Size) != nil {
		return
	}
	if b.journal.base = max(b.journal.base, liveSize(b.db)); !b.journal.bloated() {
		return
	}
	if err := b.rewriteJournal(b.currentFormat()); err != nil {
		// The write is safe in the old journal. Try again when that has doubled.
		b.journal.base = b.journal.sum.Size
		b.notice(fmt.Sprintf("The store's backup could not be made smaller: %v.", err))
	}
}

func (b *burst) announce() error {
	if b.announced {
		return nil
	}
	err := b.generation.advance()
	b.announced = err == nil
	return err
}

// rewriteJournal replaces the journal with a copy of the database.
func (b *burst) rewriteJournal(format int) error {
	// A scan ends early and silently at a damaged block, which would lose records.
	if err := b.db.VerifyChecksum(); err != nil {
		return fmt.Errorf("%w: %w", errDamaged, err)
	}
	return b.journal.rewrite(func(w io.Writer) error {
		return look(b.db, func(v view) error {
			return copyRecords(w, v, entry{Format: format, Revision: b.revision})
		})
	})
}

func (b *burst) roomToEnd() error {
	if !b.writable {
		return nil
	}
	if err := b.needRoom(roomToClose); errors.Is(err, ErrDiskFull) {
		return err
	}
	return nil
}

// end closes and seals the database, and gives up the lease.
func (b *burst) end() error {
	defer b.abandon()
	if b.db == nil {
		return nil
	}
	if b.damaged {
		return b.breakSeal()
	}
	if !b.writable {
		return nil
	}
	// Badger collects garbage only when asked, and fails when there is none.
	for range maxReclaimed {
		if b.needRoom(roomToWrite+maxRecord) != nil || b.db.RunValueLogGC(0.5) != nil {
			break
		}
	}
	if err := errors.Join(b.closeDB(), b.journal.close()); err != nil {
		return err
	}
	b.seal.Backup, b.seal.BackupBase = b.journal.sum, b.journal.base
	return b.sealClosed(b.seal)
}

// abandon lets go of everything and seals nothing, so failures are the next burst's to find.
func (b *burst) abandon() {
	_ = b.closeDB()
	_ = b.journal.close()
	_ = b.lease.release()
	close(b.ended)
}

func (b *burst) closeDB() error {
	if b.db == nil {
		return nil
	}
	db := b.db
	b.db = nil
	return db.Close()
}
