package config

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"gh-prgenie/internal/forge"
)

// sharedFor is how long an owner's shared settings are reused.
const sharedFor = 15 * time.Minute

// Files is the part of a [forge.Reader] that settings are fetched through.
type Files interface {
	Capabilities() forge.Capabilities
	Files(ctx context.Context, repo forge.Repo, rev string, paths []string) (map[string]forge.File, error)
	WikiFile(ctx context.Context, repo forge.Repo, path string) (string, error)
}

// Fetched holds the layers that come over a network. It can be stored, to be
// resolved offline and to be passed to the next [Loader.Fetch].
type Fetched struct {
	Extra []Layer `json:"extra,omitempty"`
	// Owner is the owner's shared settings, as they were at OwnerAt.
	Owner      []Layer   `json:"owner,omitempty"`
	OwnerAt    time.Time `json:"owner_at"`
	Repository []Layer   `json:"repository,omitempty"`
	Wiki       []Layer   `json:"wiki,omitempty"`
}

// Loader fetches and merges the layers of a repository's settings.
type Loader struct {
	extraURL string
	env      Layer
	client   *http.Client
	now      func() time.Time
}

// NewLoader returns a loader for the operator's environment. The client fetches
// the extra config, and must not be one that adds a forge's token.
func NewLoader(env Env, client *http.Client, now func() time.Time) *Loader {
	return &Loader{extraURL: env.ExtraConfigURL, env: envLayer(env.vars), client: client, now: now}
}

// Fetch reads the layers from the default branch as it is now. The repository's
// own files take one call. The owner's are taken from previous, which may be
// zero, while they are less than 15 minutes old.
//
// A file that does not exist adds no layer; a fetch that fails is an error.
// What is wrong inside a file is reported by [Loader.Resolve].
func (l *Loader) Fetch(ctx context.Context, reader Files, repo forge.Repo, previous Fetched) (Fetched, error) {
	fetched := Fetched{Owner: previous.Owner, OwnerAt: previous.OwnerAt}
	group, groupCtx := errgroup.WithContext(forge.SideBySide(ctx))
	group.Go(func() (err error) {
		fetched.Repository, err = fetchRepository(groupCtx, reader, repo)
		return err
	})
	if age := l.now().Sub(previous.OwnerAt); age < 0 || age >= sharedFor {
		fetched.OwnerAt = l.now()
		group.Go(func() (err error) {
			fetched.Owner, err = fetchOwner(groupCtx, reader, repo)
			return err
		})
	}
	if l.extraURL != "" {
		group.Go(func() error {
			layer, err := fetchExtra(groupCtx, l.client, l.extraURL)
			fetched.Extra = []Layer{layer}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return Fetched{}, err
	}
	if own, _ := Resolve(fetched.Repository...); own.Settings.Wiki.Enabled {
		content, err := reader.WikiFile(ctx, repo, PRAgentFile)
		if err == nil {
			fetched.Wiki = []Layer{File(FromWiki, "wiki/"+PRAgentFile, content)}
		} else if !errors.Is(err, forge.ErrNotFound) {
			return Fetched{}, fmt.Errorf("fetching the settings in the wiki of %s: %w", repo, err)
		}
	}
	return fetched, nil
}

// Resolve merges the fetched layers, then the environment, then the overrides. See [Resolve].
func (l *Loader) Resolve(fetched Fetched, overrides ...Layer) (Resolved, error) {
	return Resolve(slices.Concat(fetched.Extra, fetched.Owner, fetched.Repository, fetched.Wiki, []Layer{l.env}, overrides)...)
}

// Local returns the layers for a change that is on no forge: the extra config,
// then the checkout's own. It fails if they cannot be obeyed with the environment.
func (l *Loader) Local(ctx context.Context, checkout []Layer) ([]Layer, error) {
	layers := checkout
	if l.extraURL != "" {
		extra, err := fetchExtra(ctx, l.client, l.extraURL)
		if err != nil {
			return nil, err
		}
		layers = append([]Layer{extra}, checkout...)
	}
	_, err := l.Resolve(Fetched{Repository: layers})
	return layers, err
}

func fetchRepository(ctx context.Context, reader Files, repo forge.Repo) ([]Layer, error) {
	var policies []string
	for _, dir := range reader.Capabilities().ConfigDirs {
		policies = append(policies, path.Join(dir, PolicyFile))
	}
	files, err := reader.Files(ctx, repo, "", append([]string{PRAgentFile}, policies...))
	if err != nil {
		return nil, fmt.Errorf("fetching the policy of %s: %w", repo, err)
	}
	return append(firstFile(FromRepository, "", files, PRAgentFile), firstFile(FromRepository, "", files, policies...)...), nil
}

// fetchOwner reads the two repositories in which an owner can keep shared
// settings. One that the token cannot see counts as absent, since a forge
// answers the same for both.
func fetchOwner(ctx context.Context, reader Files, repo forge.Repo) ([]Layer, error) {
	places := []struct {
		repo  string
		paths []string
	}{
		{"pr-agent-settings", []string{PRAgentFile}},
		{".github", []string{PolicyFile, path.Join(".github", PolicyFile)}},
	}
	layers := make([][]Layer, len(places))
	group, ctx := errgroup.WithContext(ctx)
	for i, place := range places {
		group.Go(func() error {
			shared := forge.Repo{Host: repo.Host, Owner: repo.Owner, Name: place.repo}
			files, err := reader.Files(ctx, shared, "", place.paths)
			if err != nil && !errors.Is(err, forge.ErrNotFound) && !errors.Is(err, forge.ErrForbidden) {
				return fmt.Errorf("fetching the shared settings in %s: %w", shared, err)
			}
			layers[i] = firstFile(FromOwner, shared.String(), files, place.paths...)
			return nil
		})
	}
	err := group.Wait()
	return slices.Concat(layers...), err
}

// firstFile returns the layer of the first of the paths that exists, if any does.
func firstFile(source Source, prefix string, files map[string]forge.File, paths ...string) []Layer {
	for _, name := range paths {
		file, found := files[name]
		if !found {
			continue
		}
		name = path.Join(prefix, name)
		if file.Unreadable {
			return []Layer{brokenFile(source, name, errors.New("the file is too large or is not text: save it as UTF-8, under 1 MB"))}
		}
		return []Layer{File(source, name, file.Text)}
	}
	return nil
}
