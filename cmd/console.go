package cmd

import (
	"context"
	"errors"
	"runtime"
	"runtime/debug"
	"sync"

	"gh-prgenie/internal/app"
	"gh-prgenie/tui"
	"gh-prgenie/webhookrelay/client"
)

// consoleGCPercent trades time for memory. The console stays open all day with
// its rows in memory, and by Go's default would take twice their size.
const consoleGCPercent = 35

// consoleThreads is the least number of threads that run the console's code. With
// as few as a small machine has cores, a key waits for Go to preempt the scoring.
const consoleThreads = 4

// console opens the console. Its JSON is the queue's.
func (c *cli) console(ctx context.Context, _ []string) error {
	if c.wantsJSON() {
		if err := c.open(app.Options{}); err != nil {
			return err
		}
		return c.queue(ctx, listing{}, nil)
	}
	if !c.sys.Terminal.In || !c.sys.Terminal.Out {
		return errors.New(`the console needs a terminal: use "gh prgenie queue" in a script, or see --help`)
	}
	repos, err := c.repos(ctx, nil)
	if err != nil {
		return err
	}
	var opts app.Options
	if c.env.RelayURL != "" && !c.env.MockForge {
		opts.Events = c.relayClient()
	}
	// The store's notices show in the footer, and again once the screen is free.
	var notices sync.Map
	live := make(chan string, 8)
	opts.Store.Notice = func(notice string) {
		notices.Store(notice, true)
		select {
		case live <- notice:
		default:
		}
	}
	defer notices.Range(func(notice, _ any) bool {
		c.notef("%s", notice)
		return true
	})
	if err := c.open(opts); err != nil {
		return err
	}
	if c.sys.Getenv("GOGC") == "" {
		defer debug.SetGCPercent(debug.SetGCPercent(consoleGCPercent))
	}
	if c.sys.Getenv("GOMAXPROCS") == "" && runtime.GOMAXPROCS(0) < consoleThreads {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(consoleThreads))
	}
	mock, _ := c.mock()
	// An interrupt that is meant for the editor or for gh must not end the console.
	return tui.Run(context.WithoutCancel(ctx), c.app, tui.Options{
		Repos: repos, User: c.env.User, Mock: mock, Notices: live, Input: c.sys.In, Output: c.sys.Out, Getenv: c.sys.Getenv, Now: c.sys.Now,
	})
}

func (c *cli) relayClient() *client.Client { return client.New(c.env.RelayURL, c.env.RelayToken, nil) }
