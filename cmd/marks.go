package cmd

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"gh-prgenie/agents/trust"
	"gh-prgenie/cmd/report"
	"gh-prgenie/internal/forge"
)

// markCommand completes a command that changes the user's own marks on a pull request.
func (c *cli) markCommand(cmd *cobra.Command, outcome string, mark func(context.Context, forge.Ref) error) *cobra.Command {
	return c.withItem(cmd, func(ctx context.Context, ref forge.Ref) error {
		if err := c.ensureSynced(ctx, ref.Repo); err != nil {
			return err
		}
		if err := mark(ctx, ref); err != nil {
			return err
		}
		row, err := c.row(ctx, ref)
		if err != nil {
			return err
		}
		return c.done(row, "%s is %s.", ref, outcome)
	})
}

func (c *cli) snoozeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "snooze [REPO] N", Short: "Put a pull request aside until someone else acts on it, or until a date",
		Example: examples("snooze cli/cli 1234", "snooze 1234 --until 2030-01-31"),
	}
	text := cmd.Flags().String("until", "", "wake at the start of `DATE`")
	return c.markCommand(cmd, "snoozed", func(ctx context.Context, ref forge.Ref) (err error) {
		var until time.Time
		if *text != "" {
			if until, err = time.ParseInLocation(time.DateOnly, *text, c.sys.Now().Location()); err != nil {
				return fmt.Errorf("cannot read --until %q: write a date as YYYY-MM-DD", *text)
			}
		}
		return c.app.Snooze(ctx, ref, until)
	})
}

func (c *cli) wakeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "wake [REPO] N", Short: "End a snooze", Example: examples("wake cli/cli 1234")}
	return c.markCommand(cmd, "awake", func(ctx context.Context, ref forge.Ref) error { return c.app.Wake(ctx, ref) })
}

func (c *cli) readCommand(read bool) *cobra.Command {
	word := "unread"
	if read {
		word = "read"
	}
	cmd := &cobra.Command{Use: word + " [REPO] N", Short: "Mark a pull request as " + word, Example: examples(word + " cli/cli 1234")}
	return c.markCommand(cmd, "marked as "+word, func(ctx context.Context, ref forge.Ref) error { return c.app.MarkRead(ctx, ref, read) })
}

func (c *cli) vouchCommand() *cobra.Command {
	return &cobra.Command{
		Use: "vouch [REPO] LOGIN", Short: "Put an author in the high band, for you alone", Args: takes(1, 2),
		Example: examples("vouch cli/cli octocat"),
		RunE: c.withApp(func(ctx context.Context, args []string) error {
			return c.band(ctx, append(args, string(trust.High)))
		}),
	}
}

func (c *cli) bandCommand() *cobra.Command {
	return &cobra.Command{
		Use: "band [REPO] [LOGIN {high|medium|new|flagged|auto}]", Short: "List or set your private trust bands", Args: takes(0, 3),
		Long:    `List or set your private trust bands. No post or prompt shows them. "auto" ends an override.`,
		Example: examples("band cli/cli", "band octocat medium", "band octocat auto"),
		RunE:    c.withApp(c.band),
	}
}

func (c *cli) band(ctx context.Context, args []string) error {
	repo, rest, err := c.leadingRepo(ctx, args)
	if err != nil {
		return err
	}
	switch len(rest) {
	case 0:
	case 2:
		level := trust.Level(strings.ToLower(rest[1]))
		if level == "auto" {
			level = ""
		}
		if err := c.app.SetBand(ctx, repo, rest[0], level); err != nil {
			return fmt.Errorf("set the band of %s: %w", rest[0], err)
		}
	default:
		return errors.New(`give a login and its band, as in "band octocat medium" or "vouch octocat"`)
	}
	bands, err := c.app.Bands(ctx, repo)
	if err != nil {
		return err
	}
	if bands == nil {
		bands = map[string]trust.Level{}
	}
	return c.show(bands, func(p *report.Page) { p.Bands(bands) })
}
