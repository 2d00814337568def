package app

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cli/go-gh/v2/pkg/auth"

	"gh-prgenie/cache"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/gitea"
	"gh-prgenie/internal/forge/github"
)

// Forge is one host's client.
type Forge interface {
	forge.Reader
	forge.Writer
}

// HookParsers returns a parser for each kind of forge, in the order to try them.
func HookParsers() []forge.HookParser { return []forge.HookParser{gitea.ParseHook, github.ParseHook} }

// Installed returns the repositories that the GitHub App is installed on, and none without an App.
func (a *App) Installed(ctx context.Context) ([]forge.Repo, error) {
	if a.hosts.env.AppID == 0 {
		return nil, nil
	}
	client, err := a.hosts.connect(a.hosts.appHost())
	if app, ok := client.(*github.Client); ok {
		return app.Installed(ctx)
	}
	return nil, err
}

// Secrets returns the tokens and keys that the program holds so far.
func (a *App) Secrets() []string { return a.hosts.secrets() }

// hosts signs in to each forge on first use.
type hosts struct {
	env   config.Env
	store *cache.Store
	// only, if set, answers for every host.
	only Forge

	mu      sync.Mutex
	clients map[string]Forge
	held    []string
}

func newHosts(env config.Env, store *cache.Store, only Forge) *hosts {
	return &hosts{env: env, store: store, only: only, clients: map[string]Forge{}, held: env.Secrets()}
}

func (h *hosts) reader(repo forge.Repo) (forge.Reader, error) { return h.connect(repo.Host) }

func (h *hosts) both(repo forge.Repo) (forge.Reader, forge.Writer, error) {
	client, err := h.connect(repo.Host)
	return client, client, err
}

func (h *hosts) secrets() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.held)
}

// connect keeps only a success, so that signing in later needs no restart.
func (h *hosts) connect(host string) (Forge, error) {
	if h.only != nil {
		return h.only, nil
	}
	host = strings.ToLower(host)
	h.mu.Lock()
	defer h.mu.Unlock()
	if client, found := h.clients[host]; found {
		return client, nil
	}
	client, err := h.dial(host)
	if err != nil {
		return nil, err
	}
	h.clients[host] = client
	return client, nil
}

func (h *hosts) dial(host string) (Forge, error) {
	switch known := h.env.Host(host); known.Kind {
	case config.Gitea, config.Forgejo:
		return gitea.New(known.URL, h.env.Token(host), gitea.Options{})
	default:
		return h.dialGitHub(host)
	}
}

func (h *hosts) dialGitHub(host string) (Forge, error) {
	opts := github.Options{ETags: cache.NewTable[github.Tagged](h.store, cache.Fetched, "etags").WithTTL(7 * 24 * time.Hour)}
	if h.env.AppID != 0 && host == h.appHost() {
		key, err := os.ReadFile(h.env.PrivateKeyPath)
		if err != nil {
			return nil, fmt.Errorf("%w: set GITHUB_PRIVATE_KEY_PATH to the App's private key: %w", forge.ErrSignIn, err)
		}
		h.held = append(h.held, string(key))
		return github.NewApp(host, h.env.AppID, key, opts)
	}
	token := h.env.Token(host)
	// gh offers its Enterprise token to any host, even one that only a pasted URL names.
	if token == "" && (host == h.appHost() || slices.Contains(auth.KnownHosts(), host)) {
		token = github.Token(host)
		h.held = append(h.held, token)
	} else if token == "" && host != "github.com" {
		return nil, fmt.Errorf("%w: there is no token for %s: for GitHub run `gh auth login --hostname %[2]s`, for Gitea or Forgejo set GITEA_URL and GITEA_TOKEN", forge.ErrSignIn, host)
	}
	return github.New(host, token, opts)
}

// appHost returns the host that the environment's GitHub credentials are for.
func (h *hosts) appHost() string { return strings.ToLower(cmp.Or(h.env.GHHost, "github.com")) }
