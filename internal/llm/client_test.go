package llm_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"gh-prgenie/internal/llm"
	"gh-prgenie/internal/llm/llmtest"
)

func check[T any](t *testing.T, got, want T, opts ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, opts...); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func checkError(t *testing.T, err, kind error, says string) {
	t.Helper()
	if !errors.Is(err, kind) || err != nil && !strings.Contains(err.Error(), says) {
		t.Errorf("error = %v, want %v saying %q", err, kind, says)
	}
}

func TestInfo(t *testing.T) {
	const nvidia = `{"data":[{"id":"x"},{"id":"meta/llama-3.3-70b-instruct"},{"id":"nvidia/nemotron-3-super-120b-a12b"}]}`
	for name, tt := range map[string]struct {
		models string
		opts   llm.Options
		want   llm.Info
		fails  string
	}{
		"the only model":    {models: oneModel, want: llm.Info{Name: "m", Window: 16000}},
		"a set window":      {models: oneModel, opts: llm.Options{Window: 5000}, want: llm.Info{Name: "m", Window: 5000}},
		"llama.cpp":         {models: `{"data":[{"id":"m","owned_by":"llamacpp","meta":{"n_ctx":6000,"n_ctx_train":99999}}]}`, want: llm.Info{Name: "m", Window: 6000}},
		"Ollama":            {models: `{"data":[{"id":"m","owned_by":"library"}]}`, want: llm.Info{Name: "m", Window: 4096}},
		"Ollama's cloud":    {models: `{"data":[{"id":"m:cloud","owned_by":"library"}]}`, want: llm.Info{Name: "m:cloud", Window: 4096, Hosted: true}},
		"a gateway":         {models: `{"data":[{"id":"m","owned_by":"openai"}]}`, want: llm.Info{Name: "m", Window: 32768, Hosted: true}},
		"Nemotron first":    {models: nvidia, want: llm.Info{Name: "nvidia/nemotron-3-super-120b-a12b", Window: 8192}},
		"no list, a name":   {opts: llm.Options{Model: "mine"}, want: llm.Info{Name: "mine", Window: 8192}},
		"no list, no name":  {fails: "VLLM_MODEL"},
		"several strangers": {models: `{"data":[{"id":"a"},{"id":"b"}]}`, fails: `["a" "b"]`},
		"an empty list":     {models: `{"data":[]}`, fails: "serves no model"},
		"a web page":        {models: `<html>`, fails: "VLLM_BASE_URL"},
		"a wrong provider":  {models: oneModel, opts: llm.Options{Provider: "vlm"}, fails: "vllm, dynamo"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := serve(t, tt.models, nil).client(tt.opts).Info(t.Context())
			if err != nil || tt.fails != "" {
				checkError(t, err, llm.ErrUnavailable, tt.fails)
			}
			check(t, got, tt.want)
		})
	}
}

func TestWire(t *testing.T) {
	const off = `{"enable_thinking":false}`
	for name, tt := range map[string]struct {
		opts       llm.Options
		req        llm.Request
		background bool
		// want holds body fields and, by their last words, headers. "" is absent.
		want map[string]string
	}{
		"triage on vLLM": {req: llm.Request{Class: llm.ClassFirst, System: "S", Shared: "D", Task: "T"}, want: map[string]string{
			"messages": `[{"role":"system","content":"S"},{"role":"user","content":"D\n\nT"}]`,
			"priority": "0", "nvext": "", "temperature": "0.3", "max_tokens": "1024", "chat_template_kwargs": off,
			"-priority": "high", "-request-class": "agent.first", "-latency-sensitive": "1", "-predicted-osl": "512",
		}},
		"clusters":        {req: llm.Request{Class: llm.ClassBatch}, want: map[string]string{"priority": "10", "-priority": "low", "-latency-sensitive": "0"}},
		"unasked triage":  {req: llm.Request{Class: llm.ClassFirst}, background: true, want: map[string]string{"priority": "10", "-latency-sensitive": "0"}},
		"the baseline":    {req: llm.Request{NoHints: true}, want: map[string]string{"priority": "", "-priority": "", "chat_template_kwargs": off}},
		"hints off":       {opts: llm.Options{Hints: new(false)}, want: map[string]string{"priority": "", "-priority": ""}},
		"Dynamo":          {opts: llm.Options{Provider: "Dynamo"}, want: map[string]string{"priority": "", "nvext": `{"agent_hints":{"priority":10,"osl":512}}`}},
		"Ollama":          {opts: llm.Options{Provider: "ollama"}, want: map[string]string{"priority": "", "reasoning_effort": `"none"`}},
		"hosted":          {opts: llm.Options{Provider: "openai"}, want: map[string]string{"priority": "", "-priority": "", "chat_template_kwargs": ""}},
		"OpenRouter":      {opts: llm.Options{Provider: "openrouter"}, want: map[string]string{"provider": `{"require_parameters":true}`}},
		"a reasoner":      {opts: llm.Options{Model: "gpt-5.6"}, want: map[string]string{"max_completion_tokens": "5120", "max_tokens": "", "temperature": ""}},
		"Nemotron":        {opts: llm.Options{Model: "Nemotron"}, want: map[string]string{"temperature": "1", "top_p": "0.95"}},
		"a zero is sent":  {opts: llm.Options{Model: "nemotron", Temperature: new(0.0)}, want: map[string]string{"temperature": "0", "top_p": ""}},
		"thinking":        {opts: llm.Options{Thinking: true}, want: map[string]string{"max_tokens": "5120", "thinking_token_budget": "4096"}},
		"a limit too big": {opts: llm.Options{MaxTokens: 50000}, want: map[string]string{"max_tokens": "15488"}},
		"the light model": {opts: llm.Options{LightModel: "small"}, req: llm.Request{Light: true}, want: map[string]string{"model": `"small"`}},
	} {
		t.Run(name, func(t *testing.T) {
			server, ctx := serve(t, oneModel, inOrder(says("hi"))), t.Context()
			if tt.background {
				ctx = llm.InBackground(ctx)
			}
			if _, err := server.client(tt.opts).Complete(ctx, tt.req); err != nil {
				t.Fatal(err)
			}
			got := map[string]string{}
			for key := range tt.want {
				got[key] = server.sent[0].field(key) + server.sent[0].header.Get("x-nvext"+key)
			}
			check(t, got, tt.want)
		})
	}
}

