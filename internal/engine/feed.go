package engine

import (
	"context"
	"slices"
	"sync"

	"gh-prgenie/internal/forge"
)

// Topic says which of the engine's answers may have changed.
type Topic string

// The topics of a change.
const (
	// TopicRows covers [Engine.Queue], [Engine.Issues] and [Engine.Clusters].
	TopicRows Topic = "rows"
	// TopicStatus covers [Engine.Status].
	TopicStatus Topic = "status"
	// TopicDrafts covers the drafts, [Engine.Last] and [Engine.Triaging].
	TopicDrafts  Topic = "drafts"
	TopicPersona Topic = "persona"
	// TopicActivity covers [Engine.Log], [Engine.Calls] and [Engine.Usage].
	TopicActivity Topic = "activity"
)

// Change is a hint to ask again. Its Ref is as exact as is known, and may be zero.
type Change struct {
	Topic Topic     `json:"topic"`
	Ref   forge.Ref `json:"ref"`
}

// Subscription collects changes for one reader. A slow reader misses none and
// holds nobody up, since equal changes are kept once.
type Subscription struct {
	feed    *feed
	ready   chan struct{}
	pending []Change // guarded by feed.mu
}

// Subscribe starts collecting changes. Close the subscription when done.
func (e *Engine) Subscribe() *Subscription {
	s := &Subscription{feed: &e.feed, ready: make(chan struct{}, 1)}
	e.feed.mu.Lock()
	defer e.feed.mu.Unlock()
	e.feed.subscriptions = append(e.feed.subscriptions, s)
	return s
}

// Next waits for changes and returns all that came since the last call.
func (s *Subscription) Next(ctx context.Context) ([]Change, error) {
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-s.ready:
		}
		s.feed.mu.Lock()
		changes := s.pending
		s.pending = nil
		s.feed.mu.Unlock()
		if len(changes) > 0 {
			return changes, nil
		}
	}
}

// Close ends the subscription.
func (s *Subscription) Close() {
	s.feed.mu.Lock()
	defer s.feed.mu.Unlock()
	s.feed.subscriptions = slices.DeleteFunc(s.feed.subscriptions, func(other *Subscription) bool { return other == s })
}

type feed struct {
	mu            sync.Mutex
	subscriptions []*Subscription
}

func (f *feed) publish(change Change) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, s := range f.subscriptions {
		if !slices.Contains(s.pending, change) {
			s.pending = append(s.pending, change)
		}
		signal(s.ready)
	}
}

// changed publishes that each topic changed for a repository or an item.
func (e *Engine) changed(ref forge.Ref, topics ...Topic) {
	for _, topic := range topics {
		e.feed.publish(Change{Topic: topic, Ref: ref})
	}
}

// signal wakes whoever waits on a channel with room for one, unless that is due already.
func signal(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}
