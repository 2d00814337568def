package dialog

import (
	"io"
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"gh-prgenie/internal/term"
	"gh-prgenie/tui/layout"
	"gh-prgenie/tui/pane"
)

// Line describes a one-line input in the footer. An error from Changed or
// Accept is shown above it, and one from Accept keeps it open.
type Line struct {
	Label, Value string
	// Example is shown while the input is empty.
	Example string
	// Problem, if set, is why the value was not accepted before.
	Problem error
	// Changed, if set, is called after each key, and with the first value on escape.
	Changed func(string) error
	Accept  func(string) error
	// Precious text is given up only after a question.
	Precious bool
}

// Prompt opens a one-line input.
func Prompt(h *pane.Host, line Line) {
	p := &prompt{Line: line, host: h, input: textinput.New()}
	p.input.Prompt = ""
	steady(&p.input.Cursor)
	p.input.SetValue(term.Line(line.Value))
	p.input.Focus()
	h.Open(p)
}

// steady makes a cursor that needs no timer and shows without colours too.
func steady(c *cursor.Model) {
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(termenv.ANSI)
	c.Style = renderer.NewStyle()
	c.SetMode(cursor.CursorStatic)
}

type prompt struct {
	Line
	host  *pane.Host
	input textinput.Model
}

// Unsaved reports whether closing a dialog would lose the person's words.
func Unsaved(d pane.Dialog) bool {
	p, ok := d.(*prompt)
	return ok && p.Precious && strings.TrimSpace(p.input.Value()) != ""
}

func (p *prompt) Over(screen []string, width int) []string {
	th := p.host.Theme
	label := " " + th.Accent.Render(layout.Fit(term.Line(p.Label), min(layout.Width(p.Label), width/2))) + " "
	p.input.Width = 0
	if room := width - layout.Width(label) - 2; layout.Width(p.input.Value()) > room {
		p.input.Width = room
	}
	p.input.SetCursor(p.input.Position())
	line := label + p.input.View()
	if p.input.Value() == "" {
		line += th.Dim.Render(p.Example)
	}
	screen[len(screen)-1] = line
	if p.Problem != nil {
		screen[len(screen)-2] = " " + th.Warn.Render(term.Line(p.Problem.Error()))
	}
	return screen
}

func (p *prompt) Key(key tea.KeyMsg) {
	before := p.input.Value()
	switch key.Type {
	case tea.KeyEnter:
		if p.Problem = p.Accept(before); p.Problem == nil {
			p.host.Dismiss(p)
		}
		return
	case tea.KeyEsc:
		if Unsaved(p) {
			Confirm(p.host, Question{Title: "Discard what you typed?", Verb: "discard", Body: Plain(term.Line(before)), Yes: func() { p.host.Dismiss(p) }})
			return
		}
		p.input.SetValue(p.Value)
		p.host.Dismiss(p)
	default:
		p.input, _ = p.input.Update(key)
	}
	if p.input.Value() != before {
		if p.Problem = nil; p.Changed != nil {
			p.Problem = p.Changed(p.input.Value())
		}
	}
}
