// Package triage gives a maintainer a first reading of a pull request: what it
// does, how soon it needs them, and what to look at.
package triage

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gh-prgenie/agents/brief"
	"gh-prgenie/agents/finding"
	"gh-prgenie/agents/requirement"
	"gh-prgenie/agents/reviewers"
	"gh-prgenie/agents/risk"
	"gh-prgenie/agents/trust"
	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/llm"
)

//go:embed prompt.md
var prompt string

const (
	maxItems     = 6
	answerTokens = 1024
)

// Priority says how soon a pull request needs a review.
type Priority string

// The priorities.
const (
	Low      Priority = "low"
	Medium   Priority = "medium"
	High     Priority = "high"
	Critical Priority = "critical"
)

func (p Priority) rank() int { return slices.Index([]Priority{Low, Medium, High, Critical}, p) }

// Action is advice to the maintainer. Nothing acts on it.
type Action string

// The actions.
const (
	ActionApprove        Action = "approve"
	ActionComment        Action = "comment"
	ActionRequestChanges Action = "request_changes"
	ActionEscalate       Action = "escalate"
)

// rank grows with caution.
func (a Action) rank() int {
	return slices.Index([]Action{ActionApprove, ActionComment, ActionRequestChanges, ActionEscalate}, a)
}

// Input is what the other agents found. Trust and Risk must be their public views.
type Input struct {
	// Persona describes the maintainer's focus, tone and strictness.
	Persona   string
	Trust     trust.Result
	Risk      risk.Result
	Reviewers []reviewers.Suggestion
}

// Result is a triage.
type Result struct {
	Summary         string                    `json:"summary"`
	Priority        Priority                  `json:"priority"`
	Concerns        []string                  `json:"concerns"`
	Checklist       []string                  `json:"checklist"`
	SuggestedAction Action                    `json:"suggested_action"`
	Requirements    []requirement.Requirement `json:"requirements"`
	Coverage        diff.Coverage             `json:"coverage"`
}

// answer has its verdicts last, so that a model gives its grounds first.
type answer struct {
	Summary      string                    `json:"summary"`
	Concerns     []string                  `json:"concerns" jsonschema:"maxItems=4"`
	Checklist    []string                  `json:"checklist" jsonschema:"maxItems=4"`
	Priority     Priority                  `json:"priority" jsonschema:"enum=low,enum=medium,enum=high,enum=critical"`
	Action       Action                    `json:"suggested_action" jsonschema:"enum=approve,enum=comment,enum=request_changes,enum=escalate"`
	Requirements []requirement.Requirement `json:"requirements" jsonschema:"maxItems=8"`
}

// Validate tidies the answer and refuses one that cannot be posted.
func (a *answer) Validate() error {
	a.Summary = strings.Join(strings.Fields(a.Summary), " ")
	a.Priority, a.Action = Priority(strings.ToLower(string(a.Priority))), Action(strings.ToLower(string(a.Action)))
	switch {
	case a.Summary == "":
		return errors.New("summary is empty")
	case finding.Unfit(a.Summary) || aboutAuthor().MatchString(a.Summary):
		return errors.New("summary must be courteous, and say nothing of the author or this prompt")
	case a.Priority.rank() < 0:
		return errors.New("priority must be low, medium, high or critical")
	case a.Action.rank() < 0:
		return errors.New("suggested_action must be approve, comment, request_changes or escalate")
	}
	return nil
}

// aboutAuthor catches a model that repeats what it was told of the author's standing.
var aboutAuthor = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\bauthor['’]s (trust|standing|record|track record|reputation)\b|` +
		`\bauthor (is|has) (an? )?(new|established|flagged|unknown|(un)?trusted|(low|medium|high) trust)\b|` +
		`\b(by|from|is) an? (new|first-time|established|flagged|(un)?trusted|(low|medium|high)[- ]trust) (author|contributor)\b`)
})

// Run triages a brief with one call for each of its parts.
func Run(ctx context.Context, model llm.Model, b *brief.Brief, in Input) (Result, error) {
	answers, err := b.Each[answer](ctx, model, task(b, in))
	if err != nil {
		return Result{}, fmt.Errorf("triage: %w", err)
	}
	return merge(b, answers), nil
}

// Hash identifies the question that [Run] would ask. While it and the model
// stay the same, an earlier result can be used again.
func Hash(b *brief.Brief, in Input) string { return b.Hash(task(b, in)) }

func task(b *brief.Brief, in Input) brief.Task {
	var data strings.Builder
	if in.Trust.Level != "" {
		fmt.Fprintf(&data, "Author's standing (private): %s\n", standing(in.Trust.Level, b.Settings.Trust.AutoLabel))
	}
	if in.Risk.Level != "" {
		fmt.Fprintf(&data, "Risk by paths and size: %s\n", in.Risk.Level)
	}
	if len(in.Reviewers) > 0 {
		fmt.Fprintf(&data, "Suggested reviewers: %s\n", strings.Join(logins(in.Reviewers), ", "))
	}
	if in.Persona != "" {
		fmt.Fprintf(&data, "Persona: %s\n", in.Persona)
	}
	return brief.Task{
		Agent: "triage", Tool: "submit_triage", Class: llm.ClassFirst, MaxTokens: answerTokens,
		Text: prompt + requirement.Prompt(b), Data: data.String(), Extra: b.Settings.Review.ExtraInstructions,
	}
}

// standing tells a model no more of a private band than the public risk level
// does, since a pull request can talk a model into repeating its prompt.
func standing(band trust.Level, public bool) string {
	if !public && (band == trust.High || band == trust.Medium) {
		return "established"
	}
	return string(band)
}

func logins(suggestions []reviewers.Suggestion) (names []string) {
	for _, s := range suggestions {
		names = append(names, s.Login)
	}
	return names
}

// merge needs no further call. The summary is the first part's, which has the
// files that matter most, and the verdicts are the most cautious of any part.
func merge(b *brief.Brief, answers []answer) Result {
	r := Result{
		Summary:         answers[0].Summary,
		Priority:        slices.MaxFunc(answers, func(a, b answer) int { return a.Priority.rank() - b.Priority.rank() }).Priority,
		SuggestedAction: slices.MaxFunc(answers, func(a, b answer) int { return a.Action.rank() - b.Action.rank() }).Action,
		Concerns:        inTurn(answers, func(a answer) []string { return a.Concerns }),
		Checklist:       inTurn(answers, func(a answer) []string { return a.Checklist }),
		Coverage:        b.Coverage(),
	}
	for _, a := range answers {
		r.Requirements = append(r.Requirements, a.Requirements...)
	}
	personal := func(r requirement.Requirement) bool { return aboutAuthor().MatchString(r.Text) }
	r.Requirements = requirement.Merge(b, slices.DeleteFunc(r.Requirements, personal))
	if r.SuggestedAction == ActionApprove && (!r.Coverage.Complete() || r.Coverage.FilesRead == 0) {
		r.SuggestedAction = ActionComment // What was not read cannot be vouched for.
	}
	return r
}

// inTurn takes each part's first item, then each one's second, so that the limit is fair to all.
func inTurn(answers []answer, list func(answer) []string) []string {
	var items []string
	for i := range maxItems {
		for _, a := range answers {
			if all := list(a); i < len(all) && !aboutAuthor().MatchString(all[i]) {
				items = append(items, all[i])
			}
		}
	}
	return finding.Remarks(items, maxItems)
}
