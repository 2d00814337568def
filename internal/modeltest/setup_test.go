//go:build model

package modeltest

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"gh-prgenie/agents/brief"
	"gh-prgenie/cache"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/llm"
	"gh-prgenie/nemoclaw"
)

// The sample pull request is invented. It builds a query by concatenation and
// drops an error, so that there is something to find.
const sampleDiff = `diff --git a/store/users.go b/store/users.go
--- a/store/users.go
+++ b/store/users.go
@@ -10,3 +10,10 @@ type Store struct {
 func (s *Store) Close() error {
 	return s.db.Close()
 }
+
+// FindByEmail returns the user with the given address.
+func (s *Store) FindByEmail(email string) *User {
+	var u User
+	s.db.QueryRow("SELECT id FROM users WHERE email = '" + email + "'").Scan(&u.ID)
+	return &u
+}
`

func samplePull() forge.Pull {
	return forge.Pull{
		Number: 7, Title: "Look up users by email", Body: "The sign-in form needs this.", State: forge.Open, URL: "https://example.com/acme/shop/pull/7",
		HeadSHA: "abc123", HeadRef: "by-email", BaseRef: "main", ChangedFiles: 1, Additions: 7,
	}
}

// logged shows each raw answer, for whoever is mending a prompt.
type logged struct {
	llm.Model
	t *testing.T
}

func (m logged) Complete(ctx context.Context, req llm.Request) (llm.Response, error) {
	resp, err := m.Model.Complete(llm.WithRecorder(ctx, func(c llm.Call) {
		m.t.Logf("%s on %s: %d ms, %d tokens in, %d out", c.Agent, c.Model, c.LatencyMS, c.PromptTokens, c.CompletionTokens)
		if c.CachedTokens != nil {
			m.t.Logf("%d tokens were in the prefix cache", *c.CachedTokens)
		}
	}), req)
	m.t.Log(resp.Text)
	return resp, err
}

// realModel decodes greedily, so that a run can be repeated.
func realModel(t *testing.T) llm.Model {
	url := os.Getenv("TEST_MODEL_URL")
	if url == "" {
		t.Fatal("TEST_MODEL_URL is not set: run make test-model")
	}
	return logged{llm.New(llm.Options{BaseURL: url, Model: os.Getenv("TEST_MODEL"), Timeout: 20 * time.Minute, Temperature: new(0.0)}), t}
}

func sampleBrief(t *testing.T, model llm.Model) *brief.Brief {
	t.Helper()
	info, err := model.Info(t.Context())
	must(t, err)
	patches, err := diff.Split(sampleDiff)
	must(t, err)
	return brief.New(brief.Facts{Pull: samplePull(), Patches: patches, Languages: []string{"Go"}, Settings: config.Defaults()}, info.Window)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// passesPolicy checks that the gate would send the post, disclosed.
func passesPolicy(t *testing.T, tool string, post nemoclaw.Post) {
	t.Helper()
	gate := nemoclaw.New(nemoclaw.Deps{Store: cache.Memory(), Secrets: func() []string { return nil }, Now: time.Now})
	pull := samplePull()
	draft := gate.Preview(
		nemoclaw.Proposal{Ref: forge.Repo{Host: "example.com", Owner: "acme", Name: "shop"}.Item(pull.Number), Tool: tool, HeadSHA: pull.HeadSHA, Posts: []nemoclaw.Post{post}},
		nemoclaw.Facts{Settings: config.Defaults(), Detail: forge.Detail{Pull: pull, IsPull: true}, Viewer: "ada", Capabilities: forge.Capabilities{Ranges: true, Suggestions: true}})
	got := draft.Posts[0]
	t.Logf("would post:\n%s", got.Raw())
	if !got.Pending() || !strings.Contains(got.Body, "AI-assisted") {
		t.Errorf("the post would not be sent with its disclosure: %s", got.Reason)
	}
}
