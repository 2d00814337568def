package dialog

import (
	"strconv"

	tea "github.com/charmbracelet/bubbletea"

	"gh-prgenie/tui/layout"
	"gh-prgenie/tui/list"
	"gh-prgenie/tui/pane"
)

// Option is one choice of a menu.
type Option struct {
	Label  string
	Choose func()
}

// Menu offers options, the first nine also by number.
func Menu(h *pane.Host, title string, options ...Option) {
	m := &menu{host: h, title: title, options: options, widest: max(44, layout.Width(title)+2)}
	for _, o := range options {
		m.widest = max(m.widest, layout.Width(o.Label)+5)
	}
	m.window.SetLen(len(options))
	h.Open(m)
}

type menu struct {
	host    *pane.Host
	title   string
	options []Option
	widest  int
	window  list.Window
}

func (m *menu) Over(screen []string, width int) []string {
	th := m.host.Theme
	inner, height := room(screen, width, m.widest)
	body := m.window.Draw(min(height, len(m.options)), func(i int) string {
		number := " "
		if i < 9 {
			number = strconv.Itoa(i + 1)
		}
		line := " " + th.Dim.Render(number) + " " + m.options[i].Label
		if i == m.window.Cursor {
			return th.Selected.Render(layout.Fit(th.Accent.Render("▸")+line, inner))
		}
		return " " + line
	})
	return box(th, screen, width, inner, m.title, body, legend(th, "enter", "choose", "esc", "cancel"))
}

func (m *menu) Key(key tea.KeyMsg) {
	number, _ := strconv.Atoi(key.String())
	switch {
	case key.Type == tea.KeyEnter:
		number = m.window.Cursor + 1
	case key.Type == tea.KeyEsc, key.String() == "q":
		m.host.Dismiss(m)
	default:
		m.window.Do(movement(m.host, key))
	}
	if number >= 1 && number <= len(m.options) {
		m.host.Dismiss(m)
		m.options[number-1].Choose()
	}
}
