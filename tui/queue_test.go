package tui

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"gh-prgenie/internal/app/apptest"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/demo"
	"gh-prgenie/internal/llm"
	demomodel "gh-prgenie/internal/llm/demo"
)

func sampleModel() llm.Model { return demomodel.New() }

func TestSnooze(t *testing.T) {
	w := newWorld(t)
	c := w.open(t).see("▸ 412").press("z1").see("Snoozed #412 until the next activity.", "Snoozed 1", "▸ 403")
	c.press("z4", "2026-12-31", "enter").see("a day after today").press("ctrl+u", "2027-02-01", "enter").see("until Mon 1 Feb 2027", "Snoozed 2")
	w.forge.As("ada").Comment(412, "Ping")
	c.press("r").see("Snoozed 1", "412 • Rotate", "▸ 400")
	c.press("hh").see("▸ 403").press("z").see("Woke #403.", "Nothing is snoozed.")
}

func TestFilterAsYouType(t *testing.T) {
	c := newWorld(t).open(t).see("Needs me 6")
	c.press("/risk:crit").see("Needs me 1", "▸ 400").press("x").see("is not one of")
	c.press("esc").see("Needs me 6")
	c.press("/nothing-like-this", "enter").see("Nothing here matches").press("esc").see("Needs me 6")
}

func TestUnreadAndVouching(t *testing.T) {
	c := newWorld(t).open(t).see("412 • Rotate").press("enter", "esc").see("▸ 412 Rotate")
	c.press("u").see("412 • Rotate").press("T1").see("ada ● high")
}

func TestOfflineAndRateLimited(t *testing.T) {
	w := newWorld(t)
	w.forge.Fail(demo.Fault{Err: forge.ErrUnreachable, Always: true})
	opts := w.options()
	opts.Now = func() time.Time { return apptest.Now().Add(3 * time.Hour) }
	c := open(t, w.app, opts).see("offline", "Showing data synced 3h ago", "▸ 412")
	c.press("]").see("touches sensitive paths").press("]").see("✗ cannot reach the forge")

	w.forge.Mend()
	c.press("r").see("auth/login.py").miss("offline")
	w.forge.Fail(demo.Fault{Err: &forge.RateLimitError{Reset: apptest.Now().Add(time.Hour)}, Always: true})
	c.press("r").see("rate-limited", "try again after", "▸ 412")
}

func TestFirstRunWhileSignedOut(t *testing.T) {
	w := coldWorld(t, sampleModel())
	w.forge.Fail(demo.Fault{Err: fmt.Errorf("%w: run gh auth login", forge.ErrSignIn), Always: true})
	w.open(t).see("signed out", "run gh auth login", "gh prgenie doctor")
}

func TestANoticeOfTheStoreShowsAtOnce(t *testing.T) {
	w := newWorld(t)
	opts, notices := w.options(), make(chan string, 1)
	opts.Notices = notices
	notices <- "The store was repaired."
	open(t, w.app, opts).see("▸ 412", "✗ The store was repaired.")
}

// stalled is a forge that never answers.
type stalled struct{ Engine }

func (stalled) Watch(ctx context.Context, _ ...forge.Repo) { <-ctx.Done() }

func TestTheCacheNeedsNoForge(t *testing.T) {
	w := newWorld(t)
	before := len(w.forge.Reads())
	open(t, stalled{w.app}, w.options()).see("▸ 412", "Not triaged yet", "Issues 20").stop()
	if reads := w.forge.Reads()[before:]; len(reads) > 0 {
		t.Errorf("drawing the queue read %v", reads)
	}
}

// absent is a model whose server is not running.
type absent struct{ llm.Model }

func (absent) Info(context.Context) (llm.Info, error) {
	return llm.Info{}, fmt.Errorf("%w: start one", llm.ErrUnavailable)
}

func TestWithoutAModel(t *testing.T) {
	w := coldWorld(t, absent{})
	w.sync(t)
	c := w.open(t).see("▲ high !", "No triage:", "start one", "The author writes")
	c.press("S").see("Send 1 write?", "labels: add risk:high").press("ni").see("You can open the Diff tab")
}

