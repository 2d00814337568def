package github_test

import (
	"net/http"
	"net/url"
	"os"
	"testing"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/forgetest"
	"gh-prgenie/internal/forge/github"
)

// TestContract needs a disposable stand-in for GitHub, which it writes to.
// PRGENIE_TEST_GITHUB names it as http://TOKEN@127.0.0.1:PORT/OWNER/REPO.
func TestContract(t *testing.T) {
	standIn, err := url.Parse(os.Getenv("PRGENIE_TEST_GITHUB"))
	if err != nil {
		t.Fatal(err)
	}
	if standIn.Host == "" {
		t.Skip("PRGENIE_TEST_GITHUB names no stand-in for GitHub")
	}
	ref, err := forge.ParseRef("github.localhost"+standIn.Path, "")
	if err != nil {
		t.Fatal(err)
	}
	proxied := &http.Transport{Proxy: http.ProxyURL(&url.URL{Scheme: standIn.Scheme, Host: standIn.Host})}
	client, err := github.New(ref.Repo.Host, standIn.User.Username(), github.Options{Transport: proxied})
	if err != nil {
		t.Fatal(err)
	}
	forgetest.Run(t, forgetest.Subject{Reader: client, Writer: client, Repo: ref.Repo})
}
