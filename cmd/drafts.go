package cmd

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"gh-prgenie/cmd/report"
	"gh-prgenie/internal/app"
	"gh-prgenie/internal/forge"
	"gh-prgenie/nemoclaw"
)

// desk holds drafts and their log: the engine, or a relay.
type desk interface {
	Drafts(ctx context.Context, repo forge.Repo) ([]nemoclaw.Draft, error)
	Draft(ctx context.Context, id string) (nemoclaw.Draft, error)
	EditDraft(ctx context.Context, id string, index int, text string) (nemoclaw.Draft, error)
	Renew(ctx context.Context, id string) (nemoclaw.Draft, error)
	DropDraft(ctx context.Context, id, by string) error
	Send(ctx context.Context, approval nemoclaw.Approval) (nemoclaw.Receipt, error)
	Log(ctx context.Context, query nemoclaw.LogQuery) ([]nemoclaw.Entry, error)
}

// withDesk completes a command that works on drafts or their log.
func (c *cli) withDesk(cmd *cobra.Command, run func(ctx context.Context, d desk, args []string) error) *cobra.Command {
	cmd.Flags().BoolVar(&c.onRelay, "relay", false, "work on the relay at PRGENIE_RELAY_URL, and not on this machine")
	cmd.RunE = c.withEnv(func(ctx context.Context, args []string) error {
		if c.onRelay {
			if c.demo || c.env.RelayURL == "" {
				return errors.New("--relay needs PRGENIE_RELAY_URL and PRGENIE_RELAY_TOKEN, and no --demo")
			}
			return run(ctx, c.relayClient(), args)
		}
		if err := c.open(app.Options{}); err != nil {
			return err
		}
		return run(ctx, c.app, args)
	})
	return cmd
}

// scope returns the repository that a list of drafts or of log entries is about: the zero Repo for all.
func (c *cli) scope(ctx context.Context, args []string, all bool) (forge.Repo, error) {
	if len(args)+len(c.repoFlags) > 0 {
		return c.repo(ctx, args)
	}
	if repos, err := c.repos(ctx, nil); err == nil && len(repos) == 1 && !all {
		return repos[0], nil
	}
	return forge.Repo{}, nil
}

func allFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("all", false, "cover every repository, also inside a checkout")
}

func toolFlag(cmd *cobra.Command) *string {
	cmd.Long = cmd.Short + ".\n\n" + cmd.Long + addressHelp
	return cmd.Flags().StringP("tool", "t", "", "choose the draft that `TOOL` made, such as triage or review")
}

func (c *cli) draftsCommand() *cobra.Command {
	return listFamily("drafts [REPO]", "List, show, edit, send and drop what waits for approval",
		c.draftsList(), c.draftsShow(), c.draftsEdit(), c.draftsSend(), c.draftsDrop())
}

func (c *cli) draftsList() *cobra.Command {
	cmd := &cobra.Command{Use: "list [REPO]", Short: "List the drafts", Example: examples("drafts list cli/cli"), Args: takes(0, 1)}
	all := allFlag(cmd)
	return c.withDesk(cmd, func(ctx context.Context, d desk, args []string) error {
		repo, err := c.scope(ctx, args, *all)
		if err != nil {
			return err
		}
		drafts, err := d.Drafts(ctx, repo)
		if err != nil {
			return err
		}
		return c.show(orEmpty(drafts), func(p *report.Page) { p.Drafts(drafts) })
	})
}

func (c *cli) draftsShow() *cobra.Command {
	cmd := &cobra.Command{Use: "show DRAFT...", Short: "Show every write of drafts", Example: examples("drafts show cli/cli 1234 --tool review")}
	tool := toolFlag(cmd)
	raw := cmd.Flags().Bool("raw", false, "show the exact text, also on a terminal")
	return c.withDesk(cmd, func(ctx context.Context, d desk, args []string) error {
		drafts := []nemoclaw.Draft{}
		err := c.eachDraft(ctx, d, args, *tool, func(draft nemoclaw.Draft) error {
			drafts = append(drafts, draft)
			return nil
		})
		return errors.Join(err, c.show(drafts, func(p *report.Page) {
			for _, draft := range drafts {
				p.Draft(draft, *raw)
			}
		}))
	})
}

