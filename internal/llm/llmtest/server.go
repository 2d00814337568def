package llmtest

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/sashabaranov/go-openai"

	"gh-prgenie/internal/llm"
)

// Serve puts a model behind an OpenAI-compatible server until the test ends, and
// returns its base URL. The model gets the whole user message as the Task, and
// no agent's name.
func Serve(t testing.TB, model llm.Model) string {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/models", func(w http.ResponseWriter, r *http.Request) {
		info, err := model.Info(r.Context())
		if err != nil {
			refuse(w, err)
			return
		}
		fmt.Fprintf(w, `{"data":[{"id":%q,"owned_by":"vllm","max_model_len":%d}]}`, info.Name, info.Window)
	})
	mux.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		if err := complete(w, r, model); err != nil {
			refuse(w, err)
		}
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL + "/v1"
}

func complete(w http.ResponseWriter, r *http.Request, model llm.Model) error {
	var body openai.ChatCompletionRequest
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
		return err
	}
	req := llm.Request{MaxTokens: body.MaxTokens} //nolint:staticcheck // It is the field that the client sends.
	for _, message := range body.Messages {
		if message.Role == openai.ChatMessageRoleSystem {
			req.System = message.Content
		} else {
			req.Task = message.Content
		}
	}
	if format := body.ResponseFormat; format != nil && format.JSONSchema != nil {
		schema, _ := format.JSONSchema.Schema.(json.RawMessage)
		req.Schema = &llm.Schema{Name: format.JSONSchema.Name, JSON: schema}
	}
	resp, err := model.Complete(r.Context(), req)
	if err != nil {
		return err
	}
	text, err := json.Marshal(resp.Text)
	if err != nil {
		return err
	}
	frame, field := "%s", "message"
	if body.Stream {
		frame, field = "data: %s\n\ndata: [DONE]\n\n", "delta"
	}
	fmt.Fprintf(w, frame, fmt.Sprintf(`{"choices":[{%q:{"content":%s},"finish_reason":"stop"}]}`, field, text))
	return nil
}

// refuse answers as vLLM does, but lets a client retry at once.
func refuse(w http.ResponseWriter, err error) {
	if errors.Is(err, llm.ErrOverflow) {
		http.Error(w, "the prompt is over the maximum context length", http.StatusBadRequest)
		return
	}
	w.Header().Set("Retry-After", "0")
	http.Error(w, err.Error(), http.StatusServiceUnavailable)
}
