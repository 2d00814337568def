package app

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gh-prgenie/cache"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
)

func TestATokenGoesOnlyToItsOwnHost(t *testing.T) {
	t.Setenv("GH_CONFIG_DIR", t.TempDir())
	received := make(chan string, 10)
	serve := func(name string) string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			received <- name + ": " + req.Header.Get("Authorization")
			http.NotFound(w, req)
		}))
		t.Cleanup(server.Close)
		return server.URL
	}
	first, second, bare, unnamed := serve("first"), serve("second"), serve("bare"), serve("unnamed")
	dir := t.TempDir()
	file := "hosts: [{url: '" + second + "', kind: forgejo, token_env: SECOND}, {url: '" + bare + "', kind: gitea}]"
	if err := os.WriteFile(filepath.Join(dir, "prgenie.yml"), []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	env, err := config.LoadEnv(config.Sources{ConfigDir: dir, Environ: []string{
		"GITEA_URL=" + first, "GITEA_TOKEN=one", "SECOND=two", "GH_TOKEN=gh", "GH_ENTERPRISE_TOKEN=ghe", "GITHUB_PAT=pat",
	}})
	if err != nil {
		t.Fatal(err)
	}
	hosts := newHosts(env, cache.Memory(), nil)
	for address, want := range map[string]error{first: forge.ErrNotFound, second: forge.ErrNotFound, bare: forge.ErrSignIn, unnamed: forge.ErrSignIn} {
		repo := forge.Repo{Host: strings.TrimPrefix(address, "http://"), Owner: "acme", Name: "widgets"}
		reader, err := hosts.reader(repo)
		if err == nil {
			_, err = reader.Head(t.Context(), repo)
		}
		if !errors.Is(err, want) || errors.Is(want, forge.ErrSignIn) && !strings.Contains(err.Error(), "GITEA_TOKEN") {
			t.Errorf("%s: got %v, want %v with the next step", address, err, want)
		}
	}
	got := map[string]bool{}
	for len(received) > 0 {
		got[<-received] = true
	}
	if diff := cmp.Diff(map[string]bool{"first: token one": true, "second: token two": true}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
