package webhookrelay_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/demo"
)

const (
	// soon is time enough for a job, and too little for a poll.
	soon = 20 * time.Second
	// later is time enough for a poll, also beside webhooks.
	later = 12 * time.Minute

	triagePosts = "Comment AddLabels Check"
)

func TestDraftsWaitUntilTheirPullRequestCloses(t *testing.T) {
	inWorld(t, "automation: {on_open: [triage, describe]}", func(w *world) {
		w.start()
		n := w.forge.As("ada").OpenPull(samplePull("Retry"))
		w.deliver(opened(n))
		w.equal(w.news(soon), "")
		w.equal(len(w.draftTools()), 2)

		w.forge.As("ada").Close(n)
		w.equal(w.news(later), "")
		w.equal(w.draftTools(), []string(nil))
	})
}

func TestDuplicatesAndBurstsAreOneTriage(t *testing.T) {
	inWorld(t, autoPost, func(w *world) {
		w.start()
		ada := w.forge.As("ada")
		n := ada.OpenPull(samplePull("Retry"))
		w.deliver(pushed(n), opened(n), opened(n))
		w.equal(w.news(soon), triagePosts)
		w.deliver(opened(n))
		w.equal(w.news(later), "")

		for i := range 4 {
			ada.Push(n, demo.Files{"retry.go": fmt.Sprintln("package up //", i)})
			w.deliver(pushed(n))
			time.Sleep(2 * time.Second)
		}
		w.equal(w.news(later), "EditComment Check")
		w.equal(w.model.count("triage").Load(), int64(2))
	})
}

func TestPollingLeavesTheBacklogAndCatchesUp(t *testing.T) {
	inWorld(t, autoPost, func(w *world) {
		ada, maya := w.forge.As("ada"), w.forge.As("maya")
		old, oldIssue := ada.OpenPull(samplePull("Old")), ada.OpenIssue("Old wish", "")
		maya.Comment(old, "/prgenie review")
		w.env.WebhookSecret = ""
		w.start()
		w.equal(w.news(later), "")

		w.stop()
		ada.OpenPull(samplePull("While it was down"))
		w.start()
		w.equal(w.news(soon), triagePosts)

		maya.Comment(old, "/prgenie help")
		w.equal(w.news(later), "Acknowledge Comment")
		ada.Push(old, demo.Files{"more.go": "package up\n"})
		w.equal(w.news(later), triagePosts)
		ada.OpenIssue("Crash on start", "")
		w.equal(w.news(later), "AddLabels")
		w.forge.As("lin").Comment(oldIssue, "Me too")
		w.equal(w.news(later), "AddLabels")
	})
}

func TestWhatIsLeftAlone(t *testing.T) {
	inWorld(t, "ignore: {titles: ['^WIP']}\nautomation: {on_push: []}", func(w *world) {
		w.start()
		ada, unready := w.forge.As("ada"), samplePull("Unready")
		unready.Draft = true
		ignored := ada.OpenPull(samplePull("WIP: retry"))
		w.deliver(opened(ada.OpenPull(unready)), opened(ignored))
		ada.OpenIssue("A wish", "")
		w.news(later)
		w.equal(w.draftTools(), []string(nil))

		ada.Edit(ignored, "Retry", "")
		w.news(later)
		ada.Push(ignored, demo.Files{"more.go": "package up\n"})
		w.deliver(pushed(ignored))
		w.news(later)
		w.equal(w.model.count("triage").Load(), int64(1))
	})
}

func TestOneOutsiderCannotSpendTheBudget(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.env.Model.DailyTokens = 5000
		w.start()
		for i, author := range []string{"ada", "ada", "ada", "ada", "ada", "ada", "lin"} {
			w.deliver(opened(w.forge.As(author).OpenPull(samplePull(fmt.Sprint("Change ", i)))))
			w.news(soon)
		}
		drafts, _ := w.app.Drafts(w.t.Context(), sampleRepo())
		w.equal(drafts[len(drafts)-1].Title, "Change 6")
		_, jobs := w.api(http.MethodGet, "/api/jobs", "")
		w.contains(jobs, "pull requests of ada")
		w.contains(jobs, `"failed":0`)
	})
}

func TestWithoutAModelTheLabelsArePostedAndTheJobStaysVisible(t *testing.T) {
	inWorld(t, autoPost, func(w *world) {
		w.model.down.Store(true)
		w.start()
		w.deliver(opened(w.forge.As("ada").OpenPull(samplePull("Retry"))))
		w.equal(w.news(2*time.Hour), "AddLabels")
		_, metrics := w.api(http.MethodGet, "/metrics", "")
		w.contains(metrics, "prgenie_jobs_failed 1\n")

		w.model.down.Store(false)
		w.api(http.MethodPost, "/api/jobs/retry", "")
		w.equal(w.news(soon), "Comment Check")
	})
}

func TestAPolicyThatCannotBeFetchedIsNoRefusal(t *testing.T) {
	inWorld(t, autoPost, func(w *world) {
		w.model.delay = soon
		w.start()
		w.deliver(opened(w.forge.As("ada").OpenPull(samplePull("Retry"))))
		w.news(soon / 2)
		w.forge.Fail(demo.Fault{Method: "Files", Err: forge.ErrUnreachable, Always: true})
		w.equal(w.news(soon), "")
		w.forge.Mend()
		w.equal(w.news(later), triagePosts)
	})
}

func TestALostAnswerIsNotPostedAgain(t *testing.T) {
	inWorld(t, autoPost, func(w *world) {
		w.start()
		w.forge.Fail(demo.Fault{Method: "Comment", Err: forge.ErrUncertain, Applied: true})
		w.deliver(opened(w.forge.As("ada").OpenPull(samplePull("Retry"))))
		w.equal(w.news(later), triagePosts)
	})
}
