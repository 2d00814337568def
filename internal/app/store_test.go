package app_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"gh-prgenie/cache"
	"gh-prgenie/internal/mirror"
	"gh-prgenie/nemoclaw"
)

var update = flag.Bool("update", false, "write the store of the current format in testdata")

// worked returns a closed store with every kind of personal record, and no cache.
func worked(t *testing.T) string {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		// Some records expire by the real clock, and those of a fixture must not.
		time.Sleep(time.Until(time.Date(2200, time.January, 1, 0, 0, 0, 0, time.UTC)))
		open(t, dir).work()
	})
	for _, path := range must(filepath.Glob(filepath.Join(dir, "fetched*")))(t) {
		ok(t, os.RemoveAll(path))
	}
	return dir
}

func fixture(format string) string { return "testdata/store-" + format + ".zip" }

func unpack(t *testing.T, format string) string {
	archive := must(zip.OpenReader(fixture(format)))(t)
	defer archive.Close()
	dir := t.TempDir()
	ok(t, os.CopyFS(dir, archive))
	return dir
}

// To add the store of a new format: go test ./internal/app -run EveryFormat -update
func TestStoresOfEveryFormatOpenWhole(t *testing.T) {
	t.Parallel()
	dirs := map[string]string{"new": worked(t)}
	current := strings.TrimSpace(string(must(os.ReadFile(filepath.Join(dirs["new"], "personal.format")))(t)))
	if *update {
		var archive bytes.Buffer
		w := zip.NewWriter(&archive)
		ok(t, errors.Join(w.AddFS(os.DirFS(dirs["new"])), w.Close(), os.WriteFile(fixture(current), archive.Bytes(), 0o644)))
	}
	for format := 1; dirs[current] == ""; format++ {
		dirs[fmt.Sprint(format)] = unpack(t, fmt.Sprint(format))
	}
	for name, dir := range dirs {
		t.Run(name, func(t *testing.T) {
			p := open(t, dir)
			p.checkWork()
			p.checkEffects()
			equal(t, "notices", len(p.notices), 0)
		})
	}
}

func TestANewerStoreIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	dir := unpack(t, "1")
	ok(t, os.WriteFile(filepath.Join(dir, "personal.format"), []byte("99\n"), 0o600))
	before, p := contents(t, dir), open(t, dir)
	_, errSync := p.Sync(t.Context(), p.repo, mirror.Options{})
	_, errDrafts := p.Drafts(t.Context(), p.repo)
	for _, err := range []error{errSync, errDrafts, p.SetBand(t.Context(), p.repo, "ada", "")} {
		equal(t, fmt.Sprint(err), errors.Is(err, cache.ErrNewer), true)
	}
	equal(t, "the files", contents(t, dir), before)
}

func contents(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	ok(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if files[path] = ""; err == nil && !entry.IsDir() {
			files[path] = string(must(os.ReadFile(path))(t))
		}
		return err
	}))
	return files
}

func TestDamageToAnyOneFileLosesNothing(t *testing.T) {
	t.Parallel()
	want := open(t, unpack(t, "1")).records()
	random := rand.New(rand.NewPCG(1, 2))
	for _, pattern := range []string{"personal/*.sst", "personal/*.vlog", "personal/MANIFEST", "personal/KEYREGISTRY", "personal.backup", "personal.seal"} {
		for _, how := range []string{"flip", "cut", "delete"} {
			share := random.Float64()
			t.Run(pattern+"/"+how, func(t *testing.T) {
				t.Parallel()
				dir := unpack(t, "1")
				damage(t, must(filepath.Glob(filepath.Join(dir, pattern)))(t)[0], how, share)
				p := open(t, dir)
				equal(t, "the records", p.records(), want)
				equal(t, "notices", len(p.notices), 1)
			})
		}
	}
}

// damage spoils a file at the given share of its length.
func damage(t *testing.T, path, how string, share float64) {
	data := must(os.ReadFile(path))(t)
	at := int(share * float64(len(data)))
	switch how {
	case "flip":
		data[at] ^= 0xff
		ok(t, os.WriteFile(path, data, 0o600))
	case "cut":
		ok(t, os.Truncate(path, int64(at)))
	default:
		ok(t, os.Remove(path))
	}
}

func TestDraftsNeedNoCache(t *testing.T) {
	t.Parallel()
	dir := unpack(t, "1")
	unreadable := filepath.Join(dir, "fetched.format")
	ok(t, os.Mkdir(unreadable, 0o700))
	p := open(t, dir)
	p.checkWork()

	ok(t, os.Remove(unreadable))
	draft := must(p.Drafts(t.Context(), p.repo))(t)[0]
	receipt, _ := p.Send(t.Context(), nemoclaw.Approval{ID: draft.ID, Hash: draft.Hash})
	equal(t, "who is logged", receipt.Results[0].By, "maya")
}
