package webhookrelay

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"gh-prgenie/internal/forge"
)

// roster is the set of repositories that a relay serves.
type roster struct {
	given map[string]bool
	// appHost, if set, is the host on which the App's installations decide.
	appHost string
	// grown has room for one, and says that some are not watched yet.
	grown chan struct{}

	mu      sync.Mutex
	members map[string]*member
}

// member is a repository that is served.
type member struct {
	repo forge.Repo
	// wake has room for one, and asks for a sync.
	wake chan struct{}
	// hooked reports that its webhooks arrive.
	hooked atomic.Bool
}

func newRoster(opts Options) *roster {
	r := &roster{given: map[string]bool{}, members: map[string]*member{}, grown: make(chan struct{}, 1)}
	for _, repo := range opts.Repos {
		r.given[repo.Key()] = true
	}
	if opts.Env.AppID != 0 && len(opts.Repos) == 0 {
		r.appHost = cmp.Or(opts.Env.GHHost, "github.com")
	}
	return r
}

func (r *roster) allows(repo forge.Repo) bool {
	return r.given[repo.Key()] || (r.appHost != "" && strings.EqualFold(repo.Host, r.appHost))
}

func (r *roster) find(repo forge.Repo) *member {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.members[repo.Key()]
}

func (r *roster) add(repo forge.Repo) *member {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.members[repo.Key()] == nil {
		r.members[repo.Key()] = &member{repo: repo, wake: make(chan struct{}, 1)}
		signal(r.grown)
	}
	return r.members[repo.Key()]
}

func (r *roster) repos() []forge.Repo {
	r.mu.Lock()
	defer r.mu.Unlock()
	repos := make([]forge.Repo, 0, len(r.members))
	for _, key := range slices.Sorted(maps.Keys(r.members)) {
		repos = append(repos, r.members[key].repo)
	}
	return repos
}

// admit starts serving a repository, and returns nil for one that may not be served.
func (r *Relay) admit(ctx context.Context, repo forge.Repo) (*member, error) {
	if m := r.roster.find(repo); m != nil || !r.roster.allows(repo) {
		return m, nil
	}
	if _, err := r.attendant.Begin(ctx, repo, time.Now()); err != nil {
		return nil, fmt.Errorf("begin to serve %s: %w", repo, err)
	}
	return r.roster.add(repo), nil
}

// signal wakes whoever waits on a channel with room for one, unless that is due already.
func signal(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}
