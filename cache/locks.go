package cache

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const (
	ownerDir  = 0o700
	ownerFile = 0o600
	// lockRetry is how often a waiter tries a file lock. A blocking wait could not be cancelled.
	lockRetry = 2 * time.Millisecond
)

// locks hands out named locks.
type locks struct {
	// dir holds the lock files, and is empty for a store in memory.
	dir string
	mu  sync.Mutex
	// held has a channel for each lock in use, which is closed when it is freed.
	held map[string]chan struct{}
}

func newLocks(dir string) *locks { return &locks{dir: dir, held: map[string]chan struct{}{}} }

func (l *locks) acquire(ctx context.Context, name string) (func(), error) {
	free, err := l.amongGoroutines(ctx, name)
	if err != nil || l.dir == "" {
		return free, err
	}
	file, err := l.amongProcesses(ctx, name)
	if err != nil {
		free()
		return nil, fmt.Errorf("lock %s: %w", name, err)
	}
	return sync.OnceFunc(func() {
		// Removing the file only keeps the folder small, and closing it cannot fail to unlock.
		_ = os.Remove(file.Path())
		_ = file.Close()
		free()
	}), nil
}

func (l *locks) amongGoroutines(ctx context.Context, name string) (func(), error) {
	for ctx.Err() == nil {
		l.mu.Lock()
		freed, taken := l.held[name]
		if !taken {
			l.held[name] = make(chan struct{})
		}
		l.mu.Unlock()
		if !taken {
			return sync.OnceFunc(func() { l.free(name) }), nil
		}
		select {
		case <-freed:
		case <-ctx.Done():
		}
	}
	return nil, ctx.Err()
}

func (l *locks) free(name string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	close(l.held[name])
	delete(l.held, name)
}

func (l *locks) amongProcesses(ctx context.Context, name string) (*flock.Flock, error) {
	if err := os.MkdirAll(l.dir, ownerDir); err != nil {
		return nil, err
	}
	path := filepath.Join(l.dir, fmt.Sprintf("%x", sha256.Sum256([]byte(name))))
	for {
		file, err := lockFile(ctx, path)
		if err != nil {
			return nil, err
		}
		locked, err := file.Stat()
		if err != nil {
			_ = file.Close()
			return nil, err
		}
		// The last holder may have removed the file after it was opened here.
		if current, err := os.Stat(path); err == nil && os.SameFile(locked, current) {
			return file, nil
		}
		_ = file.Close()
	}
}

func lockFile(ctx context.Context, path string) (*flock.Flock, error) {
	file := flock.New(path, flock.SetPermissions(ownerFile))
	if _, err := file.TryLockContext(ctx, lockRetry); err != nil {
		return nil, err
	}
	return file, nil
}
