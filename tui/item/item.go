// Package item has what the panes of pull requests and of issues share: the
// filter, the first columns, the preview's heading and the hand-over to gh.
package item

import (
	"fmt"
	"strconv"
	"strings"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/queue"
	"gh-prgenie/internal/term"
	"gh-prgenie/tui/desktop"
	"gh-prgenie/tui/dialog"
	"gh-prgenie/tui/keys"
	"gh-prgenie/tui/layout"
	"gh-prgenie/tui/list"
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

// Columns returns the columns that name an item. The repository's is among them only if there are several.
func Columns[T any](th *theme.Theme, repos []forge.Repo, ref func(T) forge.Ref) []list.Column[T] {
	number := list.Column[T]{Title: "#", Width: 6, Cell: func(t T) string {
		if ref(t).Number == 0 {
			return ""
		}
		return th.Dim.Render(strconv.Itoa(ref(t).Number))
	}}
	if len(repos) < 2 {
		return []list.Column[T]{number}
	}
	repo := list.Column[T]{Title: "repo", Width: 5, Extra: true, Cell: func(t T) string { return term.Line(ref(t).Repo.Name) }}
	for _, r := range repos {
		repo.Width = min(14, max(repo.Width, len(r.Name)+1))
	}
	return []list.Column[T]{repo, number}
}

// Heading names an item above its preview.
func Heading(th *theme.Theme, repos []forge.Repo, it queue.Item) string {
	name := fmt.Sprintf("#%d ", it.Number)
	if len(repos) > 1 {
		name = term.Line(it.Repo) + name
	}
	heading := th.Accent.Render(name) + th.Bold.Render(term.Line(it.Title))
	if it.Author == "" {
		return heading
	}
	return heading + th.Dim.Render("  by "+term.Line(it.Author))
}

// Subject names an item for someone who has left the console's screen.
func Subject(it queue.Item) string { return it.Ref().String() + " " + it.Title }

// Reasons returns a heading with the reasons for it below.
func Reasons(th *theme.Theme, heading string, reasons []string, width int) []string {
	lines := []string{heading}
	for _, reason := range reasons {
		lines = append(lines, layout.Hang(th.Dim.Render("  • "), term.Line(reason), min(width, pane.Measure))...)
	}
	return append(lines, "")
}

// Forges says what a repository's forge can do.
type Forges interface {
	Capabilities(forge.Repo) (forge.Capabilities, error)
}

// Acts are the person's own acts on an item.
type Acts struct {
	Host    *pane.Host
	Desktop *desktop.Desktop
	Forges  Forges
	// Acted is called after a program has run, which may have changed the forge.
	Acted func()
}

// Do opens, copies or hands over to gh. kind is gh's word for the item: "pr" or "issue".
func (a Acts) Do(action keys.Action, kind string, it queue.Item) bool {
	verb, viaGH := map[keys.Action]string{keys.Comment: "comment", keys.Checkout: "checkout", keys.OwnReview: "review", keys.Merge: "merge"}[action]
	switch {
	case action == keys.Browse:
		a.Desktop.Browse(it.URL)
	case action == keys.Copy:
		a.Desktop.Copy(it.URL)
	case viaGH:
		can, err := a.Forges.Capabilities(it.Ref().Repo)
		if err == nil && !can.GH {
			err = fmt.Errorf("gh cannot act on %s: press %s to %s in the browser", it.Host, a.Host.Keys.Key(keys.Browse), verb)
		}
		if a.Host.Fail(err); err == nil {
			a.Desktop.GH(Subject(it), a.Acted, kind, verb, strconv.Itoa(it.Number), "--repo", it.Host+"/"+it.Repo)
		}
	default:
		return false
	}
	return true
}
