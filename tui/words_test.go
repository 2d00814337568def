package tui

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"gh-prgenie/internal/engine"
)

func TestAnEditThatCannotBeSavedIsKept(t *testing.T) {
	w := newWorld(t)
	w.edits(func(string) string { return "strictness: lots\n" })
	c := w.open(t).see(triaged).press("4").see("Learned from").press("E").see("not saved", "y edit again").press("n")
	w.edits(func(string) string { return "tone: dry\nstrictness: lots\n" })
	if kept, err := os.ReadFile(w.edited); err != nil || string(kept) != "strictness: lots\n" || os.Remove(w.edited) != nil {
		t.Errorf("the editor's file holds %q, %v", kept, err)
	}
	c.press("E").see("y edit again")
	w.edits(func(text string) string { return strings.Replace(text, "lots", "0.9", 1) })
	c.press("y").see("Tone dry (your edit)", "0.9").press("R").see("Your edits are kept", "Tone dry")
	c.press("o1").see("Opened https://")
}

// crashing is an editor that writes its file, and fails the first time.
type crashing struct {
	*world
	crashed bool
}

func (e *crashing) Run(cmd *exec.Cmd) error {
	if e.crashed {
		return nil
	}
	e.crashed = true
	return errors.Join(e.world.Run(cmd), errors.New("signal: killed"))
}

func TestWordsOutliveTheirEditor(t *testing.T) {
	w := newWorld(t)
	w.edits(func(string) string { return "Hard-won words." })
	opts := w.options()
	opts.System = &crashing{world: w}
	open(t, w.app, opts).see(triaged).press("E").see("signal: killed").press("y").see("Saved.", "Hard-won words.")
}

// A streaming answer or a sync goes on reporting while the editor has the terminal.
func TestNewsWhileTheEditorIsOpenCannotHangTheConsole(t *testing.T) {
	w := newWorld(t)
	c := w.open(t).see(triaged)
	w.edits(func(string) string {
		reported := make(chan bool)
		for range 3000 {
			go func() {
				reported <- true
				c.host.Post(func() {})
			}()
			<-reported
		}
		return "Still here."
	})
	c.press("E").see("Saved.", "Still here.")
}

func TestAnEditFindsItsPostInADraftMadeAnew(t *testing.T) {
	w := newWorld(t)
	c := w.open(t).see(triaged)
	w.edits(func(string) string {
		if err := w.app.DropDraft(context.Background(), engine.Triage.DraftID(w.forge.Repo().Item(412)), ""); err != nil {
			t.Error(err)
		}
		return "Mine."
	})
	c.press("E").see("not saved")
	if _, err := w.app.Run(t.Context(), engine.Job{Tool: engine.Triage, Ref: w.forge.Repo().Item(412)}); err != nil {
		t.Fatal(err)
	}
	w.edits(func(text string) string { return text })
	c.press("y").see("Saved.", "Mine.")
}

func TestAHalfWrittenFindingIsNotLostToAKey(t *testing.T) {
	c := newWorld(t).open(t).see(triaged).press("]]", "enter").see("file 1 of 2").press("/def rotate", "enter", "w", "Half of")
	c.press("esc").see("Discard what you typed?").press("esc", " a thought")
	c.send(tea.KeyMsg{Type: tea.KeyCtrlC}).see("Discard what you typed?").press("n", "enter").see("draft finding: yours", "Half of a thought")
	c.press("wNo", "esc", "y").see("esc back", "inline comments: 1")
}

func TestSuggestDeletingLines(t *testing.T) {
	w := newWorld(t)
	w.edits(func(string) string { return "Unused.\n```suggestion\n```\n" })
	c := w.open(t).see(triaged).press("]]", "enter").see("file 1 of 2").press("/def rotate", "enter", "Vjs").see("Saved.")
	c.press("S").see("• auth/session.py:8-10 Unused.").press("y").see("Sent 1 write")
	detail, err := w.forge.Detail(t.Context(), w.forge.Repo().Item(412))
	if err != nil || len(detail.Threads) != 1 || !strings.Contains(detail.Threads[0].Comments[0].Body, "```suggestion\n\n```") {
		t.Errorf("want the blank line above alone in a suggestion, got %+v, %v", detail.Threads, err)
	}
}
