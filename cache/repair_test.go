package cache

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func sampleNotes() []note {
	return []note{
		{Text: "a draft", At: time.Date(2026, 1, 2, 3, 4, 5, 6, time.UTC)},
		{Text: "an edit 界", Count: 2},
	}
}

// filled returns a closed store with the notes in one database.
func filled(t *testing.T, kind Kind, notes []note) string {
	t.Helper()
	dir := t.TempDir()
	s := open(t, dir)
	must(t, s.notes(kind).Put(t.Context(), "dropped", note{}))
	for i, n := range notes {
		must(t, s.notes(kind).Put(t.Context(), fmt.Sprint(i), n))
	}
	must(t, errors.Join(s.notes(kind).Delete(t.Context(), "dropped"), s.Close()))
	return dir
}

func clone(t *testing.T, dir string) string {
	t.Helper()
	to := t.TempDir()
	must(t, os.CopyFS(to, os.DirFS(dir)))
	return to
}

func damage(t *testing.T, dir, pattern string, change func([]byte) []byte) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(dir, pattern))
	same(t, len(paths) > 0, true)
	for _, path := range paths {
		if change == nil {
			must(t, os.RemoveAll(path))
			continue
		}
		data, err := os.ReadFile(path)
		must(t, err)
		must(t, os.WriteFile(path, change(data), ownerFile))
	}
}

func flip(data []byte) []byte {
	data[len(data)/2] ^= 0xff
	return data
}

func halve(data []byte) []byte { return data[:len(data)/2] }

func oneNotice(t *testing.T, s *tested, want string) {
	t.Helper()
	if len(s.notices) != 1 || !strings.Contains(s.notices[0], want) {
		t.Fatalf("notices are %q, want one with %q", s.notices, want)
	}
}

func TestPersonalDamageLosesNothing(t *testing.T) {
	t.Parallel()
	notes := append(sampleNotes(), note{Text: strings.Repeat("x", largeRecord)})
	original := filled(t, Personal, notes)
	for _, c := range []struct {
		pattern string
		change  func([]byte) []byte
		notice  string
	}{
		{"personal/*.sst", flip, "restored in full"},
		{"personal/*.sst", halve, "restored in full"},
		{"personal/MANIFEST", halve, "restored in full"},
		{"personal/*.vlog", flip, "restored in full"},
		{"personal", nil, "restored in full"},
		{"personal.seal", halve, "restored in full"},
		{"personal.backup", flip, "a new one was made"},
		{"personal.backup", nil, "a new one was made"},
	} {
		t.Run(c.pattern, func(t *testing.T) {
			t.Parallel()
			dir := clone(t, original)
			damage(t, dir, c.pattern, c.change)
			s := open(t, dir)
			same(t, listed(t, s.notes(Personal)), notes)
			oneNotice(t, s, c.notice)
			aside, _ := filepath.Glob(filepath.Join(dir, "personal.damaged-*"))
			same(t, len(aside) == 1, c.notice == "restored in full")

			backup, err := os.Open(filepath.Join(dir, "personal.backup"))
			must(t, err)
			defer backup.Close()
			restored := Memory()
			must(t, restored.Restore(t.Context(), backup))
			same(t, listed(t, NewTable[note](restored, Personal, "notes")), notes)
		})
	}
}

func TestDamageToBothCopiesKeepsTheRestAndSaysSo(t *testing.T) {
	t.Parallel()
	dir := filled(t, Personal, sampleNotes())
	damage(t, dir, "personal/*.sst", halve)
	damage(t, dir, "personal.backup", func(data []byte) []byte { return bytes.Replace(data, []byte("draft"), []byte("dr?ft"), 1) })
	s := open(t, dir)
	same(t, listed(t, s.notes(Personal)), sampleNotes()[1:])
	oneNotice(t, s, "so was their backup")
	kept, _ := filepath.Glob(filepath.Join(dir, "personal.damaged-*", "*"))
	same(t, len(kept), 2)
}

