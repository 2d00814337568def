package github

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/allow"
)

// errHeavy says that GitHub gave up on a query, which may work when made smaller.
var errHeavy = errors.New("the query took too long")

// statusError is a refusal, with the status that some callers act on.
type statusError struct {
	error
	status int
}

func (e *statusError) Unwrap() error { return e.error }

func statusOf(err error) int {
	if refused, ok := errors.AsType[*statusError](err); ok {
		return refused.status
	}
	return 0
}

// slowDown is a secondary rate limit.
type slowDown struct{ wait time.Duration }

func (e *slowDown) Error() string { return "slow down for " + e.wait.String() }

func (e *slowDown) giveUp(s *session) error {
	until := time.Now().Add(e.wait)
	s.pause(until)
	return &forge.RateLimitError{Reset: until}
}

// refusal returns the error that an answer stands for, if any.
func (c *Client) refusal(r request, a answer) error {
	if a.status < http.StatusBadRequest {
		if r.resource == graphQLResource {
			return graphQLLimit(a)
		}
		return nil
	}
	message := a.message()
	if a.status == http.StatusTooManyRequests || a.status == http.StatusForbidden && (mentionsLimit(message) || a.header.Get("Retry-After") != "") {
		return limitError(a.header, message)
	}
	var err error
	switch {
	case a.status == http.StatusUnauthorized:
		err = fmt.Errorf("%w: %s refused the credentials (%s): %s", forge.ErrSignIn, c.host, message, c.signInAdvice())
	case a.status == http.StatusForbidden:
		err = c.forbidden(r.subject, message)
	case a.status == http.StatusNotFound && r.method != http.MethodGet && r.resource != graphQLResource:
		err = fmt.Errorf("%w: %s (%s): check that it still exists and that the token has write access", forge.ErrNotFound, r.subject, message)
	case a.status == http.StatusNotFound || a.status == http.StatusGone:
		err = c.notFound(r.subject)
	case a.status >= http.StatusInternalServerError:
		err = fmt.Errorf("%w: %s answered %s: try again later", forge.ErrUnreachable, c.host, message)
	case r.method != http.MethodGet && r.resource != graphQLResource:
		err = rejected(message)
	default:
		err = fmt.Errorf("%s refused to give %s: %s", c.host, r.subject, message)
	}
	return &statusError{error: err, status: a.status}
}

func (c *Client) signInAdvice() string {
	if c.app != nil {
		return "check GITHUB_APP_ID, GITHUB_PRIVATE_KEY_PATH and this machine's clock"
	}
	return fmt.Sprintf("run `gh auth login --hostname %s`, or renew the token", c.host)
}

func (c *Client) forbidden(subject, message string) error {
	advice := "use a token with enough access (`gh auth status` shows its scopes)"
	if c.app != nil {
		advice = "grant the App this permission in its settings"
	}
	return fmt.Errorf("%w: %s (%s): %s", forge.ErrForbidden, subject, message, advice)
}

func (c *Client) notFound(subject string) error {
	return fmt.Errorf("%w: %s on %s: check the spelling, and that this sign-in may see it", forge.ErrNotFound, subject, c.host)
}

func rejected(message string) error {
	advice := "edit the draft or make it again"
	if strings.Contains(strings.ToLower(message), "one pending review") {
		advice = "submit or discard your own pending review on the web first"
	}
	return fmt.Errorf("%w: %s: %s", forge.ErrRejected, message, advice)
}

func (c *Client) uncertain(cause error) error {
	return fmt.Errorf("%w: %s may have applied it (%w)", forge.ErrUncertain, c.host, cause)
}

func mentionsLimit(message string) bool {
	return strings.Contains(strings.ToLower(message), "rate limit")
}

// limitError tells the hourly limit, which is too long to wait for, from a secondary one.
func limitError(header http.Header, message string) error {
	if seconds, err := strconv.ParseUint(header.Get("Retry-After"), 10, 16); err == nil {
		return &slowDown{wait: time.Duration(seconds) * time.Second}
	}
	if q, ok := quotaOf(header); ok && (q.remaining == 0 || strings.HasPrefix(message, "API rate limit")) {
		return &forge.RateLimitError{Reset: q.reset}
	}
	return &slowDown{wait: time.Minute}
}

// graphQLLimit finds a rate limit in an answer, which GraphQL reports with status 200.
func graphQLLimit(a answer) error {
	// Such an answer is short, so long ones need not be decoded twice.
	const maxLimitAnswer = 4 << 10
	var body struct{ Errors []queryError }
	if len(a.body) > maxLimitAnswer || json.Unmarshal(a.body, &body) != nil {
		return nil //nolint:nilerr // the caller decodes the answer, and reports what is wrong with it
	}
	for _, e := range body.Errors {
		if strings.HasPrefix(e.Type, "RATE_LIMIT") || len(e.Path) == 0 && mentionsLimit(e.Message) {
			return limitError(a.header, e.Message)
		}
	}
	return nil
}

// message returns GitHub's words for a failure. A proxy's HTML page has none.
func (a answer) message() string {
	var body struct {
		Message string
		Errors  []json.RawMessage
	}
	if json.Unmarshal(a.body, &body) != nil || body.Message == "" {
		return fmt.Sprintf("%d %s", a.status, http.StatusText(a.status))
	}
	words := []string{body.Message}
	for _, raw := range body.Errors {
		var text string
		var detail struct{ Message, Field, Code string }
		if json.Unmarshal(raw, &text) != nil && json.Unmarshal(raw, &detail) == nil {
			text = cmp.Or(detail.Message, detail.Field+" "+detail.Code)
		}
		words = append(words, text)
	}
	return fmt.Sprintf("%.500s", strings.Join(strings.Fields(strings.Join(words, "; ")), " "))
}

// networkError explains a request that got no answer.
func (c *Client) networkError(ctx context.Context, err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, allow.ErrRefused):
		return err
	case errors.Is(err, errRedirected):
		return fmt.Errorf("%w: %s points somewhere else: if the repository was renamed or moved, use its new name", forge.ErrNotFound, c.host)
	default:
		return fmt.Errorf("%w: %s (%w): check the network and try again", forge.ErrUnreachable, c.host, err)
	}
}

// neverApplied reports whether a request failed before GitHub could act on it.
func neverApplied(err error) bool {
	var op *net.OpError
	var certificate *tls.CertificateVerificationError
	return errors.Is(err, allow.ErrRefused) || errors.Is(err, errRedirected) || errors.As(err, &certificate) ||
		errors.As(err, &op) && (op.Op == "dial" || op.Op == "proxyconnect")
}

// isPassing reports whether a failed read is worth repeating at once. A network
// that is down or silent is not: the user is better served by the cache.
func isPassing(err error) bool {
	var timeout net.Error
	return errors.Is(err, forge.ErrUnreachable) && !neverApplied(err) && (!errors.As(err, &timeout) || !timeout.Timeout())
}
