// Package inbox is the relay's durable queue of work.
//
// It has one job for each item, into which everything that is asked about that
// item is merged. So duplicates cost nothing, a burst becomes one job, no item
// is worked on twice at once, and the queue is never longer than the items are many.
package inbox

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
	"sync"
	"time"

	"gh-prgenie/cache"
	"gh-prgenie/internal/engine"
)

const (
	// Capacity is the most jobs that an inbox holds.
	Capacity = 100_000
	// MaxAttempts is how often a job is tried before it is left as failed.
	MaxAttempts = 5
	// firstRetry is the pause after the first failure. Each later one is four times as long.
	firstRetry = 30 * time.Second
	// keepFailed is how long a failed job stays visible.
	keepFailed = 30 * 24 * time.Hour
)

// ErrFull refuses a job for one item more than [Capacity].
var ErrFull = errors.New("the inbox is full")

// Inbox keeps jobs on disk and hands them out. It is safe for concurrent use.
type Inbox struct {
	table *cache.Table[Job]
	// gates keep a job's end apart from additions to it, so that disk and memory
	// agree. Additions share a gate, and so share their flushes to disk.
	gates [256]sync.RWMutex
	seed  maphash.Seed

	mu      sync.Mutex
	entries map[string]*entry
	lines   lines
}

// entry is a job as it stands in memory.
type entry struct {
	Job
	running, inLine bool
	// again reports that more was asked while the job ran.
	again bool
	timer *time.Timer
}

// New returns the inbox in a store. Call [Inbox.Load] to take up what is there.
func New(store *cache.Store) *Inbox {
	return &Inbox{
		table: cache.NewTable[Job](store, cache.Personal, "inbox"), seed: maphash.MakeSeed(),
		entries: map[string]*entry{}, lines: newLines(),
	}
}

// Load takes up the jobs that are on disk and not in memory, and forgets old failures.
func (in *Inbox) Load(ctx context.Context) error {
	keys, err := in.table.Keys(ctx, "")
	for i := 0; err == nil && i < len(keys); i++ {
		err = in.load(ctx, keys[i])
	}
	if err != nil {
		return fmt.Errorf("read the inbox: %w", err)
	}
	return nil
}

