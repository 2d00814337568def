// Package improve suggests changes to a pull request's code, and keeps those
// that stand up to the model's second look.
package improve

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gh-prgenie/agents/brief"
	"gh-prgenie/agents/finding"
	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/llm"
)

//go:embed prompt.md
var prompt string

const (
	problemsScope = "Mend only real problems: bugs, security holes and unhandled failures, not style."
	fullScope     = "Put bugs and security first, then speed, clarity and upkeep."

	agent = "improve"
	// maxPerPart is the schema's bound on the suggestions of one answer.
	maxPerPart = 30
	// An answer needs baseTokens, and suggestionTokens more for each suggestion.
	baseTokens       = 100
	suggestionTokens = 300
)

// Result holds the suggestions for a change.
type Result struct {
	// Suggestions come best first, and all have an anchor. One whose code was
	// not quoted exactly has words only, and no code to commit.
	Suggestions []finding.Finding `json:"suggestions"`
	Dropped     []finding.Dropped `json:"dropped"`
	Coverage    diff.Coverage     `json:"coverage"`
	// Unchecked reports that the second look gave no usable answer.
	Unchecked bool `json:"unchecked,omitempty"`
}

type answer struct {
	Suggestions []finding.Claim `json:"suggestions" jsonschema:"maxItems=30"`
}

// Validate refuses an answer that could wrongly pass for "nothing to improve".
func (a answer) Validate() error {
	if a.Suggestions == nil {
		return errors.New("suggestions is missing: give [] if there are none")
	}
	return nil
}

// Run makes one call for each part, and one more for each part that has suggestions to score.
func Run(ctx context.Context, model llm.Model, b *brief.Brief) (Result, error) {
	parts, err := b.Map(ctx, func(ctx context.Context, part brief.Part) (finding.Checked, error) {
		return improvePart(ctx, model, b, part)
	})
	if err != nil {
		return Result{}, fmt.Errorf("improve: %w", err)
	}
	r := Result{Dropped: []finding.Dropped{}, Coverage: b.Coverage()}
	for _, p := range parts {
		r.Suggestions, r.Dropped = append(r.Suggestions, p.Kept...), append(r.Dropped, p.Dropped...)
		r.Unchecked = r.Unchecked || p.Failed
	}
	distinct, repeated := finding.Sift(r.Suggestions, nil)
	slices.SortStableFunc(distinct, func(a, b finding.Finding) int { return cmp.Compare(b.Score, a.Score) })
	r.Suggestions, r.Dropped = append([]finding.Finding{}, distinct...), append(r.Dropped, repeated...)
	return r, nil
}

// Hash identifies all that a result depends on, except the model.
func Hash(b *brief.Brief) string {
	settings := b.Settings.Improve
	return fmt.Sprint(b.Hash(task(b, settings.MaxSuggestions)), settings.ScoreThreshold)
}

func improvePart(ctx context.Context, model llm.Model, b *brief.Brief, part brief.Part) (finding.Checked, error) {
	settings := b.Settings.Improve
	fitting := (part.Request(task(b, settings.MaxSuggestions)).MaxTokens - baseTokens) / suggestionTokens
	a, err := llm.Ask[answer](ctx, model, part.Request(task(b, fitting)), "submit_suggestions")
	if err != nil {
		return finding.Checked{}, err
	}
	var placed []finding.Finding
	for _, claim := range a.Suggestions[:min(len(a.Suggestions), maxPerPart)] {
		placed = append(placed, finding.Place(b.Files, claim))
	}
	sound, sifted := finding.Sift(placed, astray)
	best, surplus := finding.Best(sound, settings.MaxSuggestions)
	checked, err := finding.Reflect(ctx, model, part, agent, best, settings.ScoreThreshold)
	checked.Dropped = slices.Concat(sifted, surplus, checked.Dropped)
	return checked, err
}

func astray(f finding.Finding) string {
	if f.Anchor == nil {
		return "its code is not in the diff"
	}
	return ""
}

func task(b *brief.Brief, limit int) brief.Task {
	scope := fullScope
	if b.Settings.Improve.ProblemsOnly {
		scope = problemsScope
	}
	return brief.Task{
		Agent: agent, Class: llm.ClassFinal, MaxTokens: baseTokens + limit*suggestionTokens,
		Text:  strings.NewReplacer("{scope}", scope, "{limit}", strconv.Itoa(limit)).Replace(prompt),
		Extra: b.Settings.Improve.ExtraInstructions,
	}
}
