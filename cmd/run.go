package cmd

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gh-prgenie/cmd/report"
	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/nemoclaw"
)

// outcome is the JSON of a command that can post.
type outcome struct {
	engine.Result
	// Results says what became of each post, if sending was tried.
	Results []nemoclaw.Entry `json:"results"`
	Error   string           `json:"error,omitempty"`
}

// runOn runs a tool on the item that args name.
func (c *cli) runOn(ctx context.Context, args []string, job engine.Job, how posting) (err error) {
	if job.Ref, err = c.item(ctx, args); err != nil {
		return err
	}
	return c.run(ctx, job, how)
}

// run runs a tool, previews its posts and, with approval, sends them.
func (c *cli) run(ctx context.Context, job engine.Job, how posting) error {
	if err := c.checkApprover(how); err != nil {
		return err
	}
	job.DryRun = how.dryRun
	job.Step = func(step engine.Step) {
		if !step.Done {
			c.progressf("Running %s…", step.Agent)
		}
	}
	c.progressf("Reading the change…")
	result, err := c.app.Run(ctx, job)
	if err != nil && result.Trust == nil {
		return err
	}
	if err := c.preview(job, result, how); err != nil {
		return err
	}
	out := outcome{Result: result, Results: []nemoclaw.Entry{}}
	switch {
	case err != nil:
		if err = fmt.Errorf("only the scores are ready, and nothing was sent: %w", err); result.DraftID != "" {
			c.notef("The labels alone wait as a draft: %s", c.sendLine(result.DraftID))
		}
	case job.Local != nil:
	case how.private:
		if err := c.policyFault(ctx, job.Ref.Repo); err != nil {
			c.notef("Warning: %v", err)
		}
	case how.dryRun:
		c.notef("Dry run: nothing was sent.")
		err = c.policyFault(ctx, job.Ref.Repo)
	default:
		err = c.sendResult(ctx, &out, how)
	}
	if !c.wantsJSON() {
		return err
	}
	if err != nil {
		out.Error = err.Error()
	}
	return errors.Join(err, c.printJSON(out))
}

// policyFault says where the repository's policy is broken, as it was last fetched.
func (c *cli) policyFault(ctx context.Context, repo forge.Repo) error {
	status, err := c.app.Status(ctx, repo)
	if err != nil || status.PolicyErr == nil {
		return err
	}
	return fmt.Errorf("nothing can be posted to %s until its policy is mended: %w", repo, status.PolicyErr)
}

// preview shows a result, unless JSON stands in for it and nobody is to be asked.
func (c *cli) preview(job engine.Job, result engine.Result, how posting) (err error) {
	switch {
	case c.wantsJSON() && !how.asks():
		return nil
	case job.Local != nil:
		err = c.print(func(p *report.Page) { p.Local(result) })
	case how.private: // the answer has streamed by
		_, err = fmt.Fprintln(c.sys.Out)
	default:
		err = c.print(func(p *report.Page) { p.Result(result) })
	}
	return errors.Join(err, c.printAside(func(p *report.Page) { p.Provenance(result) }))
}

// sendResult sends the draft that a run has made and shown, if it made one.
func (c *cli) sendResult(ctx context.Context, out *outcome, how posting) error {
	if out.DraftID == "" {
		return c.nothingToSend(ctx, out.Result)
	}
	shown := nemoclaw.Draft{ID: out.DraftID, Ref: out.Ref, Hash: out.Hash, Posts: out.Posts}
	receipt, err := c.send(ctx, c.app, shown, how)
	out.Results = orEmpty(receipt.Results)
	if err == nil {
		out.DraftID = ""
	}
	return err
}

// nothingToSend tells a run whose posts are there already from one that the policy refused.
func (c *cli) nothingToSend(ctx context.Context, result engine.Result) error {
	if len(result.Posts) == 0 || slices.ContainsFunc(result.Posts, func(p nemoclaw.Post) bool { return p.Allowed }) {
		c.notef("Nothing new to send to %s.", result.Ref)
		return c.policyFault(ctx, result.Ref.Repo)
	}
	refusal := fmt.Errorf("nothing was sent: %s", result.Posts[0].Reason)
	if draft, err := c.app.Draft(ctx, result.Tool.DraftID(result.Ref)); err == nil {
		return c.kept(draft, refusal)
	}
	return refusal
}
