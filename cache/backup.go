package cache

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
)

// entry is one line of a backup: a checksum, a space, and this as JSON. Lines
// stand alone, so damage to one costs no other.
type entry struct {
	Format   int      `json:"format"`
	Revision uint64   `json:"revision"`
	Changes  []change `json:"changes,omitempty"`
	// Complete marks the end of a copy of all records. Later changes may follow it.
	Complete bool `json:"complete,omitempty"`
}

// Backup writes a copy of the personal database as it is at one moment. Other
// calls and other processes go on meanwhile.
func (s *Store) Backup(ctx context.Context, w io.Writer) error {
	// The copy goes through memory so that a slow w does not hold the database.
	var backup bytes.Buffer
	err := s.databases[Personal].read(ctx, func(v view) error {
		backup.Reset()
		return copyRecords(&backup, v, entry{Format: personalFormat(migrations()), Revision: 1})
	})
	if err == nil {
		_, err = backup.WriteTo(w)
	}
	if err != nil {
		return fmt.Errorf("back up the store: %w", err)
	}
	return nil
}

// Restore replaces the personal database with a backup from this version or an
// older one, and keeps a backup of what it replaces beside the store's own. A
// backup that is damaged or cut short changes nothing.
func (s *Store) Restore(ctx context.Context, r io.Reader) error {
	backup, err := readBackup(r)
	if err == nil {
		err = s.databases[Personal].replace(ctx, backup)
	}
	if err != nil {
		return fmt.Errorf("restore the store: %w", err)
	}
	return nil
}

func readBackup(r io.Reader) (backup []entry, err error) {
	unusable := errors.New("the backup is damaged, cut short or not PRGenie's: try another")
	// Some other file, which may be huge, is refused before its first line is read whole.
	lines := bufio.NewReader(r)
	start, err := lines.Peek(lines.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if !bytes.Contains(start, []byte(` {"format":`)) {
		return nil, unusable
	}
	whole, err := readEntries(lines, migrations(), func(e entry) error {
		backup = append(backup, e)
		return nil
	})
	if err == nil && !whole {
		err = unusable
	}
	return backup, err
}

// copyRecords writes every record, in entries with the format and revision of e.
func copyRecords(w io.Writer, v view, e entry) error {
	err := v.scan(span{}, func(c change) error {
		if c.Key == revisionKey || c.Key == lastKey {
			return nil
		}
		e.Changes = append(e.Changes[:0], c)
		return writeEntry(w, e)
	})
	if err != nil {
		return err
	}
	e.Changes, e.Complete = nil, true
	return writeEntry(w, e)
}

func writeEntry(w io.Writer, e entry) error {
	text, err := json.Marshal(e)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s %s\n", checksum(text), text)
	return err
}

func checksum(text []byte) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE(text)) }

// readEntries passes on each sound entry, in the current format. It reports
// whether all were sound and made up a complete copy.
func readEntries(r io.Reader, steps []migration, each func(entry) error) (whole bool, err error) {
	lines := bufio.NewReader(r)
	sound, complete := true, false
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return false, err
		}
		if len(line) == 0 {
			return sound && complete, nil
		}
		e, ok := parseEntry(line)
		if !ok {
			// A last line without its end is a commit that a crash cut short.
			sound = sound && err != nil
			continue
		}
		if e, err = migrate(e, steps); err != nil {
			return false, err
		}
		if err := each(e); err != nil {
			return false, err
		}
		complete = complete || e.Complete
	}
}

func parseEntry(line []byte) (e entry, ok bool) {
	want, text, _ := bytes.Cut(bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))), []byte(" "))
	ok = string(want) == checksum(text) && json.Unmarshal(text, &e) == nil && e.Format > 0
	return e, ok
}
