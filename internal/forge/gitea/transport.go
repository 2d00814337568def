package gitea

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/allow"
)

const (
	// maxInFlight spares a small server, which runs git for many of its answers.
	maxInFlight    = 8
	requestTimeout = time.Minute
	maxAttempts    = 3
	retryDelay     = 200 * time.Millisecond
)

// transport signs requests to one host, and turns every failure into one of
// package forge's errors. That must happen below the SDK, which keeps only an
// error's text and would quote a proxy's whole page.
type transport struct {
	base     *url.URL
	token    string
	next     http.RoundTripper
	inFlight *semaphore.Weighted
	delay    time.Duration
}

func newTransport(base *url.URL, token string, next http.RoundTripper) *transport {
	return &transport{base: base, token: token, next: next, inFlight: semaphore.NewWeighted(maxInFlight), delay: retryDelay}
}

// defaultTransport keeps a connection for each request in flight.
func defaultTransport() http.RoundTripper {
	standard, ok := http.DefaultTransport.(*http.Transport)
	if !ok {
		return http.DefaultTransport
	}
	standard = standard.Clone()
	standard.MaxIdleConnsPerHost = maxInFlight
	return standard
}

// refusal is an answer that is no success.
type refusal struct {
	error
	status int
}

func (r *refusal) Unwrap() error { return r.error }

func refusedWith(err error, status int) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && r.status == status
}

// RoundTrip repeats a read that a proxy failed, and never a write.
func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL.Scheme != t.base.Scheme || req.URL.Host != t.base.Host {
		return nil, fmt.Errorf("%w: %s points to %s://%s, which gets no token: correct the forge's address", forge.ErrUnreachable, t.base, req.URL.Scheme, req.URL.Host)
	}
	for attempt := 1; ; attempt++ {
		resp, err := t.send(req)
		passing := refusedWith(err, http.StatusBadGateway) || refusedWith(err, http.StatusServiceUnavailable) || refusedWith(err, http.StatusGatewayTimeout)
		if !passing || req.Method != http.MethodGet || attempt == maxAttempts {
			return resp, err
		}
		select {
		case <-req.Context().Done():
			return nil, req.Context().Err()
		case <-time.After(t.delay << (attempt - 1)):
		}
	}
}

// send reads the whole answer, so that one cut short fails here too.
func (t *transport) send(req *http.Request) (*http.Response, error) {
	if err := t.inFlight.Acquire(req.Context(), 1); err != nil {
		return nil, err
	}
	defer t.inFlight.Release(1)
	ctx, cancel := context.WithTimeout(req.Context(), requestTimeout)
	defer cancel()
	var sent atomic.Bool
	signed := req.Clone(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteHeaders: func() { sent.Store(true) }}))
	signed.Header.Set("Authorization", "token "+t.token)
	signed.Header.Set("User-Agent", "gh-prgenie")

	var body []byte
	resp, err := t.next.RoundTrip(signed)
	if err == nil {
		defer resp.Body.Close()
		body, err = io.ReadAll(http.MaxBytesReader(nil, resp.Body, diff.MaxBytes))
	}
	if err != nil {
		return nil, t.unanswered(req, sent.Load(), err)
	}
	if err := t.judge(req, resp, body); err != nil {
		return nil, &refusal{error: err, status: resp.StatusCode}
	}
	resp.Body = io.NopCloser(bytes.NewReader(body))
	return resp, nil
}

func (t *transport) unanswered(req *http.Request, sent bool, err error) error {
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case errors.Is(err, allow.ErrRefused):
		return err
	case sent && req.Method != http.MethodGet:
		return t.uncertain(err.Error())
	case req.Context().Err() != nil:
		return req.Context().Err()
	case tooLarge:
		return fmt.Errorf("%s is over the limit of %d MB", t.subject(req), diff.MaxBytes>>20)
	default:
		return fmt.Errorf("%w: %s (%w): check the network and try again", forge.ErrUnreachable, t.base.Host, err)
	}
}

// judge returns the error that an answer stands for, if any.
func (t *transport) judge(req *http.Request, resp *http.Response, body []byte) error {
	status, write, subject := resp.StatusCode, req.Method != http.MethodGet, t.subject(req)
	// A proxy's sign-in page, for one, succeeds and is neither JSON nor a diff.
	isDiff := strings.HasSuffix(req.URL.Path, ".diff") && !strings.HasPrefix(resp.Header.Get("Content-Type"), "text/html")
	strange := status < http.StatusMultipleChoices && status != http.StatusNoContent && !isDiff && !json.Valid(body)
	switch {
	case (strange || status >= http.StatusInternalServerError) && write:
		return t.uncertain(message(resp, body))
	case strange:
		return fmt.Errorf("%w: %s did not answer as Gitea does: check its address and any proxy", forge.ErrUnreachable, t.base)
	case status < http.StatusMultipleChoices, status < http.StatusBadRequest && !write:
		return nil
	case status < http.StatusBadRequest:
		return fmt.Errorf("%w: %s has moved: use the repository's new name", forge.ErrNotFound, subject)
	case status == http.StatusUnauthorized:
		return fmt.Errorf("%w: %s refused the token: %s", forge.ErrSignIn, t.base.Host, signInAdvice(t.base))
	case status == http.StatusForbidden, status == http.StatusLocked:
		return fmt.Errorf("%w: %s (%s): check the token's scopes and the account's access", forge.ErrForbidden, subject, message(resp, body))
	case status == http.StatusNotFound:
		return fmt.Errorf("%w: %s on %s: check the spelling, and that the token may see it", forge.ErrNotFound, subject, t.base.Host)
	case status == http.StatusTooManyRequests:
		seconds, _ := strconv.ParseUint(resp.Header.Get("Retry-After"), 10, 16)
		return &forge.RateLimitError{Reset: time.Now().Add(cmp.Or(time.Duration(seconds)*time.Second, time.Minute))}
	case status >= http.StatusInternalServerError:
		return fmt.Errorf("%w: %s failed on %s (%s): try again later", forge.ErrUnreachable, t.base.Host, subject, message(resp, body))
	case write:
		return fmt.Errorf("%w: %s: edit the draft or make it again", forge.ErrRejected, message(resp, body))
	default:
		return fmt.Errorf("%s refused to give %s: %s", t.base.Host, subject, message(resp, body))
	}
}

func (t *transport) uncertain(cause string) error {
	return fmt.Errorf("%w: %s may have applied it (%s)", forge.ErrUncertain, t.base.Host, cause)
}

func (t *transport) subject(req *http.Request) string {
	return strings.TrimPrefix(strings.TrimPrefix(req.URL.Path, t.base.Path+apiPath+"/"), "repos/")
}

// message returns Gitea's words for a failure, or else the status.
func message(resp *http.Response, body []byte) string {
	var answer struct{ Message string }
	if json.Unmarshal(body, &answer) != nil || answer.Message == "" {
		return resp.Status
	}
	return fmt.Sprintf("%.500s", answer.Message)
}