// slow streams the start of an answer, and then waits to be cancelled.
type slow struct{ llm.Model }

func (m slow) Complete(ctx context.Context, req llm.Request) (llm.Response, error) {
	if req.Stream == nil {
		return m.Model.Complete(ctx, req)
	}
	req.Stream("So far, \x1b[8mso good")
	<-ctx.Done()
	return llm.Response{}, ctx.Err()
}

func TestAnAnswerStreamsAndCanBeCancelled(t *testing.T) {
	w := coldWorld(t, slow{sampleModel()})
	w.sync(t)
	c := w.open(t).see(triaged).press("]]", "enter").see("file 1 of 2").press("/def rotate", "enter", "Vja")
	c.see("Ask about auth/session.py:9-10:").press("Is it safe?", "enter").see("So far, ␛[8mso good", "Asking about #412")
	c.press("q").see("Quit?").press("n", "ctrl+x").see("Cancelled.").miss("So far")
}

func TestToolsDraftAndPostNothing(t *testing.T) {
	w := newWorld(t)
	c := w.open(t).see(triaged)
	c.press("D").see("Description of #412: drafted", "Will post: description")
	c.press("P").see("Suggestions of #412: drafted", "Will post:")
	c.press("L").see("Changelog of #412: drafted", "Will post: comment")
	c.press("aWhy?", "enter").see("Answer of #412: drafted", "Description │ Suggestions │ Answer │ Changelog")
	w.wantWrites(t)
}

func TestIssues(t *testing.T) {
	w := newWorld(t)
	c := w.open(t).see(triaged).press("2").see("⊞ 4 issues Uploads time out", "Would be closed by #398")
	c.press("S").see("labels: add demand:high").press("y").see("Sent ")
	c.press("f").see("│ Large uploads fail").press("jjs").see("Take #303 out").press("y").see("Done.").press("g").see("⊟ 3 issues")
	c.press("gx").see("Dismiss the cluster").press("y").see("1 cluster")
	c.press("/label:security", "enter").see("▸ 314").press("]").see("opened this")
	w.wantWrites(t, "AddLabels 301", "Comment 301", "Comment 301")
}

func TestOwnActsGoToGHAndCommandsGetArguments(t *testing.T) {
	w := coldWorld(t, sampleModel())
	w.forge.SetCapabilities(forge.Capabilities{GH: true, ConfigDirs: []string{".github"}})
	n := w.forge.As("eve").OpenPull(demo.NewPull{Title: "--exec $(oops); {url}", Files: demo.Files{"a.txt": "a\n"}})
	w.sync(t)
	w.user = config.User{
		Commands: []config.Command{{Key: "1", Run: []string{"note", "--title={title}", "{number}"}}, {Key: "2", Run: []string{"note", "{title}"}}},
		Sections: []config.Section{{Name: "Eve", Filter: "author:eve"}},
		Keys:     map[string][]string{"checkout": {"B"}},
	}
	c := w.open(t).see("Eve 1").press("h", "B").see("Finished: gh pr checkout")
	c.press("1").see("Finished: note").press("2").see("would read as an option")
	for _, want := range []string{
		fmt.Sprintf(`["gh" "pr" "checkout" "%d" "--repo" "demo.invalid/acme/widgets"]`, n),
		fmt.Sprintf(`["note" "--title=--exec $(oops); {url}" "%d"]`, n),
	} {
		if !w.hasLaunched(want) {
			t.Errorf("launched %q, want %s", w.launched, want)
		}
	}
}

func TestBadConfigIsRefusedBeforeTheScreenOpens(t *testing.T) {
	w := coldWorld(t, sampleModel())
	for want, user := range map[string]config.User{
		`no action "sned"`: {Keys: map[string][]string{"sned": {"s"}}},
		`filter of "Hot"`:  {Sections: []config.Section{{Name: "Hot", Filter: "risk:spicy"}}},
	} {
		w.user = user
		if err := Run(t.Context(), w.app, w.options()); err == nil || errors.Is(err, context.Canceled) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %s", err, want)
		}
	}
}

