package engine_test

import (
	"errors"
	"strings"
	"testing"

	"gh-prgenie/internal/app/apptest"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/demo"
	"gh-prgenie/nemoclaw"
)

func line(number int) forge.Anchor {
	return forge.Anchor{Path: "retry.go", Line: number, Side: forge.Right}
}

func anchors(post nemoclaw.Post) (all []forge.Anchor) {
	for _, comment := range post.Comments {
		all = append(all, comment.Anchor)
	}
	return all
}

func TestAReviewIsAnchoredByItsQuoteAndPostedOnce(t *testing.T) {
	w := newWorld(t)
	w.run(engine.Triage)
	w.equal(anchors(w.post(engine.Review).Posts[0]), []forge.Anchor{line(4)})
	w.equal(strings.Contains(w.model.Requests()[1].Task, "The loop has no bound."), true)

	again := w.run(engine.Review)
	w.equal(again.DraftID, "")
	w.equal(again.Dropped[0].Reason, "already posted")
	w.equal(w.writes(), []string{"Review"})
}

func TestADroppedFindingDoesNotComeBack(t *testing.T) {
	w := newWorld(t)
	first := w.run(engine.Review)
	_, err := w.DropFinding(t.Context(), first.DraftID, first.Review.Findings[0].ID, true)
	w.ok(err)
	w.ok(w.DropDraft(t.Context(), first.DraftID, ""))
	again := w.run(engine.Review)
	w.equal(anchors(again.Posts[0]), []forge.Anchor{})
	w.equal([]any{len(again.Review.Findings), again.Dropped[0].Reason}, []any{0, "you dropped it before"})
}

func TestOwnFindingsFollowTheirCodeAcrossAForcePush(t *testing.T) {
	w := newWorld(t)
	shown, err := w.Diff(t.Context(), w.ref, false)
	w.ok(err)
	draft, err := w.AddFinding(t.Context(), w.ref, engine.Remark{Anchor: line(5), Body: "How long?"})
	w.ok(err)

	w.forge.As("ada").ForcePush(w.ref.Number, demo.Files{"retry.go": "// Package up uploads.\n" + retrySource})
	_, err = w.Send(t.Context(), nemoclaw.Approval{ID: draft.ID, Hash: draft.Hash})
	w.equal(errors.Is(err, nemoclaw.ErrStale), true)
	_, err = w.AddFinding(t.Context(), w.ref, engine.Remark{HeadSHA: shown.HeadSHA, Anchor: line(3), Body: "Name it."})
	w.ok(err)

	w.equal(anchors(w.post(engine.Review).Posts[0]), []forge.Anchor{line(5), line(6), line(4)})
}

func TestAFindingOutsideTheDiffIsRefused(t *testing.T) {
	w := newWorld(t)
	_, err := w.AddFinding(t.Context(), w.ref, engine.Remark{Anchor: line(50), Body: "Here."})
	w.equal(err.Error(), "line 50 of retry.go is not in the diff: choose lines of one hunk")
}

func TestAnIncrementalReviewReadsOnlyWhatIsNew(t *testing.T) {
	w := newWorld(t)
	job := engine.Job{Tool: engine.Review, Ref: w.ref, Incremental: true}
	w.post(engine.Review)
	result, err := w.Run(t.Context(), job)
	w.ok(err)
	w.equal(result.Notes, []string{"The diff has nothing new since the last review."})

	before := len(w.model.Requests())
	w.forge.As("ada").ForcePush(w.ref.Number, demo.Files{"retry.go": retrySource, "wait.go": "func wait() { sleep() }\n"})
	_, err = w.Run(t.Context(), job)
	w.ok(err)
	prompt := w.model.Requests()[before].Shared
	w.equal([]bool{strings.Contains(prompt, "sleep()"), strings.Contains(prompt, "!ok()")}, []bool{true, false})
}

func TestWhatIsTakenBackIsAChangeSinceTheReview(t *testing.T) {
	w := newWorld(t)
	w.forge.As("ada").Push(w.ref.Number, demo.Files{"auth/check.go": "func check() {}\n"})
	w.post(engine.Review)
	w.forge.As("ada").ForcePush(w.ref.Number, demo.Files{"retry.go": retrySource})

	since, err := w.Diff(t.Context(), w.ref, true)
	w.ok(err)
	w.equal(len(since.Files), 1)
	w.equal(since.Files[0].FileChange, forge.FileChange{Path: "auth/check.go", Status: diff.TakenBack, Deletions: 1})
	w.equal(since.Sensitive, []string{"auth/check.go"})

	result, err := w.Run(t.Context(), engine.Job{Tool: engine.Review, Ref: w.ref, Incremental: true})
	w.ok(err)
	w.equal(result.Notes, []string{"Some of what was reviewed has been taken back, so this review covers the whole change."})
	w.equal(result.Coverage.FilesRead, 1)
}

