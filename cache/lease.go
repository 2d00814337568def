package cache

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"
)

// maxWait is far longer than any burst that is asked to end, so reaching it
// means that the holder is suspended or stuck.
const maxWait = 30 * time.Second

// lease is the right to open one database.
//
// To get it, a process first takes a second lock, the turnstile, and keeps that
// only while it waits. So the holder can tell that someone is waiting, and
// cannot take the lease straight back after giving it up.
type lease struct {
	lock      *flock.Flock
	turnstile string
}

func takeLease(ctx context.Context, path string) (*lease, error) {
	wait, cancel := context.WithTimeout(ctx, maxWait)
	defer cancel()
	l := &lease{turnstile: path + ".turnstile"}
	turnstile, err := lockFile(wait, l.turnstile)
	if err == nil {
		defer turnstile.Close()
		l.lock, err = lockFile(wait, path+".lock")
	}
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return nil, fmt.Errorf("%w: another PRGenie has kept it for %s: resume or end that one", ErrBusy, maxWait)
	}
	return l, err
}

// wanted reports whether another process is waiting. It creates no file, since
// the last look may come after the store is closed.
func (l *lease) wanted() bool {
	turnstile := flock.New(l.turnstile, flock.SetFlag(os.O_RDONLY))
	defer turnstile.Close()
	free, err := turnstile.TryLock()
	return err == nil && !free
}

func (l *lease) release() error { return l.lock.Close() }
