package cache

import (
	"os"
	"path/filepath"
	"testing"
)

func TestALeaseSeesWhoWaitsAndLeavesNoTrace(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	l, err := takeLease(t.Context(), filepath.Join(dir, "db"))
	must(t, err)
	same(t, l.wanted(), false)

	waiter, err := lockFile(t.Context(), l.turnstile)
	must(t, err)
	same(t, l.wanted(), true)
	must(t, waiter.Close())
	must(t, l.release())

	must(t, os.Remove(l.turnstile))
	same(t, l.wanted(), false)
	_, err = os.Stat(l.turnstile)
	same(t, os.IsNotExist(err), true)
}
