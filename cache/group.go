package cache

import (
	"context"
	"maps"
	"slices"
)

// request is a write that waits for its commit.
type request struct {
	ctx  context.Context
	plan plan
	done chan error
}

// write queues a plan. Whichever writer gets its turn commits the whole queue,
// so concurrent writes share their flushes to disk.
func (d *disk) write(ctx context.Context, p plan) error {
	// The request is queued from inside the burst, so that nothing that could
	// outlast the context stands between it and its answer.
	return d.use(ctx, true, func(b *burst) error {
		r := &request{ctx: ctx, plan: p, done: make(chan error, 1)}
		d.queueMu.Lock()
		d.queue = append(d.queue, r)
		d.queueMu.Unlock()
		select {
		case err := <-r.done:
			return err
		case d.committing <- struct{}{}:
			d.commitQueue(b)
			return <-r.done
		}
	})
}

func (d *disk) commitQueue(b *burst) {
	defer func() { <-d.committing }()
	d.queueMu.Lock()
	queue := d.queue
	d.queue = nil
	d.queueMu.Unlock()

	g := group{burst: b, planned: map[string]change{}}
	for _, r := range queue {
		g.add(r)
	}
	_ = g.flush() // its requests have the error
}

// group gathers requests into one commit.
type group struct {
	burst    *burst
	requests []*request
	// planned holds the changes so far by key, which later plans must see.
	planned map[string]change
	weight  int
}

func (g *group) add(r *request) {
	if err := r.ctx.Err(); err != nil {
		r.done <- err
		return
	}
	changes, err := r.plan(g.get)
	if err == nil && g.weight+weight(changes...) > maxBatch {
		// The plan may have read what is flushed here, so it shares a failure.
		err = g.flush()
	}
	if err != nil {
		r.done <- err
		return
	}
	g.requests = append(g.requests, r)
	g.weight += weight(changes...)
	for _, c := range changes {
		g.planned[c.Key] = c
	}
}

func (g *group) get(key string) (value []byte, err error) {
	if c, ok := g.planned[key]; ok {
		return c.live(), nil
	}
	err = look(g.burst.db, func(v view) error {
		value, err = v.get(key)
		return err
	})
	return value, err
}

// flush commits the group and answers its requests.
func (g *group) flush() error {
	if len(g.requests) == 0 {
		return nil
	}
	err := g.burst.commit(slices.Collect(maps.Values(g.planned)))
	for _, r := range g.requests {
		r.done <- err
	}
	g.requests, g.weight = nil, 0
	clear(g.planned)
	return err
}
