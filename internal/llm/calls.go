package llm

import (
	"context"
	"time"
)

// Call measures one exchange with a model.
type Call struct {
	Agent string    `json:"agent"`
	Model string    `json:"model"`
	At    time.Time `json:"at"`
	// LatencyMS leaves out the wait for a free slot.
	LatencyMS    int64 `json:"latency_ms"`
	PromptTokens int   `json:"prompt_tokens"`
	// CachedTokens is nil where the server does not report it.
	CachedTokens     *int `json:"cached_tokens"`
	CompletionTokens int  `json:"completion_tokens"`
	// Background reports that the call was made under [InBackground].
	Background bool `json:"background,omitempty"`
	// Warning says why the answer deserves less trust.
	Warning string `json:"warning,omitempty"`
}

type (
	recorderKey   struct{}
	backgroundKey struct{}
)

// WithRecorder returns a context whose calls are reported to record, and to
// the recorders that ctx already has. Parallel calls report in parallel.
func WithRecorder(ctx context.Context, record func(Call)) context.Context {
	return context.WithValue(ctx, recorderKey{}, func(call Call) {
		record(call)
		Record(ctx, call)
	})
}

// Record reports a call to the context's recorders. A [Model] does so for
// every answer that cost tokens, usable or not.
func Record(ctx context.Context, call Call) {
	if record, ok := ctx.Value(recorderKey{}).(func(Call)); ok {
		call.Background = call.Background || IsBackground(ctx)
		record(call)
	}
}

// InBackground marks work that nobody is waiting for. Its calls queue behind
// the others, here and on the server.
func InBackground(ctx context.Context) context.Context {
	return context.WithValue(ctx, backgroundKey{}, true)
}

// IsBackground reports whether ctx comes from [InBackground].
func IsBackground(ctx context.Context) bool { return ctx.Value(backgroundKey{}) != nil }

// Estimate measures an exchange for which no server counted the tokens.
func Estimate(req Request, resp Response) Call {
	return Call{
		Agent:            req.Agent,
		Model:            resp.Model,
		At:               time.Now(),
		PromptTokens:     Tokens(req.System) + Tokens(req.Prompt()),
		CompletionTokens: Tokens(resp.Text),
	}
}
