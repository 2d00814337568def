package cmd

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"gh-prgenie/cache"
	"gh-prgenie/internal/app"
	"gh-prgenie/internal/forge"
	"gh-prgenie/webhookrelay"
)

const relayHelp = `Watch repositories unattended: take webhooks, poll for what they miss, obey
commands in comments, and serve a dashboard and an HTTP API.

Drafts wait for approval unless a repository's policy sets relay.auto_post. With a
token the relay serves only the repositories that it is given; as a GitHub App that
is given none, all that it is installed on. It keeps a store of its own.`

// lockPatience is how long a relay waits for the one before it to let go of the store.
const lockPatience = 2 * time.Second

func (c *cli) relayCommand() *cobra.Command {
	var listen string
	cmd := &cobra.Command{
		Use:     "relay",
		Short:   "Run headless, with webhooks, comment commands and a dashboard",
		Long:    relayHelp,
		Example: examples("relay -R cli/cli -R cli/go-gh", "relay --listen :8080 --env-file relay.env", "relay --demo"),
		Args:    takes(0, 0),
		RunE:    c.withEnv(func(ctx context.Context, _ []string) error { return c.serveRelay(ctx, listen) }),
	}
	cmd.Flags().StringVar(&listen, "listen", "127.0.0.1:8080", "the `ADDR` to listen on")
	cmd.AddCommand(c.relayEventCommand(), c.relayBackupCommand(), c.relayRestoreCommand())
	return cmd
}

// openRelay builds c.app on the relay's store, and returns the relay's log.
func (c *cli) openRelay(hold bool) (*slog.Logger, error) {
	c.env.DataDir = filepath.Join(c.env.DataDir, "relay")
	log := webhookrelay.NewLog(c.sys.Err, func() []string { return c.app.Secrets() })
	return log, c.open(app.Options{Store: cache.Options{Hold: hold, Notice: func(notice string) { log.Warn(notice) }}})
}

func (c *cli) serveRelay(ctx context.Context, listen string) error {
	repos, err := c.relayRepos(ctx)
	if err != nil {
		return err
	}
	generated := c.env.RelayToken == ""
	if generated {
		c.env.RelayToken = rand.Text()
	}
	log, err := c.openRelay(true)
	if err != nil {
		return err
	}
	unlock, err := c.lockRelay(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	relay, err := webhookrelay.New(ctx, c.app, webhookrelay.Options{Env: c.env, Repos: repos, Log: log})
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", listen)
	if err != nil {
		return fmt.Errorf("%w: choose another address with --listen", err)
	}
	url := "http://" + listener.Addr().String()
	log.Info("listening", "url", url, "repos", len(repos), "app", c.env.AppID != 0, "webhooks", c.env.WebhookSecret != "", "version", c.sys.Version)
	if len(repos) == 0 && c.env.AppID == 0 {
		log.Warn("no repository is served: name each with -R")
	}
	if generated {
		c.notef("PRGENIE_RELAY_TOKEN is not set, so this run has a token of its own, shown only here:\n  %s/#token=%s", url, c.env.RelayToken)
	}
	defer log.Info("stopped")
	return relay.Serve(ctx, listener)
}

// relayRepos leaves an App to its installations unless -R says otherwise.
func (c *cli) relayRepos(ctx context.Context) ([]forge.Repo, error) {
	if c.env.AppID != 0 && !c.env.MockForge {
		return c.namedRepos(nil)
	}
	repos, err := c.repos(ctx, nil)
	if errors.Is(err, errNoRepo) {
		return nil, nil
	}
	return repos, err
}

// lockRelay keeps two relays from working on one store's items at once.
func (c *cli) lockRelay(ctx context.Context) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	unlock, err = c.app.Store.Lock(ctx, "relay")
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another relay is using %s: stop it, or set PRGENIE_DATA_DIR", c.env.DataDir)
	}
	return unlock, err
}
