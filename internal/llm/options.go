package llm

import (
	"cmp"
	"time"
)

// defaultBaseURL is where vLLM listens unless told otherwise.
const defaultBaseURL = "http://localhost:8000/v1"

const (
	defaultModel    = "nvidia/nemotron-3-super-120b-a12b"
	defaultFallback = "meta/llama-3.3-70b-instruct"

	defaultTemperature = 0.3
	defaultMaxTokens   = 1024
	defaultTimeout     = time.Minute
	defaultConcurrency = 4

	// thinkingTokens is the room added for a model that thinks before it answers.
	thinkingTokens = 4096
)

// Options configure a [Client]. Every field may be left zero.
type Options struct {
	BaseURL string
	APIKey  string
	// Provider names the kind of server, such as "vllm" or "dynamo", where its
	// address and its list of models do not give it away.
	Provider string

	// Model defaults to the server's only model, else to Nemotron 3 Super and
	// then Llama 3.3.
	Model string
	// LightModel answers the requests that ask for it.
	LightModel string
	// Fallbacks are tried in order when a model is unavailable.
	Fallbacks []string
	// Window overrides the context size that the server reports.
	Window int

	// Temperature defaults to 0.3, or to what NVIDIA advises for Nemotron 3.
	Temperature *float64
	// MaxTokens overrides the room that each request asks for.
	MaxTokens int
	// Thinking lets a model that can think do so.
	Thinking bool
	// Hints switches the scheduling hints, which are on for a self-hosted server.
	Hints *bool

	// Timeout bounds the wait for an answer, or for the next piece of a stream.
	Timeout time.Duration
	// Concurrency bounds the calls in flight.
	Concurrency int
}

func (o Options) withDefaults() Options {
	o.BaseURL = cmp.Or(o.BaseURL, defaultBaseURL)
	o.Timeout = cmp.Or(o.Timeout, defaultTimeout)
	if o.Concurrency < 1 {
		o.Concurrency = defaultConcurrency
	}
	return o
}
