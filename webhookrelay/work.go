package webhookrelay

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/webhookrelay/inbox"
)

const (
	// jobTime bounds one attempt at a job.
	jobTime = 30 * time.Minute
	// budgetWait is how long a job waits before it asks again whether tokens are left.
	budgetWait = time.Hour
	// neighbourEvery is how often the store is asked whether another process wrote.
	neighbourEvery = 5 * time.Second
	// keptLog is how many entries of the audit log a relay keeps.
	keptLog = 100_000
)

// work takes jobs until ctx ends. They run under jobCtx, which ends later.
func (r *Relay) work(ctx, jobCtx context.Context) {
	for {
		job, err := r.inbox.Next(ctx)
		if err != nil {
			return
		}
		began := time.Now()
		err = r.attend(jobCtx, job.Visit)
		if jobCtx.Err() != nil {
			return // The job is still in the store.
		}
		r.metrics.jobTime.Observe(time.Since(began).Seconds())
		r.warn(jobCtx, "the end of a job cannot be stored", r.finish(jobCtx, job, err), "item", job.Ref.String())
	}
}

func (r *Relay) attend(ctx context.Context, visit engine.Visit) (err error) {
	// The job would be there again after a restart, and so would the crash.
	defer func() {
		if cause := recover(); cause != nil {
			r.log.Error("a job crashed", "item", visit.Ref.String(), "stack", string(debug.Stack()))
			err = fmt.Errorf("crashed: %v", cause)
		}
	}()
	if !r.roster.allows(visit.Ref.Repo) {
		return nil // left by a relay that was given other repositories
	}
	ctx, cancel := context.WithTimeout(ctx, jobTime)
	defer cancel()
	acts, err := r.attendant.Attend(ctx, visit)
	for _, act := range acts {
		r.metrics.count(act)
		logAct(r.log, act)
	}
	return err
}

func (r *Relay) finish(ctx context.Context, job inbox.Job, cause error) error {
	r.metrics.jobs.WithLabelValues(outcome(cause)).Inc()
	if cause == nil {
		return r.inbox.Done(ctx, job)
	}
	var until time.Time
	if limit, limited := errors.AsType[*forge.RateLimitError](cause); limited {
		until = time.Now().Add(max(time.Until(limit.Reset), time.Minute))
	} else if errors.Is(cause, engine.ErrBudget) {
		until = time.Now().Add(budgetWait)
	}
	last, err := r.inbox.Fail(ctx, job, r.explain(cause), until)
	r.warn(ctx, "job failed", cause, "item", job.Ref.String(), "will_retry", !last)
	return err
}

// keepStore bounds what the store holds, daily, and reads the inbox again after another process wrote, as a restore does.
func (r *Relay) keepStore(ctx context.Context) {
	var tidied time.Time
	for generation := r.app.Store.Generation(); ctx.Err() == nil; pause(ctx, neighbourEvery, nil) {
		if now := r.app.Store.Generation(); now != generation || time.Since(tidied) > 24*time.Hour {
			generation, tidied = now, time.Now()
			r.warn(ctx, "the store cannot be tidied", errors.Join(r.inbox.Load(ctx), r.attendant.TrimLog(ctx, keptLog)))
		}
	}
}
