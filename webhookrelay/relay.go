// Package webhookrelay runs the engine unattended: it takes webhooks, polls for
// what they miss, works through its inbox, and serves an HTTP API.
//
// What is run and what may be posted is decided by [engine.Attendant].
package webhookrelay

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"gh-prgenie/internal/app"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/webhookrelay/inbox"
	"gh-prgenie/webhookrelay/stream"
)

const (
	// sampleSecret is in guides for anyone to read, so it proves nothing.
	sampleSecret = "dev_secret_change_me"
	// grace is how long requests and jobs may go on after the relay is told to stop.
	grace = 20 * time.Second
	// headerTime and requestTime cut off a slow sender. A forge gives up after ten seconds itself.
	headerTime  = 5 * time.Second
	requestTime = 10 * time.Second
)

// Options configure a relay.
type Options struct {
	// Env holds the secrets and the polling interval. Its RelayToken must be set.
	Env config.Env
	// Repos are the repositories to serve. An App that is given none serves all that it is installed on.
	Repos []forge.Repo
	Log   *slog.Logger
}

// Relay is the headless front. It is an [http.Handler].
type Relay struct {
	http.Handler
	app       *app.App
	attendant *engine.Attendant
	env       config.Env
	log       *slog.Logger

	roster  *roster
	inbox   *inbox.Inbox
	events  *stream.Log
	metrics *metrics
	// buffers holds the deliveries' bodies, which would be most of the relay's garbage.
	buffers sync.Pool
	// large admits the few large deliveries that may be in memory at once.
	large chan struct{}
	// stopping is closed when the relay is told to stop.
	stopping chan struct{}
}

// New returns a relay, with the work that an earlier one left in the store.
func New(ctx context.Context, a *app.App, opts Options) (*Relay, error) {
	switch {
	case opts.Env.WebhookSecret == sampleSecret:
		return nil, errors.New("GITHUB_WEBHOOK_SECRET is the sample value, which anyone can sign with: set a random one, such as the output of `openssl rand -hex 32`")
	case opts.Env.RelayToken == "":
		return nil, errors.New("the relay needs a token: set PRGENIE_RELAY_TOKEN")
	}
	r := &Relay{
		app: a, attendant: a.Attendant(), env: opts.Env, log: opts.Log,
		roster: newRoster(opts), inbox: inbox.New(a.Store), events: stream.NewLog(),
		large: make(chan struct{}, largeAtOnce), stopping: make(chan struct{}),
	}
	r.buffers.New = func() any { return new(bytes.Buffer) }
	r.metrics = newMetrics(r)
	r.Handler = r.routes()
	known, err := r.attendant.Repos(ctx)
	if err != nil {
		return nil, fmt.Errorf("read the relay's store: %w", err)
	}
	for _, repo := range append(known, opts.Repos...) {
		if _, err := r.admit(ctx, repo); err != nil {
			return nil, err
		}
	}
	return r, r.inbox.Load(ctx)
}

// Serve answers on the listener and does the relay's work until ctx ends. It
// then lets requests and jobs finish for a while; the rest wait in the store.
func (r *Relay) Serve(ctx context.Context, listener net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	server := &http.Server{
		Handler: r, ReadHeaderTimeout: headerTime, ReadTimeout: requestTime, IdleTimeout: 2 * time.Minute,
		MaxHeaderBytes: 64 << 10, ErrorLog: slog.NewLogLogger(r.log.Handler(), slog.LevelWarn),
	}
	var group sync.WaitGroup
	group.Go(func() { r.Run(ctx) })
	group.Go(func() {
		<-ctx.Done()
		patience, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
		defer cancel()
		if server.Shutdown(patience) != nil {
			_ = server.Close() // only the listener can fail to close, and it is closed
		}
	})
	err := server.Serve(listener)
	stop()
	group.Wait()
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return fmt.Errorf("serve on %s: %w", listener.Addr(), err)
}

// Run is the part of [Relay.Serve] that needs no listener. A relay runs once.
func (r *Relay) Run(ctx context.Context) {
	jobCtx, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer abort()
	var group sync.WaitGroup
	// Jobs that need no model should not wait behind those that fill it.
	for range 2 * r.env.Model.Concurrency {
		group.Go(func() { r.work(ctx, jobCtx) })
	}
	group.Go(func() { r.watchAll(ctx) })
	group.Go(func() { r.keepStore(ctx) })
	group.Go(func() { r.forwardChanges(ctx) })

	<-ctx.Done()
	close(r.stopping)
	defer time.AfterFunc(grace, abort).Stop()
	group.Wait()
}

// forwardChanges tells the stream's clients when the drafts or the log change.
func (r *Relay) forwardChanges(ctx context.Context) {
	subscription := r.app.Subscribe()
	defer subscription.Close()
	for {
		changes, err := subscription.Next(ctx)
		if err != nil {
			return
		}
		for _, change := range changes {
			if change.Topic == engine.TopicDrafts {
				r.events.Publish(stream.Drafts, change.Ref)
			}
		}
	}
}
