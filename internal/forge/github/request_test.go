package github

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"gh-prgenie/cache"
	"gh-prgenie/internal/forge"
)

// farReset is a reset time that no test outlives.
const farReset = 4102444800

func limits(remaining int) map[string]string {
	return map[string]string{"X-RateLimit-Limit": "5000", "X-RateLimit-Remaining": fmt.Sprint(remaining), "X-RateLimit-Reset": fmt.Sprint(farReset)}
}

func TestFailedReads(t *testing.T) {
	failure := func(kind string) []scripted {
		return []scripted{data("", "null").withErrors(`{"type":"` + kind + `","path":["p0"],"message":"no"}`)}
	}
	for _, tt := range []struct {
		name   string
		script []scripted
		want   error
		advice string
	}{
		{"bad token", []scripted{{status: 401, body: `{"message":"Bad credentials"}`}}, forge.ErrSignIn, "gh auth login"},
		{"narrow token", []scripted{{body: `{"errors":[{"type":"INSUFFICIENT_SCOPES"}]}`}}, forge.ErrSignIn, "gh auth refresh"},
		{"unknown repository", failure("NOT_FOUND"), forge.ErrNotFound, "acme/widgets"},
		{"forbidden repository", failure("FORBIDDEN"), forge.ErrForbidden, "gh auth status"},
		{"403 without a limit", []scripted{{status: 403, header: limits(10), body: `{"message":"SAML"}`}}, forge.ErrForbidden, "SAML"},
		{"HTML 504", slices.Repeat([]scripted{{status: 504, body: "<html>"}}, 3), forge.ErrUnreachable, "504 Gateway Timeout: try again"},
		{"connection cut", slices.Repeat([]scripted{{cut: true}}, 3), forge.ErrUnreachable, "check the network"},
		{"captive portal", []scripted{{body: "<html>"}}, forge.ErrUnreachable, "proxy"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			c, _ := serve(t, tt.script...)
			_, err := c.Head(t.Context(), repo)
			if !errors.Is(err, tt.want) || !strings.Contains(err.Error(), tt.advice) || strings.Contains(err.Error(), "secret") {
				t.Errorf("error = %v, want %v with %q", err, tt.want, tt.advice)
			}
		})
	}
}

func TestSignedOut(t *testing.T) {
	if _, err := New("github.com", " \n", Options{}); !errors.Is(err, forge.ErrSignIn) {
		t.Errorf("error = %v, want a sign-in", err)
	}
}

func TestReadsAreRepeated(t *testing.T) {
	c, s := serve(t, scripted{status: 500}, scripted{status: 403, header: map[string]string{"Retry-After": "7"}}, data("", headAnswer))
	equal(t, "head", must(c.Head(t.Context(), repo))(t), "abc")
	equal(t, "waits", s.slept, []time.Duration{firstDelay, 7 * time.Second})
}

func TestSpentLimit(t *testing.T) {
	for name, answer := range map[string]scripted{
		"GraphQL":           {header: limits(0), body: `{"errors":[{"type":"RATE_LIMITED","message":"API rate limit exceeded"}]}`},
		"too dear a query":  {header: limits(3), body: `{"errors":[{"type":"RATE_LIMITED","message":"API rate limit exceeded"}]}`},
		"as REST words it ": {status: 403, header: limits(0), body: `{"message":"API rate limit exceeded"}`},
	} {
		t.Run(name, func(t *testing.T) {
			c, _ := serve(t, answer)
			_, err := c.Head(t.Context(), repo)
			limit, _ := errors.AsType[*forge.RateLimitError](err)
			equal(t, "limit", limit, &forge.RateLimitError{Reset: time.Unix(farReset, 0)})
		})
	}
}

func TestLongSecondaryLimitStopsRequests(t *testing.T) {
	c, _ := serve(t, scripted{status: 429, header: map[string]string{"Retry-After": "3600"}})
	for range 2 {
		_, err := c.Head(t.Context(), repo)
		if _, ok := errors.AsType[*forge.RateLimitError](err); !ok {
			t.Errorf("error = %v, want a rate limit", err)
		}
	}
}

func TestBackgroundLeavesAFifth(t *testing.T) {
	left := func(remaining int) scripted {
		answer := data("", headAnswer)
		answer.header = limits(remaining)
		return answer
	}
	c, _ := serve(t, left(1001+pointsInFlight), left(1000+pointsInFlight), left(999))
	background := forge.InBackground(t.Context())
	must(c.Head(background, repo))(t)
	must(c.Head(background, repo))(t)
	_, err := c.Head(background, repo)
	limit, _ := errors.AsType[*forge.RateLimitError](err)
	equal(t, "limit", limit, &forge.RateLimitError{Reset: time.Unix(farReset, 0), Reserved: true})
	equal(t, "the user's own read", must(c.Head(t.Context(), repo))(t), "abc")
}

