package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/demo"
)

// triaged is in the first row's triage, and not in its author's text.
const triaged = "Worth a look"

func (w *world) wantWrites(t *testing.T, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, w.writes()); diff != "" {
		t.Errorf("writes (-want +got):\n%s", diff)
	}
}

func TestTriageAndSend(t *testing.T) {
	w := coldWorld(t, sampleModel())
	c := w.open(t).see("DEMO", "Needs me 6", "412").press("/Rotate", "enter").see("▸ 412", "○ new", "▲ high !", triaged, "policy: allowed")

	w.edits(func(text string) string {
		return "\ufeff" + strings.ReplaceAll(text, triaged, "Swaps the key") + "\r\n"
	})
	c.press("E").see("Saved.", "Swaps the key", "edited")
	draft, err := w.app.Draft(t.Context(), engine.Triage.DraftID(w.forge.Repo().Item(412)))
	if err != nil {
		t.Fatal(err)
	}
	for _, post := range draft.Posts {
		if strings.Contains(post.Body, triaged) {
			t.Errorf("the %s keeps words that were edited out", post.Kind)
		}
	}

	c.press("S").see("Send 3 writes?", "[y/N]", "→ comment", "→ labels: add risk:high", "→ check")
	c.press("enter").miss("[y/N]")
	w.wantWrites(t)
	c.press("S").see("[y/N]").press("r").see("<!-- prgenie:").press("y").see("Sent 3 writes to acme/widgets#412.", "No draft waits")
	w.wantWrites(t, "Comment 412", "AddLabels 412", "Check 0")
	if got := w.forge.Writes()[0].Body; got != draft.Posts[0].Body {
		t.Errorf("posted %q, previewed %q", got, draft.Posts[0].Body)
	}
	c.press("5").see("Posts 3", "✓ sent").press("l").see("latency", "triage")
}

func TestKeysOfHabitNeverSend(t *testing.T) {
	w := newWorld(t)
	c := w.open(t).see(triaged)
	c.press("a", "esc", "v", "y", "r", " ", "enter", "y", "s", "esc", "esc").see("▸").miss("Syncing")
	c.stop()
	w.wantWrites(t)
}

func TestReview(t *testing.T) {
	w := newWorld(t)
	c := w.open(t).see(triaged).press("i").see("inline comments: 3").press("enter")

	w.edits(func(text string) string {
		_, block, _ := strings.Cut(text, "\n\n")
		return "Use secrets here.\n\n" + block
	})
	c.press("je").see("critical, edited", "Use secrets here.")
	c.press("jx").see("✗ dropped", "inline comments: 2")
	c.press("b").see("review that comments")
	c.press("k", "enter").see("▲ sensitive", "▸ 10 +", "draft finding: critical, edited")
	c.press("/def sign", "enter", "w", "Why is this public?", "enter").see("draft finding: yours", "inline comments: 3")

	c.stop()
	c = w.open(t).see(triaged).press("]]]").see("✗ dropped", "Why is this public?")
	c.press("S").see("Send 1 write?").press("y").see("Sent 1 write")
	detail, err := w.forge.Detail(t.Context(), w.forge.Repo().Item(412))
	if err != nil {
		t.Fatal(err)
	}
	posted := map[int]string{}
	for _, thread := range detail.Threads {
		posted[thread.Line] = thread.Comments[0].Body
	}
	if len(posted) != 3 || posted[20] != "" || !strings.Contains(posted[10], "Use secrets here.\n\n```suggestion") || !strings.Contains(posted[13], "Why is this public?") {
		t.Errorf("the inline comments by line are %v", posted)
	}
	w.wantWrites(t, "Review 412")
}

func TestSuggestOnARange(t *testing.T) {
	w := newWorld(t)
	w.edits(func(text string) string { return "Shorter." + strings.Replace(text, "rotate", "renew", 1) })
	c := w.open(t).see(triaged).press("]]", "enter").see("file 1 of 2")
	c.press("/def rotate", "enter", "Vjs").see("Saved.", "+ def renew(user_id):")
	c.press("]j").see("auth/session.py:9-10", "-def rotate(user_id):")
}

