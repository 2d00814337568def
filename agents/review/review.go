// Package review drafts an inline review of a pull request in a maintainer's voice.
package review

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gh-prgenie/agents/brief"
	"gh-prgenie/agents/finding"
	"gh-prgenie/agents/requirement"
	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/llm"
)

//go:embed prompt.md
var prompt string

const (
	agent       = "review"
	maxEffort   = 5
	maxSecurity = 5
	// maxPerPart is the schema's bound on the findings of one answer.
	maxPerPart = 20
	// An answer needs baseTokens, and findingTokens more for each finding.
	baseTokens    = 400
	findingTokens = 200
)

// ErrNothingNew is the answer to an incremental brief with no patches.
var ErrNothingNew = errors.New("the diff has nothing new since the last review")

// Verdict is the conclusion of a review. It cannot be an approval.
type Verdict string

// The verdicts.
const (
	Comment        Verdict = "COMMENT"
	RequestChanges Verdict = "REQUEST_CHANGES"
)

// Input is what a review knows besides the brief. All of it is optional.
type Input struct {
	// Persona describes the maintainer's focus, tone, strictness and phrases.
	Persona string
	// Concerns are the triage's.
	Concerns []string
	// Known gives, by ID, the findings to leave out and why, such as "already posted".
	Known map[string]string
}

// Result is a review.
type Result struct {
	// Findings come gravest first. One without an anchor belongs in the review's body.
	Findings []finding.Finding `json:"findings"`
	Dropped  []finding.Dropped `json:"dropped"`
	Verdict  Verdict           `json:"verdict"`
	// Effort is from 1 to 5.
	Effort int `json:"effort"`
	// Tests reports whether tests came with the change.
	Tests        bool                      `json:"tests"`
	Security     []string                  `json:"security"`
	Requirements []requirement.Requirement `json:"requirements"`
	Coverage     diff.Coverage             `json:"coverage"`
	Incremental  bool                      `json:"incremental,omitempty"`
	// Unchecked reports that the second look gave no usable answer, so weak findings may remain.
	Unchecked bool `json:"unchecked,omitempty"`
}

type answer struct {
	Findings     []finding.Claim           `json:"findings" jsonschema:"maxItems=20"`
	Security     []string                  `json:"security" jsonschema:"maxItems=3"`
	Tests        bool                      `json:"tests"`
	Effort       int                       `json:"effort" jsonschema:"enum=1,enum=2,enum=3,enum=4,enum=5"`
	Verdict      Verdict                   `json:"verdict" jsonschema:"enum=COMMENT,enum=REQUEST_CHANGES"`
	Requirements []requirement.Requirement `json:"requirements" jsonschema:"maxItems=8"`
}

// Validate refuses an answer that could wrongly pass for "nothing found".
func (a answer) Validate() error {
	switch {
	case a.Findings == nil:
		return errors.New("findings is missing: give [] if there are none")
	case a.Effort < 1 || a.Effort > maxEffort:
		return fmt.Errorf("effort must be from 1 to %d", maxEffort)
	}
	return nil
}

// Run reviews a brief: one call for each part, and one more for each part that
// has findings to check.
func Run(ctx context.Context, model llm.Model, b *brief.Brief, in Input) (Result, error) {
	if b.Incremental && len(b.Files) == 0 {
		return Result{}, ErrNothingNew
	}
	parts, err := b.Map(ctx, func(ctx context.Context, part brief.Part) (Result, error) {
		return reviewPart(ctx, model, b, part, in)
	})
	if err != nil {
		return Result{}, fmt.Errorf("review: %w", err)
	}
	return merge(b, parts), nil
}

func reviewPart(ctx context.Context, model llm.Model, b *brief.Brief, part brief.Part, in Input) (Result, error) {
	a, err := llm.Ask[answer](ctx, model, request(b, part, in), "submit_review")
	if err != nil {
		return Result{}, err
	}
	r := Result{Verdict: a.Verdict, Effort: a.Effort, Tests: a.Tests, Security: a.Security, Requirements: a.Requirements}
	for _, claim := range a.Findings[:min(len(a.Findings), maxPerPart)] {
		r.Findings = append(r.Findings, finding.Place(b.Files, claim))
	}
	r.Findings, r.Dropped = finding.Sift(r.Findings, func(f finding.Finding) string {
		if f.Quote == "" && !slices.ContainsFunc(b.Files, func(file diff.File) bool { return file.Path == f.Path }) {
			return "it names no changed file and quotes no code"
		}
		return f.Recall(b.Files, in.Known)
	})
	if !b.Settings.Review.SelfReflection {
		return r, nil
	}
	checked, err := finding.Reflect(ctx, model, part, agent, r.Findings, b.Settings.Review.ReflectionThreshold)
	r.Findings, r.Dropped, r.Unchecked = checked.Kept, append(r.Dropped, checked.Dropped...), checked.Failed
	return r, err
}

// request asks for no more findings than the answer has room for. The model may
// find the known ones again, so they take no new one's place.
func request(b *brief.Brief, part brief.Part, in Input) llm.Request {
	limit := min(b.Settings.Review.MaxFindings+len(in.Known), maxPerPart)
	task := brief.Task{
		Agent: agent, Class: llm.ClassFinal, MaxTokens: baseTokens + limit*findingTokens,
		Text: prompt + requirement.Prompt(b), Extra: b.Settings.Review.ExtraInstructions,
	}
	if in.Persona != "" {
		task.Data = "Persona: " + in.Persona + "\n"
	}
	for _, concern := range in.Concerns {
		task.Data += "Concern: " + concern + "\n"
	}
	limit = (part.Request(task).MaxTokens - baseTokens) / findingTokens
	task.Text = strings.Replace(task.Text, "{limit}", strconv.Itoa(limit), 1)
	return part.Request(task)
}

func merge(b *brief.Brief, parts []Result) Result {
	r := Result{Verdict: Comment, Dropped: []finding.Dropped{}, Coverage: b.Coverage(), Incremental: b.Incremental}
	r.Tests = slices.ContainsFunc(b.Files, func(f diff.File) bool { return f.Additions > 0 && diff.IsTest(f.Path) })
	for _, p := range parts {
		r.Findings = append(r.Findings, p.Findings...)
		r.Dropped = append(r.Dropped, p.Dropped...)
		r.Security = append(r.Security, p.Security...)
		r.Requirements = append(r.Requirements, p.Requirements...)
		r.Effort, r.Tests, r.Unchecked = max(r.Effort, p.Effort), r.Tests || p.Tests, r.Unchecked || p.Unchecked
		// A request for changes stands only on a grave finding that survived.
		if strings.EqualFold(string(p.Verdict), string(RequestChanges)) && slices.ContainsFunc(p.Findings, isGrave) {
			r.Verdict = RequestChanges
		}
	}
	distinct, repeated := finding.Sift(r.Findings, nil)
	best, surplus := finding.Best(distinct, b.Settings.Review.MaxFindings)
	r.Findings, r.Dropped = append([]finding.Finding{}, best...), append(append(r.Dropped, repeated...), surplus...)
	r.Security = finding.Remarks(r.Security, maxSecurity)
	r.Requirements = requirement.Merge(b, r.Requirements)
	return r
}

func isGrave(f finding.Finding) bool { return f.Severity.Rank() >= finding.Major.Rank() }
