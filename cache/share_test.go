package cache

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

// File locks exclude two stores in one process just as they do two processes.

func increment(ctx context.Context, table *Table[note]) error {
	return table.Update(ctx, "n", func(n *note, _ bool) error {
		n.Count++
		return nil
	})
}

func TestEightCommandsBesideABusyConsole(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	console := open(t, dir)
	ctx, stop := context.WithCancel(t.Context())
	var busy, commands sync.WaitGroup
	written := 0
	busy.Go(func() {
		for increment(ctx, console.notes(Personal)) == nil {
			written++
		}
	})
	for range 8 {
		command := open(t, dir)
		commands.Go(func() {
			if err := errors.Join(increment(t.Context(), command.notes(Personal)), command.Close()); err != nil {
				t.Error(err)
			}
		})
	}
	commands.Wait()
	stop()
	busy.Wait()
	same(t, listed(t, console.notes(Personal)), []note{{Count: written + 8}})
	same(t, console.notices, nil)
}

func TestGenerationMovesOnlyForOthersWrites(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	console, command := open(t, dir), open(t, dir)
	must(t, increment(t.Context(), console.notes(Fetched)))
	listed(t, command.notes(Fetched))
	same(t, console.Generation(), 0)
	must(t, increment(t.Context(), command.notes(Fetched)))
	same(t, console.Generation(), 1)
	same(t, listed(t, console.notes(Fetched)), []note{{Count: 2}})
}

func TestAnIdleStoreIsClosed(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	store, err := Open(dir, Options{})
	must(t, err)
	must(t, increment(t.Context(), NewTable[note](store, Fetched, "notes")))
	// This waits for the lease without asking for it.
	lock, err := lockFile(t.Context(), filepath.Join(dir, "fetched.lock"))
	must(t, err)
	defer lock.Close()
	seal, intact, err := newFolder(dir, Fetched, nil).inspect()
	must(t, err)
	same(t, seal.Closed && intact, true)
}

func TestLockExcludes(t *testing.T) {
	t.Parallel()
	dir, memory := t.TempDir(), Memory()
	for _, stores := range [][]*Store{{open(t, dir).Store, open(t, dir).Store, open(t, dir).Store}, {memory, memory}} {
		count := filepath.Join(t.TempDir(), "count")
		var wg sync.WaitGroup
		for i := range 30 {
			wg.Go(func() {
				unlock, err := stores[i%len(stores)].Lock(t.Context(), "acme/widgets#1")
				if err != nil {
					t.Error(err)
					return
				}
				defer unlock()
				marks, _ := os.ReadFile(count)
				_ = os.WriteFile(count, append(marks, 'x'), ownerFile)
			})
		}
		wg.Wait()
		marks, err := os.ReadFile(count)
		must(t, err)
		same(t, len(marks), 30)
	}
	left, err := os.ReadDir(filepath.Join(dir, "locks"))
	must(t, err)
	same(t, len(left) == 0 || runtime.GOOS == "windows", true)
}

func TestOnlyWritesCreateFilesAndOnlyForTheOwner(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "store")
	s := open(t, dir)
	same(t, listed(t, s.notes(Personal)), nil)
	same(t, exists(dir), false)
	must(t, errors.Join(increment(t.Context(), s.notes(Personal)), increment(t.Context(), s.notes(Fetched)), s.Close()))
	for path, info := range files(t, dir) {
		if info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s is %v", path, info.Mode())
		}
	}
}

func files(t *testing.T, dir string) map[string]fs.FileInfo {
	t.Helper()
	found := map[string]fs.FileInfo{}
	must(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		found[path] = info
		return err
	}))
	return found
}

const writerDir = "PRGENIE_TEST_WRITER_DIR"

// TestMain turns the test binary into a writer that runs until it is killed.
func TestMain(m *testing.M) {
	dir := os.Getenv(writerDir)
	for dir != "" {
		store, _ := Open(dir, Options{})
		for i := range 4 {
			if err := increment(context.Background(), NewTable[note](store, Kind(i%2), "notes")); err != nil {
				panic(err)
			}
			fmt.Println(Kind(i % 2))
		}
		_ = store.Close()
	}
	os.Exit(m.Run())
}

func TestAKilledWriterLosesNothing(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	acknowledged := map[string]int{}
	for _, writes := range []int{2, 3, 4, 5} {
		writer := exec.CommandContext(t.Context(), os.Args[0])
		writer.Env = append(os.Environ(), writerDir+"="+dir)
		writer.Stderr = os.Stderr
		out, err := writer.StdoutPipe()
		must(t, err)
		must(t, writer.Start())
		for lines := bufio.NewScanner(out); lines.Scan(); {
			acknowledged[strings.TrimSpace(lines.Text())]++
			if writes--; writes == 0 {
				must(t, writer.Process.Kill())
			}
		}
		_ = writer.Wait()
	}
	s := open(t, dir)
	for _, kind := range []Kind{Fetched, Personal} {
		if got, want := listed(t, s.notes(kind))[0].Count, acknowledged[kind.String()]; got < want {
			t.Errorf("%s holds %d of %d acknowledged writes", kind, got, want)
		}
	}
	same(t, s.notices, nil)
}
