package cmd

import (
	"bytes"
	"context"
	"fmt"
	"net/url"
	"os/exec"
	"slices"
	"strings"

	"github.com/cli/go-gh/v2/pkg/ssh"

	"gh-prgenie/internal/forge"
)

// git runs git in the checkout, and returns what it printed.
func (c *cli) git(ctx context.Context, args ...string) (string, error) {
	var stderr bytes.Buffer
	git := exec.CommandContext(ctx, "git", args...)
	git.Dir, git.Env, git.Stderr = c.sys.Dir, c.sys.Environ, &stderr
	out, err := git.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, strings.TrimSpace(stderr.String()))
	}
	return string(out), nil
}

// checkoutRepo chooses among the checkout's remotes as gh does: the one that
// "gh repo set-default" chose, else by name. Remotes on unknown hosts do not count.
func (c *cli) checkoutRepo(ctx context.Context) (forge.Repo, bool) {
	listing, err := c.git(ctx, "remote", "-v")
	if err != nil {
		return forge.Repo{}, false
	}
	var names []string
	remotes := map[string]forge.Repo{}
	for line := range strings.Lines(listing) {
		if fields := strings.Fields(line); len(fields) >= 3 && fields[2] == "(fetch)" {
			if repo, known := c.remoteRepo(fields[1]); known {
				names, remotes[fields[0]] = append(names, fields[0]), repo
			}
		}
	}
	names = append([]string{"upstream", "github", "origin"}, names...)
	names = slices.DeleteFunc(names, func(name string) bool { return remotes[name] == forge.Repo{} })
	if len(names) == 0 {
		return forge.Repo{}, false
	}
	for _, name := range names {
		// git fails where the key is not set.
		chosen, _ := c.git(ctx, "config", "--get", "remote."+name+".gh-resolved")
		if strings.TrimSpace(chosen) == "base" {
			return remotes[name], true
		}
		if ref, err := forge.ParseRef(chosen, remotes[name].Host); err == nil && ref.Repo.Host == remotes[name].Host {
			return ref.Repo, true
		}
	}
	return remotes[names[0]], true
}

// remoteRepo returns the repository of a remote's address, if the user has its host.
func (c *cli) remoteRepo(address string) (forge.Repo, bool) {
	ref, err := c.env.ParseRef(address)
	if err != nil || !strings.Contains(address, ":") {
		return forge.Repo{}, false
	}
	known := append(c.sys.GHHosts(), "github.com", strings.ToLower(c.env.GHHost))
	for _, host := range c.env.Hosts {
		known = append(known, host.Name())
	}
	if !slices.Contains(known, ref.Repo.Host) && !strings.HasPrefix(address, "http") {
		ref.Repo.Host = ssh.NewTranslator().Translate(&url.URL{Scheme: "ssh", Host: ref.Repo.Host}).Host
	}
	return ref.Repo, slices.Contains(known, ref.Repo.Host)
}