func TestMouse(t *testing.T) {
	c := newWorld(t).open(t).see(triaged)
	click := func(text string) *console {
		for y, line := range strings.Split(stripped(c.raw()), "\n") {
			if before, _, found := strings.Cut(line, text); found {
				return c.send(tea.MouseMsg{X: len([]rune(before)) + 1, Y: y, Button: tea.MouseButtonLeft})
			}
		}
		t.Fatalf("no %q on:\n%s", text, c.text())
		return nil
	}
	click("Bump pillow").see("▸ 401").send(tea.MouseMsg{X: 9, Y: 4, Button: tea.MouseButtonWheelUp}).see("▸ 400")
	click("Why").see("Turn needs me")
	click("Author replied").see("▸ 398")
	click("Conversation").see("✗ failed tests", "maya requested changes")
	click("Persona").see("Strictness")
}

func TestTinyTerminalRecovers(t *testing.T) {
	w := newWorld(t)
	c := w.open(t).see(triaged).press("S").see("[y/N]")
	c.resize(20, 5).see("Too small").press("y").resize(1, 1).resize(80, 24).see("[y/N]").press("n").see("▸ 412")
	w.wantWrites(t)
}

func TestKeysTypedAheadCount(t *testing.T) {
	w := newWorld(t)
	m, err := newModel(t.Context(), w.app, w.options())
	if err != nil {
		t.Fatal(err)
	}
	defer m.host.Close()
	m.Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("4")})
	m.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
	if !strings.Contains(m.View(), "learn again") {
		t.Errorf("the Persona view is not shown:\n%s", m.View())
	}
}

func stripped(s string) string { return sgr.ReplaceAllString(s, "") }

var (
	sgr = regexp.MustCompile(`\x1b\[[0-9;]*m`)
	// brokenBox is a dialog's top line whose corner was cut off.
	brokenBox = regexp.MustCompile(`(?m)╭[^╮\n]*$`)
	colour    = regexp.MustCompile(`\x1b\[([0-9]+;)*(3[0-8]|4[0-8]|9[0-7])[;m]`)
)

// Every frame's size is checked as it is drawn.
func TestEveryViewFitsAndHostileTextStaysText(t *testing.T) {
	w := coldWorld(t, sampleModel())
	hostile := "\x1b]0;x\a\x1b[8m&#27;[8m\u202e\r日本語👩‍💻" + strings.Repeat("長", 90)
	n := w.forge.As("eve").OpenPull(demo.NewPull{Title: "Odd " + hostile, Body: hostile, Files: demo.Files{"auth/" + hostile + ".go": hostile + "\n"}})
	w.forge.As("eve").Comment(n, hostile)
	w.forge.As("eve").Label(n, hostile)
	w.forge.SetCheck(n, forge.Check{Name: hostile, Title: hostile, State: forge.CheckFailed})
	w.sync(t)
	w.env["NO_COLOR"] = "1"
	c := w.open(t).see("Odd").press("/Odd", "enter")
	for _, step := range [][2]string{
		{"", "Will post"}, {"]", "Turn"}, {"]", "file 1"}, {"enter", "file 1"}, {"f", "Files"}, {"esc", ""}, {"w", ""}, {"esc", ""},
		{"i", "verdict"}, {"]", "eve commented"}, {"S", "[y/N]"}, {"r", "summary"}, {"n", ""}, {"?", "Keys"}, {"esc", ""},
		{"2", "Demand"}, {"3", "waiting"}, {"4", "Strictness"}, {"5", "Posts"}, {"l", "latency"},
	} {
		c.resize(120, 40).press(step[0]).see(step[1])
		for _, size := range [][2]int{{minWidth, minHeight}, {80, 24}, {220, 60}} {
			screen := c.resize(size[0], size[1]).raw()
			if brokenBox.MatchString(stripped(screen)) {
				t.Fatalf("after %q the text behind a dialog breaks its edge:\n%s", step[0], screen)
			}
			if colour.MatchString(screen) || strings.Contains(screen, "\x1b[8m") || strings.ContainsAny(stripped(screen), "\x1b\a\r\t\u202e") {
				t.Fatalf("after %q the screen has a colour or a control character:\n%q", step[0], screen)
			}
		}
	}
}