func TestBatchSurvivesOneFailure(t *testing.T) {
	w := newWorld(t)
	c := w.open(t).see(triaged).press("G kk kk ").see("3 marked").press("S").see("Send 9 writes?", "#411", "#401")
	w.forge.Fail(demo.Fault{Method: "Comment", Err: fmt.Errorf("%w: locked", forge.ErrRejected)})
	c.press("y").see("sent 2 of 3 drafts", "locked")
	c.press("3").see("✗ failed")
	c.press("1/regions", "enter").see("▸ 400", "not sent:")
	c.press("S").see("[y/N]").press("y").see("Sent ")

	comments := slices.DeleteFunc(w.writes(), func(write string) bool { return !strings.HasPrefix(write, "Comment") })
	if diff := cmp.Diff([]string{"Comment 401", "Comment 411", "Comment 400"}, comments); diff != "" {
		t.Error(diff)
	}
}

func TestForcePushInTheMiddleOfADraft(t *testing.T) {
	w := coldWorld(t, sampleModel())
	code := "def total(items):\n    return sum(items)\n"
	n := w.forge.As("ada").OpenPull(demo.NewPull{Title: "Add a total", Files: demo.Files{"total.py": code}})
	w.sync(t)
	c := w.open(t).see("Add a total").press("/Add a total", "enter", "]]", "enter").see("return sum")
	c.press("Gw", "What about None?", "enter").see("inline comments: 1").press("S").see("[y/N]")

	w.forge.As("ada").ForcePush(n, demo.Files{"total.py": "import math\n\n\n" + code})
	c.press("y").see("still in Drafts", "import math", "stale draft finding")
	w.wantWrites(t)
	c.press("S").see("the draft is stale: press R")
	c.press("R").see("up to date with the new head", "policy: allowed").press("]").see("total.py:5")
	c.press("S").see("[y/N]").press("y").see("Sent 1 write")
	w.wantWrites(t, fmt.Sprint("Review ", n))

	c.press("[d").see("Nothing has changed since your last review")
	w.forge.As("ada").ForcePush(n, demo.Files{"total.py": "import math\n\n\n" + code, "more.py": "LIMIT = 3\n"})
	c.press("r").see("since your review of", "file 1 of 1 more.py")
	w.forge.As("ada").ForcePush(n, demo.Files{"more.py": "LIMIT = 3\n"})
	c.press("r").see("taken back", "import math").press("Gw").see("no longer in the pull request")
}

func TestADraftThatChangesUnderItsConfirmationIsNotSent(t *testing.T) {
	w := newWorld(t)
	c := w.open(t).see(triaged).press("S").see("[y/N]")
	if _, err := w.app.EditDraft(t.Context(), engine.Triage.DraftID(w.forge.Repo().Item(412)), 0, "Never shown."); err != nil {
		t.Fatal(err)
	}
	c.press("y").see("still in Drafts")
	w.wantWrites(t)
}

func TestAConfirmationSaysWhoseWordsGoOut(t *testing.T) {
	w := newWorld(t)
	c := w.open(t).see(triaged).press("aIs this a secret?", "enter").see("Answer of #412: drafted")
	c.press("S").see("acme/widgets#412 ask", "│ > Is this a secret?").press("n")
	c.press("j").miss("│ Answer")
	c.press("S").see("acme/widgets#403 triage").press("n", "3").see("waiting").press("y").see("Copied https://demo.invalid/acme/widgets/pull/")
}

func TestDiscard(t *testing.T) {
	w := newWorld(t)
	w.open(t).see(triaged).press("]]X").see("#412 has no review draft.").press("[[X").see("Discard the triage draft of #412?").press("y").see("No draft waits").press("5").see("dropped")
	w.wantWrites(t)
}

// forgetful has lost its results, as after the cache is cleared, but not its drafts.
type forgetful struct{ stalled }

func (forgetful) Last(context.Context, forge.Ref, engine.Tool) (engine.Result, bool, error) {
	return engine.Result{}, false, nil
}

func TestADraftShowsThoughItsResultIsGone(t *testing.T) {
	w := newWorld(t)
	if _, err := w.app.Run(t.Context(), engine.Job{Tool: engine.Triage, Ref: w.forge.Repo().Item(412)}); err != nil {
		t.Fatal(err)
	}
	open(t, forgetful{stalled{w.app}}, w.options()).see("Will post: comment", triaged)
}
