// Package llmtest has scripted models for tests: one in memory, and one behind
// an OpenAI-compatible HTTP server.
package llmtest

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"gh-prgenie/internal/llm"
)

// Model is a scripted [llm.Model]. An answer is a string, sent as it is; an
// error, returned; a func(llm.Request) any, called for the answer; or any other
// value, sent as JSON. A prompt beyond the window is [llm.ErrOverflow].
type Model struct {
	// About is what Info returns. Change it before the first call.
	About llm.Info

	mu       sync.Mutex
	scripts  map[string][]any
	requests []llm.Request
}

// New returns a model with a window of 32,768 tokens that gives the answers in
// order, and then the last one again.
func New(answers ...any) *Model {
	return &Model{
		About:   llm.Info{Name: "scripted", Window: 32768},
		scripts: map[string][]any{"": answers},
	}
}

// On gives the requests of one tool, or else of one agent, their own answers.
func (m *Model) On(name string, answers ...any) *Model {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.scripts[name] = answers
	return m
}

// Requests returns what was asked so far.
func (m *Model) Requests() []llm.Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// Info returns About.
func (m *Model) Info(context.Context) (llm.Info, error) { return m.About, nil }

// Complete gives the next answer.
func (m *Model) Complete(ctx context.Context, req llm.Request) (llm.Response, error) {
	if err := ctx.Err(); err != nil {
		return llm.Response{}, err
	}
	answer := m.next(req)
	if compute, ok := answer.(func(llm.Request) any); ok {
		answer = compute(req)
	}
	text, err := render(answer)
	if err != nil {
		return llm.Response{}, err
	}
	if req.Stream != nil {
		req.Stream(text)
	}
	resp := llm.Response{Text: text, Model: m.About.Name}
	llm.Record(ctx, llm.Estimate(req, resp))
	return resp, nil
}

func (m *Model) next(req llm.Request) any {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, req)
	if need := llm.Estimate(req, llm.Response{}).PromptTokens + req.MaxTokens; need > m.About.Window {
		return fmt.Errorf("%w: %d tokens in a window of %d", llm.ErrOverflow, need, m.About.Window)
	}
	names := []string{req.Agent, ""}
	if req.Schema != nil {
		names = slices.Insert(names, 0, req.Schema.Name)
	}
	for _, name := range names {
		if script := m.scripts[name]; len(script) > 0 {
			m.scripts[name] = script[min(1, len(script)-1):]
			return script[0]
		}
	}
	return fmt.Errorf("%w: nothing is scripted for %q", llm.ErrUnavailable, req.Agent)
}

func render(answer any) (string, error) {
	switch answer := answer.(type) {
	case string:
		return answer, nil
	case error:
		return "", answer
	default:
		raw, err := json.Marshal(answer)
		return string(raw), err
	}
}
