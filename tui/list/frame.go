package list

import (
	"strings"

	"gh-prgenie/tui/keys"
	"gh-prgenie/tui/layout"
	"gh-prgenie/tui/pane"
	"gh-prgenie/tui/theme"
)

// wide is the least width at which the preview stands beside the list.
const wide = 160

// Part is either half of a [Frame].
type Part interface {
	Do(keys.Action) bool
	Mouse(pane.Mouse)
}

// Draw draws a part in the given space.
type Draw func(width, height int) []string

// Frame joins a list to the preview of its selected row: beside it on a wide
// terminal, under it on a narrow one, or alone once it is opened.
type Frame struct {
	// Opened reports that the preview fills the frame and takes the keys.
	Opened bool

	x, y int // the preview's corner
}

// Draw lays out the two parts.
func (f *Frame) Draw(th *theme.Theme, width, height int, rows, preview Draw) []string {
	inset := func(width, height int) []string {
		return layout.Prefix(" ", layout.Tall(preview(width-2, height), height))
	}
	switch {
	case f.Opened:
		f.x, f.y = 0, 0
		return inset(width, height)
	case width >= wide:
		f.x, f.y = width*11/20+1, 0
		return layout.Beside(layout.Tall(rows(f.x-1, height), height), f.x-1, th.Rule.Render("│"), inset(width-f.x, height))
	default:
		f.x, f.y = 0, height*2/5+1
		lines := append(layout.Tall(rows(width, f.y-1), f.y-1), th.Rule.Render(strings.Repeat("─", width)))
		return append(lines, inset(width, height-f.y)...)
	}
}

// Do opens or closes the preview, or passes the action to the part that has the keys.
func (f *Frame) Do(action keys.Action, rows, preview Part) bool {
	switch {
	case action == keys.NextItem:
		return rows.Do(keys.Down)
	case action == keys.PrevItem:
		return rows.Do(keys.Up)
	case action == keys.ScrollDown, action == keys.ScrollUp:
		return preview.Do(action)
	case !f.Opened && action == keys.Enter:
		f.Opened = true
		return true
	case !f.Opened:
		return rows.Do(action)
	case preview.Do(action):
		return true
	case action == keys.Back:
		f.Opened = false
		return true
	}
	return false
}

// Mouse passes the event to the part under the pointer.
func (f *Frame) Mouse(m pane.Mouse, rows, preview Part) {
	if m.X >= f.x && m.Y >= f.y {
		preview.Mouse(m.From(f.x+1, f.y))
	} else {
		rows.Mouse(m)
	}
}

// Hints returns the keys that move in the frame as it is now.
func (f *Frame) Hints() []keys.Hint {
	if f.Opened {
		return []keys.Hint{keys.For("back", keys.Back), keys.For("scroll", keys.Down, keys.Up)}
	}
	return []keys.Hint{keys.For("move", keys.Down, keys.Up), keys.For("read", keys.Enter)}
}
