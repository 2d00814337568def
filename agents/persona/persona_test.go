package persona_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"gh-prgenie/agents/persona"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/sample"
	"gh-prgenie/internal/llm"
	"gh-prgenie/internal/llm/llmtest"
)

var now = time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC)

func review(number int, body string, inline ...string) forge.PastReview {
	r := forge.PastReview{Number: number}
	r.Author.Login, r.Body, r.Verdict = "Ada", body, forge.VerdictChanges
	r.URL, r.At = fmt.Sprint("url/", number), now.Add(time.Duration(number-1000)*time.Hour)
	for _, text := range inline {
		r.Inline = append(r.Inline, forge.Comment{Body: text})
	}
	return r
}

func facts(reviews ...forge.PastReview) persona.Facts {
	return persona.Facts{Login: "ada", Reviews: reviews, Policy: config.Defaults().Persona}
}

func extracted() persona.Persona {
	return persona.Persona{
		Login: "ada", Focus: []string{"tests", "locking"}, Strictness: 0.7, Tone: "dry",
		Phrases:     []persona.Phrase{{Text: "Needs a test", URL: "url/2", Number: 2}},
		Tolerance:   persona.Tolerance{MissingTests: "low", StyleIssues: "high", Performance: "medium", Docs: "medium"},
		AvgComments: 1.5, Reviews: 3, ExtractedAt: now,
	}
}

func TestExtract(t *testing.T) {
	model := llmtest.New(`{"focus":["tests"," Tests ","locking",""],"strictness":0.7,"tone":"dry\n","avg_comments_per_pr":99,
		"common_phrases":["\"needs a test\"","Ship it","nit","their words","in code","robot words"],
		"tolerance":{"missing_tests":"LOW","style_issues":"high"}}`)
	stranger := review(3, "Ship it")
	stranger.Author.Login = "lin"
	got, err := persona.Extract(t.Context(), model, facts(
		review(1, "Needs a test.", "Initialise this."),
		review(2, "", "> their words\r\nNeeds a\r\ntest!", "```go\nin code\n```"),
		review(2, ""),
		review(4, "<!-- prgenie:review -->robot words", "more", "and more"),
		stranger,
	), now)
	if diff := cmp.Diff(extracted(), got); diff != "" || err != nil {
		t.Errorf("err = %v (-want +got):\n%s", err, diff)
	}
	want := "From 3 reviews (changes requested):\n- Needs a test!\n- Needs a test.\n- Initialise this."
	if diff := cmp.Diff(want, model.Requests()[0].Shared); diff != "" {
		t.Error(diff)
	}
	if got.Stale(now.AddDate(0, 0, 6)) || !got.Stale(now.AddDate(0, 0, 7)) {
		t.Error("a persona must last a week")
	}
	if strings.Contains(got.ForTriage(), "Needs a test") || !strings.Contains(got.ForReview(), "Needs a test") {
		t.Error("phrases are for the review alone")
	}
}

func TestWithoutWordsThePolicyStandsIn(t *testing.T) {
	got, err := persona.Extract(t.Context(), llmtest.New(), facts(review(1, "")), now)
	if err != nil || got.Reviews != 0 || got.Tone != "constructive but direct" || got.Stale(now) {
		t.Errorf("Extract = %+v, %v", got, err)
	}
}

func TestAnswersOutOfRangeAreRefused(t *testing.T) {
	for _, answer := range []string{`{"strictness":8}`, `{"tone":"dry"}`, `{"strictness":1,"tolerance":{"docs":"some"}}`} {
		if _, err := persona.Extract(t.Context(), llmtest.New(answer), facts(review(1, "Hm.")), now); !errors.Is(err, llm.ErrInvalid) {
			t.Errorf("%s: err = %v", answer, err)
		}
	}
}

