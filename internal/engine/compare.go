package engine

import (
	"context"
	"crypto/rand"
	"sync"

	"gh-prgenie/agents/triage"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/llm"
)

// Comparison holds the measured calls of two ways to triage one pull request.
type Comparison struct {
	Model   string  `json:"model"`
	PRGenie Metrics `json:"prgenie"`
	Naive   Metrics `json:"naive"`
}

// Compare triages a pull request afresh, and then the naive way: see
// [triage.RunNaive]. It drafts nothing and keeps no answer. voice is as in [Job].
func (e *Engine) Compare(ctx context.Context, ref forge.Ref, voice string) (Comparison, error) {
	r := &run{Engine: e, Tool: Triage, Ref: ref, Voice: voice}
	ctx = about(ctx, ref)
	if err := r.open(ctx); err != nil {
		return Comparison{}, err
	}
	in, err := r.triageInput(ctx)
	if err != nil {
		return Comparison{}, err
	}
	b, model, err := r.brief(ctx)
	if err != nil {
		return Comparison{}, err
	}
	c, cold := Comparison{Model: model.Name}, coldModel{e.model, rand.Text()[:8]}
	if _, err := triage.Run(recordInto(ctx, &c.PRGenie), cold, b, in); err != nil {
		return Comparison{}, err
	}
	if err := triage.RunNaive(recordInto(ctx, &c.Naive), cold, b, in); err != nil {
		return Comparison{}, err
	}
	return c, nil
}

// coldModel opens every prompt with a mark that the server has not seen.
// Otherwise a triage that has just run would be served from its prefix cache,
// and win by more than it deserves.
type coldModel struct {
	llm.Model
	mark string
}

func (m coldModel) Complete(ctx context.Context, req llm.Request) (llm.Response, error) {
	req.System = m.mark + "\n" + req.System
	return m.Model.Complete(ctx, req)
}

func recordInto(ctx context.Context, metrics *Metrics) context.Context {
	var mu sync.Mutex
	return llm.WithRecorder(ctx, func(call llm.Call) {
		mu.Lock()
		defer mu.Unlock()
		metrics.Calls = append(metrics.Calls, call)
	})
}
