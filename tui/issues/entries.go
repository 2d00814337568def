package issues

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"gh-prgenie/agents/cluster"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/queue"
	"gh-prgenie/internal/term"
	"gh-prgenie/tui/badge"
	"gh-prgenie/tui/item"
	"gh-prgenie/tui/layout"
	"gh-prgenie/tui/list"
)

// group is a cluster with the rows of its open issues, the most wanted first.
type group struct {
	cluster.Cluster
	key     string
	members []*queue.IssueRow
}

// entry is a line of the list: an issue, or the head of a cluster, whose row is the lead issue.
type entry struct {
	row   *queue.IssueRow
	group *group
	head  bool
}

func (e entry) id() string {
	if e.head {
		return e.group.key
	}
	return e.row.URL
}

// listing has each cluster once, at the rank of its most wanted issue.
type listing struct {
	ranked           []entry
	issues, clusters int
}

func (p *Pane) load(ctx context.Context) (listing, error) {
	rows, err := p.Engine.Issues(ctx, p.Repos...)
	if err != nil {
		return listing{}, err
	}
	groups := map[string]*group{}
	for _, repo := range p.Repos {
		clusters, err := p.Engine.Clusters(ctx, repo)
		if err != nil {
			return listing{}, err
		}
		for _, c := range clusters {
			key := repo.Key() + strconv.Itoa(c.ID)
			groups[key] = &group{Cluster: c, key: key}
		}
	}
	l, heads := listing{issues: len(rows)}, map[*group]int{}
	for i := range rows {
		row := &rows[i]
		g := groups[row.Ref().Repo.Key()+row.Cluster]
		if g == nil {
			l.ranked = append(l.ranked, entry{row: row})
			continue
		}
		if g.members = append(g.members, row); len(g.members) == 1 {
			heads[g], l.ranked = len(l.ranked), append(l.ranked, entry{row, g, true})
		} else if row.Number == g.Lead {
			l.ranked[heads[g]].row = row
		}
	}
	l.clusters = len(heads)
	return l, nil
}

// entries returns the lines to show. A filter unfolds the clusters that it matches in.
func (p *Pane) entries() []entry {
	var entries []entry
	for _, e := range p.data.Data.ranked {
		if !e.head {
			if p.filter.MatchIssue(e.row) {
				entries = append(entries, e)
			}
			continue
		}
		var members []entry
		for _, row := range e.group.members {
			if p.filter.MatchIssue(row) {
				members = append(members, entry{row: row, group: e.group})
			}
		}
		if len(members) > 0 {
			entries = append(entries, e)
		}
		if p.isUnfolded(e.group) {
			entries = append(entries, members...)
		}
	}
	return entries
}

func (p *Pane) isUnfolded(g *group) bool { return p.unfolded[g.key] || p.filter.Query != "" }

func (p *Pane) columns() []list.Column[entry] {
	th, now := p.Host.Theme, p.Host.Now()
	type column = list.Column[entry]
	return append(item.Columns(th, p.Repos, func(e entry) forge.Ref { return e.row.Ref() }),
		column{Title: "title", Cell: p.title},
		column{Title: "labels", Width: 16, From: 110, Cell: func(e entry) string { return th.Dim.Render(term.Line(strings.Join(e.row.Labels, ", "))) }},
		column{Title: "demand", Width: 8, Cell: func(e entry) string { return badge.Demand(th, e.row.Demand) }},
		column{Title: "score", Width: 5, From: 70, Cell: func(e entry) string { return fmt.Sprintf("%5.1f", e.row.Demand.Priority) }},
		column{Title: "closed by", Width: 11, From: 76, Cell: func(e entry) string { return th.Good.Render(numbers(e.row.Pulls)) }},
		column{Title: "age", Width: 4, Cell: func(e entry) string { return layout.Age(now.Sub(e.row.CreatedAt)) }},
	)
}

func (p *Pane) title(e entry) string {
	th := p.Host.Theme
	switch {
	case e.group == nil:
		return term.Line(e.row.Title)
	case !e.head:
		return th.Special.Render("│ ") + term.Line(e.row.Title)
	}
	sign := "⊞"
	if p.isUnfolded(e.group) {
		sign = "⊟"
	}
	title := th.Special.Render(fmt.Sprintf("%s %d issues ", sign, len(e.group.members)))
	if !e.group.Confirmed {
		title += th.Dim.Render("(unconfirmed) ")
	}
	return title + th.Bold.Render(term.Line(e.group.Name))
}

func numbers(list []int) string {
	names := make([]string, len(list))
	for i, n := range list {
		names[i] = "#" + strconv.Itoa(n)
	}
	return strings.Join(names, " ")
}
