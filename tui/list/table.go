package list

import (
	"slices"
	"strings"

	"gh-prgenie/tui/keys"
	"gh-prgenie/tui/layout"
	"gh-prgenie/tui/pane"
	"gh-prgenie/tui/theme"
)

// Column is one column of a table.
type Column[T any] struct {
	Title string
	// Width is in cells. The one column without takes what is left.
	Width int
	// From is the least width of table in which the column is shown.
	From int
	// Extra marks a column that the others' From does not allow for.
	Extra bool
	Cell  func(T) string
}

// Table is a list of items in columns, of which one is selected and any number marked.
type Table[T any] struct {
	window Window
	id     func(T) string
	items  []T
	marked map[string]bool
	// settled ties the selection to its item, and no longer to the top.
	settled bool
}

// NewTable returns an empty table. id tells items apart as they come and go.
func NewTable[T any](id func(T) string) *Table[T] {
	return &Table[T]{id: id, marked: map[string]bool{}}
}

// Settle says that the first items have all arrived, or that the person has
// turned to the selected one. Moving the selection says so too.
func (t *Table[T]) Settle() { t.settled = true }

// Set replaces the items. Once the table has settled, the selection stays on its
// item, if that is still there.
func (t *Table[T]) Set(items []T) {
	was, had := t.Selected()
	t.items = items
	t.window.SetLen(max(len(items), t.window.Cursor+1))
	if had && (t.settled || t.window.Cursor > 0) {
		if i := t.index(t.id(was)); i >= 0 {
			t.window.Follow(i)
		}
	}
	t.window.SetLen(len(items))
}

func (t *Table[T]) index(id string) int {
	return slices.IndexFunc(t.items, func(item T) bool { return t.id(item) == id })
}

// Select moves to the item with an ID or, if there is none, to the first.
func (t *Table[T]) Select(id string) { t.window.MoveTo(t.index(id)) }

// Restart replaces the items and selects the first.
func (t *Table[T]) Restart(items []T) {
	t.items, t.window = items, Window{height: t.window.height}
	t.window.SetLen(len(items))
}

// Len returns the number of items.
func (t *Table[T]) Len() int { return len(t.items) }

// Selected returns the item under the cursor.
func (t *Table[T]) Selected() (item T, ok bool) {
	if len(t.items) == 0 {
		return item, false
	}
	return t.items[t.window.Cursor], true
}

// Near returns the selected item and then its neighbours, nearest first.
func (t *Table[T]) Near() []T {
	var near []T
	for _, offset := range []int{0, 1, -1, 2} {
		if i := t.window.Cursor + offset; i >= 0 && i < len(t.items) {
			near = append(near, t.items[i])
		}
	}
	return near
}

// Marked returns the marked items among those in the table.
func (t *Table[T]) Marked() []T {
	if len(t.marked) == 0 {
		return nil
	}
	var marked []T
	for _, item := range t.items {
		if t.marked[t.id(item)] {
			marked = append(marked, item)
		}
	}
	return marked
}

// Chosen returns the marked items or, with none, the selected one.
func (t *Table[T]) Chosen() []T {
	if marked := t.Marked(); len(marked) > 0 {
		return marked
	}
	if item, ok := t.Selected(); ok {
		return []T{item}
	}
	return nil
}

// Unmark clears the marks and reports whether there were any.
func (t *Table[T]) Unmark() bool {
	had := len(t.marked) > 0
	clear(t.marked)
	return had
}

// Do performs an action that moves or marks.
func (t *Table[T]) Do(action keys.Action) bool {
	switch action {
	case keys.Mark:
		if item, ok := t.Selected(); ok {
			if id := t.id(item); t.marked[id] {
				delete(t.marked, id)
			} else {
				t.marked[id] = true
			}
			t.window.Do(keys.Down)
		}
	case keys.MarkAll:
		all := len(t.Marked()) == len(t.items)
		if t.Unmark(); !all {
			for _, item := range t.items {
				t.marked[t.id(item)] = true
			}
		}
	case keys.Back:
		return t.Unmark()
	default:
		return t.window.Do(action)
	}
	return true
}

// Mouse selects the row that was clicked, or moves with the wheel.
func (t *Table[T]) Mouse(m pane.Mouse) { t.window.Mouse(m.From(0, 1)) }

// Draw returns a heading and the rows that fit under it.
func (t *Table[T]) Draw(th *theme.Theme, columns []Column[T], width, height int) []string {
	const gutter = 2
	room := width
	for _, c := range columns {
		if c.Extra {
			room -= c.Width + 1
		}
	}
	columns = slices.DeleteFunc(slices.Clone(columns), func(c Column[T]) bool { return c.From > room })
	rest := width - gutter
	for _, c := range columns {
		rest -= c.Width + 1
	}
	join := func(cell func(Column[T]) string) string {
		var b strings.Builder
		for _, c := range columns {
			if c.Width == 0 {
				c.Width = rest
			}
			b.WriteString(layout.Fit(cell(c), c.Width) + " ")
		}
		return b.String()
	}

	heading := th.Dim.Render("  " + join(func(c Column[T]) string { return c.Title }))
	return append([]string{heading}, t.window.Draw(height-1, func(i int) string {
		mark := " "
		if len(t.marked) > 0 && t.marked[t.id(t.items[i])] {
			mark = th.Special.Render("✚")
		}
		line := mark + join(func(c Column[T]) string { return c.Cell(t.items[i]) })
		if i == t.window.Cursor {
			return th.Selected.Render(th.Accent.Render("▸") + line)
		}
		return " " + line
	})...)
}
