package persona

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/llm"
)

var (
	//go:embed system.md
	system string
	//go:embed task.md
	task string
)

const (
	// MaxReviews is how many of the newest reviews are read.
	MaxReviews = 50

	answerTokens = 500
	// promptTokens keeps the call from costing more than the small review that first needs it.
	promptTokens = 1200
	maxItems     = 12
	itemTokens   = 60
)

// Facts are what a persona is made from.
type Facts struct {
	Login   string
	Reviews []forge.PastReview
	// Policy stands in when the reviews have no words of the maintainer's own.
	Policy config.Persona
}

// answer is what the model submits.
type answer struct {
	Focus      []string  `json:"focus" jsonschema:"maxItems=5"`
	Strictness *float64  `json:"strictness"`
	Tone       string    `json:"tone"`
	Phrases    []string  `json:"common_phrases" jsonschema:"maxItems=6"`
	Tolerance  Tolerance `json:"tolerance"`
}

// Validate checks what a schema cannot.
func (a *answer) Validate() error {
	if a.Strictness == nil {
		return errors.New("strictness is missing")
	}
	return errors.Join(checkStrictness(*a.Strictness), a.Tolerance.tidy())
}

func checkStrictness(strictness float64) error {
	if strictness >= 0 && strictness <= 1 {
		return nil
	}
	return fmt.Errorf("strictness is %g and must be between 0 and 1", strictness)
}

// Extract learns a persona in one call, from as much of the reviews as fits the
// model's window. With nothing to learn from it makes none.
func Extract(ctx context.Context, model llm.Model, facts Facts, now time.Time) (Persona, error) {
	reviews := ownReviews(facts.Login, facts.Reviews)
	p := FromPolicy(facts.Login, facts.Policy)
	p.ExtractedAt, p.AvgComments = now, averageComments(reviews)
	samples := samplesOf(reviews)
	if !slices.ContainsFunc(samples, func(s sample) bool { return len(s.comments) > 0 }) {
		return p, nil
	}

	got, read, err := ask(ctx, model, samples)
	if err != nil {
		return Persona{}, fmt.Errorf("learning %s's persona: %w", facts.Login, err)
	}
	learnt := Edits{Strictness: got.Strictness, Tolerance: got.Tolerance}
	if focus := tidyList(got.Focus); len(focus) > 0 {
		learnt.Focus = &focus
	}
	if tone := tidyText(got.Tone); tone != "" {
		learnt.Tone = &tone
	}
	p = p.With(learnt)
	p.Edited, p.Reviews, p.Phrases = nil, read, verbatim(tidyList(got.Phrases), samples)
	return p, nil
}

// ask returns the model's answer and how many reviews it read.
func ask(ctx context.Context, model llm.Model, samples []sample) (answer, int, error) {
	info, err := model.Info(ctx)
	if err != nil {
		return answer{}, 0, err
	}
	req := llm.Request{Agent: "persona", Class: llm.ClassBackground, System: system, Task: task, MaxTokens: answerTokens}
	var read int
	got, err := llm.AskWithin[answer](ctx, model, "submit_persona", min(promptTokens, req.Room(info.Window)), func(budget int) (llm.Request, bool) {
		req.Shared, read = pack(samples, budget)
		return req, read > 0
	})
	return got, read, err
}

// tidyText makes one short line of text that will go into later prompts.
func tidyText(s string) string { return llm.Clip(oneLine(s), itemTokens) }

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// tidyList tidies each item, and drops those that are empty or repeated.
func tidyList(items []string) []string {
	tidy := []string{}
	for _, item := range items {
		item = tidyText(item)
		repeated := slices.ContainsFunc(tidy, func(earlier string) bool { return strings.EqualFold(earlier, item) })
		if item != "" && !repeated && len(tidy) < maxItems {
			tidy = append(tidy, item)
		}
	}
	return tidy
}
