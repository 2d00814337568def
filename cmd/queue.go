package cmd

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"gh-prgenie/cmd/report"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/queue"
)

const filterHelp = `A filter is words that must all hold: free text, or author:, label:, risk:, trust:,
demand:, path: and is: with a value. A leading "-" negates a word, and commas
separate alternatives.`

// listing holds the flags of a command that lists the cache's rows.
type listing struct {
	offline bool
	filter  string
}

func (l *listing) addFlags(cmd *cobra.Command) {
	offlineFlag(cmd, &l.offline)
	cmd.Flags().StringVarP(&l.filter, "filter", "f", "", "show only what `QUERY` selects")
}

// prepare reads a listing's arguments and refreshes the repositories that they name.
func (c *cli) prepare(ctx context.Context, l listing, args []string) ([]forge.Repo, queue.Filter, error) {
	filter, err := queue.ParseFilter(l.filter)
	if err != nil {
		return nil, filter, fmt.Errorf("cannot read --filter: %w", err)
	}
	repos, err := c.repos(ctx, args)
	if err != nil {
		return nil, filter, err
	}
	return repos, filter, c.refresh(ctx, l.offline, repos...)
}

func (c *cli) queueCommand() *cobra.Command {
	var l listing
	cmd := &cobra.Command{
		Use:   "queue [REPO]...",
		Short: "List the open pull requests, ranked",
		Long:  "List the open pull requests by whose turn it is, with trust, risk and demand.\n\n" + filterHelp,
		Example: examples("queue cli/cli cli/go-gh", `queue --offline --filter "risk:high -is:draft"`,
			`queue --jq '.[] | select(.risk.escalate) | .number'`),
		RunE: c.withApp(func(ctx context.Context, args []string) error { return c.queue(ctx, l, args) }),
	}
	l.addFlags(cmd)
	return cmd
}

func (c *cli) queue(ctx context.Context, l listing, args []string) error {
	repos, filter, err := c.prepare(ctx, l, args)
	if err != nil {
		return err
	}
	rows, err := c.app.Queue(ctx, repos...)
	if err != nil {
		return err
	}
	if l.filter != "" {
		rows = filter.Rows(rows)
	}
	return c.show(orEmpty(rows), func(p *report.Page) { p.Queue(rows, len(repos) > 1) })
}
