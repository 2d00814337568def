// Package gitea reads from and writes to Gitea and Forgejo, through Gitea's SDK.
//
// The API cannot batch, so each item that changed costs a few requests, which
// are made concurrently. An item that did not change costs none.
package gitea

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	sdk "gitea.dev/sdk"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/allow"
)

const apiPath = "/api/v1"

// Options adjust a [Client]. The zero value works.
type Options struct {
	// Transport replaces [http.DefaultTransport].
	Transport http.RoundTripper
}

// Client is the [forge.Reader] and [forge.Writer] of one Gitea or Forgejo.
type Client struct {
	base *url.URL
	web  *http.Client
	api  *sdk.Client
}

var (
	_ forge.Reader = (*Client)(nil)
	_ forge.Writer = (*Client)(nil)
)

// New returns a client of the forge at a web address, such as
// "https://git.example.org". It makes no request.
func New(address, token string, opts Options) (*Client, error) {
	base, err := url.Parse(strings.TrimRight(address, "/"))
	if err != nil || base.Host == "" || base.Scheme != "https" && base.Scheme != "http" || base.User != nil || base.RawQuery+base.Fragment != "" {
		return nil, errors.New("the address of a Gitea must read like https://git.example.org")
	}
	if token = strings.TrimSpace(token); token == "" {
		return nil, fmt.Errorf("%w: %s", forge.ErrSignIn, signInAdvice(base))
	}
	if opts.Transport == nil {
		opts.Transport = defaultTransport()
	}
	guard := allow.Transport{Next: opts.Transport, Prefix: base.EscapedPath() + apiPath, Writes: permittedWrites()}
	web := &http.Client{Transport: newTransport(base, token, guard)}
	// An empty version keeps the SDK from asking the server for one.
	api, err := sdk.NewClient(base.String(), sdk.SetHTTPClient(web), sdk.SetGiteaVersion(""))
	return &Client{base: base, web: web, api: api}, err
}

// Capabilities implements [forge.Reader].
func (c *Client) Capabilities() forge.Capabilities {
	return forge.Capabilities{OwnersRegexps: true, ConfigDirs: []string{".gitea", ".forgejo", ".github"}, WriteLag: 15 * time.Second}
}

// call makes a request below a repository that the SDK cannot make rightly.
func (c *Client) call(ctx context.Context, method string, repo forge.Repo, route string, in, out any) (*sdk.Response, error) {
	var body bytes.Buffer
	if in != nil {
		if err := json.NewEncoder(&body).Encode(in); err != nil {
			return nil, err
		}
	}
	address := c.base.String() + apiPath + "/repos/" + url.PathEscape(repo.Owner) + "/" + url.PathEscape(repo.Name) + route
	req, err := http.NewRequestWithContext(ctx, method, address, &body)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	resp, err := c.web.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if out != nil {
		err = json.NewDecoder(resp.Body).Decode(out)
	}
	return &sdk.Response{Response: resp}, err
}

// got keeps the value and the error of one of the SDK's calls.
func got[T any](value T, _ *sdk.Response, err error) (T, error) { return value, withoutURL(err) }

// done keeps only the error.
func done(_ *sdk.Response, err error) error { return withoutURL(err) }

// withoutURL drops the method and URL that net/http puts before the transport's errors.
func withoutURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}

// unlessForbidden does without what the token may not see.
func unlessForbidden(err error) error {
	if errors.Is(err, forge.ErrForbidden) {
		return nil
	}
	return err
}

// unlessMissing does without what does not exist.
func unlessMissing(err error) error {
	if errors.Is(err, forge.ErrNotFound) {
		return nil
	}
	return err
}

// unlessSwitchedOff takes a list that is not found for an empty one if the
// repository exists. It may lack commits, or have such items switched off.
func (c *Client) unlessSwitchedOff(ctx context.Context, repo forge.Repo, err error) error {
	if errors.Is(err, forge.ErrNotFound) {
		_, err = got(c.api.Repositories.GetRepo(ctx, repo.Owner, repo.Name))
	}
	return err
}

func signInAdvice(base *url.URL) string {
	return fmt.Sprintf("make a token at %s/user/settings/applications, and put it in GITEA_TOKEN or the host's token_env", base)
}
