// Package llm is how agents reach a language model. An agent builds a
// [Request] and gets a typed, validated answer from [Ask], or free text from
// [Model.Complete]. [Client] is the model behind any OpenAI-compatible server.
package llm

import (
	"context"
	"encoding/json"
	"errors"
)

// The ways a call fails. They are wrapped with the cause and the next step.
var (
	// ErrUnavailable is a model that is missing, down, too slow or refusing.
	ErrUnavailable = errors.New("no model is available")
	// ErrOverflow is a prompt that the caller must make smaller.
	ErrOverflow = errors.New("the prompt does not fit the model's window")
	// ErrInvalid is an answer that is empty or outside the schema.
	ErrInvalid = errors.New("the model's answer is not usable")
	// ErrTruncated is an answer that hit the token limit.
	ErrTruncated = errors.New("the model's answer was cut off")
)

// BadAnswer reports whether err says that the model did answer, but to no use.
func BadAnswer(err error) bool { return errors.Is(err, ErrInvalid) || errors.Is(err, ErrTruncated) }

// Model answers requests. It is safe for concurrent use.
type Model interface {
	Complete(ctx context.Context, req Request) (Response, error)
	Info(ctx context.Context) (Info, error)
}

// Info describes a model.
type Info struct {
	Name string `json:"name"`
	// Window is how many tokens a prompt and its answer may have together.
	Window int `json:"window"`
	// Hosted reports that calls may be billed.
	Hosted bool `json:"hosted"`
}

// Class says what kind of work a call is, for the server's scheduler.
type Class string

// The classes of work. A request without one counts as [ClassFinal].
const (
	ClassFirst      Class = "agent.first"      // triage
	ClassFinal      Class = "agent.final"      // review and the tools
	ClassBackground Class = "agent.background" // persona
	ClassBatch      Class = "agent.batch"      // clusters
)

// Request is one question. The prompt is System, Shared and Task in that
// order, so requests that agree on the first two hit the server's prefix cache.
type Request struct {
	// Agent names the asker in metrics, such as "triage".
	Agent string
	Class Class
	// Light asks for the cheaper model, where one is configured.
	Light bool

	// System holds the fixed rules.
	System string
	// Shared is what several agents read alike. It must be byte-stable.
	Shared string
	// Task is what differs by agent. It describes the answer's fields, since a
	// server may enforce a schema without showing it to the model.
	Task string

	// MaxTokens is the room that the answer needs. Zero is the configured default.
	MaxTokens int
	// Schema is set by [Ask]. Without one the answer is free text.
	Schema *Schema
	// Stream, if set, receives the pieces of a free-text answer as they arrive.
	// They are a preview: after a retry, only the response's text is whole.
	Stream func(piece string)
	// NoHints leaves out the scheduling hints, as a baseline to measure them against.
	NoHints bool

	// showSchema spells the schema out in the prompt, in case the server dropped it.
	showSchema bool
}

// Prompt returns the user's message: Shared, then Task.
func (r Request) Prompt() string {
	if r.Shared == "" {
		return r.Task
	}
	return r.Shared + "\n\n" + r.Task
}

// Schema is the shape of a structured answer.
type Schema struct {
	// Name is the tool's name, such as "submit_triage".
	Name string
	JSON json.RawMessage
}

// Response is a whole answer, without the model's thinking.
type Response struct {
	Text string
	// Model names the model that answered, which may be a fallback.
	Model string
}
