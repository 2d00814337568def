package cmd

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"gh-prgenie/cmd/report"
	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/nemoclaw"
)

func (c *cli) findingsCommand() *cobra.Command {
	return listFamily("findings [REPO] N", "List and change the findings of a review before it is sent",
		c.findingsList(), c.findingsAdd(), c.findingsEdit(), c.findingsDrop(true), c.findingsDrop(false), c.findingsVerdict())
}

// withReview completes a command that changes a waiting review and then lists its findings.
// change gets the arguments that follow the pull request.
func (c *cli) withReview(cmd *cobra.Command, change func(context.Context, nemoclaw.Draft, []string) (nemoclaw.Draft, error)) *cobra.Command {
	tool := cmd.Flags().StringP("tool", "t", string(engine.Review), "the `TOOL` whose draft it is: review or improve")
	cmd.RunE = c.withApp(func(ctx context.Context, args []string) error {
		ref, rest, err := c.leadingItem(ctx, args)
		if err != nil {
			return err
		}
		draft, err := findDraft(ctx, c.app, address{ref: ref}, *tool)
		if err != nil {
			return err
		}
		return c.showFindings(change(ctx, draft, rest))
	})
	return cmd
}

func (c *cli) showFindings(draft nemoclaw.Draft, err error) error {
	if err != nil {
		return err
	}
	review, _ := draft.Review()
	return c.show(struct {
		DraftID        string             `json:"draft_id"`
		Hash           string             `json:"hash"`
		RequestChanges bool               `json:"request_changes"`
		Findings       []nemoclaw.Finding `json:"findings"`
	}{draft.ID, draft.Hash, review.RequestChanges, orEmpty(review.Findings)}, func(p *report.Page) { p.Findings(review) })
}

func (c *cli) findingsList() *cobra.Command {
	return c.withReview(&cobra.Command{
		Use: "list [REPO] N", Short: "List the findings with their ids", Args: takes(1, 2), Example: examples("findings list cli/cli 1234"),
	}, func(_ context.Context, draft nemoclaw.Draft, _ []string) (nemoclaw.Draft, error) { return draft, nil })
}

func (c *cli) findingsAdd() *cobra.Command {
	var (
		remark engine.Remark
		lines  string
		old    bool
	)
	cmd := &cobra.Command{
		Use: "add [REPO] N --lines PATH:10-20 --body TEXT", Short: "Add a finding of your own; it needs no model", Args: takes(1, 2),
		Example: examples(`findings add 1234 --lines api/client.go:42 --body "This leaks the body."`),
		RunE: c.withApp(func(ctx context.Context, args []string) error {
			ref, err := c.item(ctx, args)
			if err != nil {
				return err
			}
			if remark.Anchor, err = parseLines(lines); err != nil {
				return err
			}
			if remark.Line == 0 {
				return errors.New("a finding needs its place: pass --lines path:10 or --lines path:10-20")
			}
			if old {
				remark.Side = forge.Left
			}
			if err := c.ensureSynced(ctx, ref.Repo); err != nil {
				return err
			}
			return c.showFindings(c.app.AddFinding(ctx, ref, remark))
		}),
	}
	cmd.Flags().StringVar(&lines, "lines", "", "the finding's place, as `PATH:10-20`")
	cmd.Flags().BoolVar(&old, "old", false, "count the lines in the old file, for code that was removed")
	wordingFlags(cmd, &remark)
	return cmd
}

func wordingFlags(cmd *cobra.Command, remark *engine.Remark) {
	cmd.Flags().StringVarP(&remark.Body, "body", "b", "", "the finding's `TEXT`")
	cmd.Flags().StringVar(&remark.Suggestion, "suggestion", "", "`CODE` to replace the lines")
}

func (c *cli) findingsEdit() *cobra.Command {
	var remark engine.Remark
	cmd := &cobra.Command{
		Use: "edit [REPO] N ID", Short: "Change a finding's words or its suggested change", Args: takes(2, 3),
		Example: examples(`findings edit 1234 19a1938485dd2954 --body "Close the body here."`),
	}
	wordingFlags(cmd, &remark)
	cmd.MarkFlagsOneRequired("body", "suggestion")
	return c.withReview(cmd, func(ctx context.Context, draft nemoclaw.Draft, ids []string) (nemoclaw.Draft, error) {
		return eachFinding(draft, ids, func(f nemoclaw.Finding) (nemoclaw.Draft, error) {
			if cmd.Flags().Changed("body") {
				f.Body = remark.Body
			}
			if cmd.Flags().Changed("suggestion") {
				f.Suggestion = remark.Suggestion
			}
			return c.app.EditFinding(ctx, draft.ID, f.ID, f.Body, f.Suggestion)
		})
	})
}

func (c *cli) findingsDrop(drop bool) *cobra.Command {
	verb, short := "keep", "Take dropped findings back"
	if drop {
		verb, short = "drop", "Leave findings out of this review and every later one"
	}
	return c.withReview(&cobra.Command{
		Use: verb + " [REPO] N ID...", Short: short, Args: takes(2, many), Example: examples("findings " + verb + " 1234 19a1938485dd2954"),
	}, func(ctx context.Context, draft nemoclaw.Draft, ids []string) (nemoclaw.Draft, error) {
		return eachFinding(draft, ids, func(f nemoclaw.Finding) (nemoclaw.Draft, error) { return c.app.DropFinding(ctx, draft.ID, f.ID, drop) })
	})
}

// eachFinding changes the findings with the ids, or none of them if one is unknown.
func eachFinding(draft nemoclaw.Draft, ids []string, change func(nemoclaw.Finding) (nemoclaw.Draft, error)) (_ nemoclaw.Draft, err error) {
	if len(ids) == 0 {
		return draft, errors.New(`a finding's id is missing: "gh prgenie findings list" shows them`)
	}
	review, _ := draft.Review()
	chosen := make([]nemoclaw.Finding, len(ids))
	for i, id := range ids {
		at := slices.IndexFunc(review.Findings, func(f nemoclaw.Finding) bool { return f.ID == id })
		if at < 0 {
			return draft, fmt.Errorf(`the review of %s has no finding %q: "gh prgenie findings list" shows their ids`, draft.Ref, id)
		}
		chosen[i] = review.Findings[at]
	}
	for i := 0; err == nil && i < len(chosen); i++ {
		draft, err = change(chosen[i])
	}
	return draft, err
}

func (c *cli) findingsVerdict() *cobra.Command {
	return c.withReview(&cobra.Command{
		Use: "verdict [REPO] N {comment|request-changes}", Short: "Choose whether the review requests changes", Args: takes(2, 3),
		Example: examples("findings verdict 1234 request-changes"),
	}, func(ctx context.Context, draft nemoclaw.Draft, words []string) (nemoclaw.Draft, error) {
		if len(words) != 1 || words[0] != "comment" && words[0] != "request-changes" {
			return draft, errors.New("the verdict is either comment or request-changes")
		}
		return c.app.SetVerdict(ctx, draft.ID, words[0] == "request-changes")
	})
}
