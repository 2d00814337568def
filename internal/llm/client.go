package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// Client is a [Model] behind an OpenAI-compatible server.
type Client struct {
	opts  Options
	http  *http.Client
	slots *slots

	// discovering guards server, and unlike a mutex can be waited for with a context.
	discovering chan struct{}
	server      *server

	// dialects holds, by model, the dialect that last worked.
	dialects sync.Map
}

// New returns a client. It reaches no server until it is used, and reports bad
// options then, so that whatever needs no model still works.
func New(opts Options) *Client {
	opts = opts.withDefaults()
	opts.BaseURL = strings.TrimRight(opts.BaseURL, "/")
	return &Client{
		opts: opts,
		// A prompt goes to the configured address and nowhere else.
		http:        &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
		slots:       newSlots(opts.Concurrency),
		discovering: make(chan struct{}, 1),
	}
}

// Info describes the main model. Its first success costs one request.
func (c *Client) Info(ctx context.Context) (Info, error) {
	s, err := c.discover(ctx)
	if err != nil {
		return Info{}, err
	}
	return Info{Name: s.models[0], Window: c.window(s, s.models[0]), Hosted: s.hosted}, nil
}

// Complete waits for a free slot, then asks each model in turn until one is available.
func (c *Client) Complete(ctx context.Context, req Request) (Response, error) {
	s, err := c.discover(ctx)
	if err != nil {
		return Response{}, err
	}
	release, err := c.slots.acquire(ctx, IsBackground(ctx))
	if err != nil {
		return Response{}, err
	}
	defer release()

	light := req.Light && c.opts.LightModel != ""
	models := s.models
	if light {
		models = slices.Concat([]string{c.opts.LightModel}, models)
	}
	var failures []error
	for i, model := range models {
		text, err := c.answer(ctx, c.plan(ctx, s, model, req))
		if err == nil {
			return Response{Text: text, Model: model}, nil
		}
		// Prompts are packed for the main model, whose window may be the larger.
		outgrown := light && i == 0 && errors.Is(err, ErrOverflow)
		if !errors.Is(err, ErrUnavailable) && !outgrown {
			return Response{}, err
		}
		if !outgrown && !slices.ContainsFunc(failures, func(e error) bool { return e.Error() == err.Error() }) {
			failures = append(failures, err)
		}
		req.Stream = nil
	}
	return Response{}, errors.Join(failures...)
}

// plan decides how to put a request to one model.
func (c *Client) plan(ctx context.Context, s *server, model string, req Request) plan {
	req.Class = cmp.Or(req.Class, ClassFinal)
	req.MaxTokens = cmp.Or(req.MaxTokens, defaultMaxTokens)
	p := plan{
		Request: req,
		mode:    s.mode, reasoner: isReasoner(model),
		provider:    &s.provider,
		model:       model,
		temperature: c.opts.Temperature,
		thinking:    c.opts.Thinking,
		hints:       !req.NoHints && *cmp.Or(c.opts.Hints, new(!s.hosted)),
		urgent:      req.Class.interactive() && !IsBackground(ctx),
	}
	if known, ok := c.dialects.Load(model); ok {
		p.dialect = known.(dialect)
	}
	p.room = c.window(s, model) - Estimate(req, Response{}).PromptTokens
	p.limit = cmp.Or(c.opts.MaxTokens, req.MaxTokens)
	if p.thinking || p.reasoner {
		p.limit += thinkingTokens
	}
	// The caller left room for its own MaxTokens. More is given only where it fits.
	p.limit = min(p.limit, max(p.room-Margin, req.MaxTokens))
	return p
}

// answer gets a whole answer from one model, retrying once if it is cut off.
func (c *Client) answer(ctx context.Context, p plan) (string, error) {
	if p.provider.clips && p.room < p.limit {
		return "", fmt.Errorf("%w, and Ollama would cut it silently: raise OLLAMA_CONTEXT_LENGTH and VLLM_CONTEXT_TOKENS", ErrOverflow)
	}
	got, err := c.negotiate(ctx, &p)
	if err == nil && got.cut {
		if more := min(2*p.limit, p.room-Margin); more > p.limit || p.thinking {
			p.limit, p.thinking, p.Stream = max(more, p.limit), false, nil
			got, err = c.negotiate(ctx, &p)
		}
	}
	switch {
	case err != nil:
		return "", c.explain(ctx, fmt.Errorf("asking %s: %w", p.model, err))
	case got.cut:
		return "", fmt.Errorf("%w at %d tokens: raise LLM_MAX_TOKENS, or use a model with a larger window", ErrTruncated, p.limit)
	case got.text == "" && p.Schema == nil:
		return "", fmt.Errorf("%w: %s said nothing: try again", ErrInvalid, p.model)
	}
	return got.text, nil
}

// negotiate sends the plan, giving up what the server refuses until it is
// accepted, and remembers the dialect that was.
func (c *Client) negotiate(ctx context.Context, p *plan) (reply, error) {
	learnt := false
	for {
		got, err := c.exchange(ctx, *p)
		if err != nil {
			if refused := asRefusal(err); refused == nil || !p.concede(refused) {
				return reply{}, err
			}
			learnt = true
			continue
		}
		if p.Schema != nil && !got.cut && !strings.HasPrefix(got.text, "{") {
			p.unenforced, learnt = true, true
		}
		if learnt {
			c.dialects.Store(p.model, p.dialect)
		}
		return got, nil
	}
}
