package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"gh-prgenie/cmd/report"
	"gh-prgenie/nemoclaw"
)

func limitFlag(cmd *cobra.Command, limit *int, usual int, what string) {
	cmd.Flags().IntVarP(limit, "limit", "L", usual, "take at most `N` "+what)
	cmd.PreRunE = func(*cobra.Command, []string) error { return checkLimit(*limit) }
}

func (c *cli) logCommand() *cobra.Command {
	var query nemoclaw.LogQuery
	cmd := &cobra.Command{
		Use: "log [REPO]", Short: "List what was sent, refused or dropped, and why", Args: takes(0, 1),
		Example: examples("log cli/cli", `log --all --jq '.[] | select(.outcome == "refused") | .reason'`),
	}
	all := allFlag(cmd)
	limitFlag(cmd, &query.Limit, 50, "entries")
	cmd.Flags().StringVar(&query.Before, "before", "", "start after the entry with this `ID`")
	return c.withDesk(cmd, func(ctx context.Context, d desk, args []string) (err error) {
		if query.Repo, err = c.scope(ctx, args, *all); err != nil {
			return err
		}
		entries, err := d.Log(ctx, query)
		if err != nil {
			return err
		}
		return c.show(orEmpty(entries), func(p *report.Page) { p.Log(entries) })
	})
}

func (c *cli) callsCommand() *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use: "calls", Short: "List the past week's model calls, with time and tokens", Args: takes(0, 0),
		Example: examples("calls --limit 10", "calls --jq 'map(.prompt_tokens) | add'"),
		RunE: c.withApp(func(ctx context.Context, _ []string) error {
			calls, err := c.app.Calls(ctx, limit)
			if err != nil {
				return err
			}
			return c.show(orEmpty(calls), func(p *report.Page) { p.Calls(calls) })
		}),
	}
	limitFlag(cmd, &limit, 50, "calls")
	return cmd
}
