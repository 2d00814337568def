// Package allow is the last guard before a forge: an HTTP transport that lets
// reads pass and refuses every write that is not on a short list.
//
// Routes alone would not do. Editing a description and closing a pull request
// share one, and so do commenting and approving.
package allow

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// ErrRefused is wrapped by the error of a request that was not sent.
var ErrRefused = errors.New("PRGenie never makes this request")

// Write describes one permitted write.
type Write struct {
	Method string
	// Route is the path below the transport's prefix. A segment "#" stands for a
	// number, "*" for any one segment, and a final "**" for one or more.
	Route string
	// Fields are the top-level fields that the JSON body may have, with any value.
	Fields []string
	// Values are the fields that the body must have, each with one of these strings.
	Values map[string][]string
}

// Transport passes GET, HEAD, GraphQL queries and the listed writes on to Next.
type Transport struct {
	Next http.RoundTripper
	// Prefix is the path that routes are below, such as "/api/v1".
	Prefix string
	// GraphQL is the whole path of the GraphQL endpoint, if there is one.
	GraphQL string
	Writes  []Write
}

// RoundTrip implements [http.RoundTripper].
func (t Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Method == http.MethodGet || req.Method == http.MethodHead {
		return t.Next.RoundTrip(req)
	}
	var body []byte
	if req.Body != nil {
		var err error
		body, err = io.ReadAll(req.Body)
		if err = errors.Join(err, req.Body.Close()); err != nil {
			return nil, fmt.Errorf("read the request: %w", err)
		}
		req = req.Clone(req.Context())
		req.Body = http.NoBody
		if len(body) > 0 {
			req.Body = io.NopCloser(bytes.NewReader(body))
		}
	}
	if !t.permits(req, body) {
		return nil, fmt.Errorf("%w: %s %s", ErrRefused, req.Method, req.URL.EscapedPath())
	}
	return t.Next.RoundTrip(req)
}

func (t Transport) permits(req *http.Request, body []byte) bool {
	var fields map[string]json.RawMessage
	if len(body) > 0 && json.Unmarshal(body, &fields) != nil {
		return false
	}
	// Servers take parameters from the query string as if they were in the body.
	if req.URL.RawQuery != "" || slices.Contains(strings.Split(req.URL.Path, "/"), "..") {
		return false
	}
	path := req.URL.EscapedPath()
	if t.GraphQL != "" && path == t.GraphQL {
		return req.Method == http.MethodPost && isQuery(fields)
	}
	route, ok := strings.CutPrefix(path, t.Prefix)
	return ok && slices.ContainsFunc(t.Writes, func(w Write) bool {
		return w.Method == req.Method && matches(w.Route, route) && w.accepts(fields)
	})
}

func (w Write) accepts(fields map[string]json.RawMessage) bool {
	for name := range fields {
		if _, fixed := w.Values[name]; !fixed && !slices.Contains(w.Fields, name) {
			return false
		}
	}
	for name, allowed := range w.Values {
		var value string
		if json.Unmarshal(fields[name], &value) != nil || !slices.Contains(allowed, value) {
			return false
		}
	}
	return true
}

func matches(pattern, route string) bool {
	want, got := strings.Split(pattern, "/"), strings.Split(route, "/")
	for i, segment := range want {
		switch {
		case i == len(got) || got[i] == "" && segment != "":
			return false
		case segment == "**":
			return true
		case segment == "#" && strings.Trim(got[i], "0123456789") == "":
		case segment != "*" && segment != got[i]:
			return false
		}
	}
	return len(want) == len(got)
}

// isQuery accepts only documents whose strings can be told from their code at a
// glance: comments and block strings, which could hide a quote, are refused.
func isQuery(fields map[string]json.RawMessage) bool {
	var document string
	if json.Unmarshal(fields["query"], &document) != nil || strings.Contains(document, `"""`) {
		return false
	}
	code := stringLiteral.ReplaceAllString(document, " ")
	return !strings.ContainsAny(code, `#"`) && !strings.Contains(code, "mutation")
}

var stringLiteral = regexp.MustCompile(`"(?:\\.|[^"\\\r\n])*"`)
