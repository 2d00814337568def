package nemoclaw

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
)

// Sandbox describes where PRGenie is to run inside OpenShell.
type Sandbox struct {
	Repos []forge.Repo
	// Binary is the program's absolute path in the sandbox.
	Binary string
	// Host says where a host's forge is and of which kind. Without it, every
	// host is a GitHub on HTTPS.
	Host func(name string) config.Host
}

// The part of OpenShell's policy schema that PRGenie fills.
type (
	sandboxPolicy struct {
		Version  int                      `yaml:"version"`
		Policies map[string]networkPolicy `yaml:"network_policies"`
	}
	networkPolicy struct {
		Name      string     `yaml:"name"`
		Endpoints []endpoint `yaml:"endpoints"`
		Binaries  []binary   `yaml:"binaries"`
	}
	endpoint struct {
		Host        string `yaml:"host"`
		Port        int    `yaml:"port"`
		Path        string `yaml:"path"`
		Protocol    string `yaml:"protocol"`
		Enforcement string `yaml:"enforcement"`
		Rules       []rule `yaml:"rules"`
	}
	rule struct {
		Allow request `yaml:"allow,flow"`
	}
	request struct {
		Method    string `yaml:"method,omitempty"`
		Path      string `yaml:"path,omitempty"`
		Operation string `yaml:"operation_type,omitempty"`
	}
	binary struct {
		Path string `yaml:"path"`
	}
)

const sandboxHeader = `# Merge network_policies into your base OpenShell policy: "openshell policy set" replaces all of it.
# Descriptions and changelog commits are not allowed here. The sandbox cannot see a request's body,
# and their routes could also close a pull request or change any file.
`

// OpenShell returns a network policy for the OpenShell sandbox, as a second
// fence: reads, and PRGenie's posts on the given repositories only.
func OpenShell(s Sandbox) ([]byte, error) {
	if len(s.Repos) == 0 {
		return nil, errors.New("a sandbox policy needs a repository: name one as OWNER/REPO")
	}
	if !path.IsAbs(s.Binary) {
		return nil, fmt.Errorf("a sandbox policy needs the program's absolute path in the sandbox, not %q", s.Binary)
	}
	policy := networkPolicy{Name: "prgenie", Binaries: []binary{{s.Binary}}}
	// restOf has the index of each host's REST endpoint.
	restOf := map[string]int{}
	for _, repo := range s.Repos {
		if strings.ContainsAny(repo.Owner+repo.Name, "*?[]{}/\\") {
			return nil, fmt.Errorf("%q is not the name of one repository", repo)
		}
		api, err := s.api(repo.Host)
		if err != nil {
			return nil, err
		}
		if _, known := restOf[repo.Host]; !known {
			restOf[repo.Host] = len(policy.Endpoints)
			policy.Endpoints = append(policy.Endpoints, api.endpoints()...)
		}
		rest := &policy.Endpoints[restOf[repo.Host]]
		rest.Rules = append(rest.Rules, postRules(api.rest+"/repos/"+repo.String())...)
	}
	text, err := yaml.Marshal(sandboxPolicy{Version: 1, Policies: map[string]networkPolicy{"prgenie": policy}})
	if err != nil {
		return nil, fmt.Errorf("write the sandbox policy: %w", err)
	}
	return append([]byte(sandboxHeader), text...), nil
}

// apiLocation is where a forge's API is. A forge without GraphQL has no path for it.
type apiLocation struct {
	host          string
	port          int
	rest, graphQL string
}

func (s Sandbox) api(name string) (apiLocation, error) {
	host := config.Host{URL: "https://" + name}
	if s.Host != nil {
		host = s.Host(name)
	}
	u, err := url.Parse(host.URL)
	if err != nil {
		return apiLocation{}, fmt.Errorf("read the address of %s: %w", name, err)
	}
	port, err := strconv.Atoi(cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme]))
	if err != nil {
		return apiLocation{}, fmt.Errorf("the address of %s must start with https:// or http://", name)
	}
	switch hostname := u.Hostname(); {
	case host.Kind != "" && host.Kind != config.GitHub:
		return apiLocation{hostname, port, strings.TrimSuffix(u.Path, "/") + "/api/v1", ""}, nil
	case hostname == "github.com", hostname == "github.localhost", strings.HasSuffix(hostname, ".ghe.com"):
		return apiLocation{"api." + hostname, port, "", "/graphql"}, nil
	default:
		return apiLocation{hostname, port, "/api/v3", "/api/graphql"}, nil
	}
}

func (a apiLocation) endpoints() []endpoint {
	rest := endpoint{a.host, a.port, a.rest + "/**", "rest", "enforce", []rule{allow(http.MethodGet, a.rest+"/**")}}
	if a.graphQL == "" {
		return []endpoint{rest}
	}
	rest.Rules = append(rest.Rules, allow(http.MethodPost, a.rest+"/app/installations/*/access_tokens"))
	return []endpoint{rest, {a.host, a.port, a.graphQL, "graphql", "enforce", []rule{{request{Operation: "query"}}}}}
}

// postRules stay safe whether or not the sandbox lets "*" cross a slash.
func postRules(repo string) []rule {
	rules := []rule{
		allow(http.MethodPatch, repo+"/issues/comments/*"),
		allow(http.MethodDelete, repo+"/issues/*/labels/*"),
	}
	for _, route := range []string{
		"/issues/*/comments", "/issues/*/labels", "/labels", "/pulls/*/reviews", "/pulls/*/comments/*/replies",
		"/issues/comments/*/reactions", "/pulls/comments/*/reactions", "/check-runs", "/statuses/*",
	} {
		rules = append(rules, allow(http.MethodPost, repo+route))
	}
	return rules
}

func allow(method, route string) rule { return rule{request{Method: method, Path: route}} }
