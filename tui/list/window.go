// Package list has the console's scrolling parts: a window onto many rows, a
// table, a page of text, and the frame that joins a list to its preview. Only
// the rows on screen are ever drawn.
package list

import (
	"gh-prgenie/tui/keys"
	"gh-prgenie/tui/pane"
)

// wheelLines is how far one turn of the wheel scrolls text.
const wheelLines = 3

// Window is a cursor among rows, and the rows around it that fit the screen.
type Window struct {
	Cursor int

	top, rows, height int
}

// SetLen says how many rows there are.
func (w *Window) SetLen(rows int) {
	w.rows = rows
	w.MoveTo(w.Cursor)
}

// MoveTo puts the cursor on the nearest row that exists.
func (w *Window) MoveTo(row int) { w.Cursor = max(0, min(row, w.rows-1)) }

// Reveal moves to a row and scrolls it to near the top.
func (w *Window) Reveal(row int) {
	w.MoveTo(row)
	w.top = w.Cursor - w.height/4
}

// Follow moves to the row that the cursor's row has become, and keeps it at
// the same place on screen.
func (w *Window) Follow(row int) {
	w.top += row - w.Cursor
	w.MoveTo(row)
}

// Do performs an action that moves the cursor.
func (w *Window) Do(action keys.Action) bool {
	by, ok := distance(action, w.height, w.rows)
	if by > 1 || by < -1 {
		w.top += by
	}
	w.MoveTo(w.Cursor + by)
	return ok
}

// Mouse moves the cursor to a click, or with the wheel.
func (w *Window) Mouse(m pane.Mouse) {
	switch {
	case m.Wheel != 0:
		w.MoveTo(w.Cursor + m.Wheel)
	case m.Y >= 0 && w.top+m.Y < w.rows:
		w.MoveTo(w.top + m.Y)
	}
}

// Draw returns height lines, calling row for the visible rows only.
func (w *Window) Draw(height int, row func(int) string) []string {
	w.height = max(0, height)
	margin := min(2, (height-1)/4)
	w.top = min(max(w.top, w.Cursor+margin-height+1), w.Cursor-margin)
	w.top = max(0, min(w.top, w.rows-height))
	lines := make([]string, w.height)
	for i := range min(height, w.rows-w.top) {
		lines[i] = row(w.top + i)
	}
	return lines
}

// distance returns how many rows an action moves.
func distance(action keys.Action, height, rows int) (int, bool) {
	page, half := max(1, height-1), max(1, height/2)
	by, ok := map[keys.Action]int{
		keys.Down: 1, keys.Up: -1,
		keys.PageDown: page, keys.PageUp: -page,
		keys.ScrollDown: half, keys.ScrollUp: -half,
		keys.Bottom: rows, keys.Top: -rows,
	}[action]
	return by, ok
}
