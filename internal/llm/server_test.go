package llm_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"gh-prgenie/internal/llm"
)

const oneModel = `{"data":[{"id":"m","owned_by":"vllm","max_model_len":16000}]}`

// sent is a chat request as the server saw it.
type sent struct {
	header http.Header
	fields map[string]json.RawMessage
}

func (s sent) field(name string) string { return string(s.fields[name]) }

// mode names the way in which the request asks for structure.
func (s sent) mode() string {
	var format struct{ Type string }
	_ = json.Unmarshal(s.fields["response_format"], &format)
	if s.fields["tools"] != nil {
		return "tool"
	}
	return format.Type
}

// raw is a server's whole answer.
type raw struct {
	status int
	body   string
}

func says(content string) raw { return finishes(content, "stop") }

func finishes(content, reason string) raw {
	return raw{200, fmt.Sprintf(`{"choices":[{"message":{"content":%q},"finish_reason":%q}],"usage":{"prompt_tokens":9,"completion_tokens":2}}`, content, reason)}
}

// wireServer shows a test the exact requests that a client makes.
type wireServer struct {
	url  string
	mu   sync.Mutex
	sent []sent
}

func serve(t *testing.T, models string, answer func(n int, req sent) raw) *wireServer {
	s := &wireServer{}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/models", func(w http.ResponseWriter, r *http.Request) {
		if models == "" {
			http.NotFound(w, r)
		}
		fmt.Fprint(w, models)
	})
	mux.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		req := sent{header: r.Header}
		if err := json.NewDecoder(r.Body).Decode(&req.fields); err != nil {
			t.Error(err)
		}
		s.mu.Lock()
		s.sent = append(s.sent, req)
		n := len(s.sent) - 1
		s.mu.Unlock()
		got := answer(n, req)
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(got.status)
		fmt.Fprint(w, got.body)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.url = server.URL + "/v1/"
	return s
}

// inOrder gives the answers one by one, and then the last again.
func inOrder(answers ...raw) func(int, sent) raw {
	return func(n int, _ sent) raw { return answers[min(n, len(answers)-1)] }
}

func (s *wireServer) client(opts llm.Options) *llm.Client {
	opts.BaseURL = s.url
	return llm.New(opts)
}

// each returns one aspect of every request so far.
func (s *wireServer) each(aspect func(sent) string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var all []string
	for _, req := range s.sent {
		all = append(all, aspect(req))
	}
	return all
}

func (s *wireServer) fields(name string) []string {
	return s.each(func(req sent) string { return req.field(name) })
}
