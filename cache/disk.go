package cache

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// everyone is the weight that keeps all other calls out of a database.
	everyone = 1 << 30
	// glance is how often a borrowed database is checked for being idle or wanted.
	glance  = 10 * time.Millisecond
	maxIdle = 250 * time.Millisecond
	// maxBurst ends even a held burst, since closing is when space is reclaimed.
	maxBurst = 5 * time.Minute
)

// disk is a Badger database that is borrowed in bursts.
type disk struct {
	folder *folder
	hold   bool

	// calls is a read-write lock whose waits can be cancelled. It guards burst and closed.
	calls  *semaphore.Weighted
	burst  *burst
	closed bool
	// used is set by every call and cleared by every glance.
	used atomic.Bool

	// committing is full while one writer commits for all that are queued.
	committing chan struct{}
	queueMu    sync.Mutex
	queue      []*request
}

func newDisk(dir string, kind Kind, opts Options) *disk {
	return &disk{
		folder:     newFolder(dir, kind, opts.Notice),
		hold:       opts.Hold,
		calls:      semaphore.NewWeighted(everyone),
		committing: make(chan struct{}, 1),
	}
}

func (d *disk) read(ctx context.Context, see func(view) error) error {
	return d.use(ctx, false, func(b *burst) error {
		if b == nil {
			return see(newMemory())
		}
		return look(b.db, see)
	})
}

func (d *disk) replace(ctx context.Context, backup []entry) error {
	return d.alone(ctx, func() error {
		if err := d.begin(ctx, true); err != nil {
			return err
		}
		err := d.burst.replace(backup)
		if err != nil {
			return errors.Join(err, d.end())
		}
		return nil
	})
}

func (d *disk) generation() uint64 { return d.folder.generation.foreign() }

func (d *disk) close() error {
	return d.alone(context.Background(), func() error {
		d.closed = true
		return d.end()
	})
}

// use runs work in a burst. If work finds damage, it runs once more after a repair.
func (d *disk) use(ctx context.Context, write bool, work func(*burst) error) error {
	b, err := d.try(ctx, write, work)
	if !errors.Is(err, errDamaged) {
		return err
	}
	err = d.alone(ctx, func() error {
		if b == nil || d.burst != b {
			return nil
		}
		b.damaged = true
		return d.end()
	})
	if err == nil {
		_, err = d.try(ctx, write, work)
	}
	return err
}

// try runs work in a burst, which it returns. A read of a database that has
// never been written gets a nil burst, and so creates nothing.
func (d *disk) try(ctx context.Context, write bool, work func(*burst) error) (*burst, error) {
	if err := d.calls.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	if !d.ready(write) {
		d.calls.Release(1)
		if err := d.calls.Acquire(ctx, everyone); err != nil {
			return nil, err
		}
		if err := d.begin(ctx, write); err != nil {
			d.calls.Release(everyone)
			return nil, err
		}
		d.calls.Release(everyone - 1)
	}
	defer d.calls.Release(1)
	defer d.used.Store(true)
	return d.burst, work(d.burst)
}

func (d *disk) alone(ctx context.Context, work func() error) error {
	if err := d.calls.Acquire(ctx, everyone); err != nil {
		return err
	}
	defer d.calls.Release(everyone)
	return work()
}

func (d *disk) ready(write bool) bool {
	return !d.closed && d.burst != nil && (d.burst.writable || !write)
}

// begin starts a burst, unless one that will do is under way.
func (d *disk) begin(ctx context.Context, write bool) error {
	if d.closed {
		return ErrClosed
	}
	if d.ready(write) {
		return nil
	}
	if err := d.end(); err != nil {
		return err
	}
	b, err := d.folder.borrow(ctx, write)
	if err != nil {
		return fmt.Errorf("open the store in %s: %w", d.folder.dir, err)
	}
	if d.burst = b; b != nil {
		go d.watch(b)
	}
	return nil
}

// end gives the database back. On a full disk it stays open, to be tried again.
func (d *disk) end() error {
	if d.burst == nil {
		return nil
	}
	err := d.burst.roomToEnd()
	if err == nil {
		err = d.burst.end()
		d.burst = nil
	}
	if err != nil {
		return fmt.Errorf("close the store in %s: %w", d.folder.dir, err)
	}
	return nil
}

// watch ends a burst once it is idle, old, or wanted by another process.
func (d *disk) watch(b *burst) {
	ticker := time.NewTicker(glance)
	defer ticker.Stop()
	began := time.Now()
	lastUsed := began
	for {
		select {
		case <-b.ended:
			return
		case <-ticker.C:
		}
		if d.used.Swap(false) {
			lastUsed = time.Now()
		}
		idle := !d.hold && time.Since(lastUsed) > maxIdle
		if !idle && time.Since(began) < maxBurst && !b.lease.wanted() {
			continue
		}
		err := d.alone(context.Background(), func() error {
			if d.burst != b {
				return nil
			}
			return d.end()
		})
		if err != nil && !errors.Is(err, ErrDiskFull) {
			d.folder.notice(err.Error())
		}
	}
}
