package github

import (
	"context"
	"errors"
	"time"

	"gh-prgenie/internal/forge"
)

// poolWindow is how long the first of the reads under [forge.SideBySide] waits for the others.
const poolWindow = 3 * time.Millisecond

// errAskAlone says that a read has to make a query of its own.
var errAskAlone = errors.New("no shared query answered")

// pool is one query that answers several reads.
type pool struct {
	parts []part
	// done is closed once result and err are set.
	done   chan struct{}
	result queryResult
	err    error
}

// queryPooled has parts answered together with the reads that start beside them.
func (c *Client) queryPooled(ctx context.Context, s *session, repo forge.Repo, parts []part) (queryResult, error) {
	shared := forge.Shared(ctx)
	if shared == nil {
		return queryResult{}, errAskAlone
	}
	p, first, opened := s.join(shared, parts)
	if opened {
		_ = c.sleep(shared, poolWindow) // An end of the context also ends the query.
		s.seal(shared)
		if p.err = errAskAlone; len(p.parts) > len(parts) {
			p.result, p.err = c.query(shared, s, repo, p.parts, true)
		}
		close(p.done)
	}
	select {
	case <-p.done:
	case <-ctx.Done():
		return queryResult{}, ctx.Err()
	}
	// A refusal may be due to another read's parts. Only an outage is the same for all.
	if p.err != nil && !forge.OutOfReach(p.err) {
		return queryResult{}, errAskAlone
	}
	result := p.result
	result.first = first
	return result, p.err
}

// join adds parts to the context's pool, which it opens if there is none, and returns their place in it.
func (s *session) join(shared context.Context, parts []part) (p *pool, first int, opened bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p = s.pools[shared]; p == nil {
		p, opened = &pool{done: make(chan struct{})}, true
		s.pools[shared] = p
	}
	first = len(p.parts)
	p.parts = append(p.parts, parts...)
	return p, first, opened
}

// seal lets no more reads join the context's pool.
func (s *session) seal(shared context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.pools, shared)
}