func TestFetchedIsEmptiedWhenUnusable(t *testing.T) {
	t.Parallel()
	original := filled(t, Fetched, sampleNotes())
	for pattern, change := range map[string]func([]byte) []byte{
		"fetched/*.sst":  halve,
		"fetched.format": func([]byte) []byte { return []byte("99\n") },
	} {
		dir := clone(t, original)
		damage(t, dir, pattern, change)
		s := open(t, dir)
		same(t, listed(t, s.notes(Fetched)), nil)
		same(t, len(s.notices) == 1, pattern == "fetched/*.sst")
		must(t, increment(t.Context(), s.notes(Fetched)))
	}
	s := open(t, original)
	_, found, err := NewTable[[]int](s.Store, Fetched, "notes").Get(t.Context(), "0")
	must(t, err)
	same(t, found, false)
}

func TestANewerStoreIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	dir := filled(t, Personal, sampleNotes())
	damage(t, dir, "personal.format", func([]byte) []byte { return []byte("99\r\n") })
	stamps := func() map[string]time.Time {
		at := map[string]time.Time{}
		for path, info := range files(t, dir) {
			at[path] = info.ModTime()
		}
		return at
	}
	before, s := stamps(), open(t, dir)
	for _, kind := range []Kind{Fetched, Personal} {
		same(t, errors.Is(increment(t.Context(), s.notes(kind)), ErrNewer), true)
	}
	same(t, stamps(), before)
}

func TestMigrationRunsOnce(t *testing.T) {
	t.Parallel()
	dir := filled(t, Personal, []note{{Text: "draft"}})
	for range 2 {
		s := open(t, dir)
		s.folder().migrations = append(migrations(), func(c change) (change, error) {
			c.Value = bytes.Replace(c.Value, []byte("draft"), []byte("old draft"), 1)
			return c, nil
		})
		same(t, listed(t, s.notes(Personal)), []note{{Text: "old draft"}})
		same(t, s.notices, nil)
		must(t, s.Close())
	}
}

func TestBackupAndRestore(t *testing.T) {
	t.Parallel()
	var backup bytes.Buffer
	must(t, open(t, filled(t, Personal, sampleNotes())).Backup(t.Context(), &backup))
	text := backup.String()

	dir := t.TempDir()
	s := open(t, dir)
	must(t, increment(t.Context(), s.notes(Personal)))
	var newer bytes.Buffer
	must(t, writeEntry(&newer, entry{Format: 99, Complete: true}))
	for _, bad := range []string{"", "hello", text[:strings.Index(text, "\n")+1], strings.Replace(text, "draft", "dr?ft", 1), newer.String()} {
		same(t, s.Restore(t.Context(), strings.NewReader(bad)) != nil, true)
	}
	same(t, listed(t, s.notes(Personal)), []note{{Count: 1}})

	must(t, s.Restore(t.Context(), strings.NewReader("\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))))
	must(t, s.Close())
	s = open(t, dir)
	same(t, listed(t, s.notes(Personal)), sampleNotes())

	previous, err := os.ReadFile(filepath.Join(dir, "personal.backup-before-restore"))
	must(t, err)
	must(t, s.Restore(t.Context(), bytes.NewReader(previous)))
	same(t, listed(t, s.notes(Personal)), []note{{Count: 1}})
	same(t, s.notices, nil)
}

func FuzzRestore(f *testing.F) {
	var seed bytes.Buffer
	must(f, writeEntry(&seed, entry{Format: 1, Changes: []change{{Key: "notes:a", Value: []byte("{}")}}, Complete: true}))
	f.Add(seed.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		store := Memory()
		if store.Restore(t.Context(), bytes.NewReader(data)) != nil {
			return
		}
		var again bytes.Buffer
		must(t, store.Backup(t.Context(), &again))
		must(t, store.Restore(t.Context(), &again))
	})
}

func TestAnotherFileIsRefusedUnread(t *testing.T) {
	other := bytes.NewReader(make([]byte, 1<<20))
	same(t, Memory().Restore(t.Context(), other) != nil, true)
	same(t, other.Len() > 1<<19, true)
}
