package manifest_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gh-prgenie/internal/config"
	"gh-prgenie/internal/manifest"
)

const granted = `{"id":42,"name":"Genie","html_url":"https://git.example/apps/genie","pem":"KEY\n","webhook_secret":"s3$cret"}`

type submission struct {
	Page        string
	Name        string            `json:"name"`
	Public      bool              `json:"public"`
	Permissions map[string]string `json:"default_permissions"`
	Events      []string          `json:"default_events"`
	Hook        struct {
		URL string `json:"url"`
	} `json:"hook_attributes"`
}

// github confirms any manifest, and answers its code with the given status and body.
func github(t *testing.T, status int, body string) (manifest.Host, *submission) {
	got := &submission{}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /", func(w http.ResponseWriter, r *http.Request) {
		var back struct {
			URL string `json:"redirect_url"`
		}
		text := []byte(r.FormValue("manifest"))
		if err := errors.Join(json.Unmarshal(text, got), json.Unmarshal(text, &back)); err != nil {
			t.Error(err)
		}
		got.Page = r.URL.Path
		http.Redirect(w, r, back.URL+"?code=c0de&state="+r.FormValue("state"), http.StatusFound)
	})
	mux.HandleFunc("POST /api/app-manifests/c0de/conversions", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return manifest.Host{Name: "git.example", Web: server.URL, API: server.URL + "/api"}, got
}

func read(t *testing.T, want int) func(*http.Response, error) string {
	return func(resp *http.Response, err error) string {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		defer resp.Body.Close()
		body, err := io.ReadAll(resp.Body)
		if err != nil || resp.StatusCode != want {
			t.Fatalf("%s: status %d, %v, want %d", resp.Request.URL, resp.StatusCode, err, want)
		}
		return string(body)
	}
}

// confirming submits the form as a browser would, after a stray visit to the callback.
//
//nolint:bodyclose // read closes each body.
func confirming(t *testing.T, dir string) manifest.Options {
	return manifest.Options{Dir: dir, Client: http.DefaultClient, Open: func(pageURL string) {
		origin := pageURL[:strings.LastIndex(pageURL, "/")]
		read(t, http.StatusNotFound)(http.Get(origin + "/"))
		read(t, http.StatusForbidden)(http.Get(origin + "/callback?code=other&state=wrong"))
		read(t, http.StatusForbidden)(http.Get(origin + "/callback?code=other"))
		page := read(t, http.StatusOK)(http.Get(pageURL))
		form := regexp.MustCompile(`(?s)action="(.*?)".*value="(.*?)"`).FindStringSubmatch(page)
		read(t, http.StatusOK)(http.PostForm(html.UnescapeString(form[1]), url.Values{"manifest": {html.UnescapeString(form[2])}}))
	}}
}

func TestManifestAsksForTheLeast(t *testing.T) {
	permissions := func(contents string) map[string]string {
		return map[string]string{"metadata": "read", "contents": contents, "statuses": "read", "issues": "write", "pull_requests": "write", "checks": "write"}
	}
	hooked := submission{
		Page: "/organizations/acme/settings/apps/new", Name: `"<Genie>"`, Permissions: permissions("write"),
		Events: []string{"pull_request", "pull_request_review", "pull_request_review_comment", "issues", "issue_comment"},
	}
	hooked.Hook.URL = "https://relay.example/webhook"
	for spec, want := range map[manifest.Spec]submission{
		{}: {Page: "/settings/apps/new", Permissions: permissions("read")},
		{Org: "acme", Name: hooked.Name, WebhookURL: hooked.Hook.URL, WriteContents: true}: hooked,
	} {
		var got *submission
		spec.Host, got = github(t, http.StatusCreated, granted)
		if _, err := manifest.Create(t.Context(), spec, confirming(t, t.TempDir())); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, *got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestCredentialsArePrivateAndLoad(t *testing.T) {
	host, _ := github(t, http.StatusCreated, granted)
	app, err := manifest.Create(t.Context(), manifest.Spec{Host: host}, confirming(t, filepath.Join(t.TempDir(), "my app")))
	if err != nil {
		t.Fatal(err)
	}
	env, err := config.LoadEnv(config.Sources{EnvFile: app.EnvFile})
	if err != nil {
		t.Fatal(err)
	}
	key, _ := os.ReadFile(env.PrivateKeyPath)
	got := []any{app.InstallURL, env.AppID, env.GHHost, env.WebhookSecret, string(key)}
	want := []any{"https://git.example/apps/genie/installations/new", int64(42), "git.example", "s3$cret", "KEY\n"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	for _, path := range []string{app.KeyFile, app.EnvFile} {
		if info, err := os.Stat(path); err != nil || (runtime.GOOS != "windows" && info.Mode() != 0o600) {
			t.Errorf("%s is %v, %v, want mode 0600", path, info, err)
		}
	}
}

func TestNothingIsOverwritten(t *testing.T) {
	for _, name := range []string{"prgenie-app.pem", "prgenie-app.env"} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, name), []byte("mine"), 0o600); err != nil {
			t.Fatal(err)
		}
		host, got := github(t, http.StatusCreated, granted)
		_, err := manifest.Create(t.Context(), manifest.Spec{Host: host}, confirming(t, dir))
		kept, _ := os.ReadFile(filepath.Join(dir, name))
		left, _ := os.ReadDir(dir)
		if err == nil || got.Page != "" || string(kept) != "mine" || len(left) != 1 {
			t.Errorf("%s: error %v, form sent to %q, content %q, folder %v", name, err, got.Page, kept, left)
		}
	}
}

func TestAFailureLeavesNoFile(t *testing.T) {
	for want, c := range map[string]struct {
		spec   manifest.Spec
		status int
	}{
		"is not an organisation": {spec: manifest.Spec{Org: "acme/widgets"}},
		"too long":               {spec: manifest.Spec{Name: strings.Repeat("n", 35)}},
		"must be https":          {spec: manifest.Spec{WebhookURL: "http://relay.example/webhook"}},
		"end in /webhook":        {spec: manifest.Spec{WebhookURL: "https://relay.example/"}},
		"answered 404":           {status: http.StatusNotFound},
		"no App ID and key":      {status: http.StatusCreated},
	} {
		dir := t.TempDir()
		c.spec.Host, _ = github(t, c.status, `{"id":42}`)
		_, err := manifest.Create(t.Context(), c.spec, confirming(t, dir))
		if left, _ := os.ReadDir(dir); err == nil || !strings.Contains(err.Error(), want) || len(left) > 0 {
			t.Errorf("error %v and folder %v, want %q and nothing", err, left, want)
		}
	}
}

func TestCancellingLeavesNoFile(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	dir := t.TempDir()
	host, _ := github(t, http.StatusCreated, granted)
	_, err := manifest.Create(ctx, manifest.Spec{Host: host}, manifest.Options{Dir: dir, Open: func(string) { cancel() }})
	if left, _ := os.ReadDir(dir); !errors.Is(err, context.Canceled) || len(left) > 0 {
		t.Errorf("error %v and folder %v, want context.Canceled and nothing", err, left)
	}
}

func TestHostNamed(t *testing.T) {
	for name, want := range map[string]string{
		"GitHub.com":       "https://api.github.com",
		"acme.ghe.com":     "https://api.acme.ghe.com",
		"git.example:8443": "https://git.example:8443/api/v3",
	} {
		if got := manifest.HostNamed(name).API; got != want {
			t.Errorf("the API of %s is %s, want %s", name, got, want)
		}
	}
}
