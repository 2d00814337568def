// Package tui is the console. Its root only routes keys and frames the panes,
// each a package of its own; they reach the forge through the engine alone.
package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"gh-prgenie/internal/config"
	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/mirror"
	"gh-prgenie/internal/term"
	"gh-prgenie/tui/activity"
	"gh-prgenie/tui/desk"
	"gh-prgenie/tui/desktop"
	"gh-prgenie/tui/drafts"
	"gh-prgenie/tui/issues"
	"gh-prgenie/tui/item"
	"gh-prgenie/tui/keys"
	"gh-prgenie/tui/pane"
	"gh-prgenie/tui/pulls"
	"gh-prgenie/tui/theme"
	"gh-prgenie/tui/voice"
)

// Engine is all that the console needs.
type Engine interface {
	pulls.Engine
	issues.Engine
	drafts.Engine
	voice.Engine
	activity.Engine
	desk.Engine
	item.Forges
	Status(context.Context, forge.Repo) (engine.Status, error)
	Sync(context.Context, forge.Repo, mirror.Options) (mirror.Report, error)
	Watch(context.Context, ...forge.Repo)
	Subscribe() *engine.Subscription
}

// Options say what the console shows, and where.
type Options struct {
	Repos []forge.Repo
	User  config.User
	// Mock, such as "demo" or "mock model", marks on screen what is simulated.
	Mock string
	// Notices, if set, brings what the person must know at once, such as a repair of the store.
	Notices <-chan string

	// The rest default to those of the process.
	Input  io.Reader
	Output io.Writer
	Getenv func(string) string
	Now    func() time.Time
	System desktop.System
}

// Run shows the console until the person quits or ctx ends. An interrupt must
// not end ctx: the editor and gh get theirs while the console lives on.
func Run(ctx context.Context, e Engine, opts Options) error {
	m, err := newModel(ctx, e, opts)
	if err != nil {
		return err
	}
	defer m.host.Close()
	_, err = newProgram(ctx, m, opts).Run()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, tea.ErrInterrupted):
		return context.Canceled
	case err != nil:
		return fmt.Errorf("run the console: %w", err)
	}
	return nil
}

func newProgram(ctx context.Context, m tea.Model, opts Options) *tea.Program {
	out := cmp.Or[io.Writer](opts.Output, os.Stdout)
	options := []tea.ProgramOption{tea.WithContext(ctx), tea.WithOutput(out), tea.WithAltScreen(), tea.WithMouseCellMotion(), tea.WithFPS(1)}
	if opts.Input != nil {
		options = append(options, tea.WithInput(opts.Input))
	}
	return tea.NewProgram(&painter{Model: m, out: out}, options...)
}

// environment is Getenv as termenv wants it.
type environment func(string) string

func (e environment) Getenv(name string) string { return e(name) }
func (environment) Environ() []string           { return nil }

func newModel(ctx context.Context, e Engine, opts Options) (*model, error) {
	if len(opts.Repos) == 0 {
		return nil, errors.New("no repository to show: name one with -R, or try --demo")
	}
	if opts.Getenv == nil {
		opts.Getenv = os.Getenv
	}
	if opts.Now == nil {
		opts.Now = time.Now
	}
	bindings, err := keys.New(opts.User.Keys, pulls.Bindings(opts.User.Commands)...)
	if err != nil {
		return nil, fmt.Errorf("your config file: %w", err)
	}
	profile := termenv.NewOutput(io.Discard, termenv.WithEnvironment(environment(opts.Getenv)), termenv.WithTTY(true)).EnvColorProfile()
	host := pane.NewHost(ctx, theme.New(theme.IsDark(string(opts.User.Theme), opts.Getenv("COLORFGBG")), profile), bindings, opts.Now)

	m := &model{host: host, feed: newFeed(host, e, opts.Repos), mock: opts.Mock, subject: term.Line(opts.Repos[0].String())}
	if len(opts.Repos) > 1 {
		m.subject = fmt.Sprintf("%d repositories", len(opts.Repos))
	}
	m.feed.relay(opts.Notices)
	programs := desktop.New(host, cmp.Or[desktop.System](opts.System, desktop.Local{}), opts.Getenv)
	acts := item.Acts{Host: host, Desktop: programs, Forges: e, Acted: m.feed.sync}
	table := desk.New(host, programs, e)
	queue, err := pulls.New(pulls.Deps{Acts: acts, Engine: e, Desk: table, Repos: opts.Repos, User: opts.User, Unsynced: m.feed.unsynced})
	if err != nil {
		host.Close()
		return nil, fmt.Errorf("your config file: %w", err)
	}
	demand := issues.New(issues.Deps{Acts: acts, Engine: e, Desk: table, Repos: opts.Repos, Unsynced: m.feed.unsynced})
	waiting := drafts.New(acts, e, table, opts.Repos)
	m.views = []view{
		{queue, "Pull requests", "PRs", keys.ViewPulls, queue.Count},
		{demand, "Issues", "Issues", keys.ViewIssues, demand.Count},
		{waiting, "Drafts", "Drafts", keys.ViewDrafts, waiting.Count},
		{voice.New(host, programs, e, opts.Repos), "Persona", "Persona", keys.ViewPersona, nil},
		{activity.New(host, programs, e, opts.Repos), "Activity", "Activity", keys.ViewActivity, nil},
	}
	queue.Count() // The rows load while the terminal is set up.
	return m, nil
}
