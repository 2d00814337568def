package cache

import (
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// seal records what a database's files should hold. Badger ends the process on
// some damage and skips over other damage in silence, so it is only ever given
// files that match their seal.
type seal struct {
	// Closed is false during a burst that writes, and so after a crash. Files
	// then lists only tables, which may be deleted but never change.
	Closed bool           `json:"closed"`
	Files  map[string]sum `json:"files"`
	// Recovering stands for all else while Badger recovers from a crash.
	Recovering bool `json:"recovering,omitempty"`
	Backup     sum  `json:"backup"`
	// BackupBase is the size of the backup when it was last written afresh.
	BackupBase int64 `json:"backup_base"`
}

// sum is the size and checksum of the bytes written to it.
type sum struct {
	Size int64  `json:"size"`
	CRC  uint32 `json:"crc"`
}

func (s *sum) Write(data []byte) (int, error) {
	s.Size += int64(len(data))
	s.CRC = crc32.Update(s.CRC, crc32.IEEETable, data)
	return len(data), nil
}

// logHeader is the size of what Badger writes before a value log's first record.
const logHeader = 20

// sumFile returns the zero sum for a missing file.
func sumFile(path string) (s sum, err error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	if err != nil {
		return s, err
	}
	defer file.Close()
	if filepath.Ext(path) == ".vlog" {
		// A value log can be large, and its records are checked as they are read. Its header is not.
		if _, err = io.Copy(&s, io.LimitReader(file, logHeader)); err == nil {
			s.Size, err = file.Seek(0, io.SeekEnd)
		}
	} else {
		_, err = io.Copy(&s, file)
	}
	return s, err
}

func isTable(name string) bool { return filepath.Ext(name) == ".sst" }

// inspect returns the folder's seal and whether the database matches it.
func (f *folder) inspect() (s seal, intact bool, err error) {
	data, err := os.ReadFile(f.sealPath())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return s, false, err
	}
	if intact = json.Unmarshal(data, &s) == nil && !s.Recovering && exists(f.path); !intact {
		return s, false, nil
	}
	for name, want := range s.Files {
		path := filepath.Join(f.path, name)
		got, err := sumFile(path)
		if err != nil {
			return s, false, err
		}
		if got != want && (s.Closed || exists(path)) {
			return s, false, nil
		}
	}
	return s, true, nil
}

// sealOpen marks the database as being written.
func (f *folder) sealOpen(s *seal) error {
	s.Closed = false
	for name := range s.Files {
		if !isTable(name) {
			delete(s.Files, name)
		}
	}
	return f.writeSeal(*s)
}

// sealClosed records the files of a database that was just closed, and keeps
// other users from them. Tables keep the sums that they had, so that damage
// done during the burst is found.
func (f *folder) sealClosed(s seal) error {
	entries, err := os.ReadDir(f.path)
	if err != nil {
		return err
	}
	files := make(map[string]sum, len(entries))
	for _, entry := range entries {
		name := entry.Name()
		known, ok := s.Files[name]
		if !ok {
			path := filepath.Join(f.path, name)
			if known, err = sumFile(path); err != nil {
				return err
			}
			if err := os.Chmod(path, ownerFile); err != nil {
				return err
			}
		}
		files[name] = known
	}
	s.Closed, s.Files = true, files
	return f.writeSeal(s)
}

// writeSeal need not be durable: a stale seal costs a rebuild, and no data.
func (f *folder) writeSeal(s seal) error {
	return replaceFile(f.sealPath(), false, func(file *os.File) error { return json.NewEncoder(file).Encode(s) })
}

// breakSeal makes the database count as damaged until it is sealed again.
func (f *folder) breakSeal() error { return os.RemoveAll(f.sealPath()) }
