package engine_test

import (
	"errors"
	"strings"
	"testing"

	"gh-prgenie/agents/risk"
	"gh-prgenie/agents/trust"
	"gh-prgenie/internal/app/apptest"
	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/demo"
	"gh-prgenie/internal/llm"
	"gh-prgenie/nemoclaw"
)

func TestTriageArrivesAsPreviewedAndOnlyOnce(t *testing.T) {
	w := newWorld(t)
	result := w.run(engine.Triage)
	w.equal(w.writes(), []string{})
	w.send(result.DraftID, result.Hash)
	w.equal(w.writes(), []string{"Comment", "AddLabels", "Check"})
	w.equal(w.forge.Writes()[0].Body, result.Posts[0].Body)
	w.equal(w.forge.Writes()[1].Body, "risk:medium")

	again := w.run(engine.Triage)
	w.equal(again.DraftID, "")
	w.equal(w.asked(), []string{"triage"})

	w.forge.As("ada").Push(w.ref.Number, demo.Files{"more.go": "package up\n"})
	w.post(engine.Triage)
	w.equal(w.writes()[3:], []string{"EditComment", "Check"})
}

func TestOtherReviewsAndALearnedPersonaLeaveATriageAlone(t *testing.T) {
	w := newWorld(t)
	reviewAnother := func() {
		number := w.forge.As("sam").OpenPull(demo.NewPull{Title: "Another", Files: demo.Files{"retry.go": "package up\n"}})
		w.forge.As("maya").Review(number, forge.VerdictComment, "Name this better.")
		w.sync()
	}
	reviewAnother()
	first := w.post(engine.Triage)
	reviewAnother()
	_, err := w.RefreshPersona(t.Context(), w.repo, "", true)
	w.ok(err)
	again := w.run(engine.Triage)
	w.equal([]any{again.DraftID, len(again.Metrics.Calls), again.Reviewers}, []any{"", 0, first.Reviewers})

	text, err := w.PersonaText(t.Context(), w.repo, "")
	w.ok(err)
	_, err = w.EditPersona(t.Context(), w.repo, "", strings.Replace(text, "dry", "warm", 1))
	w.ok(err)
	w.equal(len(w.run(engine.Triage).Metrics.Calls), 1)
}

func TestDryRunKeepsNothing(t *testing.T) {
	w := newWorld(t)
	result, err := w.Run(t.Context(), engine.Job{Tool: engine.Triage, Ref: w.ref, DryRun: true})
	w.ok(err)
	w.equal(len(result.Posts), 3)
	w.equal(len(w.drafts()), 0)
	w.equal(w.writes(), []string{})
}

func TestWithoutAModelTheScoresRemainAndNoDraftIsLost(t *testing.T) {
	w := newWorld(t)
	w.model.On("submit_triage", triageAnswer, llm.ErrUnavailable)
	first := w.run(engine.Triage)
	w.forge.As("ada").Push(w.ref.Number, demo.Files{"more.go": "package up\n"})

	result, err := w.Run(t.Context(), engine.Job{Tool: engine.Triage, Ref: w.ref})
	w.equal(errors.Is(err, llm.ErrUnavailable), true)
	w.equal(result.Trust.Level, trust.New)
	w.equal(result.Risk.Level, risk.Medium)
	w.equal(result.Triage == nil, true)
	w.equal(w.drafts()[0].Hash, first.Hash)
}

func TestAFlaggedAuthorIsNewInPostsAndPrompts(t *testing.T) {
	w := worldOn(t, demo.Sample(apptest.Now), 381)
	result := w.run(engine.Triage)
	w.equal(result.Trust.Level, trust.Flagged)
	w.equal(result.Risk.Level, risk.High)
	public := []string{w.model.Requests()[0].Prompt()}
	for _, post := range result.Posts {
		public = append(public, post.Raw(), post.Title, post.Summary())
	}
	w.equal(strings.Contains(strings.Join(public, " "), "flagged"), false)
	w.equal(result.Posts[1].Labels, []string{"risk:medium"})
}

func TestAPolicyCountsFromTheMomentThatItLands(t *testing.T) {
	w := newWorld(t)
	before := w.run(engine.Triage)
	w.forge.As("maya").Commit("Add a policy", demo.Files{".github/prgenie.yml": "risk: {auto_lable: false}\n"})

	_, err := w.Send(t.Context(), nemoclaw.Approval{ID: before.DraftID, Hash: before.Hash})
	w.equal(errors.Is(err, nemoclaw.ErrRefused), true)
	for _, post := range w.run(engine.Triage).Posts {
		w.equal(post.Allowed, false)
		w.equal(strings.Contains(post.Reason, "auto_label"), true)
	}
	w.equal(w.writes(), []string{})
}

func TestRulesCountFromTheMomentThatTheyLand(t *testing.T) {
	w := newWorld(t)
	w.run(engine.Triage)
	w.forge.As("maya").Commit("Add rules", demo.Files{"AGENTS.md": "Every loop needs a bound.\n"})
	w.run(engine.Triage)
	w.equal(strings.Contains(w.model.Requests()[1].Prompt(), "Every loop needs a bound."), true)
}

func TestAPushMakesADraftStaleAndRenewKeepsTheEdit(t *testing.T) {
	w := newWorld(t)
	draft, err := w.EditDraft(t.Context(), w.run(engine.Triage).DraftID, 0, "My own words.")
	w.ok(err)
	head := w.forge.As("ada").Push(w.ref.Number, demo.Files{"more.go": "package up\n"})
	w.sync()
	w.equal(w.drafts()[0].Stale, true)

	draft, err = w.Renew(t.Context(), draft.ID)
	w.ok(err)
	w.equal([]any{draft.HeadSHA, draft.Stale, draft.Posts[0].Text}, []any{head, false, "My own words."})
}

func TestClosingDropsOnlyAnUntouchedTriage(t *testing.T) {
	w := newWorld(t)
	w.sync()
	w.run(engine.Triage)
	untouched := w.ref.Number
	w.ref.Number = w.forge.As("lin").OpenPull(demo.NewPull{Title: "Another", Files: demo.Files{"b.go": "package up\n"}})
	edited, err := w.EditDraft(t.Context(), w.run(engine.Triage).DraftID, 0, "My own words.")
	w.ok(err)

	w.forge.As("maya").Close(untouched)
	w.forge.As("maya").Close(w.ref.Number)
	w.sync()
	w.equal(len(w.drafts()), 1)
	w.equal(w.drafts()[0].ID, edited.ID)
}
