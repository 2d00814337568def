// Package manifest creates PRGenie's GitHub App. A browser carries the App's
// manifest to GitHub, where a person confirms it, and brings back a code that is
// exchanged for the App's credentials.
package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"unicode/utf8"
)

// maxName is GitHub's limit on an App's name.
const maxName = 34

// Host is where a GitHub serves its pages and its REST API. Neither URL ends in a slash.
type Host struct {
	Name, Web, API string
}

// HostNamed returns github.com, a tenant of ghe.com, or an Enterprise Server.
func HostNamed(name string) Host {
	name = strings.ToLower(name)
	host := Host{Name: name, Web: "https://" + name, API: "https://" + name + "/api/v3"}
	if name == "github.com" || strings.HasSuffix(name, ".ghe.com") {
		host.API = "https://api." + name
	}
	return host
}

// Spec describes the App to create.
type Spec struct {
	Host Host
	// Org is the organisation that will own the App, or empty for the person in the browser.
	Org string
	// Name is empty to choose one on GitHub's page.
	Name string
	// WebhookURL is the relay's public /webhook, or empty for a relay that polls.
	WebhookURL string
	// WriteContents asks for the permission that pushing a changelog needs.
	WriteContents bool
}

type manifest struct {
	Name        string            `json:"name,omitempty"`
	URL         string            `json:"url"`
	Description string            `json:"description"`
	Public      bool              `json:"public"`
	RedirectURL string            `json:"redirect_url"`
	Hook        hook              `json:"hook_attributes,omitzero"`
	Permissions map[string]string `json:"default_permissions"`
	Events      []string          `json:"default_events,omitempty"`
}

type hook struct {
	URL    string `json:"url"`
	Active bool   `json:"active"`
}

func (s Spec) check() error {
	if web, err := url.Parse(s.Host.Web); err != nil || web.Host == "" || web.Path != "" {
		return fmt.Errorf("%q is not a host: give a name such as github.com", s.Host.Name)
	}
	if !regexp.MustCompile(`^[\w-]*$`).MatchString(s.Org) {
		return fmt.Errorf("%q is not an organisation: give its login, such as acme", s.Org)
	}
	if utf8.RuneCountInString(s.Name) > maxName {
		return fmt.Errorf("the App's name is too long: GitHub allows %d characters", maxName)
	}
	if s.WebhookURL == "" {
		return nil
	}
	if u, err := url.Parse(s.WebhookURL); err != nil || u.Scheme != "https" || u.Host == "" || !strings.HasSuffix(u.Path, "/webhook") {
		return errors.New("the webhook's URL must be https and end in /webhook, such as https://relay.example.org/webhook")
	}
	return nil
}

func (s Spec) manifest(redirectURL string) manifest {
	m := manifest{
		// GitHub requires a home page, and the owner's is the only one that is sure to exist.
		Name: s.Name, URL: s.Host.Web + "/" + s.Org, RedirectURL: redirectURL,
		Description: "AI-assisted triage and review. It never merges, closes or approves.",
		Permissions: map[string]string{
			"metadata": "read", "contents": "read", "statuses": "read",
			"issues": "write", "pull_requests": "write", "checks": "write",
		},
	}
	if s.WriteContents {
		m.Permissions["contents"] = "write"
	}
	if s.WebhookURL != "" {
		m.Hook = hook{URL: s.WebhookURL, Active: true}
		m.Events = []string{"pull_request", "pull_request_review", "pull_request_review_comment", "issues", "issue_comment"}
	}
	return m
}

// formURL is GitHub's page that takes a manifest.
func (s Spec) formURL(state string) string {
	page := s.Host.Web
	if s.Org != "" {
		page += "/organizations/" + s.Org
	}
	return page + "/settings/apps/new?state=" + state
}

func (s Spec) owner() string { return cmp.Or(s.Org, "your account") + " on " + s.Host.Name }