func TestStructureFallsBackAndIsRemembered(t *testing.T) {
	toolCall := raw{200, `{"choices":[{"message":{"tool_calls":[{"function":{"name":"submit","arguments":"{\"word\":\"ok\"}"}}]}}]}`}
	for accepted, want := range map[string][]string{
		"json_schema": {"json_schema", "json_schema"},
		"tool":        {"json_schema", "tool", "tool"},
		"json_object": {"json_schema", "tool", "json_object", "json_object"},
		"":            {"json_schema", "tool", "json_object", "", ""},
	} {
		server := serve(t, oneModel, func(_ int, req sent) raw {
			switch req.mode() {
			case accepted:
				return map[bool]raw{true: toolCall, false: says(`{"word":"ok"}`)}[accepted == "tool"]
			case "tool":
				return raw{400, `[{"error":{"message":"Thinking mode does not support this tool_choice"}}]`}
			}
			return raw{400, `{"error":{"message":"This response_format type is unavailable now"}}`}
		})
		client := server.client(llm.Options{})
		for range 2 {
			got, err := llm.Ask[word](t.Context(), client, llm.Request{}, "submit")
			checkError(t, err, nil, "")
			check(t, got.Word, "ok")
		}
		check(t, server.each(sent.mode), want)
		check(t, strings.Contains(server.fields("messages")[len(want)-1], "JSON Schema"), len(want) > 3)
	}
}

func TestAnIgnoredSchemaIsSpeltOutFromThenOn(t *testing.T) {
	server := serve(t, oneModel, inOrder(says("Certainly!"), says(`{"word":"ok"}`)))
	client := server.client(llm.Options{})
	for range 2 {
		_, err := llm.Ask[word](t.Context(), client, llm.Request{}, "submit")
		checkError(t, err, nil, "")
	}
	for i, messages := range server.fields("messages") {
		check(t, strings.Contains(messages, "JSON Schema"), i > 0)
	}
}

func TestRefusedFieldsAreDropped(t *testing.T) {
	for field, tt := range map[string]struct {
		refusal string
		want    []string
	}{
		"priority":             {"Priority scheduling is not enabled", []string{"0", "", ""}},
		"chat_template_kwargs": {"extra_forbidden", []string{`{"enable_thinking":false}`, `{"enable_thinking":false}`, "", ""}},
		"max_tokens":           {"'max_tokens' is not supported. Use 'max_completion_tokens' instead.", []string{"1024", "", ""}},
	} {
		server := serve(t, oneModel, func(_ int, req sent) raw {
			if req.field(field) != "" {
				return raw{400, tt.refusal}
			}
			return says("hi")
		})
		client := server.client(llm.Options{})
		for range 2 {
			_, err := client.Complete(t.Context(), llm.Request{})
			checkError(t, err, nil, "")
		}
		check(t, server.fields(field), tt.want)
	}
}

func TestARefusedThinkingBudgetCostsNoOtherField(t *testing.T) {
	server := serve(t, oneModel, func(_ int, req sent) raw {
		if req.field("thinking_token_budget") != "" {
			return raw{400, "thinking_token_budget is set but reasoning_config is not configured."}
		}
		return says("hi")
	})
	_, err := server.client(llm.Options{Thinking: true}).Complete(t.Context(), llm.Request{})
	checkError(t, err, nil, "")
	check(t, server.fields("priority"), []string{"0", "0"})
	check(t, server.fields("chat_template_kwargs"), []string{`{"enable_thinking":true}`, `{"enable_thinking":true}`})
}

