package list

import (
	"fmt"

	"gh-prgenie/tui/keys"
	"gh-prgenie/tui/layout"
	"gh-prgenie/tui/pane"
	"gh-prgenie/tui/theme"
)

// Pager scrolls lines of text.
type Pager struct {
	subject           string
	top, rows, height int
}

// About names what the text is about. A new subject starts at the top.
func (p *Pager) About(subject string) {
	if subject != p.subject {
		p.subject, p.top = subject, 0
	}
}

// Do performs an action that scrolls.
func (p *Pager) Do(action keys.Action) bool {
	by, ok := distance(action, p.height, p.rows)
	p.scroll(by)
	return ok
}

// Mouse scrolls with the wheel.
func (p *Pager) Mouse(m pane.Mouse) { p.scroll(m.Wheel * wheelLines) }

func (p *Pager) scroll(by int) { p.top = max(0, min(p.top+by, p.rows-p.height)) }

// Draw returns the visible lines. Where more follow, the last one says so.
func (p *Pager) Draw(th *theme.Theme, lines []string, height int) []string {
	p.rows, p.height = len(lines), max(0, height)
	top := max(0, min(p.top, p.rows-p.height))
	out := layout.Tall(lines[top:], height)
	if below := p.rows - top - height; below > 0 && height > 2 {
		out[height-1] = th.Dim.Render(fmt.Sprintf("↓ %d more lines", below+1))
	}
	return out
}
