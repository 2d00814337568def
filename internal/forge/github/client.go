// Package github reads from and writes to GitHub, Enterprise hosts included, as
// a person or as an App.
//
// Reads are batched GraphQL. REST serves the writes, and the reads that GraphQL
// has no field for, such as diffs.
package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/cli/go-gh/v2/pkg/api"
	"github.com/cli/go-gh/v2/pkg/auth"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/allow"
)

const (
	// requestTimeout is well above the ten seconds at which GitHub cuts a query off.
	requestTimeout = 40 * time.Second
	// writeLag is those ten seconds, and some for the pause between writes and the way there.
	writeLag     = 15 * time.Second
	maxRedirects = 5
)

// Options adjust a [Client]. The zero value works.
type Options struct {
	// ETags makes REST reads conditional, and so free when nothing changed.
	ETags ETags
	// Transport replaces [http.DefaultTransport].
	Transport http.RoundTripper
}

// ETags keeps answers by their URL and media type. It is never given a token,
// and an answer is used only after GitHub has confirmed it for the token at hand.
type ETags interface {
	Get(ctx context.Context, key string) (Tagged, bool, error)
	Put(ctx context.Context, key string, answer Tagged) error
}

// Tagged is an answer with its ETag.
type Tagged struct {
	ETag string `json:"etag"`
	Body []byte `json:"body"`
}

// Client is the [forge.Reader] and [forge.Writer] of one GitHub host.
type Client struct {
	host string
	urls endpoints
	// transport is the only way to the network, and refuses unlisted writes.
	transport http.RoundTripper
	etags     ETags
	sleep     func(context.Context, time.Duration) error

	// Exactly one of user and app is set.
	user *session
	app  *app
}

var (
	_ forge.Reader = (*Client)(nil)
	_ forge.Writer = (*Client)(nil)
)

// Token returns the token that gh would use for host, or "" when signed out.
// It may run gh, to read the system's keyring.
func Token(host string) string {
	token, _ := auth.TokenForHost(host)
	return token
}

// New returns a client that signs in to host with a token. It makes no request.
func New(host, token string, opts Options) (*Client, error) {
	if token = strings.TrimSpace(token); token == "" {
		return nil, fmt.Errorf("%w: run `gh auth login --hostname %s`, or set GH_TOKEN", forge.ErrSignIn, host)
	}
	c := newClient(host, opts)
	web, err := c.signedIn(token)
	if err != nil {
		return nil, err
	}
	c.user = newSession(func(context.Context) (*http.Client, error) { return web, nil })
	return c, nil
}

func newClient(host string, opts Options) *Client {
	if opts.Transport == nil {
		opts.Transport = http.DefaultTransport
	}
	host = auth.NormalizeHostname(host)
	urls := endpointsOf(host)
	guard := allow.Transport{Next: opts.Transport, Prefix: urls.restPath, GraphQL: urls.graphQLPath, Writes: permittedWrites()}
	return &Client{host: host, urls: urls, transport: guard, etags: opts.ETags, sleep: sleep}
}

// Capabilities implements [forge.Reader].
func (c *Client) Capabilities() forge.Capabilities {
	return forge.Capabilities{
		WriteLag: writeLag,
		Ranges:   true, Suggestions: true, Replies: true, GH: true,
		CheckRuns:  c.app != nil,
		ConfigDirs: []string{".github"},
	}
}

// session returns the identity that acts on a repository.
func (c *Client) session(ctx context.Context, repo forge.Repo) (*session, error) {
	if c.app != nil {
		return c.installationOf(ctx, repo)
	}
	return c.user, nil
}

// endpoints are where a host's services are.
type endpoints struct {
	origin, restPath, graphQLPath string
	// wiki is the URL that raw wiki files are below.
	wiki string
}

func endpointsOf(host string) endpoints {
	switch {
	case auth.IsEnterprise(host):
		return endpoints{"https://" + host, "/api/v3", "/api/graphql", "https://" + host + "/raw/wiki"}
	case host == "github.com":
		return endpoints{"https://api." + host, "", "/graphql", "https://raw.githubusercontent.com/wiki"}
	case auth.IsTenancy(host):
		return endpoints{"https://api." + host, "", "/graphql", "https://raw." + host + "/wiki"}
	default: // github.localhost, gh's name for a development server
		return endpoints{"http://api." + host, "", "/graphql", "http://api." + host + "/raw/wiki"}
	}
}

func (e endpoints) rest() string { return e.origin + e.restPath }

// signedIn returns go-gh's client for a token. It adds the token to requests
// for the client's host and no other.
func (c *Client) signedIn(token string) (*http.Client, error) {
	web, err := api.NewHTTPClient(api.ClientOptions{
		Host:               (&url.URL{Host: c.host}).Hostname(), // go-gh compares hosts without their ports
		AuthToken:          token,
		Transport:          verbatim{c.transport},
		SkipDefaultHeaders: true,
		Timeout:            requestTimeout,
		CheckRedirect:      sameOrigin,
	})
	if err != nil {
		return nil, fmt.Errorf("set up the client for %s: %w", c.host, err)
	}
	return web, nil
}

var errRedirected = errors.New("redirected")

// sameOrigin follows reads of a renamed repository, and nothing that could carry
// the token elsewhere or turn a write into a read.
func sameOrigin(req *http.Request, via []*http.Request) error {
	first := via[0]
	if len(via) > maxRedirects || first.Method != http.MethodGet || req.URL.Scheme != first.URL.Scheme || req.URL.Host != first.URL.Host {
		return errRedirected
	}
	return nil
}

// verbatim keeps answers from go-gh's sanitizer, which acts on JSON media types
// and would rewrite source text such as "\u001b" in patches, files and
// descriptions. Text is cleaned later, on its way to a terminal.
type verbatim struct{ next http.RoundTripper }

func (v verbatim) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := v.next.RoundTrip(req)
	if err == nil && strings.Contains(resp.Header.Get("Content-Type"), "json") {
		resp.Header.Set("Content-Type", "text/plain")
	}
	return resp, err
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
