//go:build bench && linux

package bench

import (
	"bufio"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"gh-prgenie/bench/harness"
	"gh-prgenie/internal/forge"
)

// relaySecret is both the token and the webhook's secret.
const relaySecret = "a-secret-that-only-this-benchmark-uses"

// relay is a running relay.
type relay struct {
	*survey
	url string
}

// draftKey is what an approval names.
type draftKey struct {
	ID   string `json:"id"`
	Hash string `json:"hash"`
}

func (s *survey) routes() {
	s.openPulls()
	r := s.startRelay()
	target := func(pull int) string { return fmt.Sprintf(`"target": "%s#%d"`, s.Repo, pull) }
	s.time("POST /api/page/open, a repository", func(int) time.Duration { return r.post("/api/page/open", `{"target": "`+s.Repo+`"}`) })
	for _, route := range []string{"/api/page/open", "/api/page/persona", "/api/page/compare"} {
		s.time("POST "+route, func(pull int) time.Duration { return r.post(route, "{"+target(pull)+"}") })
	}
	s.time("POST /api/page/run", func(pull int) time.Duration { return r.post("/api/page/run", "{"+target(pull)+`, "tool": "review"}`) })
	s.time("POST /api/triage", func(pull int) time.Duration {
		return r.post("/api/triage", fmt.Sprintf(`{"repo": %q, "pr_number": %d, "dry_run": false}`, s.Repo, pull))
	})
	for _, route := range []string{"/", "/health", "/metrics", "/api/info", "/api/drafts", "/api/log", "/api/jobs"} {
		s.time("GET "+route, func(int) time.Duration { return r.call(route, nil, nil) })
	}
	s.time("GET /api/events, the first", func(int) time.Duration { return r.firstEvent() })
	r.decisions()
	s.time("POST /webhook", r.deliver)
}

// decisions times what can be done to a draft, ending with the two that use it up.
func (r relay) decisions() {
	for _, route := range []string{"/api/draft", "/api/page/draft"} {
		r.time("GET "+route, func(pull int) time.Duration { return r.call(route+"?id="+r.draft(pull, "triage").ID, nil, nil) })
	}
	r.time("POST /api/drafts/edit", func(pull int) time.Duration {
		return r.post("/api/drafts/edit", fmt.Sprintf(`{"id": %q, "index": 0, "text": "Thanks."}`, r.draft(pull, "triage").ID))
	})
	for _, step := range []struct{ route, tool string }{
		{"/api/drafts/renew", "triage"}, {"/api/drafts/send", "triage"}, {"/api/drafts/drop", "review"},
	} {
		r.time("POST "+step.route, func(pull int) time.Duration { return r.call(step.route, nil, r.draft(pull, step.tool)) })
	}
}

// startRelay starts a relay, and waits until its first sync is over.
func (s *survey) startRelay() relay {
	cmd := s.prgenie.With("PRGENIE_RELAY_TOKEN="+relaySecret, "GITHUB_WEBHOOK_SECRET="+relaySecret).
		Command("relay", "--listen", "127.0.0.1:0", "-R", s.Repo)
	log, err := cmd.StderrPipe()
	harness.Check(s.b, err)
	harness.Check(s.b, cmd.Start())
	s.b.Cleanup(func() { _ = cmd.Wait() }) // The context has killed it.

	var listening struct{ URL string }
	for lines := json.NewDecoder(log); listening.URL == ""; {
		harness.Check(s.b, lines.Decode(&listening))
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	s.AwaitQuiet()
	return relay{s, listening.URL}
}

func (r relay) header() http.Header { return http.Header{"Authorization": {"Bearer " + relaySecret}} }

func (r relay) call(route string, header http.Header, input any) time.Duration {
	if header == nil {
		header = r.header()
	}
	start := time.Now()
	harness.Call(r.b, r.url+route, header, input, nil)
	return time.Since(start)
}

func (r relay) post(route, body string) time.Duration {
	return r.call(route, nil, json.RawMessage(body))
}

func (r relay) draft(pull int, tool string) draftKey {
	var drafts []struct {
		draftKey
		Ref  forge.Ref
		Tool string
	}
	harness.Call(r.b, r.url+"/api/drafts", r.header(), nil, &drafts)
	for _, d := range drafts {
		if d.Tool == tool && d.Ref.Number == pull {
			return d.draftKey
		}
	}
	r.b.Fatalf("no %s of %d waits among %v", tool, pull, drafts)
	return draftKey{}
}

func (r relay) firstEvent() time.Duration {
	request, err := http.NewRequestWithContext(r.b.Context(), http.MethodGet, r.url+"/api/events", nil)
	harness.Check(r.b, err)
	request.Header = r.header()
	start := time.Now()
	response, err := http.DefaultClient.Do(request)
	harness.Check(r.b, err)
	defer response.Body.Close()
	if _, err = bufio.NewReader(response.Body).ReadString('\n'); err != nil || response.StatusCode != http.StatusOK {
		r.b.Fatalf("GET /api/events: %s: %v", response.Status, err)
	}
	return time.Since(start)
}

func (r relay) deliver(pull int) time.Duration {
	body := fmt.Sprintf(`{"action":"edited","pull_request":{"number":%d},"repository":{"full_name":%q,"html_url":"http://%s/%[2]s"}}`,
		pull, r.Repo, r.Env["GH_HOST"])
	mac := hmac.New(sha256.New, []byte(relaySecret))
	mac.Write([]byte(body))
	return r.call("/webhook", http.Header{
		"X-Github-Event": {"pull_request"}, "X-Github-Delivery": {strconv.Itoa(pull)},
		"X-Hub-Signature-256": {fmt.Sprintf("sha256=%x", mac.Sum(nil))},
	}, json.RawMessage(body))
}
