package engine_test

import (
	"errors"
	"strings"
	"testing"

	"gh-prgenie/internal/app/apptest"
	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/demo"
	"gh-prgenie/internal/llm"
	"gh-prgenie/internal/llm/llmtest"
	"gh-prgenie/nemoclaw"
)

// These are faults that users of PR-Agent have reported. Others of them are
// tested where they could arise: a cut answer and an unknown model in package
// llm, the security label in review, and a misplaced key in config.

// failure returns the error of a job that must fail, and propose nothing.
func (w *world) failure(job engine.Job) error {
	w.t.Helper()
	job.Ref = w.ref
	result, err := w.Run(w.t.Context(), job)
	if err == nil || len(result.Posts) > 0 {
		w.t.Fatalf("%s gave the error %v and the posts %v", job.Tool, err, result.Posts)
	}
	return err
}

func TestAFailedRunStatesItsCauseAndLeavesNothing(t *testing.T) {
	for cause, answer := range map[error]any{llm.ErrUnavailable: llm.ErrUnavailable, llm.ErrTruncated: llm.ErrTruncated, llm.ErrInvalid: ""} {
		w := newWorld(t)
		w.App = apptest.New(t, w.forge, llmtest.New(answer))
		for _, tool := range []engine.Tool{engine.Review, engine.Describe, engine.Improve, engine.Ask, engine.Changelog} {
			if err := w.failure(engine.Job{Tool: tool, Question: engine.Question{Text: "Why?"}}); !errors.Is(err, cause) {
				t.Errorf("%s: got %v, want %v", tool, err, cause)
			}
		}
		w.equal([]int{len(w.drafts()), len(w.writes())}, []int{0, 0})
	}
}

func TestAWrappedAnswerIsRecoveredAndABrokenOneAskedAgain(t *testing.T) {
	w := toolWorld(t, "", nil, demo.NewPull{})
	w.model.On("submit_description", `{"summary":["Calls log("x")"]}`, "Here it is:\n```json\n"+descriptionAnswer+"\n```\nDone.")
	w.equal(w.run(engine.Describe).Describe.Summary, []string{"Retries failed uploads."})
	w.equal(w.asked(), []string{"describe", "describe"})
}

func TestAPartialReadingNeverLooksWhole(t *testing.T) {
	for _, tool := range []engine.Tool{engine.Review, engine.Describe, engine.Improve, engine.Ask, engine.Changelog} {
		for policy, want := range map[string]string{"": "!over budget", "model: {max_calls: 1}": "`part7.go` (over budget)"} {
			w := toolWorld(t, policy, nil, demo.NewPull{Files: largeChange()})
			result, err := w.Run(t.Context(), engine.Job{Tool: tool, Ref: w.ref, Question: engine.Question{Text: "Why?"}})
			w.ok(err)
			w.holds(result.Posts[0].Body, want)
			w.equal(result.Coverage.FilesRead == 8, policy == "")
			if tool == engine.Describe {
				w.equal(strings.Count(result.Posts[0].Body, "| +500/-0 |"), 8)
			}
		}
	}
}

func TestSuggestionsDoNotPileUp(t *testing.T) {
	w := toolWorld(t, "improve: {committable: true}", nil, demo.NewPull{})
	w.post(engine.Improve)
	w.App = apptest.New(t, w.forge, w.model) // another machine
	w.model.On("submit_suggestions", strings.Replace(suggestionsAnswer, "Bound the loop.", "Give up at last.", 1))
	w.equal(w.run(engine.Improve).DraftID, "")

	w.forge.As("ada").Push(w.ref.Number, demo.Files{"retry.go": "// Package up uploads.\n" + retrySource})
	w.equal(w.run(engine.Improve).DraftID, "")
}

func TestABlockIsOfferedOnlyOnItsOwnLines(t *testing.T) {
	for quote, want := range map[string]string{`\tfor !ok() {`: "```suggestion\n\tfor i", `for !ok()`: "!```"} {
		w := toolWorld(t, "improve: {committable: true}", nil, demo.NewPull{})
		w.model.On("submit_suggestions", strings.Replace(suggestionsAnswer, `\tfor !ok() {`, quote, 1))
		post := w.post(engine.Improve).Posts[0]
		w.equal(anchors(post), []forge.Anchor{line(4)})
		w.holds(post.Comments[0].Body, want)
	}
}

func TestATitleIsTrimmedAndAPersonsEditSurvives(t *testing.T) {
	w := toolWorld(t, "describe: {title: true}", nil, demo.NewPull{})
	w.equal(w.run(engine.Describe).Posts[0].Title, "Retry failed uploads")

	w = toolWorld(t, "describe: {title: true}", nil, demo.NewPull{})
	w.model.On("submit_description", func(llm.Request) any {
		w.forge.As("ada").Edit(w.ref.Number, "My title", "My text.")
		return descriptionAnswer
	})
	result := w.run(engine.Describe)
	_, err := w.Send(t.Context(), nemoclaw.Approval{ID: result.DraftID, Hash: result.Hash})
	w.equal(errors.Is(err, nemoclaw.ErrStale), true)
	w.send(result.DraftID, w.drafts()[0].Hash)
	pull := w.detail().Pull
	w.equal(pull.Title, "My title")
	w.holds(pull.Body, "My text.", "Retries failed uploads.")
}

func TestAFileThatLeftIsGoneFromTheWalkthrough(t *testing.T) {
	w := toolWorld(t, "", nil, demo.NewPull{Body: "Mine.", Files: demo.Files{"retry.go": retrySource, "extra.go": "package up\n"}})
	w.holds(w.post(engine.Describe).Posts[0].Body, "extra.go")
	w.forge.As("ada").ForcePush(w.ref.Number, demo.Files{"retry.go": retrySource})
	w.post(engine.Describe)
	w.holds(w.detail().Pull.Body, "retry.go", "!extra.go")
	w.holds(w.lastPrompt(), "Mine.", "!Retries failed uploads.", "!extra.go")
}

func TestBestPracticesReachThePrompt(t *testing.T) {
	w := toolWorld(t, "", demo.Files{"best_practices.md": "Bound every loop.\n"}, demo.NewPull{})
	w.run(engine.Improve)
	w.holds(w.lastPrompt(), "Bound every loop.")
}
