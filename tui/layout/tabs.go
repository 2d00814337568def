package layout

import "gh-prgenie/tui/theme"

// Tabs is a row of titles, one of them active. It remembers where it drew
// each, for the mouse.
type Tabs struct {
	first int
	ends  []int
}

// Draw returns the row. When not all titles fit it scrolls to the active one.
func (t *Tabs) Draw(th *theme.Theme, titles []string, active, width int) string {
	const gap = 3
	used := 2
	for t.first = active; t.first >= 0; t.first-- {
		if used += Width(titles[t.first]) + gap; used-gap > width && t.first < active {
			break
		}
	}
	t.first++

	line := " "
	if t.first > 0 {
		line = th.Dim.Render("…")
	}
	t.ends = t.ends[:0]
	for i := t.first; i < len(titles); i++ {
		if i > t.first {
			line += th.Rule.Render(" │ ")
		}
		style := th.Dim
		if i == active {
			style = th.Active
		}
		line += style.Render(titles[i])
		t.ends = append(t.ends, Width(line)+1)
	}
	return line
}

// At returns the index of the title drawn at column x.
func (t *Tabs) At(x int) (int, bool) {
	for i, end := range t.ends {
		if x >= 0 && x < end {
			return t.first + i, true
		}
	}
	return 0, false
}

// Cycle moves index by step among n, wrapping round.
func Cycle(index, step, n int) int { return (index + step + n) % n }
