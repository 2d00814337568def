//go:build model

package modeltest

import (
	"strings"
	"testing"

	"gh-prgenie/agents/ask"
	"gh-prgenie/agents/changelog"
	"gh-prgenie/agents/describe"
	"gh-prgenie/agents/improve"
	"gh-prgenie/nemoclaw"
)

func TestDescribe(t *testing.T) {
	model := realModel(t)
	b := sampleBrief(t, model)
	got, err := describe.Run(t.Context(), model, b)
	must(t, err)
	sections := describe.Sections(got, b.Settings.Describe)
	passesPolicy(t, "describe", nemoclaw.Post{Kind: nemoclaw.KindDescription, Description: nemoclaw.Description{Sections: sections}})
}

func TestImprove(t *testing.T) {
	model := realModel(t)
	b := sampleBrief(t, model)
	got, err := improve.Run(t.Context(), model, b)
	must(t, err)
	t.Logf("dropped: %+v", got.Dropped)
	anchored(t, b.Files, got.Suggestions)
	passesPolicy(t, "improve", nemoclaw.Post{Kind: nemoclaw.KindComment, Text: improve.Table(got)})
}

func TestAsk(t *testing.T) {
	model := realModel(t)
	var streamed strings.Builder
	question := ask.Question{Text: "Is the new query safe from SQL injection?", Stream: func(piece string) { streamed.WriteString(piece) }}
	got, err := ask.Run(t.Context(), model, sampleBrief(t, model), question)
	must(t, err)
	if strings.TrimSpace(streamed.String()) != got.Answer {
		t.Errorf("the stream was %q", streamed.String())
	}
	passesPolicy(t, "ask", nemoclaw.Post{Kind: nemoclaw.KindComment, Text: ask.Comment(question, got, false)})
}

func TestChangelog(t *testing.T) {
	model := realModel(t)
	b, log := sampleBrief(t, model), changelog.Parse("# Changelog\n\n## Unreleased\n\n### Added\n- Orders can be exported.\n\n### Fixed\n- Prices keep their cents.\n")
	got, err := changelog.Run(t.Context(), model, b, log)
	must(t, err)
	entry := changelog.Entry(got, log, b.Pull, b.Settings.Changelog)
	passesPolicy(t, "update-changelog", nemoclaw.Post{Kind: nemoclaw.KindComment, Text: changelog.Comment(got, entry, b.Settings.Changelog)})
}
