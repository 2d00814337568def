package cmd

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"gh-prgenie/cmd/report"
	"gh-prgenie/internal/term"
	"gh-prgenie/nemoclaw"
)

// posting holds the flags of a command that can post.
type posting struct {
	dryRun, yes bool
	// private makes a dry run show its answer alone, and not the post that could carry it.
	private bool
	// hash, if set, names the version of a draft that the person has seen.
	hash string
}

func (p *posting) addFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&p.dryRun, "dry-run", false, "preview only")
	cmd.Flags().BoolVarP(&p.yes, "yes", "y", false, "send without asking")
}

func (p posting) asks() bool { return !p.dryRun && !p.yes }

// checkApprover fails where a command would have to ask, and there is nobody to answer.
func (c *cli) checkApprover(how posting) error {
	if how.asks() && !c.sys.Terminal.attended() {
		return errors.New("there is no terminal to ask on: pass --yes to send, or --dry-run to preview")
	}
	return nil
}

// send sends a draft that has just been shown, once it is approved. One that
// turns out to be stale is renewed and shown again, and needs a new approval.
func (c *cli) send(ctx context.Context, d desk, draft nemoclaw.Draft, how posting) (nemoclaw.Receipt, error) {
	for {
		if how.asks() && draft.Pending() {
			if err := c.confirm(ctx, report.Question(draft)); err != nil {
				return nemoclaw.Receipt{}, c.kept(draft, err)
			}
		}
		c.progressf("Sending to %s…", draft.Ref)
		receipt, err := d.Send(ctx, nemoclaw.Approval{ID: draft.ID, Hash: draft.Hash, Previewed: how.asks() || how.hash != ""})
		if !errors.Is(err, nemoclaw.ErrStale) || receipt.Kept == nil {
			for _, entry := range receipt.Results {
				c.notef("%s", report.Outcome(entry, err))
			}
			return receipt, c.kept(draft, err)
		}
		c.notef("Not sent: %v.", err)
		if draft, err = c.showAgain(ctx, d, *receipt.Kept, how); err != nil {
			return receipt, err
		}
	}
}

// showAgain brings a draft that could not be sent up to date, and shows it. It
// fails where nobody can be asked again, since --yes was for the earlier one.
func (c *cli) showAgain(ctx context.Context, d desk, draft nemoclaw.Draft, how posting) (nemoclaw.Draft, error) {
	if draft.Stale {
		c.progressf("Renewing the draft for %s…", draft.Ref)
		renewed, err := d.Renew(ctx, draft.ID)
		if errors.Is(err, nemoclaw.ErrNoDraft) {
			return draft, fmt.Errorf("%s got new commits, and its draft has nothing left to post", draft.Ref)
		} else if err != nil {
			return draft, c.kept(draft, fmt.Errorf("%s got new commits, and its draft cannot be renewed: %w", draft.Ref, err))
		}
		draft = renewed
	}
	if err := c.print(func(p *report.Page) { p.Draft(draft, false) }); err != nil {
		return draft, err
	}
	if !how.asks() {
		return draft, c.kept(draft, fmt.Errorf("the draft for %s has changed, and needs a new approval", draft.Ref))
	}
	return draft, nil
}

// kept adds to the reason why a draft was not sent, if there is one, where the draft is now.
func (c *cli) kept(draft nemoclaw.Draft, why error) error {
	if why == nil || errors.Is(why, nemoclaw.ErrNoDraft) {
		return why
	}
	return fmt.Errorf("%w\nThe draft is kept: %s", why, c.sendLine(draft.ID))
}

// sendLine returns the command that sends a draft later. The policy is checked
// again then, so the line repeats the switches that this run set.
func (c *cli) sendLine(id string) string {
	words := []string{"gh prgenie drafts send", id}
	for _, entry := range c.overrides.Entries {
		if _, err := strconv.ParseBool(entry.Value.Text); err == nil {
			words = append(words, "--"+entry.Key+"="+entry.Value.Text)
		}
	}
	if c.onRelay {
		words = append(words, "--relay")
	}
	return strings.Join(words, " ")
}

// confirm asks a question, and returns errCancelled for any answer but yes.
func (c *cli) confirm(ctx context.Context, question string) error {
	c.writeErr(term.Clean(question)+" [y/N] ", false)
	answers := make(chan string, 1)
	go func() {
		answer, _ := c.stdin.ReadString('\n') // the end of the input is a no
		answers <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case answer := <-answers:
		if answer == "y" || answer == "yes" {
			return nil
		}
	case <-ctx.Done():
		c.notef("")
	}
	return errCancelled
}
