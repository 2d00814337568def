package config_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
)

var widgets = forge.Repo{Host: "forge.test", Owner: "acme", Name: "widgets"}

// fakeForge holds files by "repository:path", and failures by repository.
type fakeForge struct {
	files map[string]string
	fail  map[string]error
	calls atomic.Int32
}

func (*fakeForge) Capabilities() forge.Capabilities {
	return forge.Capabilities{ConfigDirs: []string{".gitea", ".github"}}
}

func (f *fakeForge) Files(_ context.Context, repo forge.Repo, rev string, paths []string) (map[string]forge.File, error) {
	f.calls.Add(1)
	if rev != "" {
		return nil, errors.New("settings must come from the default branch")
	}
	files := map[string]forge.File{}
	for _, path := range paths {
		if text, ok := f.files[repo.Name+":"+path]; ok {
			files[path] = forge.File{Text: text, Unreadable: strings.Contains(text, "\x00")}
		}
	}
	return files, f.fail[repo.Name]
}

func (f *fakeForge) WikiFile(_ context.Context, _ forge.Repo, path string) (string, error) {
	f.calls.Add(1)
	if text, ok := f.files["wiki:"+path]; ok {
		return text, f.fail["wiki"]
	}
	return "", forge.ErrNotFound
}

func load(ctx context.Context, env config.Env, reader config.Files, overrides ...config.Layer) (config.Resolved, error) {
	loader := config.NewLoader(env, http.DefaultClient, time.Now)
	fetched, err := loader.Fetch(ctx, reader, widgets, config.Fetched{})
	if err != nil {
		return config.Resolved{}, err
	}
	// The engine keeps what was fetched in its cache.
	var stored config.Fetched
	raw, err := json.Marshal(fetched)
	if err = errors.Join(err, json.Unmarshal(raw, &stored)); err != nil {
		return config.Resolved{}, err
	}
	return loader.Resolve(stored, overrides...)
}

func TestEachLayerBeatsThoseBeneath(t *testing.T) {
	const inTOML, inYAML = "config.response_language = ", "output.language: "
	extra := writeFile(t, "extra", inTOML+"'extra'")
	reader := &fakeForge{files: map[string]string{}}
	environ := []string{"PRGENIE_EXTRA_CONFIG_URL=" + extra}
	var flags []string
	file := func(name, text string) func() { return func() { reader.files[name] = text } }
	for _, step := range []struct {
		want string
		add  func()
	}{
		{"extra", file("wiki:.pr_agent.toml", inTOML+"'wiki'")},
		{"shared-toml", file("pr-agent-settings:.pr_agent.toml", inTOML+"'shared-toml'")},
		{"shared", file(".github:prgenie.yml", inYAML+"shared")},
		{"toml", file("widgets:.pr_agent.toml", inTOML+"'toml'")},
		{"github", file("widgets:.github/prgenie.yml", inYAML+"github")},
		{"gitea", file("widgets:.gitea/prgenie.yml", inYAML+"gitea")},
		{"wiki", file("widgets:.gitea/prgenie.yml", inYAML+"gitea\nwiki.enabled: true")},
		{"theirs", func() {
			environ = append(environ, "PR_AGENT__CONFIG__RESPONSE_LANGUAGE=theirs", "PR_AGENT__OPENAI__KEY=x")
		}},
		{"ours", func() { environ = append(environ, "PRGENIE__OUTPUT__LANGUAGE=ours") }},
		{"flag", func() { flags = []string{"--config.response_language=flag"} }},
	} {
		step.add()
		got, err := load(t.Context(), loadEnv(t, "", environ...), reader, args(config.FromFlags, flags...))
		if err != nil || got.Settings.Output.Language != step.want {
			t.Errorf("got %q, %v; want %q", got.Settings.Output.Language, err, step.want)
		}
	}
}

func TestAbsenceIsNotFailure(t *testing.T) {
	absent := &fakeForge{fail: map[string]error{".github": forge.ErrNotFound, "pr-agent-settings": forge.ErrForbidden}}
	got, err := load(t.Context(), config.Env{}, absent)
	same(t, err, nil)
	same(t, got.Settings, config.Defaults())

	files := map[string]string{"widgets:.github/prgenie.yml": "wiki.enabled: true", "wiki:.pr_agent.toml": ""}
	for repo, failure := range map[string]error{"widgets": forge.ErrNotFound, ".github": forge.ErrUnreachable, "wiki": forge.ErrPartial} {
		_, err := load(t.Context(), config.Env{}, &fakeForge{files: files, fail: map[string]error{repo: failure}})
		if !errors.Is(err, failure) {
			t.Errorf("%s failed with %v, and the error is %v", repo, failure, err)
		}
	}

	_, err = load(t.Context(), config.Env{}, &fakeForge{files: map[string]string{"widgets:.github/prgenie.yml": "\x00"}})
	if _, ok := errors.AsType[*config.InvalidError](err); !ok {
		t.Errorf("an unreadable policy gave %v", err)
	}
}

func TestOwnerSettingsAreReused(t *testing.T) {
	now := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	loader := config.NewLoader(config.Env{}, nil, func() time.Time { return now })
	reader := &fakeForge{files: map[string]string{".github:.github/prgenie.yml": "forbidden: [add_label]"}}
	var fetched config.Fetched
	for _, step := range []struct {
		wait  time.Duration
		calls int32
	}{{0, 3}, {14 * time.Minute, 1}, {time.Minute, 3}, {-time.Hour, 3}} {
		now = now.Add(step.wait)
		var err error
		fetched, err = loader.Fetch(t.Context(), reader, widgets, fetched)
		same(t, err, nil)
		same(t, reader.calls.Swap(0), step.calls)
		same(t, resolve(t, fetched.Owner...).Settings.Forbids(config.AddLabel), true)
	}
}

func TestExtraConfigURL(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/team.yml":
			_, _ = io.WriteString(w, "model: {max_calls: 2}")
		case "/large":
			_, _ = io.WriteString(w, strings.Repeat("#", 1<<20+1))
		case "/cut":
			panic(http.ErrAbortHandler)
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	from := func(path string) (config.Resolved, error) {
		return load(t.Context(), config.Env{ExtraConfigURL: server.URL + path + "?token=sample-secret"}, &fakeForge{})
	}
	got, err := from("/team.yml")
	same(t, err, nil)
	same(t, changes(got), []string{"model.max_calls=2 (" + server.URL + "/team.yml:1)"})
	for path, want := range map[string]string{"/large": "larger than 1 MB", "/gone": "404 Not Found", "/cut": "/cut: "} {
		if _, err := from(path); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "sample-secret") {
			t.Errorf("%s: got %v, want %q and no token", path, err, want)
		}
	}
}

func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
