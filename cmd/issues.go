package cmd

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"gh-prgenie/agents/cluster"
	"gh-prgenie/cmd/report"
	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
)

func (c *cli) issuesCommand() *cobra.Command {
	var l listing
	cmd := &cobra.Command{
		Use: "issues [REPO]...", Short: "List the open issues, the most wanted first",
		Long:    "List the open issues, the most wanted first.\n\n" + filterHelp,
		Example: examples("issues cli/cli", `issues --filter "demand:high label:bug" --json`),
		RunE: c.withApp(func(ctx context.Context, args []string) error {
			repos, filter, err := c.prepare(ctx, l, args)
			if err != nil {
				return err
			}
			rows, err := c.app.Issues(ctx, repos...)
			if err != nil {
				return err
			}
			rows = filter.Issues(rows)
			return c.show(orEmpty(rows), func(p *report.Page) { p.Issues(rows, len(repos) > 1) })
		}),
	}
	l.addFlags(cmd)
	return cmd
}

func (c *cli) demandCommand() *cobra.Command {
	var how posting
	cmd := &cobra.Command{
		Use: "demand [REPO] N", Short: "Draft an issue's demand label and, where due, its comments",
		Example: examples("demand cli/cli 4321", "demand 4321 --dry-run --jq .demand"),
	}
	how.addFlags(cmd)
	return c.withItem(cmd, func(ctx context.Context, ref forge.Ref) error {
		if err := c.checkApprover(how); err != nil {
			return err
		}
		if err := c.refreshDemand(ctx, false, ref.Repo); err != nil {
			return err
		}
		return c.run(ctx, engine.Job{Tool: engine.Demand, Ref: ref}, how)
	})
}

// currentClusters returns a repository's clusters, after a sync and a round of
// clustering unless offline. Without a model, new groups stay unconfirmed.
func (c *cli) currentClusters(ctx context.Context, repo forge.Repo, offline bool) ([]cluster.Cluster, error) {
	if err := c.refreshDemand(ctx, offline, repo); err != nil {
		return nil, err
	}
	if !offline {
		c.progressf("Grouping the issues…")
		if err := c.app.ClusterIssues(ctx, repo); errors.Is(err, context.Canceled) {
			return nil, err
		} else if err != nil {
			c.notef("Warning: new clusters are unconfirmed: %v", err)
		}
	}
	clusters, err := c.app.Clusters(ctx, repo)
	return orEmpty(clusters), err
}

func (c *cli) clustersCommand() *cobra.Command {
	cmd := listFamily("clusters [REPO]", "List, split and dismiss groups of issues about one thing",
		c.clustersList(), c.clustersSplit(), c.clustersDismiss())
	cmd.Aliases = []string{"cluster"}
	return cmd
}

func (c *cli) clustersList() *cobra.Command {
	var offline bool
	cmd := &cobra.Command{Use: "list [REPO]", Short: "Group new issues, and list the clusters", Example: examples("clusters list cli/cli")}
	offlineFlag(cmd, &offline)
	return c.withRepo(cmd, func(ctx context.Context, repo forge.Repo) error {
		return c.showClusters(c.currentClusters(ctx, repo, offline))
	})
}

func (c *cli) showClusters(clusters []cluster.Cluster, err error) error {
	if err != nil {
		return err
	}
	return c.show(orEmpty(clusters), func(p *report.Page) { p.Clusters(clusters) })
}

// changeClusters completes a command whose arguments are a repository and at least so many numbers.
func (c *cli) changeClusters(cmd *cobra.Command, least int, change func(context.Context, forge.Repo, []int) error) *cobra.Command {
	cmd.RunE = c.withApp(func(ctx context.Context, args []string) error {
		repo, rest, err := c.leadingRepo(ctx, args)
		if err == nil {
			err = takes(least, many)(cmd, rest)
		}
		numbers := make([]int, len(rest))
		for i := 0; err == nil && i < len(rest); i++ {
			numbers[i], err = parseNumber(rest[i])
		}
		if err == nil { // a new cluster's lead is chosen on today's demand
			_, err = c.currentClusters(ctx, repo, false)
		}
		if err == nil {
			err = change(ctx, repo, numbers)
		}
		if err != nil {
			return err
		}
		return c.showClusters(c.app.Clusters(ctx, repo))
	})
	return cmd
}

func (c *cli) clustersSplit() *cobra.Command {
	return c.changeClusters(&cobra.Command{
		Use: "split [REPO] ID N...", Short: "Part issues from their cluster for good", Example: examples("clusters split cli/cli 3 4321 4400"),
	}, 2, func(ctx context.Context, repo forge.Repo, numbers []int) error {
		return c.app.SplitCluster(ctx, repo, numbers[0], numbers[1:]...)
	})
}

func (c *cli) clustersDismiss() *cobra.Command {
	return c.changeClusters(&cobra.Command{
		Use: "dismiss [REPO] ID...", Short: "Dissolve clusters for good", Example: examples("clusters dismiss cli/cli 3"),
	}, 1, func(ctx context.Context, repo forge.Repo, ids []int) (err error) {
		for _, id := range slices.Compact(ids) {
			err = errors.Join(err, c.app.DismissCluster(ctx, repo, id))
		}
		return err
	})
}
