package triage

import (
	"context"
	"fmt"
	"strings"

	"gh-prgenie/agents/brief"
	"gh-prgenie/internal/llm"
)

type (
	summaryAlone struct {
		Summary string `json:"summary"`
	}
	priorityAlone struct {
		Priority Priority `json:"priority" jsonschema:"enum=low,enum=medium,enum=high,enum=critical"`
	}
	concernsAlone struct {
		Concerns []string `json:"concerns" jsonschema:"maxItems=4"`
	}
	checklistAlone struct {
		Checklist []string `json:"checklist" jsonschema:"maxItems=4"`
	}
)

// RunNaive is the baseline that [Run] is measured against. It asks for the
// summary, the priority, the concerns and the checklist in turn, over the same
// brief, with no shared prefix and no hints. Only its cost is of interest, so
// the answers are thrown away: see [llm.WithRecorder].
func RunNaive(ctx context.Context, model llm.Model, b *brief.Brief, in Input) error {
	for _, question := range []struct {
		field string
		ask   func(context.Context, llm.Model, *brief.Brief, brief.Task) error
	}{
		{"summary", askAlone[summaryAlone]},
		{"priority", askAlone[priorityAlone]},
		{"concerns", askAlone[concernsAlone]},
		{"checklist", askAlone[checklistAlone]},
	} {
		t := task(b, in)
		t.Agent, t.Tool, t.Text = question.field, "submit_"+question.field, promptFor(question.field)
		if err := question.ask(ctx, model, b, t); err != nil {
			return fmt.Errorf("ask for the %s alone: %w", question.field, err)
		}
	}
	return nil
}

func askAlone[T any](ctx context.Context, model llm.Model, b *brief.Brief, t brief.Task) error {
	_, err := b.Map(ctx, func(ctx context.Context, part brief.Part) (T, error) {
		req := part.Request(t)
		// A prompt that opens with its own subject has no prefix in common with the others.
		req.System, req.NoHints = t.Agent+" is your only task.\n"+req.System, true
		return llm.Ask[T](ctx, model, req, t.Tool)
	})
	return err
}

// promptFor cuts the triage's own prompt down to one field, so that both ways
// ask in the same words.
func promptFor(field string) string {
	var text strings.Builder
	for line := range strings.Lines(prompt) {
		if !strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "- "+field+":") {
			text.WriteString(line)
		}
	}
	return text.String()
}
