package github

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"gh-prgenie/internal/forge"
)

var repo = forge.Repo{Owner: "acme", Name: "widgets"}

// scripted is one expected request, and its answer.
type scripted struct {
	// want are texts that "METHOD URL BODY" must hold, or must not after a "!".
	want   []string
	status int
	header map[string]string
	body   string
	// cut closes the connection in place of an answer.
	cut bool
}

// data answers a query with the values of its parts.
func data(want string, values ...string) scripted {
	for i := range values {
		values[i] = fmt.Sprintf("%q:%s", alias(i), values[i])
	}
	return scripted{want: []string{want}, body: `{"data":{` + strings.Join(values, ",") + `}}`}
}

func (s scripted) withErrors(errs string) scripted {
	s.body = strings.TrimSuffix(s.body, "}") + `,"errors":[` + errs + `]}`
	return s
}

// server is an Enterprise host that follows a script, and fails the test on any
// request more or less.
type server struct {
	*httptest.Server
	t       *testing.T
	mu      sync.Mutex
	script  []scripted
	headers []http.Header
	slept   []time.Duration
}

func serve(t *testing.T, script ...scripted) (*Client, *server) {
	s := &server{t: t, script: script}
	s.Server = httptest.NewUnstartedServer(s)
	s.Config.ErrorLog = log.New(io.Discard, "", 0) // spare connections end in the middle of a handshake
	s.StartTLS()
	t.Cleanup(func() {
		s.Close()
		if len(s.script) > 0 {
			t.Errorf("never asked for %q", s.script[0].want)
		}
	})
	c, err := New(s.host(), "secret", Options{Transport: s.Client().Transport})
	if err != nil {
		t.Fatal(err)
	}
	c.sleep = func(_ context.Context, d time.Duration) error {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.slept = append(s.slept, d)
		return nil
	}
	return c, s
}

func (s *server) host() string { return strings.TrimPrefix(s.URL, "https://") }

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	body, _ := io.ReadAll(r.Body)
	var graphQL struct{ Query string }
	if json.Unmarshal(body, &graphQL) == nil && graphQL.Query != "" {
		body = []byte(graphQL.Query)
	}
	line := fmt.Sprintf("%s %s %s", r.Method, r.URL, body)
	s.headers = append(s.headers, r.Header)
	if len(s.script) == 0 {
		s.t.Errorf("unexpected %.200s", line)
		w.WriteHeader(http.StatusTeapot)
		return
	}
	next := s.script[0]
	s.script = s.script[1:]
	for _, want := range next.want {
		if text, absent := strings.CutPrefix(want, "!"); strings.Contains(line, text) == absent {
			s.t.Errorf("want %q in %.400s", want, line)
		}
	}
	if next.cut {
		panic(http.ErrAbortHandler)
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	for name, value := range next.header {
		w.Header().Set(name, value)
	}
	w.WriteHeader(max(next.status, http.StatusOK))
	_, _ = io.WriteString(w, next.body)
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func at(day int) time.Time { return time.Date(2026, 5, day, 0, 0, 0, 0, time.UTC) }

const headAnswer = `{"defaultBranchRef":{"name":"main","target":{"oid":"abc"}}}`
