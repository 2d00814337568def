package cache

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// findings say what was amiss when a burst began.
type findings struct {
	// format is zero until a database has been made in full.
	format         int
	intact         bool
	journalChanged bool
	// interrupted is a second crash during the recovery from one, which is no damage.
	interrupted bool
}

// repair opens a database that is new, damaged, of another format, or was left
// open by a crash. The seal is broken meanwhile, so if Badger ends the process,
// the next repair does not give it the same files.
func (b *burst) repair(found findings) error {
	b.writable = true
	if err := b.needRoom(roomToWrite + 2*b.journal.sum.Size); err != nil {
		return err
	}
	err := b.breakSeal()
	if err == nil && (found.intact || found.interrupted) {
		err = b.writeSeal(seal{Recovering: true})
	}
	if err != nil {
		return err
	}
	if b.kind == Fetched {
		err = b.repairFetched(found)
	} else {
		err = b.repairPersonal(found)
	}
	if err != nil || found.format == b.currentFormat() {
		return err
	}
	return b.writeFormat()
}

func (b *burst) repairFetched(found findings) error {
	current := found.format == fetchedFormat
	if !current || !found.intact || !b.reopen() {
		if current && !found.interrupted && exists(b.path) {
			b.notice("The cache was damaged, so it was emptied. The next sync fills it again.")
		}
		if err := b.startAfresh(); err != nil {
			return err
		}
	}
	return b.sealOpen(&b.seal)
}

// repairPersonal takes the database if it is sound and an empty one if not, adds
// what only the journal has, and makes a new journal from the result.
func (b *burst) repairPersonal(found findings) error {
	aside := fmt.Sprintf("%s.damaged-%s", b.path, time.Now().UTC().Format("20060102-150405.000"))
	sound := found.intact && b.reopen()
	if sound && found.format != 0 && found.format < b.currentFormat() {
		return b.upgrade(found.format)
	}
	used := found.format != 0 || b.journal.sum.Size > 0
	if !sound && used {
		if err := moveInto(aside, b.path); err != nil {
			return err
		}
	}
	if !sound {
		if err := b.startAfresh(); err != nil {
			return err
		}
	}
	whole, err := b.replay(b.migrations)
	if err != nil {
		return err
	}
	if err := b.sealOpen(&b.seal); err != nil {
		return err
	}
	lost := !sound && used && (!whole || found.journalChanged)
	if lost {
		if err := moveInto(aside, b.journal.path); err != nil {
			return err
		}
	}
	if err := b.rewriteJournal(b.currentFormat()); err != nil {
		return err
	}
	switch {
	case lost:
		b.notice("Your drafts and log were damaged, and so was their backup. What could be read is restored. The damaged files are in " + aside + ".")
	case found.interrupted:
		return os.RemoveAll(aside)
	case !sound && used:
		b.notice("Your drafts and log were damaged, and are restored in full from their backup. The damaged files are in " + aside + ".")
	case found.journalChanged:
		b.notice("The backup of your drafts and log was damaged, so a new one was made. Nothing is lost.")
	}
	return nil
}

// reopen reports whether Badger can recover the database.
func (b *burst) reopen() bool {
	// A crash can leave an empty log, which Badger fails on although it holds nothing.
	entries, _ := os.ReadDir(b.path)
	for _, entry := range entries {
		ext := filepath.Ext(entry.Name())
		if info, err := entry.Info(); err == nil && info.Size() == 0 && (ext == ".mem" || ext == ".vlog") {
			_ = os.Remove(filepath.Join(b.path, entry.Name()))
		}
	}
	if b.open() == nil && b.db.VerifyChecksum() == nil {
		return true
	}
	_ = b.closeDB()
	return false
}

// startAfresh opens an empty database in place of the one there is.
func (b *burst) startAfresh() error {
	b.seal = seal{}
	if err := errors.Join(b.closeDB(), os.RemoveAll(b.path)); err != nil {
		return err
	}
	if err := errors.Join(os.Mkdir(b.path, ownerDir), b.announce()); err != nil {
		return err
	}
	return b.open()
}

// moveInto moves path into dir, if it exists.
func moveInto(dir, path string) error {
	if err := os.MkdirAll(dir, ownerDir); err != nil || !exists(path) {
		return err
	}
	return os.Rename(path, filepath.Join(dir, filepath.Base(path)))
}
