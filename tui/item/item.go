// Package item has what the panes of pull requests and of issues share: the
// filter, the first columns, the preview's heading and the hand-over to gh.
package item

import (
	"fmt"
	"strconv"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/queue"
	"gh-prgenie/internal/term"
	"gh-prgenie/tui/layout"
	"gh-prgenie/tui/list"
	"gh-prgenie/tui/pane"
	"gh-prgenie/tui/theme"
)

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
