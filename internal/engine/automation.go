package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/logins"
	"gh-prgenie/nemoclaw"
)

// outsiderShare is the part of the daily token budget that one author without write permission can use up.
const outsiderShare = 10

// autoApproval is the word of a policy that has relay.auto_post, and nil otherwise.
func autoApproval(settings config.Settings) *nemoclaw.Approval {
	if !settings.Relay.AutoPost {
		return nil
	}
	return &nemoclaw.Approval{By: "relay.auto_post", Auto: true}
}

// isBacklog reports whether a pull request was there, as it is, when the attending began.
func isBacklog(pull forge.Pull, since time.Time) bool {
	return pull.CreatedAt.Before(since) && !slices.ContainsFunc(pull.Events, func(e forge.Event) bool {
		return (e.Kind == forge.Pushed || e.Kind == forge.ForcePushed) && !e.At.Before(since)
	})
}

// firstSight returns the record of a pull request that has none. An old draft
// gets no head, so that it counts as opened once it is ready.
func firstSight(pull forge.Pull, since time.Time) attended {
	switch {
	case !pull.CreatedAt.Before(since) || pull.Draft:
		return attended{}
	case isBacklog(pull, since):
		return attended{Head: pull.HeadSHA, Backlog: true}
	}
	return attended{Head: pull.BaseSHA} // any commit but its head, which is news
}

// toolsDue returns the automation that a pull request is owed, and whether its head is news at all.
func toolsDue(pull forge.Pull, was attended, hints Visit, settings config.Settings) ([]config.Tool, bool) {
	_, ignored := settings.Ignore.Pull(pull)
	switch {
	case pull.State != forge.Open || pull.Draft || ignored:
		return nil, false
	case was.Head == "", was.Backlog && hints.Opened:
		return settings.Automation.OnOpen, true
	case was.Head != pull.HeadSHA, was.Backlog && hints.Pushed:
		return settings.Automation.OnPush, true
	}
	return nil, false
}

func (v *visit) automate(ctx context.Context) error {
	pull, settings := v.item.detail.Pull, v.item.policy.Settings
	if !v.item.detail.IsPull {
		// Only a sync knows an issue's demand.
		if v.Stamp == "" || pull.State != forge.Open {
			return nil
		}
		return v.runUnasked(ctx, Demand, v.Stamp)
	}
	was, found, err := v.attended.Get(ctx, v.Ref.Key())
	if err != nil {
		return err
	}
	if !found {
		was = firstSight(pull, v.since)
	}
	tools, news := toolsDue(pull, was, v.Visit, settings)
	// Nothing could be drafted, so the tools stay owed until the policy is mended.
	if len(tools) > 0 && v.halted(Tool(tools[0]), "") {
		return nil
	}
	for _, tool := range tools {
		err = errors.Join(err, v.runUnasked(ctx, Tool(tool), pull.HeadSHA))
	}
	if err != nil || (found && !news) {
		return err
	}
	if news {
		was.Head, was.Backlog = pull.HeadSHA, false
	}
	return v.attended.Put(ctx, v.Ref.Key(), was)
}

// runUnasked runs a tool once for each occasion, and posts if the policy allows that.
func (v *visit) runUnasked(ctx context.Context, tool Tool, occasion string) error {
	key := v.Ref.Key() + string(tool)
	e, _, err := v.errands.Get(ctx, key)
	if e.For != occasion {
		e = errand{For: occasion}
	}
	if err != nil || e.Done || (v.Alone && v.hasPosted(tool, occasion)) {
		return err
	}
	job := Job{Tool: tool, Ref: v.Ref}
	if e.Partial {
		// With no tokens to spend, a run would only bring back a draft that a person may have dropped.
		if _, err := v.model.Info(ctx); err != nil {
			return err
		}
	}
	if tool != Demand {
		if err := v.withinShare(ctx); err != nil {
			return err
		}
		if job.Voice, err = v.MostActiveReviewer(ctx, v.Ref.Repo); err != nil {
			return err
		}
	}
	act := v.carryOut(ctx, key, e, job, autoApproval(v.item.policy.Settings))
	v.acts = append(v.acts, act)
	if err := v.charge(ctx, act.Metrics); err != nil {
		return err
	}
	if errors.Is(act.Err, ErrBudget) && !isPassing(ctx, act.Err) {
		return errors.Join(act.Err, v.errands.Put(ctx, key, errand{For: occasion, Partial: true}))
	}
	// A draft that the policy refused waits for a person, and the log says why.
	if act.Err != nil && !isRefusal(ctx, act.Err) {
		return act.Err
	}
	return v.errands.Put(ctx, key, errand{For: occasion, Done: true})
}

func (v *visit) hasPosted(tool Tool, head string) bool {
	return slices.ContainsFunc(v.item.preview(nil).Basis.Earlier, func(e nemoclaw.Earlier) bool {
		return e.Key == string(tool) && e.Head == head
	})
}

func (v *visit) shareKey() string {
	return v.model.today() + "/" + strings.ToLower(v.Ref.Repo.Host+"/"+v.item.detail.Pull.Author.Login)
}

func (v *visit) withinShare(ctx context.Context) error {
	author := v.item.detail.Pull.Author.Login
	if logins.NewSet(v.item.state.Maintainers).Has(author) {
		return nil
	}
	spent, _, err := v.shares.Get(ctx, v.shareKey())
	if err == nil && spent > v.model.budget.DailyTokens/outsiderShare {
		return fmt.Errorf("%w until tomorrow for the pull requests of %s, which have used a tenth of the budget: ask in a comment", ErrBudget, author)
	}
	return err
}

func (v *visit) charge(ctx context.Context, used Metrics) error {
	if len(used.Calls) == 0 {
		return nil
	}
	return v.shares.Update(context.WithoutCancel(ctx), v.shareKey(), func(spent *int, _ bool) error {
		for _, call := range used.Calls {
			*spent += call.PromptTokens + call.CompletionTokens
		}
		return nil
	})
}

// TriageNow triages a pull request for a client of the relay, in the relay's voice.
// Unless it is a dry run, the draft is treated as automation's: it waits, or relay.auto_post sends it.
func (a *Attendant) TriageNow(ctx context.Context, ref forge.Ref, dryRun bool, step func(Step)) (Result, nemoclaw.Receipt, error) {
	voice, err := a.MostActiveReviewer(ctx, ref.Repo)
	if err != nil {
		return Result{}, nemoclaw.Receipt{}, err
	}
	result, err := a.Run(ctx, Job{Tool: Triage, Ref: ref, DryRun: dryRun, Voice: voice, Step: step})
	if err != nil || result.DraftID == "" {
		return result, nemoclaw.Receipt{}, err
	}
	policy, err := a.policies.Cached(ctx, ref.Repo)
	approval := autoApproval(policy.Settings)
	if err != nil || approval == nil {
		return result, nemoclaw.Receipt{}, err
	}
	approval.ID, approval.Hash = result.DraftID, result.Hash
	receipt, err := a.Send(ctx, *approval)
	if err == nil {
		result.DraftID = ""
	}
	return result, receipt, err
}
