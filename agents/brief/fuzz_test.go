package brief_test

import (
	"strconv"
	"strings"
	"testing"

	"gh-prgenie/agents/brief"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
)

func FuzzLinkedIssues(f *testing.F) {
	f.Add("See #1, acme/widgets#2, other/repo#3, `#4` and https://github.com/acme/widgets/issues/5", "issue-6-retry")
	f.Fuzz(func(t *testing.T, body, branch string) {
		repo := forge.Repo{Host: "github.com", Owner: "acme", Name: "widgets"}
		pull := forge.Pull{Number: 7, Body: body, HeadRef: branch}
		for _, number := range brief.LinkedIssues(repo, pull, config.Defaults()) {
			if number < 1 || number == pull.Number || !strings.Contains(body+branch, strconv.Itoa(number)[:1]) {
				t.Errorf("%q on %q links %d", body, branch, number)
			}
		}
	})
}
