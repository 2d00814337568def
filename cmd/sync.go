package cmd

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"gh-prgenie/cache"
	"gh-prgenie/cmd/report"
	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/figure"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/mirror"
	"gh-prgenie/tui/layout"
)

// synced is what a sync changed in one repository.
type synced struct {
	Repo forge.Repo `json:"repo"`
	mirror.Report
}

func (c *cli) syncCommand() *cobra.Command {
	var full bool
	cmd := &cobra.Command{
		Use:     "sync [REPO]...",
		Short:   "Bring the cache up to date",
		Example: examples("sync cli/cli", "sync --full"),
		RunE: c.withApp(func(ctx context.Context, args []string) error {
			repos, err := c.repos(ctx, args)
			if err != nil {
				return err
			}
			all := []synced{}
			for _, repo := range repos {
				changes, syncErr := c.app.Sync(ctx, repo, mirror.Options{Progress: c.loading(repo), Overview: full, Sweep: full})
				if !forge.Failed(syncErr) {
					changes.Pulls, changes.Issues = orEmpty(changes.Pulls), orEmpty(changes.Issues)
					all = append(all, synced{repo, changes})
				}
				err = errors.Join(err, syncErr)
			}
			return errors.Join(err, c.show(all, func(p *report.Page) {
				for _, s := range all {
					p.Linef("%s: %s and %s changed", s.Repo, figure.Count(len(s.Pulls), "pull request"), figure.Count(len(s.Issues), "issue"))
				}
			}))
		}),
	}
	cmd.Flags().BoolVar(&full, "full", false, "also look now for new reactions, CI results, conflicts and permissions")
	return cmd
}

func offlineFlag(cmd *cobra.Command, offline *bool) {
	cmd.Flags().BoolVar(offline, "offline", false, "read the cache only: no token or network is needed")
}

// refresh makes the cache fit to be read. Unless offline it syncs, and where the
// forge is out of reach or the disk full it settles for the cached copy and says how old that is.
func (c *cli) refresh(ctx context.Context, offline bool, repos ...forge.Repo) error {
	return c.refreshWith(ctx, mirror.Options{}, offline, repos...)
}

// refreshDemand is [cli.refresh] with a sweep, since a reaction moves no time that a plain sync looks at.
func (c *cli) refreshDemand(ctx context.Context, offline bool, repo forge.Repo) error {
	return c.refreshWith(ctx, mirror.Options{Sweep: true}, offline, repo)
}

func (c *cli) refreshWith(ctx context.Context, opts mirror.Options, offline bool, repos ...forge.Repo) error {
	for _, repo := range repos {
		var syncErr error
		if !offline || c.env.MockForge { // the demo's cache starts empty each time
			opts.Progress = c.loading(repo)
			_, syncErr = c.app.Sync(ctx, repo, opts)
		}
		status, err := c.app.Status(ctx, repo)
		switch cached := !status.SyncedAt.IsZero(); {
		case err != nil:
			return err
		case !cached && syncErr == nil:
			return fmt.Errorf("%s is %w: run \"gh prgenie sync %[3]s/%[1]s\"", repo, engine.ErrNotSynced, repo.Host)
		case cached && errors.Is(syncErr, forge.ErrPartial):
			c.notef("Warning: %v", syncErr)
		case cached && (forge.OutOfReach(syncErr) || errors.Is(syncErr, cache.ErrDiskFull)):
			c.notef("Warning: %v\nThis is the cached copy of %s, synced %s.", syncErr, repo, layout.Ago(c.sys.Now(), status.SyncedAt))
		case syncErr != nil:
			return syncErr
		case offline && c.sys.Terminal.Err:
			c.notef("This is the cached copy of %s, synced %s.", repo, layout.Ago(c.sys.Now(), status.SyncedAt))
		}
		if err := c.policyFault(ctx, repo); err != nil {
			c.notef("Warning: %v", err)
		}
	}
	return nil
}

// ensureSynced syncs a repository that is not in the cache yet.
func (c *cli) ensureSynced(ctx context.Context, repo forge.Repo) error {
	if status, err := c.app.Status(ctx, repo); err != nil || !status.SyncedAt.IsZero() {
		return err
	}
	return c.refresh(ctx, false, repo)
}
