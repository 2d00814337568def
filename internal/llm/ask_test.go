package llm_test

import (
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"gh-prgenie/internal/forge/sample"
	"gh-prgenie/internal/llm"
	"gh-prgenie/internal/llm/llmtest"
)

type word struct {
	Word string `json:"word"`
}

func (w word) Validate() error {
	if w.Word != "ok" {
		return errors.New("word must be ok")
	}
	return nil
}

func TestAsk(t *testing.T) {
	const good = `{"word":"ok"}`
	for name, tt := range map[string]struct{ first, repair string }{
		"plain":           {first: good},
		"wrapped":         {first: "Here:\n```json\n" + good + "\n```\nBye {}"},
		"after braces":    {first: "In `if x { y() }` and {}:\n" + good},
		"an extra field":  {first: `{"word":"ok","merge":true}`},
		"prose":           {"No.", "no JSON object"},
		"broken":          {`{"word":"o"k"}`, "not valid JSON"},
		"a wrong type":    {`{"word":1}`, "cannot unmarshal number"},
		"another object":  {`{"error":"busy"}`, "none of the fields word"},
		"fails its check": {`{"word":"no"}`, "word must be ok"},
	} {
		t.Run(name, func(t *testing.T) {
			model := llmtest.New(tt.first, good)
			got, err := llm.Ask[word](t.Context(), model, llm.Request{Shared: "diff"}, "submit")
			checkError(t, err, nil, "")
			check(t, got, word{"ok"})
			if tt.repair == "" {
				check(t, len(model.Requests()), 1)
				return
			}
			repair := model.Requests()[1]
			check(t, repair.Shared == "diff" && strings.Contains(repair.Task, tt.repair), true)

			stubborn := llmtest.New(tt.first)
			_, err = llm.Ask[word](t.Context(), stubborn, llm.Request{}, "submit")
			checkError(t, err, llm.ErrInvalid, tt.repair)
			check(t, len(stubborn.Requests()), 2)
		})
	}
}

func TestSchemaIsFlatAndStrict(t *testing.T) {
	type answer struct {
		Words []word `json:"words,omitempty" jsonschema:"maxItems=2"`
	}
	model := llmtest.New(`{"words":[]}`)
	_, err := llm.Ask[answer](t.Context(), model, llm.Request{}, "submit")
	checkError(t, err, nil, "")
	check(t, string(model.Requests()[0].Schema.JSON), `{"properties":{"words":{"items":{"properties":{"word":{"type":"string"}},`+
		`"additionalProperties":false,"type":"object","required":["word"]},"type":"array","maxItems":2}},`+
		`"additionalProperties":false,"type":"object","required":["words"]}`)
}

func TestAskWithinHalvesTwice(t *testing.T) {
	var budgets []int
	_, err := llm.AskWithin[word](t.Context(), llmtest.New(llm.ErrOverflow), "submit", 800, func(budget int) (llm.Request, bool) {
		budgets = append(budgets, budget)
		return llm.Request{}, true
	})
	checkError(t, err, llm.ErrOverflow, "")
	check(t, budgets, []int{800, 400, 200})
}

func TestTokensAndClip(t *testing.T) {
	sample.Check(t, func(t *rapid.T) {
		a, b, n := rapid.String().Draw(t, "a"), rapid.String().Draw(t, "b"), rapid.IntRange(-1, 30).Draw(t, "n")
		if llm.Tokens(a+b) > llm.Tokens(a)+llm.Tokens(b) {
			t.Error("the whole costs more than its parts")
		}
		got := llm.Clip(a, n)
		if !strings.HasPrefix(a, got) || !utf8.ValidString(got) || llm.Tokens(got) > max(n, 0) || llm.Tokens(a) <= n && got != a {
			t.Errorf("Clip = %q", got)
		}
	})
}

func FuzzAsk(f *testing.F) {
	f.Add(`{"word":"ok"}`)
	f.Add("```json\n{\"word\":")
	f.Fuzz(func(t *testing.T, text string) {
		got, err := llm.Ask[word](t.Context(), llmtest.New(text), llm.Request{}, "submit")
		if got.Validate() != nil && !errors.Is(err, llm.ErrInvalid) {
			t.Errorf("Ask = %v, %v", got, err)
		}
	})
}
