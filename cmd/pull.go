package cmd

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gh-prgenie/cmd/report"
	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/queue"
)

// withItem completes a command whose arguments name one pull request or issue.
func (c *cli) withItem(cmd *cobra.Command, run func(context.Context, forge.Ref) error) *cobra.Command {
	cmd.Args = takes(1, 2)
	cmd.RunE = c.withApp(func(ctx context.Context, args []string) error {
		ref, err := c.item(ctx, args)
		if err != nil {
			return err
		}
		return run(ctx, ref)
	})
	return cmd
}

// row returns a pull request's row in the cached queue.
func (c *cli) row(ctx context.Context, ref forge.Ref) (queue.Row, error) {
	rows, err := c.app.Queue(ctx, ref.Repo)
	if err != nil {
		return queue.Row{}, err
	}
	i := slices.IndexFunc(rows, func(row queue.Row) bool { return row.Number == ref.Number })
	if i < 0 {
		return queue.Row{}, fmt.Errorf(`%s is not an open pull request: "gh prgenie queue" lists those`, ref)
	}
	return rows[i], nil
}

func (c *cli) whyCommand() *cobra.Command {
	var offline bool
	cmd := &cobra.Command{
		Use: "why [REPO] N", Aliases: []string{"explain"}, Short: "Explain a pull request's badges and its place in the queue",
		Example: examples("why cli/cli 1234", "why 1234 --offline --jq .trust.reasons"),
	}
	offlineFlag(cmd, &offline)
	return c.withItem(cmd, func(ctx context.Context, ref forge.Ref) error {
		if err := c.refresh(ctx, offline, ref.Repo); err != nil {
			return err
		}
		row, err := c.row(ctx, ref)
		if err != nil {
			return err
		}
		return c.show(row, func(p *report.Page) { p.Why(row) })
	})
}

// changeJSON is [engine.Diff] with each file as its patch.
type changeJSON struct {
	engine.Diff
	Files []forge.Patch `json:"files"`
}

func (c *cli) diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "diff [REPO] N", Short: "Show a pull request's change",
		Example: examples("diff cli/cli 1234", "diff 1234 --since-review"),
	}
	since := cmd.Flags().Bool("since-review", false, "show only what is new or taken back since your last review")
	return c.withItem(cmd, func(ctx context.Context, ref forge.Ref) error {
		if err := c.refresh(ctx, false, ref.Repo); err != nil {
			return err
		}
		change, err := c.app.Diff(ctx, ref, *since)
		if err != nil {
			return err
		}
		if change.Unlisted > 0 {
			c.notef("Warning: the forge left out %d of the changed files.", change.Unlisted)
		}
		change.Sensitive, change.Threads = orEmpty(change.Sensitive), orEmpty(change.Threads)
		out := changeJSON{Diff: change, Files: make([]forge.Patch, len(change.Files))}
		for i, file := range change.Files {
			out.Files[i] = patchOf(file)
		}
		return c.show(out, func(p *report.Page) { p.Diff(out.Files) })
	})
}

// patchOf returns a file's patch with just the hunks that it has, which may be fewer than the forge sent.
func patchOf(file diff.File) forge.Patch {
	var text strings.Builder
	for _, hunk := range file.Hunks {
		fmt.Fprintln(&text, hunk.Header)
		for _, line := range hunk.Lines {
			fmt.Fprintln(&text, line)
		}
	}
	file.Text = text.String()
	return file.Patch
}

func (c *cli) conversationCommand() *cobra.Command {
	return c.withItem(&cobra.Command{
		Use: "conversation [REPO] N", Short: "Show all that was said on a pull request or issue",
		Example: examples("conversation cli/cli 1234", "conversation 1234 --jq '.threads[] | select(.resolved | not)'"),
	}, func(ctx context.Context, ref forge.Ref) error {
		detail, err := c.app.Fetch(ctx, ref)
		if forge.OutOfReach(err) {
			c.notef("Warning: %v\nLooking in the cache.", err)
			detail, err = c.app.Conversation(ctx, ref)
		}
		if err != nil {
			return err
		}
		detail.Comments, detail.Reviews, detail.Threads = orEmpty(detail.Comments), orEmpty(detail.Reviews), orEmpty(detail.Threads)
		detail.LabelEvents = orEmpty(detail.LabelEvents)
		return c.show(detail, func(p *report.Page) { p.Conversation(ref, detail) })
	})
}
