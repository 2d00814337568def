package llm

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/sashabaranov/go-openai"
)

// mode is a way to ask for a structured answer, the most reliable first.
type mode int

const (
	modeSchema mode = iota
	modeTool
	modeJSON
	modePrompt
)

// dialect is what one model on one server turned out to accept.
type dialect struct {
	mode mode
	// noHints and noFields record refusals of the scheduling hints, and of every
	// body field that is particular to a provider.
	noHints, noFields bool
	// noBudget records that the server was not set up to limit thinking.
	noBudget bool
	// reasoner is a model that takes no temperature and no max_tokens.
	reasoner bool
	// unenforced records that the server took a schema and did not keep to it.
	unenforced bool
}

// plan is a request with everything decided that its HTTP form needs.
type plan struct {
	Request
	dialect
	provider    *provider
	model       string
	temperature *float64
	// room is what the prompt leaves of the window; limit is the answer's share.
	room, limit             int
	thinking, hints, urgent bool
}

func (c Class) interactive() bool { return c == ClassFirst || c == ClassFinal }

// expected guesses the answer's length: askers leave about twice the room they need.
func (p plan) expected() int { return p.MaxTokens / 2 }

func isReasoner(model string) bool {
	return slices.ContainsFunc([]string{"o1", "o3", "o4", "gpt-5", "gpt-6"}, func(family string) bool {
		return strings.HasPrefix(model, family)
	})
}

// concede gives up the part of the plan that the server most likely refused,
// and reports whether there was one left.
func (p *plan) concede(r *refusal) bool {
	if !r.malformed() || r.overflow() {
		return false
	}
	canStep := p.Schema != nil && p.mode < modePrompt
	switch {
	case !p.reasoner && r.mentions("use 'max_completion_tokens'"):
		p.reasoner = true
	case !p.noBudget && r.mentions("thinking_token_budget"):
		p.noBudget = true
	case canStep && r.mentions("response_format", "schema", "tool", "grammar", "guided", "structured"):
		p.mode++
	case p.hints && !p.noHints:
		p.noHints = true
	case p.provider.fields != nil && !p.noFields:
		p.noFields = true
	case canStep:
		p.mode++
	default:
		return false
	}
	return true
}

// wire returns the request's body, the fields to add to it, and its headers.
func (p plan) wire() (openai.ChatCompletionRequest, extras, http.Header) {
	body := openai.ChatCompletionRequest{Model: p.model, Messages: p.messages()}
	p.structure(&body)

	var more extras
	switch {
	case p.reasoner:
		body.MaxCompletionTokens = p.limit
	case strings.Contains(strings.ToLower(p.model), "nemotron") && p.temperature == nil:
		more.MaxTokens, body.TopP, more.Temperature = p.limit, 0.95, new(1.0)
	default:
		more.MaxTokens, more.Temperature = p.limit, cmp.Or(p.temperature, new(defaultTemperature))
	}
	p.hints = p.hints && !p.noHints
	if p.provider.fields != nil && !p.noFields {
		p.provider.fields(&more, p)
	}
	return body, more, p.headers()
}

func (p plan) messages() []openai.ChatCompletionMessage {
	prompt := p.Prompt()
	if p.Schema != nil && (p.mode >= modeJSON || p.unenforced || p.showSchema) {
		prompt += "\n\nAnswer with one JSON object, and nothing else, that fits this JSON Schema:\n" + string(p.Schema.JSON)
	}
	user := openai.ChatCompletionMessage{Role: openai.ChatMessageRoleUser, Content: prompt}
	if p.System == "" {
		return []openai.ChatCompletionMessage{user}
	}
	return []openai.ChatCompletionMessage{{Role: openai.ChatMessageRoleSystem, Content: p.System}, user}
}

func (p plan) structure(body *openai.ChatCompletionRequest) {
	if p.Schema == nil {
		return
	}
	switch p.mode {
	case modeSchema:
		body.ResponseFormat = &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: p.Schema.Name, Schema: p.Schema.JSON, Strict: true},
		}
	case modeTool:
		// llama.cpp reads a named choice as "auto", so the only tool is "required".
		body.ToolChoice = "required"
		body.Tools = []openai.Tool{{
			Type:     openai.ToolTypeFunction,
			Function: &openai.FunctionDefinition{Name: p.Schema.Name, Description: "Submit the answer.", Parameters: p.Schema.JSON},
		}}
	case modeJSON:
		body.ResponseFormat = &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONObject}
	case modePrompt:
	}
}

func (p plan) headers() http.Header {
	if !p.hints {
		return nil
	}
	priority, sensitive := "low", "0"
	if p.Class.interactive() {
		priority = "high"
	}
	if p.urgent {
		sensitive = "1"
	}
	return http.Header{
		"X-Nvext-Priority":          {priority},
		"X-Nvext-Predicted-Osl":     {strconv.Itoa(p.expected())},
		"X-Nvext-Latency-Sensitive": {sensitive},
		"X-Nvext-Request-Class":     {string(p.Class)},
	}
}
