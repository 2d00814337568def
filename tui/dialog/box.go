// Package dialog has what the console puts above its panes to ask or to tell:
// a confirmation, a menu, a prompt, a text box and a page to read.
package dialog

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"gh-prgenie/internal/term"
	"gh-prgenie/tui/keys"
	"gh-prgenie/tui/layout"
	"gh-prgenie/tui/pane"
	"gh-prgenie/tui/theme"
)

// room returns the most that a box can hold on a screen, above its foot.
func room(screen []string, width, widest int) (int, int) {
	return min(width-4, widest), len(screen) - 6
}

// box draws body and foot, inner cells wide, in a border in the middle of the screen.
func box(th *theme.Theme, screen []string, width, inner int, title string, body []string, foot string) []string {
	edge := th.Accent.Render
	title = layout.Cut(term.Line(title), inner-2, "…")
	lines := []string{edge("╭─ ") + th.Bold.Render(title) + edge(" "+strings.Repeat("─", max(0, inner-layout.Width(title)-1))+"╮")}
	for _, line := range append(body, "", foot) {
		lines = append(lines, edge("│ ")+layout.Fit(line, inner)+ansi.ResetStyle+edge(" │"))
	}
	lines = append(lines, edge("╰"+strings.Repeat("─", inner+2)+"╯"))

	// What lies behind is dimmed, so that it is not read as part of the dialog.
	left, top := (width-inner-4)/2, max(0, (len(screen)-len(lines))/2)
	for y := 1; y < len(screen)-1; y++ {
		behind := ansi.Strip(screen[y])
		screen[y] = th.Rule.Render(behind)
		if y >= top && y-top < len(lines) {
			before, after := layout.Cut(behind, left, ""), layout.From(behind, left+inner+4)
			screen[y] = th.Rule.Render(layout.Fit(before, left)) + lines[y-top] + th.Rule.Render(strings.TrimRight(after, " "))
		}
	}
	screen[len(screen)-1] = ""
	return screen
}

// legend writes pairs of a key and what it does.
func legend(th *theme.Theme, pairs ...string) string {
	var parts []string
	for i := 0; i < len(pairs); i += 2 {
		parts = append(parts, th.Accent.Render(pairs[i])+" "+th.Dim.Render(pairs[i+1]))
	}
	return strings.Join(parts, "  ")
}

// movement returns the action of a key that moves, if it is one.
func movement(h *pane.Host, key tea.KeyMsg) keys.Action {
	action, _ := h.Keys.Lookup(key.String(), []keys.Scope{keys.Moving})
	return action
}
