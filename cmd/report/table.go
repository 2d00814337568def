package report

import (
	"strings"

	"gh-prgenie/internal/term"
	"gh-prgenie/tui/layout"
)

const (
	gutter = "  "
	// leastFlex is the width below which the flexible column does not shrink.
	leastFlex = 24
)

// table is rows of clean, perhaps styled, cells.
type table struct {
	header []string
	// flex is the column that gives way on a narrow terminal.
	flex int
	// spare counts the last columns, which go before the flexible one gets too narrow.
	spare int
	// empty is what a person sees in place of no rows.
	empty string
	rows  [][]string
}

func (t *table) row(cells ...string) { t.rows = append(t.rows, cells) }

// plain adds a row of cells that are not clean yet.
func (t *table) plain(cells ...string) {
	for i, cell := range cells {
		cells[i] = term.Line(cell)
	}
	t.row(cells...)
}

func (p *Page) table(t table) {
	switch {
	case !p.terminal:
		for _, row := range t.rows {
			p.add(strings.Join(row, "\t"))
		}
	case len(t.rows) == 0:
		p.add(p.th.Dim.Render(t.empty))
	default:
		widths := t.widths(p.width)
		if t.header != nil {
			p.add(p.th.Dim.Render(p.align(t.header, widths)))
		}
		for _, row := range t.rows {
			p.add(p.align(row, widths))
		}
	}
}

func (t *table) widths(room int) []int {
	widths := make([]int, len(t.rows[0]))
	for _, row := range append(t.rows, t.header) {
		for i, cell := range row {
			widths[i] = max(widths[i], layout.Width(cell))
		}
	}
	over := len(gutter)*(len(widths)-1) - room
	for _, width := range widths {
		over += width
	}
	for range t.spare {
		if last := len(widths) - 1; over > 0 && widths[t.flex]-over < leastFlex {
			over -= len(gutter) + widths[last]
			widths = widths[:last]
		}
	}
	widths[t.flex] = min(widths[t.flex], max(leastFlex, widths[t.flex]-over))
	return widths
}

func (p *Page) align(cells []string, widths []int) string {
	fitted := make([]string, len(widths))
	for i, width := range widths {
		fitted[i] = layout.Fit(cells[i], width)
	}
	return strings.TrimRight(layout.Fit(strings.TrimRight(strings.Join(fitted, gutter), " "), p.width), " ")
}