func (c *cli) draftsEdit() *cobra.Command {
	cmd := &cobra.Command{
		Use: "edit DRAFT", Short: "Change a draft's text in your editor", Args: takes(1, 2),
		Example: examples("drafts edit 1234", "drafts edit 1234 --tool triage --file comment.md"),
	}
	tool := toolFlag(cmd)
	number := cmd.Flags().Int("post", 0, "edit the post that the preview numbers `N`, and not the first with a text")
	file := fileFlag(cmd)
	return c.withDesk(cmd, func(ctx context.Context, d desk, args []string) error {
		return c.eachDraft(ctx, d, args, *tool, func(draft nemoclaw.Draft) error {
			index := *number - 1
			if *number == 0 {
				index = slices.IndexFunc(draft.Posts, nemoclaw.Post.Editable)
			}
			if index < 0 || index >= len(draft.Posts) || !draft.Posts[index].Editable() {
				return fmt.Errorf("there is no text to edit in that post: see \"gh prgenie drafts show %s\"", draft.ID)
			}
			err := c.edit(*file, ".md", draft.Posts[index].Text, func(text string) (err error) {
				draft, err = d.EditDraft(context.WithoutCancel(ctx), draft.ID, index, text)
				return err
			})
			return c.showDraft(draft, err)
		})
	})
}

func fileFlag(cmd *cobra.Command) *string {
	return cmd.Flags().StringP("file", "F", "", "take the new text from `FILE`, or - for stdin")
}

// showDraft shows the draft that a change returned, unless the change failed.
func (c *cli) showDraft(draft nemoclaw.Draft, err error) error {
	if err != nil {
		return err
	}
	return c.show(draft, func(p *report.Page) { p.Draft(draft, false) })
}

// handled is what "drafts send" or "drafts drop" did with one draft.
type handled struct {
	ID      string           `json:"id"`
	Ref     forge.Ref        `json:"ref"`
	Posts   []nemoclaw.Post  `json:"posts"`
	Results []nemoclaw.Entry `json:"results"`
	Error   string           `json:"error,omitempty"`
}

// handleDrafts is [cli.eachDraft] with a JSON account of each draft.
func (c *cli) handleDrafts(ctx context.Context, d desk, args []string, tool string, do func(nemoclaw.Draft) (nemoclaw.Receipt, error)) error {
	all := []handled{}
	err := c.eachDraft(ctx, d, args, tool, func(draft nemoclaw.Draft) error {
		receipt, err := do(draft)
		all = append(all, handled{ID: draft.ID, Ref: draft.Ref, Posts: draft.Posts, Results: orEmpty(receipt.Results)})
		if err != nil {
			all[len(all)-1].Error = err.Error()
		}
		return err
	})
	return errors.Join(err, c.show(all, func(*report.Page) {}))
}

func (c *cli) draftsSend() *cobra.Command {
	var how posting
	cmd := &cobra.Command{
		Use: "send DRAFT...", Short: "Preview, approve and send drafts",
		Long:    "A draft whose pull request has moved on is renewed and shown again, never sent unseen.\n\n",
		Example: examples("drafts send cli/cli 1234 1240", "drafts send 3f2a9c01be --yes --hash HASH"),
	}
	tool := toolFlag(cmd)
	how.addFlags(cmd)
	cmd.Flags().StringVar(&how.hash, "hash", "", `send only if the draft still has the `+"`HASH`"+` that "drafts show" gave`)
	return c.withDesk(cmd, func(ctx context.Context, d desk, args []string) error {
		if err := c.checkApprover(how); err != nil {
			return err
		}
		return c.handleDrafts(ctx, d, args, *tool, func(draft nemoclaw.Draft) (nemoclaw.Receipt, error) {
			return c.sendWaiting(ctx, d, draft, how)
		})
	})
}

// sendWaiting previews a draft from an earlier run, and sends it.
func (c *cli) sendWaiting(ctx context.Context, d desk, draft nemoclaw.Draft, how posting) (none nemoclaw.Receipt, err error) {
	switch {
	case how.hash != "" && how.hash != draft.Hash:
		err = c.kept(draft, fmt.Errorf("the draft for %s no longer has that hash: show it again", draft.Ref))
	case draft.Stale && !how.dryRun:
		draft, err = c.showAgain(ctx, d, draft, how)
	case !c.wantsJSON() || how.asks():
		err = c.print(func(p *report.Page) { p.Draft(draft, false) })
	}
	switch {
	case err != nil, how.dryRun && c.onRelay:
		return none, err
	case how.dryRun:
		if _, err := c.app.Policy(ctx, draft.Ref.Repo); err != nil {
			return none, err
		}
		return none, c.policyFault(ctx, draft.Ref.Repo)
	}
	return c.send(ctx, d, draft, how)
}

func (c *cli) draftsDrop() *cobra.Command {
	cmd := &cobra.Command{Use: "drop DRAFT...", Short: "Throw drafts away", Example: examples("drafts drop cli/cli 1234 --tool triage")}
	tool := toolFlag(cmd)
	return c.withDesk(cmd, func(ctx context.Context, d desk, args []string) error {
		return c.handleDrafts(ctx, d, args, *tool, func(draft nemoclaw.Draft) (none nemoclaw.Receipt, err error) {
			if err = d.DropDraft(ctx, draft.ID, ""); err == nil {
				c.notef("Dropped the %s draft for %s. The log has its text.", draft.Tool, draft.Ref)
			}
			return none, err
		})
	})
}
