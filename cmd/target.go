package cmd

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gh-prgenie/internal/app"
	"gh-prgenie/internal/forge"
)

var errNoRepo = errors.New("no repository: name one as owner/repo, run this in a checkout, or try --demo")

// parseRef reads a REPO argument. As in gh, one that names no host is on the
// only host that the user is signed in to.
func (c *cli) parseRef(text string) (forge.Ref, error) {
	env := c.env
	if env.MockForge {
		env.GHHost = app.DemoRepo().Host
	} else if env.GHHost == "" {
		switch hosts := c.sys.GHHosts(); {
		case len(hosts) == 1:
			env.GHHost = hosts[0]
		case len(hosts) == 0 && len(env.Hosts) == 1 && env.Token("github.com") == "" && env.AppID == 0:
			env.GHHost = env.Hosts[0].Name()
		}
	}
	return env.ParseRef(text)
}

// namedRepos returns the repositories in args and -R, each once.
func (c *cli) namedRepos(args []string) ([]forge.Repo, error) {
	var repos []forge.Repo
	for _, text := range slices.Concat(args, c.repoFlags) {
		ref, err := c.parseRef(text)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(repos, func(r forge.Repo) bool { return r.Key() == ref.Repo.Key() }) {
			repos = append(repos, ref.Repo)
		}
	}
	return repos, nil
}

// repos returns the repositories that a command is about: those named, else the
// demo's, GH_REPO, the checkout's, or those of the user's config file.
func (c *cli) repos(ctx context.Context, args []string) ([]forge.Repo, error) {
	switch {
	case len(args)+len(c.repoFlags) > 0:
		return c.namedRepos(args)
	case c.env.MockForge:
		return []forge.Repo{app.DemoRepo()}, nil
	case c.env.GHRepo != "":
		return c.namedRepos([]string{c.env.GHRepo})
	}
	if repo, found := c.checkoutRepo(ctx); found {
		return []forge.Repo{repo}, nil
	}
	if len(c.env.Repos) == 0 {
		return nil, errNoRepo
	}
	return c.namedRepos(c.env.Repos)
}

// repo is [cli.repos] for a command about one repository.
func (c *cli) repo(ctx context.Context, args []string) (forge.Repo, error) {
	repos, err := c.repos(ctx, args)
	if err != nil {
		return forge.Repo{}, err
	}
	if len(repos) > 1 {
		return forge.Repo{}, fmt.Errorf("this command takes one repository, but there are %s and %s: name one", repos[0], repos[1])
	}
	return repos[0], nil
}

// leadingRepo reads "[REPO] ...", and returns the arguments after it.
func (c *cli) leadingRepo(ctx context.Context, args []string) (forge.Repo, []string, error) {
	n := 0
	if len(args) > 0 && strings.Contains(args[0], "/") {
		n = 1
	}
	repo, err := c.repo(ctx, args[:n])
	return repo, args[n:], err
}

// leadingItem reads "[REPO] N ..." or "URL ...", and returns the arguments after it.
func (c *cli) leadingItem(ctx context.Context, args []string) (forge.Ref, []string, error) {
	repo, rest, err := c.leadingRepo(ctx, args)
	if err != nil {
		return forge.Ref{}, nil, err
	}
	if len(rest) < len(args) {
		if ref, err := c.parseRef(args[0]); err == nil && ref.Number != 0 {
			return ref, rest, nil
		}
	}
	if len(rest) == 0 {
		return forge.Ref{}, nil, errors.New("a number is missing: write [REPO] N, or the URL of a pull request or issue")
	}
	number, err := parseNumber(rest[0])
	return repo.Item(number), rest[1:], err
}

// item reads "[REPO] N" or "URL", with nothing after it.
func (c *cli) item(ctx context.Context, args []string) (forge.Ref, error) {
	ref, rest, err := c.leadingItem(ctx, args)
	if err == nil && len(rest) > 0 {
		err = fmt.Errorf("unexpected %q after %s", rest[0], ref)
	}
	return ref, err
}

// parseNumber reads "12" or "#12".
func parseNumber(text string) (int, error) {
	n, err := strconv.ParseInt(strings.TrimPrefix(text, "#"), 10, 32)
	if err != nil || n < 1 {
		return 0, fmt.Errorf("%.200q is not a number such as 12", text)
	}
	return int(n), nil
}
