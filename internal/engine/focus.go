package engine

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"gh-prgenie/agents/trust"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/llm"
)

const (
	// settleFor is how long the selection must rest, so that scrolling past costs no call.
	settleFor = 250 * time.Millisecond
	// retryAfter is how long a failed background triage is left alone.
	retryAfter = time.Minute
)

// Triaging is the state of a pull request's triage in the background.
type Triaging struct {
	Running bool
	// Err is why there is none, such as [llm.ErrUnavailable] or [ErrBudget].
	Err error
}

// attention is what the person is looking at, and how its triage is going.
type attention struct {
	wake chan struct{}

	mu    sync.Mutex
	focus []forge.Ref
	tries map[string]try
}

// try is the last background triage of a pull request.
type try struct {
	Triaging
	// version is the pull request's UpdatedAt and head at the time.
	version string
	at      time.Time
}

// Focus names the pull requests that [Engine.Watch] should triage, the most wanted first. It does not block.
func (e *Engine) Focus(refs ...forge.Ref) {
	e.attention.mu.Lock()
	defer e.attention.mu.Unlock()
	if !slices.Equal(e.attention.focus, refs) {
		e.attention.focus = refs
		signal(e.attention.wake)
	}
}

// Triaging returns the state of a pull request's triage in the background. It does not block.
func (e *Engine) Triaging(ref forge.Ref) Triaging { return e.attention.last(ref).Triaging }

// triageFocused triages what is in focus, one pull request at a time.
func (e *Engine) triageFocused(ctx context.Context) {
	var rested <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-e.attention.wake:
			rested = time.After(settleFor)
		case <-rested:
			if slices.ContainsFunc(e.attention.focused(), func(ref forge.Ref) bool { return e.triageIfDue(ctx, ref) }) {
				rested = time.After(0) // The focus may have moved meanwhile.
			}
		}
	}
}

// triageIfDue reports whether it tried to triage the pull request.
func (e *Engine) triageIfDue(ctx context.Context, ref forge.Ref) bool {
	row, err := e.row(ctx, ref)
	if err != nil || row.Trust.Level == trust.Unknown {
		return false
	}
	now, version, last := e.now(), row.UpdatedAt.String()+row.HeadSHA, e.attention.last(ref)
	if last.version == version && (last.Err == nil || now.Sub(last.at) < retryAfter) {
		return false
	}
	e.attention.set(ref, try{Running: true})
	e.changed(ref, TopicDrafts)
	e.attention.set(ref, try{Err: e.triageUnasked(ctx, ref), version: version, at: now})
	e.changed(ref, TopicDrafts)
	return true
}

// triageUnasked triages a head once: a draft that was sent or dropped does not come back until the next push.
func (e *Engine) triageUnasked(ctx context.Context, ref forge.Ref) error {
	pull, _, err := e.mirror.Pull(ctx, ref)
	if err != nil {
		return err
	}
	if last, _, err := e.Last(ctx, ref, Triage); err != nil || last.HeadSHA == pull.HeadSHA {
		return err
	}
	policy, err := e.policies.Cached(ctx, ref.Repo)
	if err != nil {
		return err
	}
	if reason, ignored := policy.Settings.Ignore.Pull(pull); ignored {
		return errors.New("not triaged unasked, since " + reason)
	}
	if _, err := e.model.Info(ctx); err != nil {
		return err
	}
	// The persona is part of the prompt: learning it later would cost every triage again.
	if err := e.personaIfDue(ctx, ref.Repo, ""); errors.Is(err, llm.ErrUnavailable) {
		return err
	}
	_, err = e.Run(ctx, Job{Tool: Triage, Ref: ref})
	return err
}

func (a *attention) focused() []forge.Ref {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.focus
}

func (a *attention) last(ref forge.Ref) try {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.tries[ref.Key()]
}

func (a *attention) set(ref forge.Ref, t try) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.tries = made(a.tries)
	a.tries[ref.Key()] = t
}
