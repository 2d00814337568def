package tui

import (
	"io"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"gh-prgenie/tui/layout"
)

// paintEvery bounds what a flood of events sends to a slow terminal. A key never waits for it.
const paintEvery = 4 * time.Millisecond

// painter shows a model's frames as soon as they are drawn.
//
// Bubble Tea writes frames on a clock that never stops: a fast one costs 1% of a
// core while idle, and a slow one keeps keys waiting. So its clock is set to the
// slowest, at which it only writes again what is on screen already. It still owns
// the terminal's modes, and hands the terminal to other programs.
type painter struct {
	tea.Model
	out   io.Writer
	width int
	// shown are the lines on screen, as of paintedAt.
	shown     []string
	paintedAt time.Time
	// due reports that a paintMsg is on its way.
	due bool
}

type paintMsg struct{}

func (p *painter) Update(msg tea.Msg) (_ tea.Model, cmd tea.Cmd) {
	switch msg := msg.(type) {
	case paintMsg:
		p.due = false
		p.paint()
		return p, nil
	case tea.WindowSizeMsg:
		// This also comes when the terminal is back from another program, and blank.
		p.width, p.shown = msg.Width, nil
	}
	p.Model, cmd = p.Model.Update(msg)
	wait := paintEvery - time.Since(p.paintedAt)
	if _, typed := msg.(tea.KeyMsg); typed {
		wait = 0
	} else if p.due {
		return p, cmd
	}
	// Painting waits until Bubble Tea has the frame too, or its clock could write the last one over it.
	p.due = true
	return p, tea.Batch(cmd, tea.Tick(wait, func(time.Time) tea.Msg { return paintMsg{} }))
}

// paint writes the lines that differ from those on screen.
func (p *painter) paint() {
	if p.width == 0 {
		return
	}
	lines := strings.Split(p.View(), "\n")
	var changes strings.Builder
	if p.shown == nil || len(lines) < len(p.shown) {
		changes.WriteString(ansi.EraseEntireScreen)
		p.shown = nil
	}
	for row, line := range lines {
		if row < len(p.shown) && line == p.shown[row] {
			continue
		}
		cells := layout.Width(line)
		if cells > p.width {
			line = layout.Cut(line, p.width, "")
			cells = layout.Width(line)
		}
		changes.WriteString(ansi.CursorPosition(1, row+1) + line)
		// After a full line the cursor is still on its last cell, which this would erase.
		if cells < p.width {
			changes.WriteString(ansi.EraseLineRight)
		}
	}
	if p.shown = lines; changes.Len() > 0 {
		_, _ = io.WriteString(p.out, changes.String()) // A terminal that is gone ends the program through its input.
		p.paintedAt = time.Now()
	}
}
