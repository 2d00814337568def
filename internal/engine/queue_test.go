package engine_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"gh-prgenie/agents/trust"
	"gh-prgenie/internal/app/apptest"
	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/demo"
	"gh-prgenie/internal/llm"
	"gh-prgenie/internal/mirror"
	"gh-prgenie/internal/queue"
)

func TestAnUnchangedSyncMakesThreeReads(t *testing.T) {
	w := newWorld(t)
	w.sync()
	before := len(w.forge.Reads())
	w.sync()
	w.equal(slices.Sorted(slices.Values(w.forge.Reads()[before:])), []string{"Head", "Issues", "Pulls"})
}

func TestOfflineTheCacheStillAnswers(t *testing.T) {
	w := newWorld(t)
	w.sync()
	_, err := w.Diff(t.Context(), w.ref, false)
	w.ok(err)
	w.forge.Fail(demo.Fault{Err: forge.ErrUnreachable, Always: true})

	_, err = w.Sync(t.Context(), w.repo, mirror.Options{})
	w.equal(errors.Is(err, forge.ErrUnreachable), true)
	status, err := w.Status(t.Context(), w.repo)
	w.ok(err)
	w.equal([]bool{errors.Is(status.Err, forge.ErrUnreachable), status.SyncedAt.IsZero()}, []bool{true, false})
	w.equal(w.row().Title, "Retry uploads")
	_, err = w.AddFinding(t.Context(), w.ref, engine.Remark{Anchor: line(4), Body: "Why?"})
	w.ok(err)
}

func TestOurOwnPostIsNoAnswer(t *testing.T) {
	w := newWorld(t)
	w.post(engine.Triage)
	w.sync()
	w.equal([]any{w.row().Turn, w.row().CI.State}, []any{queue.NeedsMe, queue.CINone})
}

func TestMarksEndWithTheNextActivity(t *testing.T) {
	w := newWorld(t)
	w.sync()
	w.ok(w.MarkRead(t.Context(), w.ref, true))
	w.ok(w.Snooze(t.Context(), w.ref, time.Time{}))
	w.equal([]any{w.row().Turn, w.row().Unread}, []any{queue.Snoozed, false})

	w.forge.As("ada").At(apptest.Now().Add(time.Hour)).Comment(w.ref.Number, "Ready when you are.")
	w.sync()
	w.equal([]any{w.row().Turn, w.row().Unread}, []any{queue.NeedsMe, true})
}

func TestAnOverriddenBandStaysPrivate(t *testing.T) {
	w := newWorld(t)
	w.forge.As("maya").Commit("Publish trust", demo.Files{".github/prgenie.yml": "trust: {auto_label: true}\n"})
	w.sync()
	w.ok(w.SetBand(t.Context(), w.repo, "@Ada", trust.Flagged))
	w.equal(w.row().Trust.Level, trust.Flagged)
	w.equal(w.run(engine.Triage).Posts[1].Labels, []string{"risk:medium", "trust:new"})

	w.ok(w.SetBand(t.Context(), w.repo, "ada", ""))
	w.equal(w.row().Trust.Level, trust.New)
}

func TestAClusterGetsOneCommentHoweverManyRoundsRun(t *testing.T) {
	w := newWorld(t)
	var numbers []int
	for _, title := range []string{"Upload times out on large files", "Large files: upload times out", "Upload of large files times out again"} {
		numbers = append(numbers, w.forge.As("lin").OpenIssue(title, "error: upload timed out after 30s"))
	}
	w.forge.As("lin").OpenIssue("Dark mode", "Please add a dark theme.")
	type group struct {
		Issues []int  `json:"issues"`
		Name   string `json:"name"`
	}
	w.model.On("submit_clusters", llm.ErrUnavailable, map[string][]group{"clusters": {{Issues: numbers, Name: "Upload timeouts"}}})
	w.sync()
	w.equal(errors.Is(w.ClusterIssues(t.Context(), w.repo), llm.ErrUnavailable), true)
	clusters, err := w.Clusters(t.Context(), w.repo)
	w.ok(err)
	w.equal([]any{len(clusters), clusters[0].Confirmed}, []any{1, false})

	for range 3 {
		w.ok(w.ClusterIssues(t.Context(), w.repo))
		for _, w.ref.Number = range numbers {
			if result := w.run(engine.Demand); result.DraftID != "" {
				w.send(result.DraftID, result.Hash)
			}
		}
		w.sync()
	}
	w.equal(slices.Sorted(slices.Values(w.writes())), []string{"AddLabels", "AddLabels", "AddLabels", "Comment"})
	w.equal(len(w.asked()), 2)
}
