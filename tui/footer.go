package tui

import (
	"fmt"
	"strings"

	"gh-prgenie/internal/term"
	"gh-prgenie/tui/keys"
	"gh-prgenie/tui/layout"
)

// maxNoticeLines is the most of the screen that a long error may cover.
const maxNoticeLines = 5

// footer returns the last lines of the screen: the notice or else the hints,
// and the newest task. Only a long notice takes more than one line.
func (m *model) footer() []string {
	th, notice, task := m.host.Theme, m.host.Notice, m.task()
	room := m.width - layout.Width(task) - 2
	lines := []string{m.hints(room)}
	if notice.Text != "" {
		mark := th.Good.Render(" • ")
		if notice.Failed {
			mark = th.Bad.Render(" ✗ ")
		}
		lines = layout.Hang(mark, notice.Text, room)
		lines = lines[:min(len(lines), maxNoticeLines)]
	}
	lines[len(lines)-1] = layout.Spread(lines[len(lines)-1], task, m.width)
	if len(lines) > 1 {
		lines = append([]string{th.Rule.Render(strings.Repeat("─", m.width))}, lines...)
	}
	return lines
}

// hints lists as many of the pane's keys as fit, and always the way to the rest.
func (m *model) hints(width int) string {
	th := m.host.Theme
	draw := func(h keys.Hint) string {
		return " " + th.Accent.Render(m.host.Keys.Keys(h)) + " " + th.Dim.Render(h.Word) + " "
	}
	line, help := "", draw(keys.For("help", keys.Help))
	for _, hint := range m.pane().Hints() {
		if layout.Width(line+draw(hint)+help) <= width {
			line += draw(hint)
		}
	}
	return line + help
}

func (m *model) task() string {
	th, tasks := m.host.Theme, m.host.Tasks()
	if len(tasks) == 0 {
		return ""
	}
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	newest := tasks[len(tasks)-1]
	text := term.Line(newest.Label + " " + newest.Progress)
	if len(tasks) > 1 {
		text += fmt.Sprintf(" (+%d)", len(tasks)-1)
	}
	return th.Accent.Render(string(frames[m.spin%len(frames)])) + " " + layout.Fit(text, min(layout.Width(text), m.width/3)) +
		th.Dim.Render("  "+m.host.Keys.Key(keys.Cancel)+" cancel ")
}

// help lists every binding, those that apply now first.
func (m *model) help(width int) []string {
	const keyWidth = 16
	th := m.host.Theme
	var lines []string
	for _, group := range m.host.Keys.Groups(m.scopes()...) {
		lines = append(lines, "", th.Bold.Render(string(group[0].Scope)))
		for _, b := range group {
			names := layout.Fit(term.Line(strings.Join(b.Keys, " ")), keyWidth)
			lines = append(lines, layout.Hang(" "+th.Accent.Render(names), term.Line(b.Help), width)...)
		}
	}
	return lines[1:]
}
