package engine_test

import (
	"strings"
	"testing"

	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/demo"
)

func (w *world) ask(q engine.Question) engine.Result {
	w.t.Helper()
	result, err := w.Run(w.t.Context(), engine.Job{Tool: engine.Ask, Ref: w.ref, Question: q})
	w.ok(err)
	return result
}

func (w *world) lastPrompt() string {
	requests := w.model.Requests()
	return requests[len(requests)-1].Prompt()
}

func TestEachQuestionGetsOneComment(t *testing.T) {
	w := toolWorld(t, "", nil, demo.NewPull{})
	for _, text := range []string{"Why?", "How long?"} {
		result := w.ask(engine.Question{Text: text})
		w.holds(result.Posts[0].Body, "> "+text+"\n\n"+askAnswer)
		w.send(result.DraftID, result.Hash)
	}
	w.equal([]any{w.ask(engine.Question{Text: "Why?"}).DraftID, w.writes()}, []any{"", []string{"Comment", "Comment"}})
}

func TestALargeDiffStreamsOneAnswer(t *testing.T) {
	w := toolWorld(t, "", nil, demo.NewPull{Files: largeChange()})
	var streamed strings.Builder
	result := w.ask(engine.Question{Text: "Why?", Stream: func(piece string) { streamed.WriteString(piece) }})
	w.equal([]any{streamed.String(), result.Answer, result.Coverage.FilesRead}, []any{askAnswer, askAnswer, 8})
	w.holds(w.lastPrompt(), "Part 2: "+askAnswer, "!compute(")

	before := len(w.asked())
	w.ask(engine.Question{Text: "Why?", Lines: forge.Anchor{Path: "part7.go", StartLine: 2, Line: 3}})
	w.equal(len(w.asked()), before+1)
}

func TestAQuestionInAThreadIsAnsweredThere(t *testing.T) {
	for policy, history := range map[string]string{"": "maya wrote: Is it bounded?", "ask: {history: false}": "!bounded"} {
		w := toolWorld(t, policy, nil, demo.NewPull{})
		thread := w.forge.As("maya").Review(w.ref.Number, forge.VerdictComment, "", forge.InlineComment{Anchor: line(4), Body: "Is it bounded?"})[0]
		for range 2 {
			result := w.ask(engine.Question{Text: "Why?", CommentID: w.forge.As("maya").Reply(w.ref.Number, thread, "/prgenie ask Why?")})
			w.send(result.DraftID, result.Hash)
		}
		w.holds(w.lastPrompt(), "About retry.go:4:\n\tfor !ok() {", history, "Question: Why?", "!AI-assisted")
		w.equal(w.writes(), []string{"Reply", "Reply"})
	}
}

func TestQuestionsAboutLines(t *testing.T) {
	long := "first\n" + strings.Repeat("more\n", 30)
	w := toolWorld(t, "", demo.Files{"a.txt": long}, demo.NewPull{Files: demo.Files{"a.txt": long + "last\n"}})
	w.ask(engine.Question{Text: "Why?", Lines: forge.Anchor{Path: "a.txt", StartLine: 1, Line: 2}})
	w.holds(w.lastPrompt(), "About a.txt:1-2:\nfirst\nmore\n")

	for want, q := range map[string]engine.Question{
		"the question is empty":          {Text: " "},
		"shorten it to 2000":             {Text: strings.Repeat("?", 2001)},
		"is not among the changed files": {Text: "Why?", Lines: forge.Anchor{Path: "b.txt", Line: 1}},
		"has no lines 30 to 40":          {Text: "Why?", Lines: forge.Anchor{Path: "a.txt", StartLine: 30, Line: 40}},
	} {
		w.holds(w.failure(engine.Job{Tool: engine.Ask, Question: q}).Error(), want)
	}
}
