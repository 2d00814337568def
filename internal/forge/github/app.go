package github

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"

	"github.com/bradleyfalzon/ghinstallation/v2"

	"gh-prgenie/internal/forge"
)

// app is a GitHub App, which has an identity for each installation.
type app struct {
	id  int64
	key []byte
	// own signs in as the App itself, which can do no more than find its installations.
	own *session

	mu            sync.Mutex
	login         string
	installations map[int64]*session
	byRepo        map[string]*session
}

// NewApp returns a client that acts on each repository as the App's installation
// there. The key is the App's private key in PEM form. It makes no request.
func NewApp(host string, appID int64, key []byte, opts Options) (*Client, error) {
	c := newClient(host, opts)
	signer, err := ghinstallation.NewAppsTransport(c.transport, appID, key)
	if err != nil {
		return nil, fmt.Errorf("%w: the App's private key is unusable (%w): point GITHUB_PRIVATE_KEY_PATH at the .pem file from its settings", forge.ErrSignIn, err)
	}
	web := &http.Client{Transport: signer, Timeout: requestTimeout, CheckRedirect: sameOrigin}
	c.app = &app{
		id: appID, key: key,
		own:           newSession(func(context.Context) (*http.Client, error) { return web, nil }),
		installations: map[int64]*session{},
		byRepo:        map[string]*session{},
	}
	return c, nil
}

// Installed returns the repositories that the App is installed on, without
// archived ones. A client that signs in with a token has none.
func (c *Client) Installed(ctx context.Context) ([]forge.Repo, error) {
	if c.app == nil {
		return nil, nil
	}
	var repos []forge.Repo
	for page := 1; ; page++ {
		var installations []struct {
			ID          int64
			SuspendedAt string `json:"suspended_at"`
		}
		if err := c.getAs(ctx, c.app.own, "/app/installations"+pageQuery(page), &installations); err != nil {
			return nil, err
		}
		for _, installation := range installations {
			if installation.SuspendedAt != "" {
				continue
			}
			found, err := c.reposOf(ctx, installation.ID)
			if err != nil {
				return nil, err
			}
			repos = append(repos, found...)
		}
		if len(installations) < maxPage {
			return repos, nil
		}
	}
}

func (c *Client) reposOf(ctx context.Context, installation int64) ([]forge.Repo, error) {
	s, err := c.installation(installation)
	if err != nil {
		return nil, err
	}
	var repos []forge.Repo
	for page := 1; ; page++ {
		var list struct {
			Repositories []struct {
				Name     string
				Owner    struct{ Login string }
				Archived bool
			}
		}
		if err := c.getAs(ctx, s, "/installation/repositories"+pageQuery(page), &list); err != nil {
			return nil, err
		}
		for _, r := range list.Repositories {
			if !r.Archived {
				repos = append(repos, forge.Repo{Host: c.host, Owner: r.Owner.Login, Name: r.Name})
			}
		}
		if len(list.Repositories) < maxPage {
			return repos, nil
		}
	}
}

func (c *Client) getAs(ctx context.Context, s *session, path string, out any) error {
	a, err := c.read(ctx, s, request{method: http.MethodGet, url: c.urls.rest() + path, subject: path, resource: restResource})
	if err != nil {
		return err
	}
	return c.decode(a.body, out)
}

// appLogin returns the login that the App's posts appear under.
func (c *Client) appLogin(ctx context.Context) (string, error) {
	c.app.mu.Lock()
	login := c.app.login
	c.app.mu.Unlock()
	if login != "" {
		return login, nil
	}
	var about struct{ Slug string }
	if err := c.getAs(ctx, c.app.own, "/app", &about); err != nil {
		return "", err
	}
	c.app.mu.Lock()
	defer c.app.mu.Unlock()
	c.app.login = about.Slug + botSuffix
	return c.app.login, nil
}

func (c *Client) installationOf(ctx context.Context, repo forge.Repo) (*session, error) {
	c.app.mu.Lock()
	s := c.app.byRepo[repo.Key()]
	c.app.mu.Unlock()
	if s != nil {
		return s, nil
	}
	var found struct{ ID int64 }
	if err := c.getAs(ctx, c.app.own, "/repos"+repoPath(repo)+"/installation", &found); errors.Is(err, forge.ErrNotFound) {
		return nil, fmt.Errorf("%w: the App is not installed on %s: install it there, or check the spelling", forge.ErrNotFound, repo)
	} else if err != nil {
		return nil, err
	}
	s, err := c.installation(found.ID)
	if err != nil {
		return nil, err
	}
	c.app.mu.Lock()
	defer c.app.mu.Unlock()
	c.app.byRepo[repo.Key()] = s
	return s, nil
}

// installation returns the identity of one installation, whose token is renewed as it expires.
func (c *Client) installation(id int64) (*session, error) {
	c.app.mu.Lock()
	defer c.app.mu.Unlock()
	if s := c.app.installations[id]; s != nil {
		return s, nil
	}
	// Each gets a signer of its own, as ghinstallation writes to it when it renews.
	tokens, err := ghinstallation.New(c.transport, c.app.id, id, c.app.key)
	if err != nil {
		return nil, fmt.Errorf("sign in to installation %d: %w", id, err)
	}
	tokens.BaseURL = c.urls.rest()
	c.app.installations[id] = newSession(func(ctx context.Context) (*http.Client, error) {
		limited, cancel := context.WithTimeout(ctx, requestTimeout)
		defer cancel()
		token, err := tokens.Token(limited)
		if err != nil {
			return nil, c.tokenError(ctx, err)
		}
		return c.signedIn(token)
	})
	return c.app.installations[id], nil
}

func (c *Client) tokenError(ctx context.Context, err error) error {
	refused, ok := errors.AsType[*ghinstallation.HTTPError](err)
	if !ok || refused.Response == nil {
		return c.networkError(ctx, err)
	}
	defer refused.Response.Body.Close()
	// The App may have been removed and installed anew, so installations are looked up again.
	c.app.mu.Lock()
	clear(c.app.byRepo)
	c.app.mu.Unlock()
	body, _ := io.ReadAll(io.LimitReader(refused.Response.Body, maxTagged)) // the status says enough without it
	a := answer{status: refused.Response.StatusCode, header: refused.Response.Header, body: body}
	if a.status < http.StatusBadRequest {
		return c.networkError(ctx, errRedirected)
	}
	return c.refusal(request{method: http.MethodGet, subject: "the App's installation"}, a)
}
