package engine

import (
	"context"
	"slices"

	"gh-prgenie/agents/brief"
	"gh-prgenie/agents/describe"
	"gh-prgenie/internal/markdown"
	"gh-prgenie/internal/marker"
	"gh-prgenie/nemoclaw"
)

// describe proposes a description, in the pull request's body or as a comment, and its labels.
func (r *run) describe(ctx context.Context) ([]nemoclaw.Post, error) {
	settings := r.policy.Settings.Describe
	asComment := settings.AsComment || r.Local != nil
	if !asComment && markdown.Tangled(r.detail.Pull.Body) {
		r.note("A line of the description has over %d links or nested quotes and lists, so it is left alone. Shorten the line, or set describe.as_comment.", markdown.MaxPerLine)
		return nil, nil
	}
	slotsOnly := settings.Markers && !asComment
	var slots []string
	if slotsOnly {
		if slots = marker.Slots(r.detail.Pull.Body); len(slots) == 0 {
			r.note("describe.markers is on and the description has no marker, such as prgenie:summary, so it is left alone.")
			return nil, nil
		}
	}
	result, err := r.consult(ctx, r.answers[describe.Result](), describe.Hash,
		func(b *brief.Brief) (describe.Result, error) { return describe.Run(ctx, r.model, b) })
	if err != nil {
		return nil, err
	}
	r.result.Describe, r.result.Coverage = &result, result.Coverage
	labels := labelPost(slices.Clone(result.Labels)...)
	if asComment {
		text := r.withFooter(describe.Comment(result, settings), "describe")
		return append([]nemoclaw.Post{{Kind: nemoclaw.KindComment, Text: text}}, labels...), nil
	}

	sections := describe.Sections(result, settings)
	if slotsOnly {
		sections = slices.DeleteFunc(sections, func(s marker.Section) bool { return !slices.Contains(slots, s.Name) })
	}
	if last := len(sections) - 1; last >= 0 {
		sections[last].Text = r.withFooter(sections[last].Text, "describe")
	}
	return append([]nemoclaw.Post{{
		Kind: nemoclaw.KindDescription, Title: result.Title,
		Description: nemoclaw.Description{Sections: sections, SlotsOnly: slotsOnly},
	}}, labels...), nil
}