func TestComplete(t *testing.T) {
	cut := finishes(`{"wo`, "length")
	for name, tt := range map[string]struct {
		answers []raw
		want    string // the text, or part of the error
		kind    error
		limits  []string
	}{
		"a passing failure":   {answers: []raw{{429, ""}, {504, "<html>"}, says("hi")}, want: "hi", limits: []string{"1024", "1024", "1024"}},
		"a lasting failure":   {answers: []raw{{504, "<html>"}}, kind: llm.ErrUnavailable, want: "HTTP 504 Gateway Timeout: try again"},
		"a wrong key":         {answers: []raw{{401, "bad key s3cret\x1b[2J"}}, kind: llm.ErrUnavailable, want: `[key]\x1b[2J": check VLLM_API_KEY`, limits: []string{"1024"}},
		"a redirect":          {answers: []raw{{307, ""}}, kind: llm.ErrUnavailable, want: "307"},
		"no choices":          {answers: []raw{{200, "{}"}}, kind: llm.ErrUnavailable, want: "no answer"},
		"silence":             {answers: []raw{says(" ")}, kind: llm.ErrInvalid},
		"cut once":            {answers: []raw{cut, says("hi")}, want: "hi", limits: []string{"1024", "2048"}},
		"cut twice":           {answers: []raw{cut}, kind: llm.ErrTruncated, want: "LLM_MAX_TOKENS", limits: []string{"1024", "2048"}},
		"vLLM overflows":      {answers: []raw{{400, "This model's Maximum context length is 9 tokens"}}, kind: llm.ErrOverflow, limits: []string{"1024"}},
		"vLLM lacks the room": {answers: []raw{{400, "max_tokens=9000cannot be greater than max_model_len=max_total_tokens=8192."}}, kind: llm.ErrOverflow, limits: []string{"1024"}},
		"llama.cpp overflows": {answers: []raw{{400, `{"error":{"type":"exceed_context_size_error"}}`}}, kind: llm.ErrOverflow},
		"Anthropic overflows": {answers: []raw{{400, "prompt is too long"}}, kind: llm.ErrOverflow},
		"thoughts":            {answers: []raw{says("<think>{hm}</think> hi")}, want: "hi"},
		"unopened thoughts":   {answers: []raw{says("hm</think>\nhi")}, want: "hi"},
		"a quoted tag":        {answers: []raw{says("It cuts at `</think>`.")}, want: "It cuts at `</think>`."},
		"a tag in JSON":       {answers: []raw{says(`{"a":"</think>{"}`)}, want: `{"a":"</think>{"}`},
	} {
		t.Run(name, func(t *testing.T) {
			server := serve(t, oneModel, inOrder(tt.answers...))
			got, err := server.client(llm.Options{APIKey: "s3cret"}).Complete(t.Context(), llm.Request{})
			if checkError(t, err, tt.kind, tt.want); tt.kind == nil {
				check(t, got.Text, tt.want)
			}
			if tt.limits != nil {
				check(t, server.fields("max_tokens"), tt.limits)
			}
		})
	}
}

func TestFallbackModels(t *testing.T) {
	server := serve(t, oneModel, inOrder(raw{400, "maximum context length"}, raw{404, "no such model"}, says("hi")))
	got, err := server.client(llm.Options{LightModel: "small", Fallbacks: []string{"spare"}}).Complete(t.Context(), llm.Request{Light: true})
	checkError(t, err, nil, "")
	check(t, got, llm.Response{Text: "hi", Model: "spare"})
	check(t, server.fields("model"), []string{`"small"`, `"m"`, `"spare"`})
}

func TestOllamaIsNeverSentWhatItWouldCut(t *testing.T) {
	server := serve(t, oneModel, inOrder(says("hi")))
	client := server.client(llm.Options{Provider: "ollama", Window: 4096})
	_, err := client.Complete(t.Context(), llm.Request{Task: strings.Repeat("word ", 3000)})
	checkError(t, err, llm.ErrOverflow, "OLLAMA_CONTEXT_LENGTH")
	check(t, len(server.sent), 0)

	var call llm.Call
	_, err = client.Complete(llm.WithRecorder(t.Context(), func(c llm.Call) { call = c }), llm.Request{Task: strings.Repeat("word ", 1000)})
	checkError(t, err, nil, "")
	check(t, strings.Contains(call.Warning, "cut the prompt"), true)
}