func TestETags(t *testing.T) {
	c, s := serve(t,
		scripted{header: map[string]string{"ETag": `"v1"`}, body: `{"tree":[{"path":"a","type":"tree"},{"path":"a/b","type":"blob"}]}`},
		scripted{status: http.StatusNotModified},
	)
	table := cache.NewTable[Tagged](cache.Memory(), cache.Fetched, "etags")
	c.etags = table
	for range 2 {
		equal(t, "tree", must(c.Tree(t.Context(), repo, "abc"))(t), []string{"a/b"})
	}
	equal(t, "condition", s.headers[1].Get("If-None-Match"), `"v1"`)
	equal(t, "keys", must(table.Keys(t.Context(), ""))(t), []string{jsonMedia + " " + s.URL + "/api/v3/repos/acme/widgets/git/trees/abc?recursive=1"})
}

func TestTokenStaysWithItsHost(t *testing.T) {
	_, other := serve(t)
	c, s := serve(t,
		scripted{status: 301, header: map[string]string{"Location": "/api/v3/repositories/1"}},
		scripted{want: []string{"/repositories/1"}, status: 302, header: map[string]string{"Location": other.URL}},
	)
	if _, err := c.Tree(t.Context(), repo, "abc"); !errors.Is(err, forge.ErrNotFound) {
		t.Errorf("error = %v, want not found", err)
	}
	equal(t, "token at a host with a port", s.headers[1].Get("Authorization"), "token secret")
}

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestEndpoints(t *testing.T) {
	for host, want := range map[string][]string{
		"GitHub.com":   {"https://api.github.com/graphql token secret", "https://raw.githubusercontent.com/wiki/acme/widgets/a%20b.md "},
		"acme.ghe.com": {"https://api.acme.ghe.com/graphql token secret", "https://raw.acme.ghe.com/wiki/acme/widgets/a%20b.md token secret"},
		"git.example":  {"https://git.example/api/graphql token secret", "https://git.example/raw/wiki/acme/widgets/a%20b.md token secret"},
	} {
		var got []string
		c := must(New(host, "secret", Options{Transport: transportFunc(func(r *http.Request) (*http.Response, error) {
			got = append(got, r.URL.String()+" "+r.Header.Get("Authorization"))
			return &http.Response{StatusCode: http.StatusNotFound, Body: http.NoBody}, nil
		})}))(t)
		_, errHead := c.Head(t.Context(), repo)
		_, errWiki := c.WikiFile(t.Context(), repo, "a b.md")
		equal(t, host, got, want)
		equal(t, "not found", errors.Is(errHead, forge.ErrNotFound) && errors.Is(errWiki, forge.ErrNotFound), true)
	}
}

func TestApp(t *testing.T) {
	token := func(id string) scripted {
		return scripted{want: []string{"POST /api/v3/app/installations/" + id + "/access_tokens"}, status: 201, body: `{"token":"t` + id + `","expires_at":"2100-01-01T00:00:00Z"}`}
	}
	_, s := serve(t,
		scripted{want: []string{"GET /api/v3/app "}, body: `{"slug":"genie"}`},
		scripted{want: []string{"/repos/acme/widgets/installation"}, body: `{"id":1}`},
		token("1"),
		data("!viewer{", headAnswer, "null"),
		scripted{want: []string{`/check-runs {"name":"PRGenie","head_sha":"abc","conclusion":"neutral","output":{"summary":"s","title":"t"}}`}},
		scripted{want: []string{"/app/installations?"}, body: `[{"id":2},{"id":3,"suspended_at":"2026-01-01T00:00:00Z"}]`},
		token("2"),
		scripted{want: []string{"/installation/repositories"}, body: `{"repositories":[{"name":"a","owner":{"login":"o"}},{"name":"b","archived":true}]}`},
		scripted{status: 404},
	)
	key := must(rsa.GenerateKey(rand.Reader, 1024))(t)
	c := must(NewApp(s.host(), 7, pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}), Options{Transport: s.Client().Transport}))(t)

	equal(t, "overview", must(c.Overview(t.Context(), repo))(t), forge.Overview{DefaultBranch: "main", Head: "abc", Viewer: "genie[bot]", CanWrite: true})
	equal(t, "check", c.Check(t.Context(), repo, forge.NewCheck{SHA: "abc", Title: "t", Summary: "s"}), nil)
	equal(t, "installed", must(c.Installed(t.Context()))(t), []forge.Repo{{Host: s.host(), Owner: "o", Name: "a"}})
	equal(t, "tokens", []string{s.headers[4].Get("Authorization"), s.headers[7].Get("Authorization")}, []string{"token t1", "token t2"})
	equal(t, "the App's own sign-in", strings.HasPrefix(s.headers[0].Get("Authorization"), "Bearer ey"), true)
	equal(t, "check runs", c.Capabilities().CheckRuns, true)
	if _, err := c.Head(t.Context(), forge.Repo{Owner: "acme", Name: "other"}); !errors.Is(err, forge.ErrNotFound) || !strings.Contains(err.Error(), "not installed") {
		t.Errorf("error = %v, want that the App is not installed", err)
	}
	if _, err := NewApp("github.com", 7, []byte("no key"), Options{}); !errors.Is(err, forge.ErrSignIn) {
		t.Errorf("error = %v, want a sign-in", err)
	}
}
