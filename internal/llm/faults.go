package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"
)

var errSlow = errors.New("timed out")

// refusal is an answer with a failing status. Servers agree on neither the
// shape nor the wording of its body, so it is searched as text.
type refusal struct {
	status     int
	body       string
	retryAfter string
}

func asRefusal(err error) *refusal {
	refused, _ := errors.AsType[*refusal](err)
	return refused
}

// refusalInStream returns the refusal that vLLM sends as an event, having answered 200.
func refusalInStream(err error) *refusal {
	if event, ok := errors.AsType[*openai.APIError](err); ok {
		if status, ok := event.Code.(int); ok {
			return &refusal{status: status, body: event.Message}
		}
	}
	return nil
}

func (r *refusal) Error() string {
	var shaped struct {
		Message string
		Error   struct{ Message string }
	}
	// A body of another shape is shown as it is.
	_ = json.Unmarshal([]byte(r.body), &shaped)
	said := strings.TrimSpace(cmp.Or(shaped.Error.Message, shaped.Message, r.body))
	if said == "" || said[0] == '<' {
		return fmt.Sprintf("HTTP %d %s", r.status, http.StatusText(r.status))
	}
	return fmt.Sprintf("HTTP %d %q", r.status, said)
}

func (r *refusal) mentions(phrases ...string) bool {
	body := strings.ToLower(r.body)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(body, phrase) })
}

// passing reports whether the same request may succeed later.
func (r *refusal) passing() bool {
	return r.status == http.StatusTooManyRequests || r.status == http.StatusRequestTimeout ||
		r.status >= http.StatusInternalServerError && r.status != http.StatusNotImplemented
}

// malformed reports whether the server objects to the request's form.
func (r *refusal) malformed() bool {
	return r.status == http.StatusBadRequest || r.status == http.StatusUnprocessableEntity ||
		r.status == http.StatusNotImplemented || r.mentions("no endpoints found that")
}

func (r *refusal) overflow() bool {
	return r.status == http.StatusRequestEntityTooLarge || r.malformed() && r.mentions(
		"context length", "context_length", "context size", "context_size", "context window",
		"prompt is too long", "maximum number of tokens", "maximum model length", "max_model_len")
}

// explain turns a failed exchange into one of the package's errors, with the next step.
func (c *Client) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if isAbsent(err) {
		return fmt.Errorf("%w: nothing answers at %s: start a server there (vllm serve MODEL, or llama-server -m FILE --port 8000), "+
			"or set VLLM_BASE_URL (Ollama: http://localhost:11434/v1); see docs/models.md", ErrUnavailable, c.address())
	}
	cause := err.Error()
	if c.opts.APIKey != "" {
		cause = strings.ReplaceAll(cause, c.opts.APIKey, "[key]")
	}
	cause = Clip(cause, 150)

	kind, next := ErrUnavailable, "check the server's log and VLLM_BASE_URL"
	switch refused := asRefusal(err); {
	case errors.Is(err, errSlow):
		next = fmt.Sprintf("raise LLM_TIMEOUT_SECONDS, now %g", c.opts.Timeout.Seconds())
	case refused == nil:
	case refused.overflow():
		kind, next = ErrOverflow, "set VLLM_CONTEXT_TOKENS to the server's real window"
	case refused.status == http.StatusUnauthorized, refused.status == http.StatusForbidden:
		next = "check VLLM_API_KEY"
	case refused.status == http.StatusNotFound:
		next = "check VLLM_MODEL, and VLLM_BASE_URL, which usually ends in /v1"
	case refused.passing():
		next = "try again later"
	}
	return fmt.Errorf("%w: %s: %s: %s", kind, c.address(), cause, next)
}

// address is the server's, without a password.
func (c *Client) address() string {
	base, err := url.Parse(c.opts.BaseURL)
	if err != nil {
		return "VLLM_BASE_URL"
	}
	return base.Redacted()
}
