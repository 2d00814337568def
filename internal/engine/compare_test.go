package engine_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gh-prgenie/internal/app/apptest"
	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge/demo"
	"gh-prgenie/internal/llm"
	"gh-prgenie/internal/llm/llmtest"
)

const everyField = `{"summary":"Rotates the keys.","priority":"high","concerns":[],"checklist":[],"suggested_action":"comment"}`

func TestCompareRunsBothWaysAndDraftsNothing(t *testing.T) {
	sample, model := demo.Sample(apptest.Now), llmtest.New(everyField)
	a, ref := apptest.New(t, sample, model), sample.Repo().Item(412)
	if _, err := a.Run(t.Context(), engine.Job{Tool: engine.Triage, Ref: ref, DryRun: true}); err != nil {
		t.Fatal(err)
	}

	got, err := a.Compare(t.Context(), ref, "")
	if err != nil {
		t.Fatal(err)
	}
	var agents [2][]string
	for i, way := range []engine.Metrics{got.PRGenie, got.Naive} {
		for _, call := range way.Calls {
			agents[i] = append(agents[i], call.Agent)
		}
	}
	if diff := cmp.Diff([2][]string{{"triage"}, {"summary", "priority", "concerns", "checklist"}}, agents); diff != "" {
		t.Fatal(diff)
	}

	requests := model.Requests()
	own, openings := requests[1], map[string]bool{}
	for _, req := range requests[2:] {
		openings[strings.Fields(req.System)[1]] = true
		if !req.NoHints || req.Shared != own.Shared {
			t.Errorf("%s has hints, or reads another diff", req.Agent)
		}
		if !strings.Contains(req.Task, "- "+req.Agent+":") || strings.Contains(req.Task, "- suggested_action:") {
			t.Errorf("%s does not ask for its own field alone:\n%s", req.Agent, req.Task)
		}
	}
	if own.NoHints || len(openings) != 4 {
		t.Errorf("the triage's NoHints is %t, and the naive prompts open with %v", own.NoHints, openings)
	}
	if own.System[:8] == requests[0].System[:8] {
		t.Error("the measured triage opens like the earlier one, so a server would have it cached")
	}
	if drafts, err := a.Drafts(t.Context(), ref.Repo); err != nil || len(drafts) > 0 {
		t.Errorf("drafts = %v, %v, want none", drafts, err)
	}
}

func TestCompareGivesNoFiguresForHalfARun(t *testing.T) {
	sample := demo.Sample(apptest.Now)
	a := apptest.New(t, sample, llmtest.New(everyField).On("concerns", llm.ErrUnavailable))
	got, err := a.Compare(t.Context(), sample.Repo().Item(412), "")
	if !errors.Is(err, llm.ErrUnavailable) || len(got.PRGenie.Calls)+len(got.Naive.Calls) > 0 {
		t.Errorf("Compare = %+v, %v, want nothing and ErrUnavailable", got, err)
	}
}
