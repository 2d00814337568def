package pulls

import (
	"fmt"
	"slices"

	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/queue"
	"gh-prgenie/internal/term"
	"gh-prgenie/tui/badge"
	"gh-prgenie/tui/item"
	"gh-prgenie/tui/keys"
	"gh-prgenie/tui/layout"
	"gh-prgenie/tui/list"
)

type section struct {
	title string
	// empty is what to say when no row is in it.
	empty string
	holds func(*queue.Row) bool
	// onWhom adds the column of whom each row waits on.
	onWhom bool
	rows   []*queue.Row
}

func newSections(own []config.Section) ([]section, error) {
	turn := func(t queue.Turn) func(*queue.Row) bool { return func(r *queue.Row) bool { return r.Turn == t } }
	sections := []section{
		{title: "Needs me", empty: "Nothing needs you.", holds: turn(queue.NeedsMe)},
		{title: "Author replied", empty: "No author has answered you since you last wrote.", holds: turn(queue.AuthorReplied)},
		{title: "Ready", empty: "Nothing is approved, green and free of conflicts.", holds: turn(queue.Ready)},
		{title: "Waiting", empty: "Nothing waits on anyone else.", holds: turn(queue.Waiting), onWhom: true},
		{title: "Snoozed", empty: "Nothing is snoozed.", holds: turn(queue.Snoozed)},
		{title: "All", holds: func(*queue.Row) bool { return true }},
	}
	for _, s := range own {
		filter, err := queue.ParseFilter(s.Filter)
		if err != nil {
			return nil, fmt.Errorf("sections: the filter of %q: %w", s.Name, err)
		}
		sections = append(sections, section{title: term.Line(s.Name), empty: "Nothing matches " + term.Line(s.Filter) + ".", holds: filter.Match})
	}
	return sections, nil
}

// fill sorts the rows that pass the filter into the sections, and hands the
// current section's to the table.
func (p *Pane) fill(set func([]*queue.Row)) {
	p.loads = p.rows.Loads
	for i := range p.sections {
		p.sections[i].rows = nil
	}
	selected, _ := p.table.Selected()
	for i := range p.rows.Data {
		row := &p.rows.Data[i]
		// A pull request that is being read stays, though its turn has changed.
		pinned := p.frame.Opened && row.URL == selected.URL && row.Turn != queue.Snoozed
		shown := p.filter.Match(row)
		for j := range p.sections {
			if s := &p.sections[j]; shown && s.holds(row) || pinned && j == p.section {
				s.rows = append(s.rows, row)
			}
		}
	}
	rows := p.sections[p.section].rows
	// Keys meant for an opened pull request that has gone must not reach the next.
	p.frame.Opened = p.frame.Opened && slices.ContainsFunc(rows, func(r *queue.Row) bool { return r.URL == selected.URL })
	set(rows)
}

func (p *Pane) empty() string {
	others := fmt.Sprintf(" Press %s for the other sections.", p.Host.Keys.Keys(keys.For("", keys.Left, keys.Right)))
	switch {
	case p.rows.Err != nil:
		return term.Clean(p.rows.Err.Error())
	case !p.rows.Ready:
		return ""
	case len(p.rows.Data) == 0 && p.Unsynced() != "":
		return p.Unsynced()
	case len(p.rows.Data) == 0:
		return "No open pull requests. Press " + p.Host.Keys.Key(keys.ViewIssues) + " for the issues."
	case p.filter.Query != "":
		return p.filter.Empty(p.Host)
	}
	return p.sections[p.section].empty + others
}

func (p *Pane) columns() []list.Column[*queue.Row] {
	th, now := p.Host.Theme, p.Host.Now()
	type column = list.Column[*queue.Row]
	columns := append(item.Columns(th, p.Repos, func(r *queue.Row) forge.Ref { return r.Ref() }),
		column{Title: "  title", Cell: p.title},
		column{Title: "author", Width: 11, From: 96, Cell: func(r *queue.Row) string { return term.Line(r.Author) }},
		column{Title: "trust", Width: 9, From: 60, Cell: func(r *queue.Row) string { return badge.Trust(th, r.Trust) }},
		column{Title: "risk", Width: 12, Cell: func(r *queue.Row) string { return badge.Risk(th, r.Risk) }},
		column{Title: "demand", Width: 9, From: 86, Cell: func(r *queue.Row) string { return badge.Demand(th, r.Demand) }},
		column{Title: "CI", Width: 2, Cell: func(r *queue.Row) string { return badge.CI(th, r.CI.State) }},
		column{Title: "size", Width: 11, From: 116, Cell: func(r *queue.Row) string { return badge.Size(th, r.Additions, r.Deletions) }},
		column{Title: "wait", Width: 4, Cell: func(r *queue.Row) string { return layout.Age(now.Sub(r.WaitingSince)) }},
	)
	if p.sections[p.section].onWhom {
		columns = append(columns, column{Title: "on", Width: 11, From: 60, Extra: true, Cell: func(r *queue.Row) string { return th.Dim.Render(term.Line(r.WaitingOn)) }})
	}
	return columns
}

// title returns a row's title after the marks that must not be cut off.
func (p *Pane) title(r *queue.Row) string {
	th := p.Host.Theme
	marks, title := "  ", term.Line(r.Title)
	if r.Unread {
		marks = th.Accent.Render("• ")
	}
	if r.Draft {
		marks += th.Dim.Render("draft ")
	}
	if r.Conflict {
		marks += th.Warn.Render("conflict ")
	}
	if len(r.Competing) > 0 {
		marks += th.Special.Render("⇄ ")
	}
	return marks + title
}
