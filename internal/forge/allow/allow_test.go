package allow_test

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gh-prgenie/internal/forge/allow"
	"gh-prgenie/internal/forge/sample"
)

type recorder struct{ bodies []string }

func (r *recorder) RoundTrip(req *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(req.Body)
	r.bodies = append(r.bodies, string(body))
	return &http.Response{Body: http.NoBody}, err
}

// passes reports whether a request got through, and fails if it came out changed.
func passes(t rapid.TB, method, path, body string) bool {
	next := &recorder{}
	transport := allow.Transport{Next: next, Prefix: "/api", GraphQL: "/graphql", Writes: []allow.Write{
		{Method: "PATCH", Route: "/repos/*/pulls/#", Fields: []string{"body"}},
		{Method: "POST", Route: "/repos/*/reviews", Fields: []string{"body"}, Values: map[string][]string{"event": {"COMMENT"}}},
		{Method: "DELETE", Route: "/repos/*/labels/*"},
		{Method: "PUT", Route: "/repos/*/contents/**"},
	}}
	req, err := http.NewRequest(method, "https://forge.example"+path, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	resp, err := transport.RoundTrip(req)
	if errors.Is(err, allow.ErrRefused) && len(next.bodies) == 0 {
		return false
	}
	if err != nil || len(next.bodies) != 1 || next.bodies[0] != body {
		t.Fatalf("sent %q with error %v, want %q", next.bodies, err, body)
	}
	return resp.Body.Close() == nil
}

func query(document string) string {
	body, _ := json.Marshal(map[string]string{"query": document})
	return string(body)
}

func TestTransport(t *testing.T) {
	for _, tt := range []struct {
		name, method, path, body string
		want                     bool
	}{
		{"read", "GET", "/anything?page=2", "", true},
		{"listed field", "PATCH", "/api/repos/r/pulls/1", `{"body":"x"}`, true},
		{"unlisted field", "PATCH", "/api/repos/r/pulls/1", `{"body":"x","state":"closed"}`, false},
		{"field in the query string", "PATCH", "/api/repos/r/pulls/1?state=closed", `{}`, false},
		{"form body", "PATCH", "/api/repos/r/pulls/1", `state=closed`, false},
		{"other method", "PUT", "/api/repos/r/pulls/1", `{}`, false},
		{"longer route", "PATCH", "/api/repos/r/pulls/1/merge", `{}`, false},
		{"shorter route", "PATCH", "/api/repos/r/pulls", `{}`, false},
		{"no number", "PATCH", "/api/repos/r/pulls/x", `{}`, false},
		{"outside the prefix", "PATCH", "/repos/r/pulls/1", `{}`, false},
		{"listed value", "POST", "/api/repos/r/reviews", `{"event":"COMMENT"}`, true},
		{"unlisted value", "POST", "/api/repos/r/reviews", `{"event":"APPROVE"}`, false},
		{"missing value", "POST", "/api/repos/r/reviews", `{"body":"x"}`, false},
		{"field in another case", "POST", "/api/repos/r/reviews", `{"event":"COMMENT","Event":"APPROVE"}`, false},
		{"escaped slash", "DELETE", "/api/repos/r/labels/kind%2Fbug", "", true},
		{"empty segment", "DELETE", "/api/repos/r/labels/", "", false},
		{"deep path", "PUT", "/api/repos/r/contents/a/b", "", true},
		{"climbing path", "PUT", "/api/repos/r/contents/../pulls/1/merge", "", false},
		{"escaped climbing path", "PUT", "/api/repos/r/contents/%2e%2e/pulls/1/merge", "", false},
		{"query", "POST", "/graphql", query(`query{file(path:"mutation #1.go"){id}}`), true},
		{"mutation", "POST", "/graphql", query(`mutation{closeIssue}`), false},
		{"mutation after a query", "POST", "/graphql", query(`query A{a} mutation B{b}`), false},
		{"mutation between comments", "POST", "/graphql", query("#\"\nmutation{b}#\""), false},
		{"mutation between block strings", "POST", "/graphql", query(`query{a(b:""" " """)} mutation{c(d:""" " """)}`), false},
		{"batch of documents", "POST", "/graphql", "[" + query(`mutation{b}`) + "]", false},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if got := passes(t, tt.method, tt.path, tt.body); got != tt.want {
				t.Errorf("passed = %v, want %v", got, tt.want)
			}
		})
	}
}

// checkLiteral shows that no text in a string stops a query or hides a mutation.
func checkLiteral(t rapid.TB, text string) {
	literal, _ := json.Marshal(text)
	read := "query{a(b:" + string(literal) + ")}"
	if !passes(t, "POST", "/graphql", query(read)) {
		t.Errorf("refused %s", read)
	}
	if write := read + " mutation{c(d:" + string(literal) + ")}"; passes(t, "POST", "/graphql", query(write)) {
		t.Errorf("passed %s", write)
	}
}

func TestStringsAreOpaque(t *testing.T) {
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{`"`, `\`, "#", "\n", "mutation", "é"}))
	sample.Check(t, func(t *rapid.T) { checkLiteral(t, strings.Join(pieces.Draw(t, "pieces"), "")) })
}

func FuzzStringsAreOpaque(f *testing.F) {
	f.Add(`\"""`)
	f.Fuzz(func(t *testing.T, text string) { checkLiteral(t, text) })
}
