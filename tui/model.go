package tui

import (
	"fmt"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"gh-prgenie/tui/dialog"
	"gh-prgenie/tui/keys"
	"gh-prgenie/tui/layout"
	"gh-prgenie/tui/pane"
)

// The least terminal that the console draws in.
const (
	minWidth  = 50
	minHeight = 12
)

const spinInterval = 100 * time.Millisecond

// view is one of the console's top-level panes.
type view struct {
	pane.Pane
	title, short string
	action       keys.Action
	// count, if set, is the number to show after the title.
	count func() (int, bool)
}

// model is the root. It holds no rule of the product: it routes keys to a
// dialog or a pane, and frames what they draw.
type model struct {
	host   *pane.Host
	feed   *feed
	views  []view
	active int
	tabs   layout.Tabs
	// tabsAt is the column at which the header's tabs start.
	tabsAt int
	// subject names the repositories, and mock what is simulated.
	subject, mock string

	width, height int
	frame         string
	spin          int
	spinning      bool
}

type spinMsg struct{}

func (m *model) Init() tea.Cmd { return tea.Batch(m.host.Receive, m.host.Commands()) }

func (m *model) View() string { return m.frame }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.KeyMsg:
		m.keys(msg)
	case tea.MouseMsg:
		m.mouse(msg)
	case pane.Steps:
		for _, step := range msg {
			step()
		}
		m.host.Command(m.host.Receive)
	case pane.Step:
		msg()
	case spinMsg:
		m.spin, m.spinning = m.spin+1, false
	}
	// Drawing starts the loads that the screen needs, and only Update can run them.
	m.frame = m.draw()
	if len(m.host.Tasks()) > 0 && !m.spinning {
		m.spinning = true
		m.host.Command(tea.Tick(spinInterval, func(time.Time) tea.Msg { return spinMsg{} }))
	}
	return m, m.host.Commands()
}

// warm reports that the queue has loaded. All else waits for that, so that
// nothing competes with the first rows.
func (m *model) warm() bool {
	_, loaded := m.views[0].count()
	return loaded
}

func (m *model) pane() pane.Pane { return m.views[m.active].Pane }

func (m *model) scopes() []keys.Scope { return append(m.pane().Scopes(), keys.Moving, keys.Global) }

// tooSmall is false until the size is known, so that keys typed ahead count.
func (m *model) tooSmall() bool { return m.height > 0 && (m.width < minWidth || m.height < minHeight) }

// keys takes apart the letters that arrive as one message when typed quickly.
// An escape just before a key arrives as that key with alt.
func (m *model) keys(msg tea.KeyMsg) {
	if _, bound := m.host.Keys.Lookup(msg.String(), m.scopes()); msg.Alt && !bound && (m.host.Dialog() == nil || msg.Type == tea.KeyEsc) {
		m.key(tea.KeyMsg{Type: tea.KeyEsc})
		msg.Alt = false
	}
	if msg.Type != tea.KeyRunes || msg.Paste || msg.Alt {
		m.key(msg)
		return
	}
	for _, r := range msg.Runes {
		m.key(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
	}
}

func (m *model) key(key tea.KeyMsg) {
	action, bound := m.host.Keys.Lookup(key.String(), m.scopes())
	switch {
	case key.Type == tea.KeyCtrlC && !m.tooSmall() && dialog.Unsaved(m.host.Dialog()):
		m.host.Dialog().Key(tea.KeyMsg{Type: tea.KeyEsc})
	case key.Type == tea.KeyCtrlC, m.tooSmall() && action == keys.Quit:
		m.host.Command(tea.Quit)
	case m.tooSmall():
		// Nothing may be confirmed unseen.
	case m.host.Dialog() != nil:
		m.host.Dialog().Key(key)
	default:
		if m.host.Notice = (pane.Notice{}); bound && !m.pane().Do(action) {
			m.do(action)
		}
	}
}

// do performs the actions that are no pane's.
func (m *model) do(action keys.Action) {
	tasks := m.host.Tasks()
	switch action {
	case keys.Quit:
		quit := func() { m.host.Command(tea.Quit) }
		if len(tasks) == 0 {
			quit()
			return
		}
		body := dialog.Plain(tasks[len(tasks)-1].Label + " is still running. Quitting cancels it; your drafts are kept.")
		dialog.Confirm(m.host, dialog.Question{Title: "Quit?", Verb: "quit", Body: body, Yes: quit})
	case keys.Help:
		dialog.Show(m.host, "Keys", m.help)
	case keys.Cancel:
		if len(tasks) > 0 {
			tasks[len(tasks)-1].Cancel()
		}
	case keys.Refresh:
		m.feed.sync()
	case keys.NextView:
		m.active = layout.Cycle(m.active, 1, len(m.views))
	case keys.PrevView:
		m.active = layout.Cycle(m.active, -1, len(m.views))
	default:
		for i, v := range m.views {
			if v.action == action {
				m.active = i
			}
		}
	}
}

func (m *model) mouse(msg tea.MouseMsg) {
	wheel, known := map[tea.MouseButton]int{tea.MouseButtonLeft: 0, tea.MouseButtonWheelDown: 1, tea.MouseButtonWheelUp: -1}[msg.Button]
	switch {
	case !known, msg.Action != tea.MouseActionPress, m.tooSmall():
	case m.host.Dialog() != nil:
		if arrow, ok := map[int]tea.KeyType{1: tea.KeyDown, -1: tea.KeyUp}[wheel]; ok {
			m.host.Dialog().Key(tea.KeyMsg{Type: arrow})
		}
	case msg.Y == 0:
		if i, ok := m.tabs.At(msg.X - m.tabsAt); ok && wheel == 0 {
			m.active = i
		}
	case msg.Y < m.height-1:
		m.pane().Mouse(pane.Mouse{X: msg.X, Y: msg.Y - 1, Wheel: wheel})
	}
}

func (m *model) draw() string {
	if m.height == 0 {
		return ""
	}
	if m.tooSmall() {
		message := fmt.Sprintf("Too small: PRGenie needs %d×%d.", minWidth, minHeight)
		return strings.Join(layout.Centre(message, m.width, m.height), "\n")
	}
	m.feed.want(m.warm())
	top := append([]string{m.header()}, m.feed.banner(m.width)...)
	body := m.pane().Draw(m.width, m.height-1-len(top))
	footer := m.footer()
	screen := append(layout.Tall(append(top, body...), m.height-len(footer)), footer...)
	if d := m.host.Dialog(); d != nil {
		screen = d.Over(m.clip(screen), m.width)
	}
	return strings.Join(m.clip(screen), "\n")
}

func (m *model) clip(screen []string) []string {
	for i, line := range screen {
		if layout.Width(line) > m.width {
			screen[i] = layout.Cut(line, m.width, "…")
		}
	}
	return screen
}
