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

// Checked is the outcome of a second look.
type Checked struct {
	Kept    []Finding
	Dropped []Dropped
	// Failed reports that the model gave no usable answer, so all were kept.
	Failed bool
}

// UncheckedNote tells a post's readers of [Checked.Failed].
const UncheckedNote = "The second check of the findings failed, so some may be weak."

// Reflect has the model score the findings that it made in a part, on the same
// prefix, and drops those below the threshold or at 0. One that the model passes
// over is kept, unscored. With no findings it makes no call.
func Reflect(ctx context.Context, model llm.Model, part brief.Part, agent string, findings []Finding, threshold int) (Checked, error) {
	if len(findings) == 0 {
		return Checked{}, nil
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
	if llm.BadAnswer(err) {
		return Checked{Kept: findings, Failed: true}, nil
	}
	if err != nil {
		return Checked{}, fmt.Errorf("check the findings: %w", err)
	}

	var c Checked
	for i, f := range findings {
		at := slices.IndexFunc(answer.Scores, func(s score) bool { return s.Finding == i+1 })
		if at >= 0 {
			f.Score, f.ScoreReason = answer.Scores[at].Score, strings.TrimSpace(answer.Scores[at].Reason)
		}
		if at >= 0 && f.Score < max(threshold, 1) {
			c.Dropped = append(c.Dropped, Dropped{f, strings.TrimSpace(fmt.Sprintf("weak: scored %d of %d. %s", f.Score, maxScore, f.ScoreReason))})
		} else {
			c.Kept = append(c.Kept, f)
		}
	}
	return c, nil
}
