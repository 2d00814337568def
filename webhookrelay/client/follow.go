package client

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"gh-prgenie/internal/forge"
	"gh-prgenie/webhookrelay/stream"
)

// The pause before connecting again doubles from the first to the longest.
const firstPause, longestPause = time.Second, 30 * time.Second

// Follow calls changed for each change on a forge that the relay learns of, until
// ctx ends. It connects again when the stream breaks, and resumes where it was.
func (c *Client) Follow(ctx context.Context, changed func(forge.Repo)) {
	f := follower{Client: c, changed: changed}
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		f.listen(ctx)
		if c.serving.Swap(nil) != nil {
			pause = firstPause
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

// Live reports whether a repository's events are arriving now. While they are not, a console polls.
func (c *Client) Live(repo forge.Repo) bool {
	serving := c.serving.Load()
	return serving != nil && (*serving)[repo.Key()]
}

type follower struct {
	*Client
	changed func(forge.Repo)
	cursor  string
	repos   []forge.Repo
}

// listen returns when the stream ends or falls silent. Why it did changes nothing: polling takes over.
func (f *follower) listen(ctx context.Context) {
	const silence = 2*stream.Heartbeat + 5*time.Second
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	watchdog := time.AfterFunc(silence, cancel)
	defer watchdog.Stop()

	resp, err := f.request(ctx, http.MethodGet, "/api/events?cursor="+url.QueryEscape(f.cursor), nil)
	if err != nil {
		return
	}
	defer resp.Body.Close()
	_ = stream.Read(resp.Body, func(event stream.Event) {
		watchdog.Reset(silence)
		f.take(event)
	})
}

func (f *follower) take(event stream.Event) {
	f.cursor = event.Cursor
	switch event.Kind {
	case stream.Serving:
		serving := make(map[string]bool, len(event.Repos))
		for _, repo := range event.Repos {
			serving[repo.Key()] = true
		}
		f.repos = event.Repos
		f.serving.Store(&serving)
	case stream.Changed:
		f.changed(event.Ref.Repo)
	case stream.Reset:
		for _, repo := range f.repos {
			f.changed(repo)
		}
	default: // The relay's drafts are not the console's.
	}
}
