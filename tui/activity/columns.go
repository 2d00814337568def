package activity

import (
	"fmt"
	"time"

	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/marker"
	"gh-prgenie/internal/term"
	"gh-prgenie/nemoclaw"
	"gh-prgenie/tui/item"
	"gh-prgenie/tui/layout"
	"gh-prgenie/tui/list"
)

func (p *Pane) when(t time.Time) string {
	return p.host.Theme.Dim.Render(t.In(p.host.Now().Location()).Format("Jan _2 15:04"))
}

func (p *Pane) outcome(e nemoclaw.Entry) string {
	th := p.host.Theme
	switch e.Outcome {
	case nemoclaw.OutcomeSent:
		return th.Good.Render("✓ sent")
	case nemoclaw.OutcomeRefused, nemoclaw.OutcomeFailed:
		return th.Bad.Render("✗ " + string(e.Outcome))
	default:
		return th.Dim.Render("– " + string(e.Outcome))
	}
}

func (p *Pane) entryColumns() []list.Column[nemoclaw.Entry] {
	type column = list.Column[nemoclaw.Entry]
	return append(item.Columns(p.host.Theme, p.repos, func(e nemoclaw.Entry) forge.Ref { return e.Ref }),
		column{Title: "outcome", Width: 10, Cell: p.outcome},
		column{Title: "write", Cell: func(e nemoclaw.Entry) string { return term.Line(e.Summary) }},
		column{Title: "tool", Width: 10, From: 76, Cell: func(e nemoclaw.Entry) string { return e.Tool }},
		column{Title: "by", Width: 12, From: 100, Cell: func(e nemoclaw.Entry) string { return term.Line(e.By) }},
		column{Title: "when", Width: 12, Cell: func(e nemoclaw.Entry) string { return p.when(e.At) }},
	)
}

func (p *Pane) describe(e nemoclaw.Entry, width int) []string {
	th := p.host.Theme
	lines := layout.Hang(p.outcome(e)+"  ", term.Line(fmt.Sprintf("%s: %s, by %s", e.Ref, e.Summary, e.By)), width)
	if e.Reason != "" {
		lines = append(lines, layout.Hang(th.Warn.Render("why: "), term.Line(e.Reason), width)...)
	}
	body, _ := p.host.Render(marker.Strip(e.Body), width)
	return append(append(lines, th.Dim.Render(term.Line(e.URL))), body...)
}

func (p *Pane) callColumns() []list.Column[engine.Call] {
	th := p.host.Theme
	type column = list.Column[engine.Call]
	return append(item.Columns(th, p.repos, func(c engine.Call) forge.Ref { return c.Ref }),
		column{Title: "agent", Width: 10, Cell: func(c engine.Call) string { return c.Agent }},
		column{Title: "model", Cell: func(c engine.Call) string {
			if c.Warning != "" {
				return th.Warn.Render("! " + term.Line(c.Warning))
			}
			return term.Line(c.Model)
		}},
		column{Title: "latency", Width: 7, Cell: func(c engine.Call) string { return fmt.Sprintf("%6.1fs", float64(c.LatencyMS)/1000) }},
		column{Title: " prompt", Width: 7, Cell: func(c engine.Call) string { return fmt.Sprintf("%7d", c.PromptTokens) }},
		column{Title: " cached", Width: 7, From: 70, Cell: func(c engine.Call) string {
			if c.CachedTokens == nil {
				return th.Dim.Render("      –")
			}
			return fmt.Sprintf("%7d", *c.CachedTokens)
		}},
		column{Title: "output", Width: 6, Cell: func(c engine.Call) string { return fmt.Sprintf("%6d", c.CompletionTokens) }},
		column{Title: " asked", Width: 6, From: 100, Cell: func(c engine.Call) string {
			if c.Background {
				return th.Dim.Render(" no")
			}
			return " yes"
		}},
		column{Title: " when", Width: 13, From: 90, Cell: func(c engine.Call) string { return " " + p.when(c.At) }},
	)
}
