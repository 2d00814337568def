package cache

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// fetchedFormat is raised when a fetched record changes its meaning or shape.
// A database of any other format is emptied.
const fetchedFormat = 1

// migration turns a personal record of one format into one of the next. It is
// also given deletions, whose value is nil, so that it can rename their keys.
type migration func(change) (change, error)

// migrations lead from format 1 to the current one, a step each. To change how
// a personal record is stored, append a step and add a store of the new format
// to internal/app/testdata.
func migrations() []migration { return nil }

// personalFormat returns the format that the steps end in.
func personalFormat(steps []migration) int { return len(steps) + 1 }

// migrate brings an entry to the current format.
func migrate(e entry, steps []migration) (entry, error) {
	if err := refuseNewer(e.Format, steps); err != nil {
		return e, err
	}
	for ; e.Format < personalFormat(steps); e.Format++ {
		for i, old := range e.Changes {
			var err error
			if e.Changes[i], err = steps[e.Format-1](old); err != nil {
				return e, fmt.Errorf("upgrade record %q from format %d: %w", old.Key, e.Format, err)
			}
		}
	}
	return e, nil
}

func refuseNewer(format int, steps []migration) error {
	if known := personalFormat(steps); format > known {
		return fmt.Errorf("it was %w (format %d, and this one reads up to %d): upgrade PRGenie", ErrNewer, format, known)
	}
	return nil
}

// currentFormat is the format that this version writes.
func (f *folder) currentFormat() int {
	if f.kind == Fetched {
		return fetchedFormat
	}
	return personalFormat(f.migrations)
}

// storedFormat returns the format on disk, or zero if none is recorded. It
// refuses both databases of a store whose personal one is too new.
func (f *folder) storedFormat() (int, error) {
	personal, err := readFormat(f.formatPath(Personal))
	if err == nil {
		err = refuseNewer(personal, f.migrations)
	}
	if err != nil || f.kind == Personal {
		return personal, err
	}
	return readFormat(f.formatPath(Fetched))
}

func (f *folder) formatPath(kind Kind) string { return filepath.Join(f.dir, kind.String()+".format") }

func readFormat(path string) (int, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	format, _ := strconv.ParseUint(strings.TrimSpace(string(data)), 10, 31) // zero if damaged
	return int(format), err
}

func (f *folder) writeFormat() error {
	return replaceFile(f.formatPath(f.kind), f.kind == Personal, func(file *os.File) error {
		_, err := fmt.Fprintln(file, f.currentFormat())
		return err
	})
}
