package item

import (
	"fmt"
	"strings"

	"gh-prgenie/internal/queue"
	"gh-prgenie/internal/term"
	"gh-prgenie/tui/dialog"
	"gh-prgenie/tui/keys"
	"gh-prgenie/tui/layout"
	"gh-prgenie/tui/pane"
	"gh-prgenie/tui/theme"
)

// Filter is the query that narrows a list.
type Filter struct {
	queue.Filter
	Query string
}

// Edit opens the prompt, and calls changed whenever the query has a new meaning.
func (f *Filter) Edit(h *pane.Host, example string, changed func()) {
	set := func(query string) error {
		parsed, err := queue.ParseFilter(query)
		if query = strings.TrimSpace(query); err == nil && query != f.Query {
			*f = Filter{parsed, query}
			changed()
		}
		return err
	}
	dialog.Prompt(h, dialog.Line{Label: "Filter:", Value: f.Query, Example: example, Changed: set, Accept: set})
}

// Clear removes the query and reports whether there was one.
func (f *Filter) Clear() bool {
	had := f.Query != ""
	*f = Filter{}
	return had
}

// State describes the marks and the filter, for the right of a list's top line.
func (f *Filter) State(th *theme.Theme, marked int) string {
	var state string
	if marked > 0 {
		state = th.Special.Render(fmt.Sprintf("✚ %d marked ", marked))
	}
	if query := term.Line(f.Query); query != "" {
		state += th.Warn.Render(" / " + layout.Fit(query, min(layout.Width(query), 24)) + " ")
	}
	return state
}

// Empty explains a list that the filter has emptied.
func (f *Filter) Empty(h *pane.Host) string {
	return fmt.Sprintf("Nothing here matches %q. Press %s to clear the filter.", term.Line(f.Query), h.Keys.Key(keys.Back))
}
