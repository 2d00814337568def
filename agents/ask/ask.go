// Package ask answers a question about a pull request, or about some of its lines.
package ask

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"gh-prgenie/agents/brief"
	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/llm"
	"gh-prgenie/internal/markdown"
)

//go:embed prompt.md
var prompt string

const (
	notesPrompt = "You see one part of the diff. In at most 5 sentences, note what it shows that bears on the question above, naming files. If nothing does, say only that."

	// maxQuestion is in characters, and leaves room for context in the smallest window.
	maxQuestion  = 2000
	answerTokens = 1024
	// minTurnTokens is the least of an earlier comment that is worth showing.
	minTurnTokens = 20
)

// Question is what is asked, and where.
type Question struct {
	Text string
	// Lines, if it has a path, is what the question is about, and Code what stands there.
	Lines forge.Anchor
	Code  string
	// History is the review thread so far, oldest first.
	History []Turn
	// Stream, if set, receives the answer as it arrives.
	Stream func(piece string)
}

// Turn is one comment of a thread.
type Turn struct {
	Author, Text string
}

// Validate refuses a question that is empty or too long.
func (q Question) Validate() error {
	switch length := utf8.RuneCountInString(q.Text); {
	case length == 0:
		return errors.New("the question is empty: say what you want to know")
	case length > maxQuestion:
		return fmt.Errorf("the question has %d characters: shorten it to %d", length, maxQuestion)
	}
	return nil
}

// Result is an answer, and how much of the change it rests on.
type Result struct {
	Answer   string
	Coverage diff.Coverage
}

// Run answers in one call. For a diff in several parts it takes notes on each
// first, unless the question is about one file and that alone fits.
func Run(ctx context.Context, model llm.Model, b *brief.Brief, q Question) (Result, error) {
	if !b.Settings.Ask.History {
		q.History = nil
	}
	if i := slices.IndexFunc(b.Patches, func(p forge.Patch) bool { return p.Path == q.Lines.Path }); i >= 0 && len(b.Parts()) > 1 {
		b = b.With(func(f *brief.Facts) { f.Patches, f.Pull.ChangedFiles = f.Patches[i:i+1], 1 })
	}
	answer, _, err := b.Combine(ctx, func(ctx context.Context, part brief.Part) (string, error) {
		response, err := model.Complete(ctx, request(b, part, q))
		return strings.TrimSpace(response.Text), err
	}, func(notes string) string { return notes })
	if err == nil && answer == "" {
		err = fmt.Errorf("%w, as it is empty: try again", llm.ErrInvalid)
	}
	if err != nil {
		return Result{}, fmt.Errorf("ask: %w", err)
	}
	return Result{Answer: answer, Coverage: b.Coverage()}, nil
}

func request(b *brief.Brief, part brief.Part, q Question) llm.Request {
	task := brief.Task{
		Agent: "ask", Class: llm.ClassFinal, Light: b.Settings.Model.Light,
		Text: prompt, Extra: b.Settings.Ask.ExtraInstructions, MaxTokens: answerTokens,
	}
	if part.Count > 1 {
		task.Text, q.Stream = notesPrompt, nil
	}
	task.Data = q.material(part.Room(task))
	req := part.Request(task)
	req.Stream = q.Stream
	return req
}

// material fits the lines, the thread and the question into room. The oldest comments go first.
func (q Question) material(room int) string {
	text := "Question: " + q.Text
	var lines string
	if q.Lines.Path != "" {
		lines = "About " + diff.Place(q.Lines) + ":\n"
		lines += brief.Shorten(q.Code, (room-llm.Tokens(lines+text))/2) + "\n"
	}
	for _, turn := range slices.Backward(q.History) {
		left := room - llm.Tokens(lines) - llm.Tokens(text) - 1
		if left < minTurnTokens {
			break
		}
		text = brief.Shorten(turn.Author+" wrote: "+strings.TrimSpace(turn.Text), left) + "\n" + text
	}
	return lines + text
}

// Comment returns the Markdown of the answer's post. Outside a thread it repeats the question.
func Comment(q Question, r Result, inThread bool) string {
	text := r.Answer
	if !inThread {
		text = "> " + strings.ReplaceAll(q.Text, "\n", "\n> ") + "\n\n" + text
		if q.Lines.Path != "" {
			text = "On " + markdown.Code(diff.Place(q.Lines)) + ":\n\n" + text
		}
	}
	return text + r.Coverage.Caveat()
}
