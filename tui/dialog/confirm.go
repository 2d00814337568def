package dialog

import (
	tea "github.com/charmbracelet/bubbletea"

	"gh-prgenie/tui/layout"
	"gh-prgenie/tui/list"
	"gh-prgenie/tui/pane"
)

// Text returns lines for a width.
type Text func(width int) []string

// Plain returns text that is only wrapped.
func Plain(text string) Text { return func(width int) []string { return layout.Wrap(text, width) } }

// Question is something to confirm.
type Question struct {
	Title string
	// Verb names what Yes does, such as "send".
	Verb string
	Body Text
	// Raw, if set, is the exact text at stake, shown on a key.
	Raw Text
	Yes func()
}

// Confirm asks a question whose answer is No unless the person presses y.
func Confirm(h *pane.Host, q Question) { h.Open(&page{host: h, Question: q}) }

// Show opens text to read.
func Show(h *pane.Host, title string, body Text) { Confirm(h, Question{Title: title, Body: body}) }

type page struct {
	Question
	host  *pane.Host
	pager list.Pager
	raw   bool
	lines []string
	width int // of lines
}

func (p *page) Over(screen []string, width int) []string {
	th := p.host.Theme
	inner, height := room(screen, width, 110)
	if p.width != inner {
		text := p.Body
		if p.raw {
			text = p.Raw
		}
		p.lines, p.width = text(inner), inner
	}
	foot := legend(th, "esc", "close")
	if p.Yes != nil {
		foot = th.Bold.Render("[y/N]") + "  " + legend(th, "y", p.Verb, "enter/esc", "no")
	}
	if p.raw {
		foot += "  " + legend(th, "r", "summary")
	} else if p.Raw != nil {
		foot += "  " + legend(th, "r", "raw text")
	}
	if len(p.lines) > height {
		foot += "  " + legend(th, "j/k", "scroll")
	}
	return box(th, screen, width, inner, p.Title, p.pager.Draw(th, p.lines, min(height, len(p.lines))), foot)
}

func (p *page) Key(key tea.KeyMsg) {
	switch key.String() {
	case "y", "Y":
		if p.Yes != nil {
			p.host.Dismiss(p)
			p.Yes()
		}
	case "n", "N", "enter", "esc", "q", "?":
		p.host.Dismiss(p)
	case "r":
		p.raw, p.width, p.pager = !p.raw && p.Raw != nil, 0, list.Pager{}
	default:
		p.pager.Do(movement(p.host, key))
	}
}

// Wait shows a task in place of the panes' keys until the returned function is
// called, so that the question it leads to never opens under a typing hand.
func Wait(h *pane.Host, task *pane.Task) (done func()) {
	w := &waiting{h, task}
	h.Open(w)
	return func() { h.Dismiss(w) }
}

type waiting struct {
	host *pane.Host
	task *pane.Task
}

func (w *waiting) Over(screen []string, width int) []string {
	inner, _ := room(screen, width, 50)
	return box(w.host.Theme, screen, width, inner, w.task.Label, []string{w.task.Progress}, legend(w.host.Theme, "esc", "cancel"))
}

func (w *waiting) Key(key tea.KeyMsg) {
	if key.Type == tea.KeyEsc || key.Type == tea.KeyCtrlX {
		w.task.Cancel()
	}
}
