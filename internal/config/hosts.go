package config

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"gh-prgenie/internal/config/document"
	"gh-prgenie/internal/forge"
)

const publicGitHub = "github.com"

// Name returns the host as [forge.Repo] spells it.
func (h Host) Name() string {
	ref, _ := forge.ParseRef(h.address().Scheme+"://"+h.address().Host+"/owner/repo", "")
	return ref.Repo.Host
}

func (h Host) address() *url.URL {
	u, _ := url.Parse(h.URL) // checked when it was read
	return cmp.Or(u, &url.URL{})
}

// addGiteaHost puts the host of GITEA_URL before those of the config file.
func (e *Env) addGiteaHost() error {
	if e.get("GITEA_URL") == "" {
		return nil
	}
	host := Host{Kind: Gitea, TokenEnv: "GITEA_TOKEN"}
	address := document.Fields(&host)[0]
	address.Name = "GITEA_URL"
	if err := address.Set(document.Text(e.get("GITEA_URL"))); err != nil {
		return err
	}
	e.Hosts = slices.Insert(e.Hosts, 0, host)
	return nil
}

// Host returns the forge of that name. One that the user has not named is GitHub's.
func (e Env) Host(name string) Host {
	for _, host := range e.Hosts {
		if strings.EqualFold(host.Name(), name) {
			return host
		}
	}
	return Host{URL: "https://" + name, Kind: GitHub}
}

// Token returns the token that the environment holds for a host, and never one
// that is meant for another. If it is empty for a GitHub host, gh's own sign-in
// is next.
func (e Env) Token(name string) string {
	for _, host := range e.Hosts {
		if token := e.get(host.TokenEnv); token != "" && strings.EqualFold(host.Name(), name) {
			return token
		}
	}
	if e.Host(name).Kind != GitHub {
		return ""
	}
	name = strings.ToLower(name)
	var pat, enterprise string
	if strings.EqualFold(name, cmp.Or(e.GHHost, publicGitHub)) {
		pat, enterprise = e.GitHubPAT, cmp.Or(e.get("GH_ENTERPRISE_TOKEN"), e.get("GITHUB_ENTERPRISE_TOKEN"))
	}
	// As in gh, GH_TOKEN is for the hosts that GitHub runs itself.
	if name == publicGitHub || name == "github.localhost" || strings.HasSuffix(name, ".ghe.com") {
		return cmp.Or(pat, e.get("GH_TOKEN"), e.get("GITHUB_TOKEN"))
	}
	return cmp.Or(pat, enterprise)
}

// ParseRef is [forge.ParseRef] for a user who has these hosts. It knows a forge
// that is served beneath a path, and one whose SSH remotes lack its web port.
func (e Env) ParseRef(text string) (forge.Ref, error) {
	text = strings.TrimSpace(text)
	for _, host := range e.Hosts {
		if base := host.URL + "/"; len(text) > len(base) && strings.EqualFold(text[:len(base)], base) {
			text = host.address().Scheme + "://" + host.address().Host + "/" + text[len(base):]
		}
	}
	ref, err := forge.ParseRef(text, cmp.Or(e.GHHost, publicGitHub))
	named := func(host Host) bool { return host.Name() == ref.Repo.Host }
	if err != nil || strings.HasPrefix(text, "http") || slices.ContainsFunc(e.Hosts, named) {
		return ref, err
	}
	for _, host := range e.Hosts {
		if strings.EqualFold(host.address().Hostname(), ref.Repo.Host) {
			ref.Repo.Host = host.Name()
			break
		}
	}
	return ref, nil
}

// Secrets lists the secrets that the environment holds, so that no post or log carries one.
func (e Env) Secrets() []string {
	secrets := []string{e.GitHubPAT, e.WebhookSecret, e.ModelAPIKey, e.RelayToken}
	for _, name := range []string{"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN", "GITEA_TOKEN"} {
		secrets = append(secrets, e.get(name))
	}
	addresses := []string{e.Model.BaseURL, e.RelayURL, e.ExtraConfigURL}
	for _, host := range e.Hosts {
		secrets, addresses = append(secrets, e.get(host.TokenEnv)), append(addresses, host.URL)
	}
	for _, address := range addresses {
		if u, err := url.Parse(address); err == nil {
			password, _ := u.User.Password()
			secrets = append(secrets, password)
		}
	}
	return slices.DeleteFunc(union(nil, secrets), func(secret string) bool { return secret == "" })
}