func (in *Inbox) load(ctx context.Context, key string) error {
	gate := in.gate(key)
	gate.Lock()
	defer gate.Unlock()
	job, found, err := in.table.Get(ctx, key)
	if err != nil || !found {
		return err
	}
	if job.Failed && time.Since(job.Due) > keepFailed {
		return in.remove(ctx, key)
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.entries[key] == nil {
		in.entries[key] = &entry{Job: job}
		in.schedule(in.entries[key])
	}
	return nil
}

// Add asks for a visit no sooner than settle from now, and returns once that is
// on disk. A job that has failed starts afresh, unless it already had the visit's stamp.
func (in *Inbox) Add(ctx context.Context, visit engine.Visit, settle time.Duration) error {
	key, now := visit.Ref.Key(), time.Now()
	gate := in.gate(key)
	gate.RLock()
	defer gate.RUnlock()

	in.mu.Lock()
	e, size := in.entries[key], len(in.entries)
	known := e != nil && visit.Stamp != "" && visit.Stamp == e.Stamp
	in.mu.Unlock()
	switch {
	case known:
		return nil
	case e == nil && size >= Capacity:
		return ErrFull
	}
	if err := in.store(ctx, visit, now, settle); err != nil {
		return fmt.Errorf("store the job for %s: %w", visit.Ref, err)
	}

	in.mu.Lock()
	defer in.mu.Unlock()
	if e = in.entries[key]; e == nil {
		e = &entry{}
		in.entries[key] = e
	}
	e.Job, e.again = e.with(visit, now, settle), e.running
	in.schedule(e)
	return nil
}

// store needs the item's gate. A visit that the job on disk already asks for waits for
// no write: all that a crash could then lose is the rest of a burst's pause.
func (in *Inbox) store(ctx context.Context, visit engine.Visit, now time.Time, settle time.Duration) error {
	key := visit.Ref.Key()
	if job, found, err := in.table.Get(ctx, key); err != nil || (found && job.asks(visit)) {
		return err
	}
	return in.table.Update(ctx, key, func(job *Job, _ bool) error {
		*job = job.with(visit, now, settle)
		return nil
	})
}

// Next waits for a job that is due. Repositories take turns. End it with [Inbox.Done] or [Inbox.Fail].
func (in *Inbox) Next(ctx context.Context) (Job, error) {
	for ctx.Err() == nil {
		if job, found := in.take(); found {
			return job, nil
		}
		select {
		case <-ctx.Done():
		case <-in.lines.filled:
		}
	}
	return Job{}, ctx.Err()
}

func (in *Inbox) take() (Job, bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for e := in.lines.pop(); e != nil; e = in.lines.pop() {
		e.inLine = false
		if time.Until(e.Due) <= 0 {
			// Pushes that come while it runs are a burst of their own.
			e.running, e.Added = true, time.Now()
			return e.Job, true
		}
		in.schedule(e) // put off while it stood in line
	}
	return Job{}, false
}

// Done ends a job that succeeded.
func (in *Inbox) Done(ctx context.Context, job Job) error {
	return in.end(job, func(key string, _ Job) error { return in.remove(ctx, key) })
}

// Fail ends an attempt that failed, and reports whether it was the last. If
// until is not zero, the job only has to wait, and the attempt does not count.
func (in *Inbox) Fail(ctx context.Context, job Job, reason string, until time.Time) (last bool, err error) {
	err = in.end(job, func(key string, job Job) error {
		if job.Error, job.Due = reason, until; until.IsZero() {
			job.Due = time.Now().Add(firstRetry << (2 * job.Attempts))
			job.Attempts++
		}
		last = job.Attempts >= MaxAttempts
		job.Failed = last
		in.mu.Lock()
		in.entries[key].Job = job
		in.mu.Unlock()
		return in.table.Put(ctx, key, job)
	})
	return last, err
}

// end records how an attempt ended, unless more was asked meanwhile: then the job simply runs again.
func (in *Inbox) end(job Job, record func(key string, job Job) error) (err error) {
	key := job.Ref.Key()
	gate := in.gate(key)
	gate.Lock()
	defer gate.Unlock()

	in.mu.Lock()
	e := in.entries[key]
	again := e.again
	in.mu.Unlock()
	if !again {
		err = record(key, job)
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	e.running, e.again = false, false
	in.schedule(e)
	return err
}

// remove needs the key's gate. A job that stays on disk is only taken up once more.
func (in *Inbox) remove(ctx context.Context, key string) error {
	in.mu.Lock()
	delete(in.entries, key)
	in.mu.Unlock()
	return in.table.Delete(ctx, key)
}

// schedule puts an entry in line, now or when it is due. It needs in.mu.
func (in *Inbox) schedule(e *entry) {
	if e.timer != nil {
		e.timer.Stop()
		e.timer = nil
	}
	switch wait := time.Until(e.Due); {
	case e.running || e.Failed || in.entries[e.Ref.Key()] != e:
	case e.inLine:
		if len(e.Comments) > 0 {
			in.lines.advance(e)
		}
	case wait <= 0:
		e.inLine = true
		in.lines.push(e)
	default:
		e.timer = time.AfterFunc(wait, func() {
			in.mu.Lock()
			defer in.mu.Unlock()
			in.schedule(e)
		})
	}
}

func (in *Inbox) gate(key string) *sync.RWMutex {
	return &in.gates[maphash.String(in.seed, key)%uint64(len(in.gates))]
}

// Status describes the inbox.
type Status struct {
	// Waiting counts the jobs that run or are still to run.
	Waiting int `json:"waiting"`
	Failed  int `json:"failed"`
	// Troubled are the jobs whose last attempt failed, by item.
	Troubled []Job `json:"troubled"`
}

// Status returns the state of the inbox.
func (in *Inbox) Status() Status {
	s := Status{Troubled: []Job{}}
	in.mu.Lock()
	for _, e := range in.entries {
		if e.Failed {
			s.Failed++
		}
		if e.Error != "" {
			s.Troubled = append(s.Troubled, e.Job)
		}
	}
	s.Waiting = len(in.entries) - s.Failed
	in.mu.Unlock()
	slices.SortFunc(s.Troubled, func(a, b Job) int { return strings.Compare(a.Ref.Key(), b.Ref.Key()) })
	return s
}
