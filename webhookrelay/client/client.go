// Package client talks to a relay: it follows the event stream for a console,
// and reads and decides the relay's drafts for the commands.
package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"gh-prgenie/internal/forge"
	"gh-prgenie/nemoclaw"
)

const (
	// callTime bounds a call. Renewing a draft, which asks the model, is the longest.
	callTime  = 10 * time.Minute
	maxAnswer = 256 << 20
	// maxPage is the longest page of the log that a relay gives.
	maxPage = 1000
)

// Client is a client of one relay. Its methods on drafts and the log are those of the engine.
type Client struct {
	base, token string
	http        *http.Client
	// serving has the keys of the relay's repositories while its stream is open.
	serving atomic.Pointer[map[string]bool]
}

// New returns a client of the relay at a URL. It makes no request until it is used.
func New(baseURL, token string, transport http.RoundTripper) *Client {
	return &Client{base: strings.TrimSuffix(baseURL, "/"), token: token, http: &http.Client{
		Transport:     transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Drafts returns the drafts that wait in a repository, or in all for the zero Repo.
func (c *Client) Drafts(ctx context.Context, repo forge.Repo) (drafts []nemoclaw.Draft, err error) {
	err = c.call(ctx, http.MethodGet, "/api/drafts?"+scope(repo).Encode(), nil, &drafts)
	return drafts, err
}

// Draft returns one draft.
func (c *Client) Draft(ctx context.Context, id string) (draft nemoclaw.Draft, err error) {
	err = c.call(ctx, http.MethodGet, "/api/draft?id="+url.QueryEscape(id), nil, &draft)
	return draft, err
}

// EditDraft replaces the text of the draft's post at index.
func (c *Client) EditDraft(ctx context.Context, id string, index int, text string) (draft nemoclaw.Draft, err error) {
	edit := struct {
		ID    string `json:"id"`
		Index int    `json:"index"`
		Text  string `json:"text"`
	}{id, index, text}
	err = c.call(ctx, http.MethodPost, "/api/drafts/edit", edit, &draft)
	return draft, err
}

// Renew brings a stale draft up to the pull request's head.
func (c *Client) Renew(ctx context.Context, id string) (draft nemoclaw.Draft, err error) {
	err = c.call(ctx, http.MethodPost, "/api/drafts/renew", map[string]string{"id": id}, &draft)
	return draft, err
}

// Send approves a draft that was previewed. The receipt is good with an error too.
func (c *Client) Send(ctx context.Context, a nemoclaw.Approval) (receipt nemoclaw.Receipt, err error) {
	err = c.call(ctx, http.MethodPost, "/api/drafts/send", map[string]string{"id": a.ID, "hash": a.Hash, "by": a.By}, &receipt)
	return receipt, err
}

// DropDraft throws a draft away.
func (c *Client) DropDraft(ctx context.Context, id, by string) error {
	return c.call(ctx, http.MethodPost, "/api/drafts/drop", map[string]string{"id": id, "by": by}, &struct{}{})
}

// Log returns a page of what was sent, refused or dropped, newest first.
func (c *Client) Log(ctx context.Context, q nemoclaw.LogQuery) ([]nemoclaw.Entry, error) {
	all := []nemoclaw.Entry{}
	for query := scope(q.Repo); ; q.Before = all[len(all)-1].ID {
		size := maxPage
		if q.Limit > 0 {
			size = min(size, q.Limit-len(all))
		}
		query.Set("limit", strconv.Itoa(size))
		query.Set("before", q.Before)
		var page []nemoclaw.Entry
		err := c.call(ctx, http.MethodGet, "/api/log?"+query.Encode(), nil, &page)
		if all = append(all, page...); err != nil || len(page) < size || len(all) == q.Limit {
			return all, err
		}
	}
}

func scope(repo forge.Repo) url.Values {
	if repo == (forge.Repo{}) {
		return url.Values{}
	}
	return url.Values{"repo": {"https://" + repo.Host + "/" + repo.String()}}
}

func (c *Client) call(ctx context.Context, method, path string, body, answer any) error {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	resp, err := c.request(ctx, method, path, body)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	text, err := io.ReadAll(io.LimitReader(resp.Body, maxAnswer))
	if err == nil {
		err = json.Unmarshal(text, answer)
	}
	if resp.StatusCode != http.StatusOK {
		return refused(resp, text)
	}
	if err != nil {
		return fmt.Errorf("read the relay's answer (is PRGENIE_RELAY_URL right?): %w", err)
	}
	return nil
}

func (c *Client) request(ctx context.Context, method, path string, body any) (*http.Response, error) {
	if c.base == "" {
		return nil, errors.New("no relay is named: set PRGENIE_RELAY_URL and PRGENIE_RELAY_TOKEN")
	}
	var payload bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&payload).Encode(body); err != nil {
			return nil, err
		}
	}
	req, err := http.NewRequestWithContext(ctx, method, c.base+path, &payload)
	if err != nil {
		return nil, fmt.Errorf("check PRGENIE_RELAY_URL: %w", err)
	}
	req.Header.Set("Authorization", "Bearer "+c.token)
	req.Header.Set("Content-Type", "application/json")
	resp, err := c.http.Do(req)
	if err != nil {
		return nil, fmt.Errorf("cannot reach the relay that PRGENIE_RELAY_URL names: %w", err)
	}
	return resp, nil
}

// relayError is a relay's refusal, in its own words.
type relayError struct {
	text string
	kind error
}

func (e relayError) Error() string { return "the relay says: " + e.text }
func (e relayError) Unwrap() error { return e.kind }

func refused(resp *http.Response, body []byte) error {
	var answer struct{ Error string }
	_ = json.Unmarshal(body, &answer) // a proxy's page has only its status to tell
	kinds := map[int]error{
		http.StatusUnauthorized: forge.ErrSignIn, http.StatusConflict: nemoclaw.ErrStale, http.StatusGone: nemoclaw.ErrNoDraft,
	}
	return relayError{text: cmp.Or(answer.Error, resp.Status), kind: kinds[resp.StatusCode]}
}
