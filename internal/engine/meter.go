package engine

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"gh-prgenie/cache"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/llm"
)

// ErrBudget stops a model call that nobody asked for.
var ErrBudget = errors.New("unasked model calls are off")

// Budget bounds the model calls that nobody asked for.
type Budget struct {
	DailyTokens int
	// Hosted allows them on a model that may bill for them.
	Hosted bool
}

// Usage is today's spending on unasked calls.
type Usage struct {
	Tokens int `json:"tokens"`
	Limit  int `json:"limit"`
}

// Call is a model call and what it was about. Ref has no number for a whole repository.
type Call struct {
	llm.Call
	Ref forge.Ref `json:"ref"`
}

// Unasked marks work that no person asked for. It waits behind other work,
// stops at the daily token budget, and leaves a fifth of the rate limit alone.
func Unasked(ctx context.Context) context.Context { return forge.InBackground(llm.InBackground(ctx)) }

// Usage returns today's spending on unasked calls.
func (e *Engine) Usage(ctx context.Context) (Usage, error) { return e.model.usage(ctx) }

// Calls returns up to limit of the past week's model calls, newest first.
func (e *Engine) Calls(ctx context.Context, limit int) ([]Call, error) {
	return e.model.calls.Last(ctx, "", limit)
}

// Model asks the model's server what it serves.
func (e *Engine) Model(ctx context.Context) (llm.Info, error) { return e.model.Model.Info(ctx) }

type subjectKey struct{}

// about tells the meter what the calls under ctx are for.
func about(ctx context.Context, ref forge.Ref) context.Context {
	return context.WithValue(ctx, subjectKey{}, ref)
}

// meter is the model as agents get it: every call is logged, and an unasked one
// is charged to the budget.
type meter struct {
	llm.Model
	budget Budget
	now    func() time.Time
	logged func()

	calls *cache.Table[Call]
	// spent is personal, so that clearing the cache refills no budget.
	spent *cache.Table[int]
	// inFlight is the estimate for the unasked calls that have not been charged yet.
	inFlight atomic.Int64
	sequence atomic.Int64
}

func newMeter(d Deps, logged func()) *meter {
	const week = 7 * 24 * time.Hour
	return &meter{
		Model: d.Model, budget: d.Budget, now: d.Now, logged: logged,
		calls: cache.NewTable[Call](d.Store, cache.Fetched, "calls").WithTTL(week),
		spent: cache.NewTable[int](d.Store, cache.Personal, "spent").WithTTL(week),
	}
}

// Info refuses unasked work before anything is fetched for it.
func (m *meter) Info(ctx context.Context) (llm.Info, error) {
	info, err := m.Model.Info(ctx)
	if err != nil || !llm.IsBackground(ctx) {
		return info, err
	}
	if info.Hosted && !m.budget.Hosted {
		return info, fmt.Errorf("%w for a hosted model: ask for each one, or set model.unasked_hosted in your config file", ErrBudget)
	}
	return info, m.afford(ctx, 1)
}

func (m *meter) Complete(ctx context.Context, req llm.Request) (llm.Response, error) {
	if llm.IsBackground(ctx) {
		if _, err := m.Info(ctx); err != nil {
			return llm.Response{}, err
		}
		estimate := int64(llm.Tokens(req.System) + llm.Tokens(req.Prompt()))
		defer m.inFlight.Add(-estimate)
		if err := m.afford(ctx, int(m.inFlight.Add(estimate))); err != nil {
			return llm.Response{}, err
		}
	}
	var calls []llm.Call
	resp, err := m.Model.Complete(llm.WithRecorder(ctx, func(call llm.Call) { calls = append(calls, call) }), req)
	for _, call := range calls {
		// The tokens are spent even if the caller has given up.
		err = errors.Join(err, m.log(context.WithoutCancel(ctx), call))
	}
	return resp, err
}

func (m *meter) afford(ctx context.Context, tokens int) error {
	usage, err := m.usage(ctx)
	if err == nil && usage.Tokens+tokens > usage.Limit {
		return fmt.Errorf("%w until tomorrow, with %d of %d tokens spent: ask for each one, or raise model.daily_tokens in your config file",
			ErrBudget, usage.Tokens, usage.Limit)
	}
	return err
}

func (m *meter) usage(ctx context.Context) (Usage, error) {
	tokens, _, err := m.spent.Get(ctx, m.today())
	return Usage{Tokens: tokens, Limit: m.budget.DailyTokens}, err
}

func (m *meter) log(ctx context.Context, call llm.Call) error {
	defer m.logged()
	ref, _ := ctx.Value(subjectKey{}).(forge.Ref)
	key := fmt.Sprintf("%020d/%09d", m.now().UnixNano(), m.sequence.Add(1))
	if err := m.calls.Put(ctx, key, Call{Call: call, Ref: ref}); err != nil || !call.Background {
		return err
	}
	return m.spent.Update(ctx, m.today(), func(tokens *int, _ bool) error {
		*tokens += call.PromptTokens + call.CompletionTokens
		return nil
	})
}

func (m *meter) today() string { return m.now().Format(time.DateOnly) }
