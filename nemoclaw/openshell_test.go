package nemoclaw_test

import (
	"regexp"
	"strings"
	"testing"

	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
	"gh-prgenie/nemoclaw"
)

func TestOpenShell(t *testing.T) {
	on := func(host string) forge.Repo { return forge.Repo{Host: host, Owner: "acme", Name: "tools"} }
	out, err := nemoclaw.OpenShell(nemoclaw.Sandbox{
		Repos: []forge.Repo{sampleRef.Repo, on("github.com"), on("ghe.example.org"), on("gitea.example.org")}, Binary: "/bin/gh-prgenie",
		Host: func(name string) config.Host {
			if strings.HasPrefix(name, "gitea") {
				return config.Host{URL: "http://" + name + ":3000/git", Kind: config.Gitea}
			}
			return config.Host{URL: "https://" + name, Kind: config.GitHub}
		},
	})
	wantErr(t, err, nil)
	for text, want := range map[string]int{
		"enforcement: enforce": 5, "host: api.github.com": 2, "port: 3000": 1, "{operation_type: query}": 2, "- path: /bin/gh-prgenie": 1,
		"path: /repos/acme/widgets/pulls/*/reviews": 1, "path: /repos/acme/tools/pulls/*/reviews": 1,
		"path: /api/v3/repos/acme/tools/statuses/*": 1, "path: /git/api/v1/repos/acme/tools/statuses/*": 1,
	} {
		if got := strings.Count(string(out), text); got != want {
			t.Errorf("%q occurs %d times, want %d", text, got, want)
		}
	}
	if unsafe := regexp.MustCompile(`PUT|mutation|PATCH.*/(issues|pulls)/\*`).Find(out); unsafe != nil {
		t.Errorf("the policy allows %s", unsafe)
	}
}

func TestOpenShellRefusesAVaguePolicy(t *testing.T) {
	for name, s := range map[string]nemoclaw.Sandbox{
		"no repository":   {Binary: "/bin/gh-prgenie"},
		"relative binary": {Repos: []forge.Repo{sampleRef.Repo}, Binary: "gh-prgenie"},
		"wildcard":        {Repos: []forge.Repo{{Host: "github.com", Owner: "acme", Name: "*"}}, Binary: "/bin/gh-prgenie"},
	} {
		if _, err := nemoclaw.OpenShell(s); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
