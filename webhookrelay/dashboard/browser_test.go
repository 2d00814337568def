//go:build browser

package dashboard_test

import (
	"context"
	"fmt"
	"net"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/google/go-cmp/cmp"

	"gh-prgenie/internal/forge/demo"
	"gh-prgenie/internal/llm"
	demomodel "gh-prgenie/internal/llm/demo"
	"gh-prgenie/internal/llm/llmtest"
)

// visit serves the relay on loopback, and opens its page with a fragment.
func (w world) visit(t *testing.T, fragment string) tab {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() { stopped <- w.relay.Serve(ctx, listener) }()
	t.Cleanup(func() {
		stop()
		if err := <-stopped; err != nil {
			t.Error(err)
		}
	})
	b := newTab(t)
	b.do(chromedp.Navigate("http://" + listener.Addr().String() + "/" + fragment))
	return b
}

func (w world) wrote(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for _, write := range w.forge.Writes() {
		got = append(got, write.Method)
	}
	slices.Sort(got)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("the forge's writes: %s", diff)
	}
}

func card(agent, state string) string {
	return fmt.Sprintf("[data-agent=%s][data-state=%s]", agent, state)
}

func TestBrowserTriagesAndApproves(t *testing.T) {
	w := newWorld(t, demomodel.New())
	b := w.visit(t, "")
	b.enter("token", "wrong")
	b.sees("[role=alert]", "does not accept this token")
	b.fits("sign-in")
	b.enter("token", token)
	b.sees("#demo", "Demo")

	b.enter("target", "https://demo.invalid/acme/widgets")
	b.sees("h2", "Most wanted issues")
	b.fits("repo")
	b.press("Rotate session keys")
	b.sees(card("trust", "done"), "trust new")
	b.sees(card("risk", "done"), "escalates")
	b.sees(".markdown", "AI-assisted")
	b.sees("code", "merge_pr")
	b.press("Learn from reviews")
	b.sees(card("persona", "done"), "learned from")
	b.press("Run the comparison")
	b.sees("#comparison", "Naive")
	b.fits("triage")

	b.press("Approve")
	b.sees("dialog", "Send 3 writes to acme/widgets#412?")
	b.do(chromedp.KeyEvent("\r"), chromedp.WaitNotPresent(chromedp.CSS("dialog")))
	w.wrote(t)
	b.press("Approve")
	b.press("Send")
	b.sees(".outcome", "sent")
	w.wrote(t, "AddLabels", "Check", "Comment")

	b.press("Draft a review")
	b.sees(card("review", "done"), "finding")
	b.sees("#draft-count", "1")
	b.press("Drafts")
	b.press("Rotate session keys")
	b.sees("#drafts .inline", "auth")
	b.fits("drafts")
	b.press("Drop")
	b.press("Drop")
	b.sees(".outcome", "dropped")
	b.press("Activity")
	b.sees("#activity", "by the dashboard")
	b.fits("activity")
	w.wrote(t, "AddLabels", "Check", "Comment")
}

func TestBrowserShowsHTMLAsText(t *testing.T) {
	const markup = `<img src=x onerror="document.title='run'"><script>document.title='run'</script>`
	w := newWorld(t, llmtest.New(map[string]any{
		"summary": "Adds " + markup, "concerns": []string{"Mind " + markup}, "priority": "low", "suggested_action": "comment",
	}))
	number := w.forge.As("ada").OpenPull(demo.NewPull{Title: "Show " + markup, Files: demo.Files{"new.txt": "text\n"}})
	b := w.visit(t, "#token="+token)

	b.enter("target", "acme/widgets")
	b.sees(".picks", markup)
	b.enter("target", fmt.Sprintf("acme/widgets#%d", number))
	b.sees("h1", "Show "+markup)
	b.sees(card("triage", "done"), "Mind "+markup)
	b.sees(".markdown", "Adds "+markup)
	b.press("Raw text")
	b.sees("pre", "### Triage")
	b.press("Drafts")
	b.sees("summary", markup)

	got := evaluate[[]any](b, `[document.title, document.querySelectorAll("main img, main script").length, location.href.includes("token")]`)
	if diff := cmp.Diff([]any{"PRGenie", 0.0, false}, got); diff != "" {
		t.Errorf("title, foreign elements, token in the address: %s", diff)
	}
}

func TestBrowserRefusesADraftThatHasMovedOn(t *testing.T) {
	w := newWorld(t, demomodel.New())
	b := w.visit(t, "#token="+token)
	b.enter("target", "acme/widgets#412")
	b.press("Approve")
	w.forge.As("ada").Push(412, demo.Files{"more.txt": "text\n"})
	b.press("Send")
	b.sees("[role=alert]", "out of date")
	w.wrote(t)

	b.press("Bring up to date")
	b.press("Approve")
	b.press("Send")
	b.sees(".outcome", "sent")
	w.wrote(t, "AddLabels", "Check", "Comment")
}

func TestBrowserShowsARunAsItGoesAndFails(t *testing.T) {
	answer := make(chan struct{})
	w := newWorld(t, llmtest.New(llm.ErrUnavailable).On("triage", func(llm.Request) any {
		select {
		case <-answer:
		case <-t.Context().Done():
		}
		return llm.ErrUnavailable
	}))
	b := w.visit(t, "#token="+token)
	b.enter("target", "acme/widgets#412")
	b.sees(card("risk", "done"), "Risk")
	b.sees(card("triage", "running"), "running")
	close(answer)
	b.sees(card("triage", "failed"), llm.ErrUnavailable.Error())
	b.sees(card("risk", "done"), "risk high")
	b.fits("failed")

	b.enter("target", "acme/widgets#301")
	b.sees(card("demand", "done"), "score")
	b.fits("issue")
}

func TestBrowserListsFailedJobs(t *testing.T) {
	w := newWorld(t, llmtest.New(llm.ErrUnavailable))
	// The relay leaves alone what is older than its own start.
	number := w.forge.As("ada").At(time.Now().Add(time.Minute)).OpenPull(demo.NewPull{Title: "Add a file", Files: demo.Files{"new.txt": "text\n"}})
	b := w.visit(t, "#token="+token)
	b.press("Activity")
	b.until(`document.querySelector("#activity li") !== null || document.querySelector("#activity header button")?.click()`)
	b.sees("#activity li", fmt.Sprintf("acme/widgets#%d", number))
	b.sees("#activity li", llm.ErrUnavailable.Error())
	b.fits("jobs")
}
