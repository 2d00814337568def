package engine

import (
	"context"
	"errors"

	"gh-prgenie/agents/finding"
	"gh-prgenie/agents/review"
	"gh-prgenie/internal/forge"
	"gh-prgenie/nemoclaw"
)

// review proposes an inline review in the maintainer's voice.
func (r *run) review(ctx context.Context) ([]nemoclaw.Post, error) {
	b, _, err := r.brief(ctx)
	if err != nil {
		return nil, err
	}
	in, err := r.reviewInput(ctx)
	if err != nil {
		return nil, err
	}
	defer r.step(string(Review))()
	result, err := review.Run(ctx, r.model, b, in)
	if errors.Is(err, review.ErrNothingNew) {
		r.note("The diff has nothing new since the last review.")
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	r.result.Review, r.result.Coverage = &result, result.Coverage
	r.result.Dropped = append(r.result.Dropped, result.Dropped...)

	settings := r.policy.Settings
	post := nemoclaw.Post{
		Kind: nemoclaw.KindReview, Text: r.withFooter(review.Body(result, settings), "review"),
		Findings: gateFindings(result.Findings), RequestChanges: result.Verdict == review.RequestChanges,
	}
	return append([]nemoclaw.Post{post}, labelPost(review.Labels(result, settings)...)...), r.carryFindings(ctx)
}

func (r *run) reviewInput(ctx context.Context) (review.Input, error) {
	voice, err := r.currentPersona(ctx)
	if err != nil {
		return review.Input{}, err
	}
	in := review.Input{Persona: voice.ForReview()}
	if r.Local != nil {
		return in, nil
	}
	if in.Known, err = r.knownFindings(ctx); err != nil {
		return in, err
	}
	triaged, _, err := r.fetched.triages.Get(ctx, r.Ref.Key())
	if triaged.HeadSHA == r.detail.Pull.HeadSHA {
		in.Concerns = triaged.Result.Concerns
	}
	return in, err
}

// knownFindings gives, by ID, the findings that must not take a new one's place.
func (r *run) knownFindings(ctx context.Context) (map[string]string, error) {
	known := map[string]string{}
	dropped, err := r.gate.DroppedFindings(ctx, r.Ref)
	for _, id := range dropped {
		known[id] = "you dropped it before"
	}
	for _, id := range r.preview(nil).Basis.Findings {
		known[id] = "already posted"
	}
	return known, err
}

// carryFindings moves the findings of the tool's waiting draft to the head that
// was just read, so that the person's own keep their lines in the new draft.
func (r *run) carryFindings(ctx context.Context) error {
	if r.Local != nil || r.DryRun {
		return nil
	}
	draft, err := r.gate.Draft(ctx, r.Tool.DraftID(r.Ref))
	if errors.Is(err, nemoclaw.ErrNoDraft) || draft.HeadSHA == r.detail.Pull.HeadSHA {
		return nil
	}
	if err == nil {
		_, err = r.reanchor(ctx, draft, r.detail.Pull)
	}
	return err
}

func gateFindings(findings []finding.Finding) []nemoclaw.Finding {
	converted := make([]nemoclaw.Finding, len(findings))
	for i, f := range findings {
		anchor := forge.Anchor{Path: f.Path}
		if f.Anchor != nil {
			anchor = *f.Anchor
		}
		converted[i] = nemoclaw.Finding{ID: f.ID, Anchor: anchor, Quote: f.Quote, Severity: string(f.Severity), Body: f.Body, Suggestion: f.Suggestion}
	}
	return converted
}
