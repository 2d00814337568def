package finding

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"gh-prgenie/agents/brief"
	"gh-prgenie/internal/llm"
)

//go:embed reflect.md
var reflectPrompt string

const (
	maxScore = 10
	// maxFindingTokens keeps a quoted page of code from being paid for twice.
	maxFindingTokens = 400
)

type score struct {
	Finding int    `json:"finding"`
	Reason  string `json:"reason"`
	Score   int    `json:"score"`
}

type reflection struct {
	Scores []score `json:"scores" jsonschema:"maxItems=30"`
}

// Validate checks the range of the scores.
func (r reflection) Validate() error {
	for _, s := range r.Scores {
		if s.Score < 0 || s.Score > maxScore {
			return fmt.Errorf("score must be from 0 to %d, not %d", maxScore, s.Score)
		}
	}
	return nil
}

// Reflect has the model score the findings that it made in a part, on the same
// prefix, and drops those below the threshold or at 0. One that the model passes
// over is kept, unscored. With no findings it makes no call.
func Reflect(ctx context.Context, model llm.Model, part brief.Part, agent string, findings []Finding, threshold int) ([]Finding, []Dropped, error) {
	if len(findings) == 0 {
		return nil, nil, nil
	}
	task := brief.Task{Agent: agent, Class: llm.ClassFinal, Text: reflectPrompt, MaxTokens: 256 + 80*len(findings)}
	share := min(part.Room(task)/len(findings)-1, maxFindingTokens)
	var list strings.Builder
	for i, f := range findings {
		text := fmt.Sprintf("%d. %s: %s\nCode: %s", i+1, f.Path, f.Body, brief.Shorten(f.Quote, share/4))
		if f.Suggestion != "" {
			text += "\nReplace with: " + f.Suggestion
		}
		list.WriteString(brief.Shorten(text, share) + "\n")
	}
	task.Data = list.String()
	answer, err := llm.Ask[reflection](ctx, model, part.Request(task), "submit_scores")
	if err != nil {
		return nil, nil, fmt.Errorf("check the findings: %w", err)
	}

	var kept []Finding
	var dropped []Dropped
	for i, f := range findings {
		at := slices.IndexFunc(answer.Scores, func(s score) bool { return s.Finding == i+1 })
		if at >= 0 {
			f.Score, f.ScoreReason = answer.Scores[at].Score, strings.TrimSpace(answer.Scores[at].Reason)
		}
		if at >= 0 && f.Score < max(threshold, 1) {
			dropped = append(dropped, Dropped{f, strings.TrimSpace(fmt.Sprintf("weak: scored %d of %d. %s", f.Score, maxScore, f.ScoreReason))})
		} else {
			kept = append(kept, f)
		}
	}
	return kept, dropped, nil
}
