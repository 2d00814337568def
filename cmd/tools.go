package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"gh-prgenie/internal/engine"
)

func (c *cli) triageCommand() *cobra.Command {
	var how posting
	cmd := &cobra.Command{
		Use:   "triage-pr [REPO] N",
		Short: "Score and summarise a pull request",
		Long: `Score a pull request's author and risk, suggest reviewers, and have the model
summarise it. Drafts one comment, the labels and a check.

Without a model it still prints the scores, and exits with 1.`,
		Example: examples("triage-pr cli/cli 1234", "triage-pr 1234 --dry-run --jq .risk.level"),
		Args:    takes(1, 2),
		RunE: c.withApp(func(ctx context.Context, args []string) error {
			return c.runOn(ctx, args, engine.Job{Tool: engine.Triage}, how)
		}),
	}
	how.addFlags(cmd)
	return cmd
}