func TestAReplyIsNotTheLastReview(t *testing.T) {
	w := newWorld(t)
	w.sync()
	_, err := w.Diff(t.Context(), w.ref, true)
	w.equal(errors.Is(err, engine.ErrNotReviewed), true)

	threads := w.forge.As("maya").Review(w.ref.Number, forge.VerdictComment, "", forge.InlineComment{Anchor: line(4), Body: "Why?"})
	w.forge.As("ada").Push(w.ref.Number, demo.Files{"auth/key.go": "package auth\n"})
	w.forge.As("maya").Reply(w.ref.Number, threads[0], "Thanks.")
	since, err := w.Diff(t.Context(), w.ref, true)
	w.ok(err)
	w.equal(len(since.Files), 1)
	w.equal(since.Sensitive, []string{"auth/key.go"})
}

func TestAWarmReviewMakesFewReads(t *testing.T) {
	w := newWorld(t)
	w.run(engine.Review)
	w.forge.As("ada").Push(w.ref.Number, demo.Files{"README.md": "# tools\n\nRetries.\n"})
	before := len(w.forge.Reads())
	w.post(engine.Review)
	if reads := w.forge.Reads()[before:]; len(reads) > 7 {
		t.Errorf("a warm review made these reads besides its write: %v", reads)
	}
}

func TestAPersonaIsLearnedOnceAndEditsOutliveARefresh(t *testing.T) {
	w := worldOn(t, demo.Sample(apptest.Now), 412)
	w.run(engine.Review)
	text, err := w.PersonaText(t.Context(), w.repo, "")
	w.ok(err)
	_, err = w.EditPersona(t.Context(), w.repo, "", strings.Replace(text, "dry", "warm", 1))
	w.ok(err)

	for _, force := range []bool{false, true} {
		got, err := w.RefreshPersona(t.Context(), w.repo, "", force)
		w.ok(err)
		w.equal([]any{got.Login, got.Tone, got.Focus}, []any{"maya", "warm", []string{"naming"}})
	}
	w.equal(strings.Count(strings.Join(w.asked(), " "), "persona"), 2)
}

func TestAReviewOutlastsWhatOnlyAddsToIt(t *testing.T) {
	for method, fault := range map[string]error{"ReviewsBy": forge.ErrUnreachable, "Tree": forge.ErrPartial} {
		w := newWorld(t)
		w.forge.Fail(demo.Fault{Method: method, Err: fault})
		result := w.run(engine.Review)
		w.equal([]int{len(result.Review.Findings), len(result.Notes)}, []int{1, 1})
	}
}

func TestAPersonaKeepsWhatTheModelOrTheForgeLeavesOut(t *testing.T) {
	w := worldOn(t, demo.Sample(apptest.Now), 412)
	w.model.On("submit_persona", strings.Replace(personaAnswer, `["naming"]`, "[]", 1))
	learnt, err := w.RefreshPersona(t.Context(), w.repo, "", true)
	w.ok(err)
	w.equal(learnt.Focus, config.Defaults().Persona.Focus)

	w.forge.Fail(demo.Fault{Method: "ReviewsBy", Err: forge.ErrPartial})
	_, err = w.RefreshPersona(t.Context(), w.repo, "", true)
	w.equal(errors.Is(err, forge.ErrPartial), true)
	kept, err := w.Persona(t.Context(), w.repo, "")
	w.ok(err)
	w.equal(kept.Reviews, learnt.Reviews)
}

func TestAnUnusablePersonaIsAskedForAgainOnlyOnRequest(t *testing.T) {
	w := worldOn(t, demo.Sample(apptest.Now), 412)
	w.model.On("submit_persona", "no", "no", personaAnswer)
	for range 2 {
		w.run(engine.Review)
	}
	w.equal(strings.Count(strings.Join(w.asked(), " "), "persona"), 2)
	got, err := w.RefreshPersona(t.Context(), w.repo, "", true)
	w.ok(err)
	w.equal(got.Tone, "dry")
}
