package tui

import (
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/hinshun/vt10x"
)

// still is a model whose frame is the last string that it was sent.
type still string

func (still) Init() tea.Cmd  { return nil }
func (s still) View() string { return string(s) }

func (s still) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if frame, ok := msg.(string); ok {
		return still(frame), nil
	}
	return s, nil
}

func TestTheScreenHoldsEachFrameAndNothingOfTheLast(t *testing.T) {
	size := tea.WindowSizeMsg{Width: 5, Height: 3}
	screen := vt10x.New(vt10x.WithSize(size.Width, size.Height))
	p := &painter{Model: still(""), out: screen}
	show := func(msg tea.Msg, want string) {
		t.Helper()
		p.paintedAt = time.Time{}
		_, paint := p.Update(msg)
		p.Update(paint())
		if got := strings.ReplaceAll(screen.String(), " ", "."); got != want {
			t.Errorf("after %q the screen is\n%swant\n%s", msg, got, want)
		}
	}
	show(size, ".....\n.....\n.....\n")
	show("first\nfar_too_long\nthird", "first\nfar_t\nthird\n")
	show("first\nless\nthird", "first\nless.\nthird\n")
	show("one", "one..\n.....\n.....\n")

	if _, err := screen.Write([]byte("\r\nother")); err != nil {
		t.Fatal(err)
	}
	show(size, "one..\n.....\n.....\n")

	// Frames that follow closely share one painting, of the last.
	_, paint := p.Update("two")
	if _, again := p.Update("three"); again != nil {
		t.Error("a second painting was started while one was due")
	}
	if p.Update(paint()); !strings.HasPrefix(screen.String(), "three") {
		t.Errorf("the screen is\n%s", screen)
	}
}