func TestCallsAreRecorded(t *testing.T) {
	cached := raw{200, `{"choices":[{"message":{"content":"hi"}}],"usage":{"prompt_tokens":7,"prompt_tokens_details":{"cached_tokens":0}}}`}
	client := serve(t, oneModel, inOrder(finishes("h", "length"), cached)).client(llm.Options{})
	var outer, inner []llm.Call
	ctx := llm.WithRecorder(t.Context(), func(c llm.Call) { outer = append(outer, c) })
	ctx = llm.InBackground(llm.WithRecorder(ctx, func(c llm.Call) { inner = append(inner, c) }))
	_, err := client.Complete(ctx, llm.Request{Agent: "ask"})
	checkError(t, err, nil, "")
	check(t, outer, inner)
	check(t, inner, []llm.Call{
		{Agent: "ask", Model: "m", PromptTokens: 9, CompletionTokens: 2, Background: true},
		{Agent: "ask", Model: "m", PromptTokens: 7, CachedTokens: new(0), Background: true},
	}, cmpopts.IgnoreFields(llm.Call{}, "At", "LatencyMS"))
}

func TestStream(t *testing.T) {
	const before, after = `data: {"choices":[{"delta":{"content":"`, `"}}]}` + "\n\n"
	events := before + strings.Join([]string{"<th", "ink>hm", "</think>", `\nYes`, ", twice."}, after+before) + after
	end := `data: {"choices":[{"finish_reason":"stop"}]}` + "\n\ndata: [DONE]\n\n"
	client := serve(t, oneModel, inOrder(raw{200, events + end}, raw{200, events})).client(llm.Options{})
	var pieces []string
	req := llm.Request{Stream: func(piece string) { pieces = append(pieces, piece) }}
	got, err := client.Complete(t.Context(), req)
	checkError(t, err, nil, "")
	check(t, append(pieces, got.Text), []string{"Yes", ", twice.", "Yes, twice."})

	_, err = client.Complete(t.Context(), req)
	checkError(t, err, llm.ErrUnavailable, "broke off")
}

func TestARefusalInAStreamCountsAsOne(t *testing.T) {
	refusal := func(message string) raw {
		return raw{200, `data: {"error":{"message":"` + message + `","type":"BadRequestError","param":null,"code":400}}` + "\n\ndata: [DONE]\n\n"}
	}
	answer := raw{200, `data: {"choices":[{"delta":{"content":"Yes."},"finish_reason":"stop"}]}` + "\n\ndata: [DONE]\n\n"}
	client := serve(t, oneModel, inOrder(
		refusal("thinking_token_budget is set but reasoning_config is not configured."), answer,
		refusal("The prompt is longer than the maximum model length of 8192."),
	)).client(llm.Options{Thinking: true})
	req := llm.Request{Stream: func(string) {}}
	got, err := client.Complete(t.Context(), req)
	checkError(t, err, nil, "")
	check(t, got.Text, "Yes.")

	_, err = client.Complete(t.Context(), req)
	checkError(t, err, llm.ErrOverflow, "VLLM_CONTEXT_TOKENS")
}

func TestSlowAndCancelled(t *testing.T) {
	done := make(chan struct{})
	defer close(done)
	ctx, cancel := context.WithCancel(t.Context())
	server := serve(t, oneModel, func(_ int, req sent) raw {
		if req.field("model") == `"cancelled"` {
			cancel()
		}
		<-done
		return says("late")
	})
	_, err := server.client(llm.Options{Timeout: 20 * time.Millisecond}).Complete(ctx, llm.Request{})
	checkError(t, err, llm.ErrUnavailable, "LLM_TIMEOUT_SECONDS")
	_, err = server.client(llm.Options{Model: "cancelled"}).Complete(ctx, llm.Request{})
	checkError(t, err, context.Canceled, "")
}

func TestNoServer(t *testing.T) {
	gone := httptest.NewServer(http.NotFoundHandler())
	gone.Close()
	for url, next := range map[string]string{gone.URL: "start a server", "localhost:8000": "not an address"} {
		_, err := llm.New(llm.Options{BaseURL: url}).Complete(t.Context(), llm.Request{})
		checkError(t, err, llm.ErrUnavailable, next)
	}
}

func TestScriptedServer(t *testing.T) {
	client := llm.New(llm.Options{BaseURL: llmtest.Serve(t, llmtest.New("prose").On("submit", word{"ok"}))})
	got, err := llm.Ask[word](t.Context(), client, llm.Request{}, "submit")
	checkError(t, err, nil, "")
	resp, err := client.Complete(t.Context(), llm.Request{Stream: func(string) {}})
	checkError(t, err, nil, "")
	check(t, []string{got.Word, resp.Text}, []string{"ok", "prose"})
	_, err = client.Complete(t.Context(), llm.Request{Task: strings.Repeat("1", 40000)})
	checkError(t, err, llm.ErrOverflow, "")
}
