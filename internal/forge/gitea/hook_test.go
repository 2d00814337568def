package gitea

import (
	"net/http"
	"testing"

	"gh-prgenie/internal/forge"
)

const hookRepo = `{"repository":{"full_name":"acme/widgets","html_url":"https://git.example.org:3000/git/acme/widgets"},`

func TestParseHook(t *testing.T) {
	repos := []forge.Repo{{Host: "git.example.org:3000", Owner: "acme", Name: "widgets"}}
	pull := func(kind forge.HookKind) forge.Hook {
		return forge.Hook{Delivery: "d", Kind: kind, Repos: repos, Number: 7, IsPull: true}
	}
	command := pull(forge.HookComment)
	command.Comment = forge.Comment{ID: 9, Author: forge.Actor{Login: "ci", Bot: true}, Body: "/review"}
	for _, c := range []struct {
		event, payload string
		want           forge.Hook
	}{
		{"push", `"ref":"main"}`, forge.Hook{Delivery: "d"}},
		{"issues", `"action":"opened","issue":{"number":7}}`, forge.Hook{Delivery: "d", Kind: forge.HookOpened, Repos: repos, Number: 7}},
		{"pull_request", `"action":"synchronized","pull_request":{"number":7}}`, pull(forge.HookPushed)},
		{"pull_request", `"action":"edited","pull_request":{"number":7},"changes":{"title":{"from":"WIP: x"}}}`, pull(forge.HookOpened)},
		{"pull_request", `"action":"edited","pull_request":{"number":7,"draft":true},"changes":{"title":{"from":"WIP: x"}}}`, pull(forge.HookChanged)},
		{"pull_request_approved", `"action":"reviewed","pull_request":{"number":7}}`, pull(forge.HookReviewed)},
		{"issue_comment", `"action":"edited","is_pull":true,"issue":{"number":7},"comment":{"id":9}}`, pull(forge.HookChanged)},
		{"issue_comment", `"action":"created","is_pull":true,"issue":{"number":7},"comment":{"id":9,"body":"/review","user":{"id":-2,"login":"ci"}}}`, command},
	} {
		for _, name := range []string{"X-Gitea", "X-Forgejo"} {
			hook, ours, err := ParseHook(http.Header{name + "-Event": {c.event}, name + "-Delivery": {"d"}}, []byte(hookRepo+c.payload))
			must(t, err)
			same(t, ours, true)
			same(t, hook, c.want)
		}
	}
	_, ours, _ := ParseHook(http.Header{"X-Github-Event": {"issues"}}, nil)
	same(t, ours, false)
}

func FuzzParseHook(f *testing.F) {
	for _, seed := range []string{"", "null", `{"issue":{"number":1}}`, hookRepo + `"issue":{"number":-1}}`, hookRepo + `"action":"created","issue":{"number":1}}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, payload []byte) {
		hook, _, err := ParseHook(http.Header{"X-Gitea-Event": {"issue_comment"}}, payload)
		if err == nil && (hook.Number < 1 || len(hook.Repos) != 1 || hook.Repos[0].Host == "") {
			t.Errorf("accepted %+v", hook)
		}
	})
}
