package github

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
	"strings"
	"time"

	"gh-prgenie/internal/forge"
)

const (
	maxAttempts = 3
	firstDelay  = 200 * time.Millisecond
	// maxWait is the longest secondary limit that a read sits out.
	maxWait   = time.Minute
	maxAnswer = 128 << 20
	maxTagged = 4 << 20

	jsonMedia = "application/vnd.github+json"
	diffMedia = "application/vnd.github.diff"
)

type request struct {
	method, url string
	// accept defaults to jsonMedia.
	accept string
	body   any
	etag   string
	// subject says what is asked for, in an error.
	subject  string
	resource resource
	// shrinkable says that the caller can ask for less, so a timeout on GitHub's
	// side is reported as errHeavy and not tried again.
	shrinkable bool
}

type answer struct {
	status int
	header http.Header
	body   []byte
}

// exchange sends a request once. Any status is an answer, and no error.
func (c *Client) exchange(ctx context.Context, s *session, web *http.Client, r request) (answer, error) {
	var body bytes.Buffer
	if r.body != nil {
		if err := json.NewEncoder(&body).Encode(r.body); err != nil {
			return answer{}, err
		}
	}
	req, err := http.NewRequestWithContext(ctx, r.method, r.url, &body)
	if err != nil {
		return answer{}, err
	}
	req.Header.Set("Accept", cmp.Or(r.accept, jsonMedia))
	req.Header.Set("Content-Type", "application/json; charset=utf-8")
	req.Header.Set("User-Agent", "gh-prgenie")
	req.Header.Set("X-GitHub-Api-Version", "2022-11-28")
	if r.etag != "" {
		req.Header.Set("If-None-Match", r.etag)
	}
	resp, err := web.Do(req)
	if err != nil {
		return answer{}, err
	}
	defer resp.Body.Close()
	s.observe(r.resource, resp.Header)
	data, err := io.ReadAll(http.MaxBytesReader(nil, resp.Body, maxAnswer))
	return answer{status: resp.StatusCode, header: resp.Header, body: data}, err
}

// read sends a request that changes nothing, again if that may help.
func (c *Client) read(ctx context.Context, s *session, r request) (answer, error) {
	for attempt := 1; ; attempt++ {
		a, err := c.readOnce(ctx, s, r)
		delay := firstDelay << (attempt - 1)
		var slow *slowDown
		switch {
		case errors.As(err, &slow):
			if delay = slow.wait; delay > maxWait || attempt == maxAttempts {
				return answer{}, slow.giveUp(s)
			}
		case r.shrinkable && (a.status == http.StatusBadGateway || a.status == http.StatusGatewayTimeout):
			return answer{}, errHeavy
		case !isPassing(err) || attempt == maxAttempts:
			return a, err
		}
		if err := c.sleep(ctx, delay); err != nil {
			return answer{}, err
		}
	}
}

func (c *Client) readOnce(ctx context.Context, s *session, r request) (answer, error) {
	if err := s.admit(ctx, r.resource); err != nil {
		return answer{}, err
	}
	web, err := s.client(ctx)
	if err != nil {
		return answer{}, err
	}
	if err := s.inFlight.Acquire(ctx, 1); err != nil {
		return answer{}, err
	}
	defer s.inFlight.Release(1)
	a, err := c.exchange(ctx, s, web, r)
	if err != nil {
		return answer{}, c.networkError(ctx, err)
	}
	return a, c.refusal(r, a)
}

// write sends a write once, in its turn, and decodes the answer into out unless that is nil.
func (c *Client) write(ctx context.Context, repo forge.Repo, method, path string, body, out any) error {
	s, err := c.session(ctx, repo)
	if err != nil {
		return err
	}
	if err := s.writing.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.writing.Release(1)
	if err := errors.Join(c.sleep(ctx, s.pace.Reserve().Delay()), s.admit(context.Background(), restResource)); err != nil {
		return err
	}
	web, err := s.client(ctx)
	if err != nil {
		return err
	}
	r := request{method: method, url: c.repoURL(repo, path), body: body, subject: repo.String() + path, resource: restResource}
	a, err := c.exchange(ctx, s, web, r)
	switch {
	case err != nil && neverApplied(err):
		return c.networkError(ctx, err)
	case err != nil:
		return c.uncertain(err)
	case a.status >= http.StatusInternalServerError:
		return c.uncertain(errors.New(a.message()))
	}
	var slow *slowDown
	if err := c.refusal(r, a); errors.As(err, &slow) {
		return slow.giveUp(s)
	} else if err != nil || out == nil {
		return err
	}
	if err := json.Unmarshal(a.body, out); err != nil {
		return c.uncertain(err)
	}
	return nil
}

// get reads a path below a repository through REST, conditionally where it can.
func (c *Client) get(ctx context.Context, repo forge.Repo, path, accept string) ([]byte, error) {
	s, err := c.session(ctx, repo)
	if err != nil {
		return nil, err
	}
	r := request{method: http.MethodGet, url: c.repoURL(repo, path), accept: accept, subject: repo.String() + path, resource: restResource}
	key := accept + " " + r.url
	var known Tagged
	if c.etags != nil {
		known, _, _ = c.etags.Get(ctx, key) // without the store, the read is merely dearer
		r.etag = known.ETag
	}
	a, err := c.read(ctx, s, r)
	if err != nil {
		return nil, err
	}
	if a.status == http.StatusNotModified {
		return known.Body, nil
	}
	if etag := a.header.Get("ETag"); c.etags != nil && etag != "" && len(a.body) <= maxTagged {
		_ = c.etags.Put(ctx, key, Tagged{ETag: etag, Body: a.body}) // as above
	}
	return a.body, nil
}

func (c *Client) getJSON(ctx context.Context, repo forge.Repo, path string, out any) error {
	body, err := c.get(ctx, repo, path, jsonMedia)
	if err != nil {
		return err
	}
	return c.decode(body, out)
}

func (c *Client) decode(body []byte, out any) error {
	if err := json.Unmarshal(body, out); err != nil {
		return fmt.Errorf("%w: %s did not answer as GitHub does (%w): check the host name and any proxy", forge.ErrUnreachable, c.host, err)
	}
	return nil
}

func (c *Client) repoURL(repo forge.Repo, path string) string {
	return c.urls.rest() + "/repos" + repoPath(repo) + path
}

func repoPath(repo forge.Repo) string {
	return "/" + url.PathEscape(repo.Owner) + "/" + url.PathEscape(repo.Name)
}

// escapePath escapes a file's path, and keeps its slashes.
func escapePath(path string) string {
	return strings.ReplaceAll(url.PathEscape(path), "%2F", "/")
}
