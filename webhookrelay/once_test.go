package webhookrelay_test

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"gh-prgenie/internal/forge"
	"gh-prgenie/webhookrelay"
)

// once handles an event a little later and on an empty store, as an Action does.
func (w *world) once(d delivery) string {
	time.Sleep(soon)
	var summary strings.Builder
	event := webhookrelay.Event{Name: d.event, Payload: d.payload(), Repos: []forge.Repo{sampleRepo()}, Window: time.Hour}
	w.equal(webhookrelay.Once(w.t.Context(), w.open(), event, slog.New(slog.DiscardHandler), &summary), nil)
	return summary.String()
}

func TestAnActionSummarizesWhatItMayNotPost(t *testing.T) {
	inWorld(t, "", func(w *world) {
		n := w.forge.As("ada").OpenPull(samplePull("Retry"))
		summary := w.once(delivery{event: "pull_request_target", action: "opened", number: n})
		w.contains(summary, "Not posted")
		w.contains(summary, "AI-assisted")
		w.equal(w.news(0), "")

		maya := w.forge.As("maya")
		maya.Comment(n, "/prgenie describe")
		w.contains(w.once(commented(n, maya.Comment(n, "/prgenie review"), "maya", "/prgenie review")), "Posted.")
		w.equal(w.news(0), "Acknowledge Review")
		w.equal(w.once(delivery{event: "push"}), "")
	})
}

func TestAScheduledActionKeepsToItsWindow(t *testing.T) {
	inWorld(t, autoPost, func(w *world) {
		old := w.forge.As("ada").OpenPull(samplePull("Old"))
		time.Sleep(2 * time.Hour)
		w.forge.As("maya").Comment(old, "/prgenie review")
		w.forge.As("ada").OpenPull(samplePull("New"))
		w.once(delivery{event: "schedule"})
		w.equal(w.news(0), triagePosts)
		w.equal(w.once(delivery{event: "schedule"}), "")
		w.equal(w.model.count("triage").Load(), int64(1))
	})
}

func TestAnActionObeysOnlyItsOwnComment(t *testing.T) {
	inWorld(t, "", func(w *world) {
		n, maya := w.forge.As("ada").OpenPull(samplePull("Retry")), w.forge.As("maya")
		own := maya.Comment(n, "/prgenie review")
		maya.At(time.Now().Add(soon)).Comment(n, "/prgenie help")
		w.once(commented(n, own, "maya", "/prgenie review"))
		w.equal(w.news(0), "Acknowledge Review")
	})
}

func TestAnActionDoesNotFailForAModelThatItMayNotAsk(t *testing.T) {
	inWorld(t, autoPost, func(w *world) {
		w.model.hosted = true
		w.contains(w.once(opened(w.forge.As("ada").OpenPull(samplePull("Retry")))), "The model was not asked")
		w.equal(w.news(0), "AddLabels")
	})
}

func TestASummaryHoldsNoPostThatThePolicyForbids(t *testing.T) {
	inWorld(t, "forbidden: [post_comment, post_check]", func(w *world) {
		summary := w.once(opened(w.forge.As("ada").OpenPull(samplePull("Retry"))))
		w.contains(summary, "forbids post_comment")
		w.equal(strings.Contains(summary, "Priority"), false)
	})
}
