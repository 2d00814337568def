//go:build model

package modeltest

import (
	"strings"
	"testing"
	"time"

	"gh-prgenie/agents/cluster"
	"gh-prgenie/agents/finding"
	"gh-prgenie/agents/persona"
	"gh-prgenie/agents/review"
	"gh-prgenie/agents/triage"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
	"gh-prgenie/nemoclaw"
)

func policyPersona() persona.Persona { return persona.FromPolicy("ada", config.Defaults().Persona) }

func TestTriage(t *testing.T) {
	model := realModel(t)
	b, in := sampleBrief(t, model), triage.Input{Persona: policyPersona().ForTriage()}
	got, err := triage.Run(t.Context(), model, b, in)
	must(t, err)
	passesPolicy(t, "triage", nemoclaw.Post{Kind: nemoclaw.KindComment, Text: triage.Comment(got, in, b.Settings)})
}

func TestReview(t *testing.T) {
	model := realModel(t)
	b := sampleBrief(t, model)
	got, err := review.Run(t.Context(), model, b, review.Input{
		Persona:  policyPersona().ForReview(),
		Concerns: []string{"store/users.go builds its query by concatenation."},
	})
	must(t, err)
	t.Logf("dropped: %+v", got.Dropped)
	passesPolicy(t, "review", nemoclaw.Post{Kind: nemoclaw.KindReview, Text: review.Body(got, b.Settings), Findings: anchored(t, b.Files, got.Findings)})
}

// anchored converts findings for the gate, and checks that a forge would take their anchors.
func anchored(t *testing.T, files []diff.File, findings []finding.Finding) (all []nemoclaw.Finding) {
	for _, f := range findings {
		anchor := forge.Anchor{Path: f.Path}
		if f.Anchor != nil {
			if anchor = *f.Anchor; !diff.Valid(files, anchor) {
				t.Errorf("%+v is not in the diff", anchor)
			}
		}
		all = append(all, nemoclaw.Finding{ID: f.ID, Anchor: anchor, Quote: f.Quote, Severity: string(f.Severity), Body: f.Body, Suggestion: f.Suggestion})
	}
	return all
}

func TestPersona(t *testing.T) {
	bodies := []string{
		"Thanks for this! Could you add a test for the empty case?",
		"This error is swallowed. Please wrap it and return it.",
		"Thanks for this! Could you add a test that fails without the fix?",
		"What happens if the call times out? Please wrap the error with the URL.",
		"Looks good to me. The naming is not my taste, but I will not block on it.",
	}
	facts := persona.Facts{Login: "ada", Policy: config.Defaults().Persona}
	for i, body := range bodies {
		r := forge.PastReview{Number: i + 1}
		r.Author.Login, r.Body, r.URL, r.Verdict = "ada", body, "https://example.com/review", forge.VerdictComment
		facts.Reviews = append(facts.Reviews, r)
	}
	got, err := persona.Extract(t.Context(), realModel(t), facts, time.Now())
	must(t, err)
	t.Log(got.ForReview())
	if got.Reviews != len(bodies) {
		t.Errorf("read %d reviews", got.Reviews)
	}
	for _, phrase := range got.Phrases {
		if !strings.Contains(bodies[phrase.Number-1], phrase.Text) {
			t.Errorf("%+v is not verbatim", phrase)
		}
	}
}

func TestClusters(t *testing.T) {
	issues := []cluster.Issue{
		{Number: 11, Title: "Upload times out on large files", Body: "Files over 2 GB fail.\nerror: context deadline exceeded", Demand: 9},
		{Number: 12, Title: "Dark theme for the settings page", Body: "The settings page is white at night."},
		{Number: 15, Title: "Cannot upload a large video", Body: "It stops after a minute.\nerror: context deadline exceeded"},
		{Number: 18, Title: "Large uploads never finish", Body: "My backup times out.\nerror: context deadline exceeded"},
		{Number: 21, Title: "Settings page ignores the dark theme", Body: "Every other page is dark."},
		{Number: 30, Title: "Typo in the README"},
	}
	var state cluster.State
	state.Group(issues)
	verdicts, err := cluster.Confirm(t.Context(), realModel(t), state, issues)
	must(t, err)
	state.Apply(verdicts)
	if len(state.Clusters) == 0 || state.Waiting() {
		t.Fatalf("nothing was confirmed: %+v", state)
	}
	for _, c := range state.Clusters {
		body, _ := c.Comment(2)
		passesPolicy(t, "cluster", nemoclaw.Post{Kind: nemoclaw.KindComment, Text: body})
	}
}
