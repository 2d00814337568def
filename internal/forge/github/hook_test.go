package github

import (
	"net/http"
	"testing"

	"gh-prgenie/internal/forge"
)

const hookRepoJSON = `"repository":{"full_name":"acme/widgets","html_url":"https://git.example/acme/widgets"}`

func hookHeader(event string) http.Header {
	return http.Header{"X-Github-Event": {event}, "X-Github-Delivery": {"d"}}
}

func TestParseHook(t *testing.T) {
	const pull, comment = `"pull_request":{"number":7}`, `"comment":{"id":9,"body":"/prgenie help","html_url":"u","user":{"login":"ci[bot]","type":"Bot"}}`
	said := forge.Comment{ID: 9, Body: "/prgenie help", URL: "u", Author: forge.Actor{Login: "ci[bot]", Bot: true}}
	for _, tt := range []struct {
		event, action, fields string
		want                  forge.Hook
	}{
		{"pull_request", "ready_for_review", pull, forge.Hook{Kind: forge.HookOpened, Number: 7, IsPull: true}},
		{"pull_request_target", "synchronize", pull, forge.Hook{Kind: forge.HookPushed, Number: 7, IsPull: true}},
		{"pull_request_review", "submitted", pull, forge.Hook{Kind: forge.HookChanged, Number: 7, IsPull: true}},
		{"pull_request_review_comment", "created", pull + "," + comment, forge.Hook{Kind: forge.HookComment, Number: 7, IsPull: true, Inline: true, Comment: said}},
		{"issue_comment", "created", `"issue":{"number":7,"pull_request":{}},` + comment, forge.Hook{Kind: forge.HookComment, Number: 7, IsPull: true, Comment: said}},
		{"issue_comment", "edited", `"issue":{"number":7},` + comment, forge.Hook{Kind: forge.HookChanged, Number: 7}},
		{"issues", "opened", `"issue":{"number":7}`, forge.Hook{Kind: forge.HookOpened, Number: 7}},
		{"installation_repositories", "added", `"sender":{"html_url":"https://git.example/ada"},"repositories_added":[{"full_name":"acme/widgets"}]`, forge.Hook{Kind: forge.HookInstalled}},
		{"installation", "deleted", `"repositories":[{"full_name":"acme/widgets"}]`, forge.Hook{}},
		{"ping", "", `"zen":"z"`, forge.Hook{}},
	} {
		t.Run(tt.event+" "+tt.action, func(t *testing.T) {
			hook, ours, err := ParseHook(hookHeader(tt.event), []byte(`{"action":"`+tt.action+`",`+hookRepoJSON+`,`+tt.fields+`}`))
			if tt.want.Delivery = "d"; tt.want.Kind != forge.HookIgnored {
				tt.want.Repos = []forge.Repo{{Host: "git.example", Owner: "acme", Name: "widgets"}}
			}
			equal(t, "hook", []any{hook, ours, err}, []any{tt.want, true, nil})
		})
	}
}

func TestParseHookRefuses(t *testing.T) {
	for _, payload := range []string{"", "{", `{` + hookRepoJSON + `}`, `{"issue":{"number":1}}`, `{"issue":{"number":1},"repository":{"full_name":"a/..","html_url":"https://h"}}`} {
		if _, ours, err := ParseHook(hookHeader("issues"), []byte(payload)); !ours || err == nil {
			t.Errorf("%q: ours = %v, error = %v, want an error of ours", payload, ours, err)
		}
	}
	for _, header := range []http.Header{{}, {"X-Github-Event": {"issues"}, "X-Gitea-Event": {"issues"}}} {
		if _, ours, err := ParseHook(header, nil); ours || err != nil {
			t.Errorf("%v: ours = %v, error = %v, want another forge's", header, ours, err)
		}
	}
}

func FuzzParseHook(f *testing.F) {
	f.Add(`{"action":"opened","issue":{"number":7},` + hookRepoJSON + `}`)
	f.Fuzz(func(t *testing.T, payload string) {
		hook, _, err := ParseHook(hookHeader("issues"), []byte(payload))
		if err == nil && (hook.Number < 1 || len(hook.Repos) != 1 || hook.Repos[0].Name == "") {
			t.Errorf("accepted a hook without a target: %+v", hook)
		}
	})
}
