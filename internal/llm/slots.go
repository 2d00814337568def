package llm

import (
	"context"
	"slices"
	"sync"
)

// slots bounds the calls in flight. A free slot goes to a call that somebody is
// waiting for before any other, and background calls leave one slot to those.
type slots struct {
	size int

	mu      sync.Mutex
	busy    map[bool]int // by whether the call is in the background
	waiting []*waiter
}

type waiter struct {
	background bool
	admitted   chan struct{}
}

func newSlots(size int) *slots { return &slots{size: size, busy: map[bool]int{}} }

// acquire waits for a slot.
func (s *slots) acquire(ctx context.Context, background bool) (release func(), err error) {
	w := &waiter{background: background, admitted: make(chan struct{})}
	s.mu.Lock()
	s.waiting = append(s.waiting, w)
	s.admit()
	s.mu.Unlock()

	select {
	case <-w.admitted:
		return func() { s.leave(w) }, nil
	case <-ctx.Done():
		s.leave(w)
		return nil, ctx.Err()
	}
}

// leave gives up a slot, or a place in the queue.
func (s *slots) leave(w *waiter) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.Index(s.waiting, w); i >= 0 {
		s.waiting = slices.Delete(s.waiting, i, i+1)
		return
	}
	s.busy[w.background]--
	s.admit()
}

func (s *slots) admit() {
	for len(s.waiting) > 0 && s.busy[true]+s.busy[false] < s.size {
		i := slices.IndexFunc(s.waiting, func(w *waiter) bool { return !w.background })
		if i < 0 && s.busy[true] >= max(1, s.size-1) {
			return
		}
		i = max(i, 0)
		s.busy[s.waiting[i].background]++
		close(s.waiting[i].admitted)
		s.waiting = slices.Delete(s.waiting, i, i+1)
	}
}
