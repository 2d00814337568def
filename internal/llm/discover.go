package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// server is what discovery found out.
type server struct {
	provider
	// models are the main model and its fallbacks.
	models  []string
	listing []listed
}

// listed is an entry of GET /models, with the size under each server's name for it.
type listed struct {
	ID            string `json:"id"`
	OwnedBy       string `json:"owned_by"`
	MaxModelLen   int    `json:"max_model_len"`
	ContextLength int    `json:"context_length"`
	ContextWindow int    `json:"context_window"`
	Meta          struct {
		Context int `json:"n_ctx"`
	} `json:"meta"`
}

// entry returns the listing of a model. A server with one model may take any
// name for it.
func (s *server) entry(model string) (listed, bool) {
	if i := slices.IndexFunc(s.listing, func(m listed) bool { return m.ID == model }); i >= 0 {
		return s.listing[i], true
	}
	if len(s.listing) == 1 {
		return s.listing[0], false
	}
	return listed{}, false
}

func (c *Client) window(s *server, model string) int {
	m, _ := s.entry(model)
	return cmp.Or(c.opts.Window, m.MaxModelLen, m.ContextLength, m.ContextWindow, m.Meta.Context, s.window)
}

// discover asks the server what it serves. Only success is kept, so a server
// that starts later is found.
func (c *Client) discover(ctx context.Context) (*server, error) {
	select {
	case c.discovering <- struct{}{}:
		defer func() { <-c.discovering }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if c.server != nil {
		return c.server, nil
	}
	base, err := url.Parse(c.opts.BaseURL)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, fmt.Errorf("%w: VLLM_BASE_URL is not an address such as %s", ErrUnavailable, defaultBaseURL)
	}
	s := &server{}
	if s.listing, err = c.list(ctx); err != nil {
		return nil, c.explain(ctx, err)
	}
	if s.models, err = c.choose(s); err != nil {
		return nil, err
	}
	main, _ := s.entry(s.models[0])
	s.provider = recognise(base, main.OwnedBy)
	if c.opts.Provider != "" {
		if s.provider, err = providerNamed(c.opts.Provider); err != nil {
			return nil, err
		}
	}
	// A local Ollama passes its "cloud" models on to a paid service.
	s.hosted = s.hosted || slices.ContainsFunc(append([]string{c.opts.LightModel}, s.models...), func(name string) bool {
		return strings.HasSuffix(name, "cloud")
	})
	c.server = s
	return s, nil
}

// list returns the server's models. Some servers and keys cannot list them,
// which does no harm once the user has named one.
func (c *Client) list(ctx context.Context) ([]listed, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.opts.Timeout, errSlow)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, c.opts.BaseURL+"/models", nil)
	if err != nil {
		return nil, err
	}
	if c.opts.APIKey != "" {
		req.Header.Set("Authorization", "Bearer "+c.opts.APIKey)
	}
	resp, err := transport{client: c.http}.Do(req)
	if refused := asRefusal(err); refused != nil && !refused.passing() && c.opts.Model != "" {
		return nil, nil
	}
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	defer resp.Body.Close()
	var page struct {
		Data []listed `json:"data"`
	}
	if err := json.NewDecoder(resp.Body).Decode(&page); err != nil {
		return nil, fmt.Errorf("its list of models is unreadable: %w", err)
	}
	return page.Data, nil
}

// choose returns the main model and its fallbacks.
func (c *Client) choose(s *server) ([]string, error) {
	var models []string
	switch {
	case c.opts.Model != "":
		models = []string{c.opts.Model}
	case len(s.listing) == 1:
		models = []string{s.listing[0].ID}
	default:
		models = slices.DeleteFunc([]string{defaultModel, defaultFallback}, func(name string) bool {
			_, served := s.entry(name)
			return !served
		})
	}
	if len(models) > 0 {
		return append(models, c.opts.Fallbacks...), nil
	}
	if len(s.listing) == 0 {
		return nil, fmt.Errorf("%w: %s serves no model: load one, or name one in VLLM_MODEL", ErrUnavailable, c.address())
	}
	var names []string
	for _, m := range s.listing[:min(5, len(s.listing))] {
		names = append(names, m.ID)
	}
	return nil, fmt.Errorf("%w: %s serves %d models: name one in VLLM_MODEL, such as %q", ErrUnavailable, c.address(), len(s.listing), names)
}
