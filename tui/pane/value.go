package pane

import (
	"context"
	"time"

	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/term"
	"gh-prgenie/tui/layout"
)

// Settle is how long the selection rests before a request is spent on it.
const Settle = 90 * time.Millisecond

// Measure is the longest line of prose that still reads well.
const Measure = 110

// Value is something that a pane loads in the background for a key, such as
// the diff of the selected pull request.
type Value[K comparable, T any] struct {
	// Topic names the changes that make the value load again. With none, the key
	// says all that matters, and only a failed load is repeated, on [Host.Retry].
	Topic engine.Topic
	// Delay postpones the load of a new key, so that rows passed over cost nothing.
	Delay time.Duration

	// Data and Err are the latest outcome for the key, once Ready. Data outlives
	// a reload that fails.
	Data  T
	Err   error
	Ready bool
	// Loads counts the outcomes so far, for what is derived from Data.
	Loads int

	key      K
	revision int
	started  bool
	cancel   context.CancelFunc
}

// Want starts to load the value for key, unless it is current or on its way.
func (v *Value[K, T]) Want(h *Host, key K, load func(context.Context) (T, error)) {
	var delay time.Duration
	switch {
	case !v.started || key != v.key:
		if v.cancel != nil {
			v.cancel()
		}
		var zero T
		v.Data, v.Err, v.Ready, delay = zero, nil, false, v.Delay
	case v.cancel != nil, v.Topic == "" && v.Err == nil, v.revision == h.revisions[v.Topic]:
		return
	}
	ctx, cancel := context.WithCancel(h.ctx)
	v.key, v.revision, v.started, v.cancel = key, h.revisions[v.Topic], true, cancel
	h.Go(func(context.Context) func() {
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return nil
		}
		data, err := load(ctx)
		return func() {
			if ctx.Err() != nil {
				return // the key has moved on
			}
			cancel()
			if err == nil {
				v.Data = data
			}
			v.Err, v.Ready, v.cancel = err, true, nil
			v.Loads++
		}
	})
}

// Current reports that the value has loaded, and no newer one is on its way.
func (v *Value[K, T]) Current() bool { return v.Ready && v.cancel == nil }

type page struct {
	source string
	width  int
}

// maxRendering bounds the renders in flight, which cannot be cancelled, while a
// key is held down. Each one that ends causes a frame, which asks again.
const maxRendering = 2

// Render returns Markdown as lines, or false while it renders in the background.
func (h *Host) Render(source string, width int) ([]string, bool) {
	width = min(width, Measure)
	if lines, ok := h.Markdown.Cached(source, width); ok {
		return lines, true
	}
	if p := (page{source, width}); !h.rendering[p] && len(h.rendering) < maxRendering {
		h.rendering[p] = true
		h.Go(func(context.Context) func() {
			h.Markdown.Render(source, width)
			return func() { delete(h.rendering, p) }
		})
	}
	return nil, false
}

// Problem returns an error as lines, to stand in for what could not be loaded.
func (h *Host) Problem(err error, width int) []string {
	return layout.Hang(h.Theme.Bad.Render("✗ "), term.Clean(err.Error()), min(width, Measure))
}
