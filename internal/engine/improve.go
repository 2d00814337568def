package engine

import (
	"context"
	"slices"

	"gh-prgenie/agents/brief"
	"gh-prgenie/agents/finding"
	"gh-prgenie/agents/improve"
	"gh-prgenie/nemoclaw"
)

// improve proposes changes to the code: a table in one comment, or a review of committable blocks.
func (r *run) improve(ctx context.Context) ([]nemoclaw.Post, error) {
	committable := r.policy.Settings.Improve.Committable
	if committable && r.hasSuggested() {
		r.note("The suggestions for this commit are already posted.")
		return nil, nil
	}
	result, err := r.consult(ctx, r.answers[improve.Result](), improve.Hash,
		func(b *brief.Brief) (improve.Result, error) { return improve.Run(ctx, r.model, b) })
	if err != nil {
		return nil, err
	}
	r.result.Improve, r.result.Coverage = &result, result.Coverage
	r.result.Dropped = append(r.result.Dropped, result.Dropped...)
	// A review cannot be edited, so one that says "nothing" would pile up with each push.
	if !committable || len(result.Suggestions) == 0 {
		return []nemoclaw.Post{{Kind: nemoclaw.KindComment, Text: r.withFooter(improve.Table(result), "improve")}}, nil
	}
	posted := r.preview(nil).Basis.Findings
	isNew := func(f finding.Finding) bool { return !slices.Contains(posted, f.ID) }
	if !slices.ContainsFunc(result.Suggestions, isNew) {
		r.note("Each suggestion is on lines that already have an inline comment from PRGenie.")
		return nil, nil
	}
	post := nemoclaw.Post{Kind: nemoclaw.KindReview, Text: r.withFooter(improve.Opening(result), "improve"), Findings: gateFindings(result.Suggestions)}
	return []nemoclaw.Post{post}, r.carryFindings(ctx)
}

// hasSuggested reports whether the head commit has its inline suggestions. It
// goes by the forge, since a machine with an empty cache would think of others.
func (r *run) hasSuggested() bool {
	return slices.ContainsFunc(r.preview(nil).Basis.Earlier, func(e nemoclaw.Earlier) bool {
		return e.Kind == nemoclaw.KindReview && e.Key == string(Improve) && e.Head == r.detail.Pull.HeadSHA
	})
}
