package dashboard_test

import (
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"gh-prgenie/internal/app/apptest"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/demo"
	"gh-prgenie/internal/llm"
	demomodel "gh-prgenie/internal/llm/demo"
	"gh-prgenie/internal/llm/llmtest"
	"gh-prgenie/webhookrelay"
)

const token = "sample-token"

// world is a relay with its page, over the demo's forge.
type world struct {
	forge *demo.Forge
	relay *webhookrelay.Relay
}

func newWorld(t *testing.T, model llm.Model) world {
	sample, env := demo.Sample(apptest.Now), apptest.Env()
	_, env.MockModel = model.(*demomodel.Model)
	env.RelayToken = token
	relay, err := webhookrelay.New(t.Context(), apptest.New(t, sample, model), webhookrelay.Options{
		Env: env, Repos: []forge.Repo{sample.Repo()}, Log: slog.New(slog.DiscardHandler),
	})
	if err != nil {
		t.Fatal(err)
	}
	return world{sample, relay}
}

func (w world) ask(bearer, route, body string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(route, " ")
	req, answer := httptest.NewRequest(method, path, strings.NewReader(body)), httptest.NewRecorder()
	req.Header.Set("Authorization", "Bearer "+bearer)
	req.Header.Set("Accept", "text/event-stream")
	w.relay.ServeHTTP(answer, req)
	return answer
}

func TestRoutesOfThePage(t *testing.T) {
	w := newWorld(t, demomodel.New())
	for _, c := range []struct {
		route, body string
		status      int
		has         string
	}{
		{"GET /api/page/mode", "", 200, `"mock_model":true`},
		{"POST /api/page/open", `{"target":"acme/widgets"}`, 200, `"number":412`},
		{"POST /api/page/open", `{"target":"https://demo.invalid/acme/widgets/pull/412/files"}`, 200, `"forbidden":["merge_pr"`},
		{"POST /api/page/open", `{"target":"acme/widgets#301"}`, 200, `"kind":"issue"`},
		{"POST /api/page/open", `{"target":"acme/widgets#99999"}`, 404, `"error"`},
		{"POST /api/page/open", `{"target":"acme/other"}`, 403, "does not serve"},
		{"POST /api/page/open", `{"target":""}`, 400, `"error"`},
		{"POST /api/page/run", `{"target":"acme/widgets#412","tool":"triage"}`, 200, `{"step":{"agent":"triage","done":true}}`},
		{"POST /api/page/run", `{"target":"acme/widgets#412","tool":"update-changelog"}`, 400, "tool must be"},
		{"POST /api/page/run", `{"target":"acme/other#1","tool":"triage"}`, 403, "does not serve"},
		{"POST /api/page/learn", `{"target":"acme/widgets"}`, 200, `"agent":"persona"`},
		{"POST /api/page/persona", `{"target":"acme/widgets"}`, 200, "warm and brief"},
		{"POST /api/page/compare", `{"target":"acme/widgets#412"}`, 200, `"agent":"checklist"`},
		{"POST /api/page/compare", `{"target":"acme/widgets"}`, 400, "name one pull request"},
		{"GET /api/page/draft?id=none", "", 410, "no such draft"},
		{"POST /api/page/render", `[{"kind":"comment","body":"*Hello*"}]`, 200, `em\u003eHello`},
	} {
		if got := w.ask("wrong", c.route, c.body); got.Code != http.StatusUnauthorized {
			t.Errorf("%s with a wrong token: status %d", c.route, got.Code)
		}
		if got := w.ask(token, c.route, c.body); got.Code != c.status || !strings.Contains(got.Body.String(), c.has) {
			t.Errorf("%s %s: %d %.300s\nwant %d with %s", c.route, c.body, got.Code, got.Body, c.status, c.has)
		}
	}
}

func TestARunOnlyDraftsEvenWithAutoPost(t *testing.T) {
	w := newWorld(t, demomodel.New())
	w.forge.As("maya").Commit("Post unattended", demo.Files{".github/prgenie.yml": "relay: {auto_post: true}"})
	w.ask(token, "POST /api/page/run", `{"target":"acme/widgets#412","tool":"triage"}`)
	var drafts []struct{ ID string }
	if err := json.NewDecoder(w.ask(token, "GET /api/drafts", "").Body).Decode(&drafts); err != nil {
		t.Fatal(err)
	}
	if len(drafts) != 1 || len(w.forge.Writes()) > 0 {
		t.Errorf("drafts %v and writes %v, want one draft and no write", drafts, w.forge.Writes())
	}
}

func TestScoresOutliveTheModel(t *testing.T) {
	w := newWorld(t, llmtest.New(llm.ErrUnavailable))
	stream := w.ask(token, "POST /api/page/run", `{"target":"acme/widgets#412","tool":"triage"}`).Body.String()
	for _, want := range []string{`"risk":{"level":"high"`, llm.ErrUnavailable.Error()} {
		if !strings.Contains(stream, want) {
			t.Errorf("the stream lacks %s:\n%s", want, stream)
		}
	}
}