func TestLongReviewsShareASmallWindow(t *testing.T) {
	var reviews []forge.PastReview
	for number := range 60 {
		reviews = append(reviews, review(number, fmt.Sprint("Point ", number, "."), strings.Repeat("At length. ", 2000)))
	}
	model := llmtest.New(`{"strictness":0}`)
	model.About.Window = 4096
	got, err := persona.Extract(t.Context(), model, facts(reviews...), now)
	asked := model.Requests()
	if err != nil || got.Reviews != 50 || len(asked) != 1 || !strings.Contains(asked[0].Shared, "Point 10.") || strings.Contains(asked[0].Shared, "Point 9.") {
		t.Errorf("read %d reviews in %d calls: %v", got.Reviews, len(asked), err)
	}
}

func TestEditsOutliveARefresh(t *testing.T) {
	text, err := persona.EditText(extracted(), persona.Edits{})
	if err != nil {
		t.Fatal(err)
	}
	text = strings.NewReplacer("0.7", "0", "docs: medium", "docs: High", "- Needs a test", "- Needs a test\n    - Why?", "\n", "\r\n").Replace(text)
	edits, err := persona.ParseEdits("\uFEFF"+text, extracted(), persona.Edits{})
	if err != nil {
		t.Fatal(err)
	}
	var stored persona.Edits
	if raw, _ := json.Marshal(edits); json.Unmarshal(raw, &stored) != nil {
		t.Fatal("edits do not survive storing")
	}

	refreshed := extracted()
	refreshed.Strictness, refreshed.Tone = 0.9, "warm"
	want := refreshed
	want.Strictness, want.Tolerance.Docs = 0, persona.High
	want.Phrases, want.Edited = append(want.Phrases, persona.Phrase{Text: "Why?"}), []string{"strictness", "common_phrases", "tolerance.docs"}
	if diff := cmp.Diff(want, refreshed.With(stored)); diff != "" {
		t.Error(diff)
	}
	if cleared, err := persona.ParseEdits("# nothing\n", refreshed, stored); err != nil || cleared != (persona.Edits{}) {
		t.Errorf("deleting every field left %+v, %v", cleared, err)
	}
}

func TestBadEditsSayWhy(t *testing.T) {
	for text, want := range map[string]string{
		"strictness: 2":                             "between 0 and 1",
		"strictness: .nan":                          "between 0 and 1",
		"tone: a\nfocuss: [b]":                      "line 2",
		"tolerance: {docs: some}":                   "tolerance.docs",
		"focus: [" + strings.Repeat("a,", 13) + "]": "may have 12",
		strings.Repeat("#", 70000):                  "64 KB",
	} {
		if _, err := persona.ParseEdits(text, extracted(), persona.Edits{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: err = %v, want %q", text, err, want)
		}
	}
}

func TestAnUntouchedFileChangesNothing(t *testing.T) {
	phrase := rapid.StringMatching(`[-a-z#:"'*é]{1,5}( [a-z:#]{1,5})?`)
	sample.Check(t, func(t *rapid.T) {
		edits := persona.Edits{
			Tone:       rapid.Ptr(rapid.OneOf(phrase, rapid.Just("dry")), true).Draw(t, "tone"),
			Strictness: rapid.Ptr(rapid.Float64Range(0, 1), true).Draw(t, "strictness"),
			Focus:      rapid.Ptr(rapid.SliceOfNDistinct(phrase, 0, 4, rapid.ID), true).Draw(t, "focus"),
			Tolerance:  persona.Tolerance{Docs: rapid.SampledFrom([]persona.Level{"", "low", "medium"}).Draw(t, "docs")},
		}
		text, _ := persona.EditText(extracted(), edits)
		got, err := persona.ParseEdits(text, extracted(), edits)
		if diff := cmp.Diff(edits, got); diff != "" || err != nil {
			t.Errorf("%v\n%s", err, diff)
		}
	})
}

func FuzzParseEdits(f *testing.F) {
	f.Add("strictness: 0.5\nfocus: [a]")
	f.Fuzz(func(t *testing.T, text string) {
		edits, _ := persona.ParseEdits(text, extracted(), persona.Edits{})
		if p := extracted().With(edits); !(p.Strictness >= 0 && p.Strictness <= 1) || strings.Contains(p.Tone, "\n") {
			t.Errorf("persona = %+v", p)
		}
	})
}
