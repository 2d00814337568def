package webhookrelay_test

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"gh-prgenie/internal/engine"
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

// unready shows every pull request as a draft while that is switched on.
type unready struct {
	*demo.Forge
	on atomic.Bool
}

func (u *unready) Detail(ctx context.Context, ref forge.Ref) (forge.Detail, error) {
	detail, err := u.Forge.Detail(ctx, ref)
	detail.Pull.Draft = u.on.Load()
	return detail, err
}

func (u *unready) Pulls(ctx context.Context, repo forge.Repo, q forge.Query, yield func([]forge.Pull) error) error {
	return u.Forge.Pulls(ctx, repo, q, func(page []forge.Pull) error {
		for i := range page {
			page[i].Draft = u.on.Load()
		}
		return yield(page)
	})
}

func TestPollingFindsAnOldDraftReadyOnce(t *testing.T) {
	inWorld(t, autoPost, func(w *world) {
		seen, ada := &unready{Forge: w.forge}, w.forge.As("ada")
		n := ada.OpenPull(samplePull("Retry"))
		setDraft := func(on bool) {
			seen.on.Store(on)
			ada.Edit(n, "Retry", "")
		}
		setDraft(true)
		w.seen = seen
		w.start()
		w.equal(w.news(later), "")
		setDraft(false)
		w.equal(w.news(later), triagePosts)

		setDraft(true)
		w.news(later)
		setDraft(false)
		w.deliver(delivery{event: "pull_request", action: "ready_for_review", number: n})
		w.equal(w.news(later), "")
	})
}

func TestAPullRequestOpenedUnderABrokenPolicyIsTriagedOnceItIsMended(t *testing.T) {
	inWorld(t, autoPost+"no_such_key: 1", func(w *world) {
		w.start()
		w.deliver(opened(w.forge.As("ada").OpenPull(samplePull("Retry"))))
		w.equal(w.news(later), "")
		w.equal(w.model.count("triage").Load(), int64(0))

		w.forge.As("maya").Commit("Mend the policy", demo.Files{".github/prgenie.yml": autoPost})
		w.equal(w.news(later), triagePosts)
	})
}

func TestAClusterGetsOneCommentOrOneDraft(t *testing.T) {
	for policy, want := range map[string]struct {
		writes string
		drafts []string
	}{
		"demand: {auto_label: false}\n" + autoPost: {writes: "Comment"},
		"": {drafts: []string{"demand"}},
	} {
		inWorld(t, policy, func(w *world) {
			w.start()
			for _, title := range []string{"Uploads time out", "Large uploads time out", "Uploads time out on slow links", "Dark theme"} {
				w.forge.As("ada").OpenIssue(title, title)
			}
			w.equal(w.news(time.Hour), want.writes)
			w.equal(w.draftTools(), want.drafts)
		})
	}
}

func TestWaitingForTheBudgetDelaysNoCommandAndBringsBackNoDraft(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.model.hosted = true
		w.start()
		n := w.forge.As("ada").OpenPull(samplePull("Retry"))
		w.deliver(opened(n))
		w.news(soon)
		w.equal(w.app.DropDraft(t.Context(), engine.Triage.DraftID(sampleRepo().Item(n)), "maya"), nil)

		w.forge.Fail(demo.Fault{Method: "Review", Err: forge.ErrUnreachable})
		w.askReview(n)
		w.equal(w.news(time.Minute), "Acknowledge Review")
		w.news(2 * time.Hour)
		w.equal(w.draftTools(), []string(nil))
	})
}
