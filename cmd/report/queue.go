package report

import (
	"fmt"
	"strconv"
	"strings"

	"gh-prgenie/agents/demand"
	"gh-prgenie/agents/reviewers"
	"gh-prgenie/agents/risk"
	"gh-prgenie/agents/trust"
	"gh-prgenie/internal/queue"
	"gh-prgenie/internal/term"
	"gh-prgenie/tui/badge"
)

// Queue adds the ranked pull requests, each with its repository if they are of several.
func (p *Page) Queue(rows []queue.Row, several bool) {
	t := table{header: []string{"PR", "TURN", "TRUST", "RISK", "DEMAND", "TITLE", "WAIT", "AUTHOR"}, flex: 5, spare: 2, empty: "No pull requests."}
	for i := range rows {
		row := &rows[i]
		t.row(p.number(row.Item, several), string(row.Turn),
			p.badge(badge.Trust(p.th, row.Trust), string(row.Trust.Level)),
			p.badge(badge.Risk(p.th, row.Risk), string(row.Risk.Level)),
			p.badge(badge.Demand(p.th, row.Demand), string(row.Demand.Level)),
			term.Line(row.Title), p.when(row.WaitingSince), term.Line(row.Author))
	}
	p.table(t)
}

// Why adds the reasons for a pull request's place and badges.
func (p *Page) Why(row queue.Row) {
	p.heading("%s %s", row.Ref(), row.Title)
	p.Linef("by %s, +%d -%d in %d files, CI %s %s", row.Author, row.Additions, row.Deletions, row.ChangedFiles, row.CI.State, strings.Join(row.CI.Failing, ", "))
	p.heading("Turn: %s, waiting on %s", row.Turn, row.WaitingOn)
	p.bullets(row.Why, row.Place)
	for _, rival := range row.Competing {
		p.bullets(fmt.Sprintf("competes with #%d: %s", rival.Number, rival.Reason))
	}
	p.scores(&row.Trust, &row.Risk, &row.Demand, row.Reviewers)
}

// scores adds those of the scores that are there, each with its reasons.
func (p *Page) scores(t *trust.Result, r *risk.Result, d *demand.Result, people []reviewers.Suggestion) {
	score := func(name, drawn string, value float64, reasons []string) {
		p.gap()
		p.add(fmt.Sprintf("%s %s (%.2f)", p.th.Bold.Render(name+":"), drawn, value))
		p.bullets(reasons...)
	}
	if t != nil {
		score("Trust", p.badge(badge.Trust(p.th, *t), string(t.Level)), t.Score, t.Reasons)
	}
	if r != nil {
		score("Risk", p.badge(badge.Risk(p.th, *r), string(r.Level)), r.Score, r.Reasons)
	}
	if d != nil && d.Level != demand.None {
		score("Demand", p.badge(badge.Demand(p.th, *d), string(d.Level)), d.Score, d.Reasons)
	}
	if len(people) > 0 {
		p.heading("Reviewers:")
	}
	for _, person := range people {
		p.bullets(person.Login + ": " + person.Reason)
	}
}

func (p *Page) number(item queue.Item, withRepo bool) string {
	if withRepo {
		return p.th.Accent.Render(term.Line(item.Ref().String()))
	}
	number := strconv.Itoa(item.Number)
	return p.badge(p.th.Accent.Render("#"+number), number)
}
