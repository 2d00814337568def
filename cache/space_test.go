package cache

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

func TestAFullDiskRefusesWritesAndStillReads(t *testing.T) {
	t.Parallel()
	s := open(t, filled(t, Personal, sampleNotes()))
	var free atomic.Int64
	s.folder().freeSpace = func(string) (int64, error) { return free.Load(), nil }
	for range 2 { // with the database closed, then with it open
		free.Store(0)
		same(t, errors.Is(increment(t.Context(), s.notes(Personal)), ErrDiskFull), true)
		same(t, listed(t, s.notes(Personal)), sampleNotes())
		free.Store(1 << 30)
		must(t, s.notes(Personal).Delete(t.Context(), "n"))
	}
}

func TestShortBurstsLeaveBoundedFiles(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	const bursts = 4*compactEvery + 1
	for i := range bursts {
		s := open(t, dir)
		must(t, s.notes(Fetched).Put(t.Context(), fmt.Sprint(i), note{}))
		must(t, s.notes(Fetched).Put(t.Context(), "large", note{Text: strings.Repeat(rand.Text(), 4000)}))
		must(t, s.Close())
	}
	left, _ := filepath.Glob(filepath.Join(dir, "fetched", "0*"))
	if len(left) > 2*compactEvery {
		t.Errorf("%d bursts left %d tables and value logs: %q", bursts, len(left), left)
	}
	same(t, len(listed(t, open(t, dir).notes(Fetched))), bursts+1)
}

func TestTheBackupDoesNotGrowWithOverwrites(t *testing.T) {
	t.Parallel()
	s := open(t, t.TempDir())
	last := note{Text: strings.Repeat("x", 200_000)}
	for range 15 {
		last.Count++
		must(t, s.notes(Personal).Put(t.Context(), "n", last))
	}
	must(t, s.Close())
	backup, err := sumFile(s.folder().journalPath())
	must(t, err)
	same(t, backup.Size < 2*journalSlack, true)
	damage(t, s.folder().dir, "personal", nil)
	same(t, listed(t, open(t, s.folder().dir).notes(Personal)), []note{last})
}

func TestABackupWithNoOldVersionsIsNotRewritten(t *testing.T) {
	t.Parallel()
	s := open(t, t.TempDir())
	var first os.FileInfo
	for i := range 20 {
		must(t, s.notes(Personal).Put(t.Context(), fmt.Sprint(i), note{Text: strings.Repeat("x", 200_000)}))
		now, err := os.Stat(s.folder().journalPath())
		must(t, err)
		first = cmp.Or(first, now)
		same(t, os.SameFile(first, now), true)
	}
}

func BenchmarkOpenAndLoad(b *testing.B) {
	for name, shape := range map[string]struct{ records, size int }{"1x3MB": {1, 3 << 20}, "3000x2KB": {3000, 2 << 10}} {
		b.Run(name, func(b *testing.B) {
			dir, records := b.TempDir(), map[string]note{}
			for i := range shape.records {
				var text strings.Builder
				for text.Len() < shape.size {
					text.WriteString(rand.Text())
				}
				records[fmt.Sprint(i)] = note{Text: text.String()}
			}
			s := open(b, dir)
			must(b, errors.Join(s.notes(Fetched).PutAll(b.Context(), records), s.Close()))
			for b.Loop() {
				s := open(b, dir)
				listed(b, s.notes(Fetched))
				must(b, s.Close())
			}
		})
	}
}

func BenchmarkOpenAndWrite(b *testing.B) {
	dir := b.TempDir()
	for b.Loop() {
		s := open(b, dir)
		must(b, errors.Join(increment(b.Context(), s.notes(Personal)), s.Close()))
	}
}

func BenchmarkDurableWrites(b *testing.B) {
	table := open(b, b.TempDir()).notes(Personal)
	var next atomic.Int64
	b.SetParallelism(32)
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			if err := table.Put(b.Context(), fmt.Sprint(next.Add(1)), note{Text: strings.Repeat("x", 500)}); err != nil {
				b.Error(err)
			}
		}
	})
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "writes/s")
}
