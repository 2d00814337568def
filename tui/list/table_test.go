package list

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/muesli/termenv"

	"gh-prgenie/tui/keys"
	"gh-prgenie/tui/pane"
	"gh-prgenie/tui/theme"
)

func numbers(from, to int) []int {
	var out []int
	for n := from; n < to; n++ {
		out = append(out, n)
	}
	return out
}

// draw returns the screen line of the cursor, and how many cells were formatted.
func draw(table *Table[int]) (cursor, cells int) {
	columns := []Column[int]{{Cell: func(n int) string { cells++; return strconv.Itoa(n) }}}
	lines := table.Draw(theme.New(true, termenv.Ascii), columns, 20, 11)
	return slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "▸") }), cells
}

func TestSelectionStaysPutWhileRowsArrive(t *testing.T) {
	table := NewTable(strconv.Itoa)
	table.Set(numbers(100, 200))
	draw(table)
	table.Mouse(pane.Mouse{Y: 5})
	table.Set(numbers(0, 3000))
	selected, _ := table.Selected()
	if cursor, cells := draw(table); selected != 104 || cursor != 5 || cells != 10 {
		t.Errorf("%d is selected on line %d, with %d cells drawn; want 104, 5 and 10", selected, cursor, cells)
	}
	table.Set(numbers(0, 3))
	if selected, _ := table.Selected(); selected != 2 {
		t.Errorf("%d is selected after its row left, want the nearest, 2", selected)
	}
}

func TestSelectionKeepsToTheTopUntilTheTableSettles(t *testing.T) {
	table := NewTable(strconv.Itoa)
	table.Set(numbers(8, 10))
	table.Set(numbers(5, 10))
	table.Settle()
	table.Set(numbers(0, 10))
	if selected, _ := table.Selected(); selected != 5 {
		t.Errorf("%d is selected, want 5", selected)
	}
}

func TestOnlyShownRowsAreChosen(t *testing.T) {
	table := NewTable(strconv.Itoa)
	table.Set(numbers(0, 5))
	table.Do(keys.MarkAll)
	table.Do(keys.Mark)
	table.Set(numbers(0, 3))
	if diff := cmp.Diff([]int{1, 2}, table.Chosen()); diff != "" {
		t.Error(diff)
	}
	table.Do(keys.Back)
	if diff := cmp.Diff([]int{1}, table.Chosen()); diff != "" {
		t.Errorf("with no marks: %s", diff)
	}
}
