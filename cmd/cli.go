// Package cmd is PRGenie's command line: flags, wiring and the dialogue with the
// person. The rules are the engine's, and the layout is package report's.
package cmd

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/spf13/cobra"

	"gh-prgenie/internal/app"
	"gh-prgenie/internal/config"
)

// cli is one run of the program. Commands are its methods.
type cli struct {
	sys   System
	stdin *bufio.Reader
	// The flags that every command has.
	repoFlags      []string
	demo, json     bool
	jq             string
	envFile        string
	extraConfigURL string
	// overrides are the "--section.key=value" arguments.
	overrides config.Layer
	// onRelay is the --relay of the commands on drafts and their log.
	onRelay bool

	// env is set by loadEnv and app by open, so that help needs neither.
	env config.Env
	app *app.App

	stderr       sync.Mutex // guards sys.Err and showProgress
	showProgress bool
}

// Run runs the command that args name, and returns its exit code.
func Run(ctx context.Context, sys System, args []string) int {
	c := &cli{sys: sys, stdin: bufio.NewReader(sys.In)}
	c.overrides, args = config.ParseArgs(config.FromFlags, args)
	root := c.rootCommand()
	root.SetArgs(append([]string{}, args...)) // given nil, cobra would read os.Args
	err := root.ExecuteContext(ctx)
	if c.app != nil {
		err = errors.Join(err, c.app.Close())
	}
	return c.exit(err)
}

// action is what a command does.
type action func(ctx context.Context, args []string) error

// withEnv returns the RunE of a command that needs c.env.
func (c *cli) withEnv(run action) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if err := c.loadEnv(); err != nil {
			return err
		}
		return run(cmd.Context(), args)
	}
}

// withApp returns the RunE of a command that needs c.env and c.app.
func (c *cli) withApp(run action) func(*cobra.Command, []string) error {
	return c.withEnv(func(ctx context.Context, args []string) error {
		if err := c.open(app.Options{}); err != nil {
			return err
		}
		return run(ctx, args)
	})
}

// loadEnv reads the user's configuration and sets the flags over it.
func (c *cli) loadEnv() (err error) {
	if err := c.checkJQ(); err != nil {
		return err
	}
	overridden, err := config.Resolve(c.overrides)
	if err != nil {
		return err
	}
	for _, warning := range overridden.Warnings {
		c.notef("Warning: %s", warning)
	}
	c.env, err = config.LoadEnv(config.Sources{Environ: c.sys.Environ, EnvFile: c.envFile, ConfigDir: c.sys.ConfigDir, DataDir: c.sys.DataDir})
	if err != nil {
		return err
	}
	c.env.ExtraConfigURL = cmp.Or(c.extraConfigURL, c.env.ExtraConfigURL)
	if c.demo {
		c.env.MockForge, c.env.MockModel = true, true
	}
	if name, meaning := c.mock(); name != "" {
		c.notef("[%s] %s", name, meaning)
	}
	return nil
}

// mock names and explains the mode in which some data is invented. Both are empty outside one.
func (c *cli) mock() (name, meaning string) {
	switch {
	case c.env.MockForge && c.env.MockModel:
		return "demo", "A sample repository and sample answers. Nothing is sent or kept."
	case c.env.MockForge:
		return "mock forge", "A sample repository. Nothing is sent or kept."
	case c.env.MockModel:
		return "mock model", "The answers are samples, not a model's."
	}
	return "", ""
}

// open builds c.app, which [Run] closes.
func (c *cli) open(opts app.Options) (err error) {
	opts.Flags, opts.Now = []config.Layer{c.overrides}, c.sys.Now
	if opts.Store.Notice == nil {
		opts.Store.Notice = func(notice string) { c.notef("%s", notice) }
	}
	if c.app, err = c.sys.NewApp(c.env, opts); err != nil {
		return fmt.Errorf("open the store: %w", err)
	}
	return nil
}
