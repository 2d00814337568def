package cmd

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"gh-prgenie/cmd/report"
	"gh-prgenie/internal/forge"
)

// withRepo completes a command whose only argument is a repository.
func (c *cli) withRepo(cmd *cobra.Command, run func(context.Context, forge.Repo) error) *cobra.Command {
	cmd.Args = takes(0, 1)
	cmd.RunE = c.withApp(func(ctx context.Context, args []string) error {
		repo, err := c.repo(ctx, args)
		if err != nil {
			return err
		}
		return run(ctx, repo)
	})
	return cmd
}

func (c *cli) pulseCommand() *cobra.Command {
	var (
		limit   int
		offline bool
	)
	cmd := &cobra.Command{
		Use: "repo-pulse [REPO]", Short: "Show the most wanted issues, their clusters and the maintainers' health",
		Long:    "Show the most wanted issues, their clusters and the maintainers' health.\nIt posts nothing, and works without a model.",
		Example: examples("repo-pulse cli/cli --limit 10", "repo-pulse --jq .health.first_response"),
	}
	limitFlag(cmd, &limit, 30, "issues")
	offlineFlag(cmd, &offline)
	return c.withRepo(cmd, func(ctx context.Context, repo forge.Repo) (err error) {
		var pulse report.Pulse
		if pulse.Clusters, err = c.currentClusters(ctx, repo, offline); err != nil {
			return err
		}
		if pulse.Issues, err = c.app.Issues(ctx, repo); err != nil {
			return err
		}
		if pulse.Health, err = c.app.Health(ctx, repo); err != nil {
			return err
		}
		pulse.Issues = pulse.Issues[:min(limit, len(pulse.Issues))]
		return c.show(pulse, func(p *report.Page) { p.Pulse(pulse) })
	})
}

func (c *cli) backtestCommand() *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use: "backtest [REPO]", Short: "Replay the scores over the repository's own history",
		Long: `Replay reviewer suggestions and trust over the repository's past, knowing only what
was known when each pull request was opened, and compare them with what happened.`,
		Example: examples("backtest cli/cli", "backtest --limit 500 --jq .reviewers.top1"),
	}
	limitFlag(cmd, &limit, 3000, "of the newest pull requests")
	return c.withRepo(cmd, func(ctx context.Context, repo forge.Repo) error {
		c.notef("Reading up to %d pull requests of %s, and its commits.", limit, repo)
		result, err := c.app.Backtest(ctx, repo, limit, c.loading(repo))
		if forge.Failed(err) {
			return err
		} else if err != nil {
			c.notef("Warning: %v", err)
		}
		return c.show(result, func(p *report.Page) { p.Backtest(result) })
	})
}

func (c *cli) personaCommand() *cobra.Command {
	var refresh, edit bool
	cmd := &cobra.Command{
		Use: "persona [REPO] [LOGIN]", Short: "Show, refresh or edit a maintainer's way of reviewing", Args: takes(0, 2),
		Long: `Show a maintainer's way of reviewing, by default yours. It is learned from their
last 50 reviews in one model call a week. Your edits outlive refreshes.`,
		Example: examples("persona cli/cli", "persona cli/cli octocat --refresh", "persona --edit"),
	}
	cmd.Flags().BoolVar(&refresh, "refresh", false, "learn it again now")
	cmd.Flags().BoolVar(&edit, "edit", false, "change it in your editor")
	file := fileFlag(cmd)
	cmd.RunE = c.withApp(func(ctx context.Context, args []string) error {
		repo, rest, err := c.leadingRepo(ctx, args)
		if err == nil {
			err = takes(0, 1)(cmd, rest)
		}
		if err != nil {
			return err
		}
		login := strings.TrimPrefix(strings.Join(rest, ""), "@")
		if err := c.learnPersona(ctx, repo, login, refresh); err != nil {
			return err
		}
		if edit || *file != "" {
			if err := c.editPersona(ctx, repo, login, *file); err != nil {
				return err
			}
		}
		voice, err := c.app.Persona(ctx, repo, login)
		if err != nil {
			return err
		}
		return c.show(voice, func(p *report.Page) { p.Persona(voice) })
	})
	return cmd
}

// learnPersona learns a persona if that is due or forced. Unless forced, the one in the cache will do.
func (c *cli) learnPersona(ctx context.Context, repo forge.Repo, login string, force bool) error {
	if err := c.ensureSynced(ctx, repo); err != nil {
		return err
	}
	c.progressf("Reading the reviews…")
	_, err := c.app.RefreshPersona(ctx, repo, login, force)
	if err != nil && !force && ctx.Err() == nil {
		c.notef("Warning: the persona could not be brought up to date: %v", err)
		return nil
	}
	return err
}

func (c *cli) editPersona(ctx context.Context, repo forge.Repo, login, file string) error {
	text, err := c.app.PersonaText(ctx, repo, login)
	if err != nil {
		return err
	}
	return c.edit(file, ".yml", text, func(edited string) error {
		_, err := c.app.EditPersona(context.WithoutCancel(ctx), repo, login, edited)
		return err
	})
}
