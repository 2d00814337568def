package report

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"gh-prgenie/agents/persona"
	"gh-prgenie/internal/backtest"
	"gh-prgenie/internal/figure"
	"gh-prgenie/tui/layout"
)

// Backtest adds a replay's figures beside their baselines, and what they mean.
func (p *Page) Backtest(r backtest.Report) {
	if r.Replayed > 0 {
		p.heading("Replayed %d of %d pull requests, opened from %s to %s", r.Replayed, r.Pulls, r.From.Format(time.DateOnly), r.To.Format(time.DateOnly))
		p.reviewerFigures(r.Reviewers)
		p.trustFigures(r.Trust)
	}
	for _, paragraph := range r.Explanation {
		p.gap()
		p.hang("", paragraph)
	}
}

func (p *Page) reviewerFigures(r backtest.ReviewerReport) {
	p.heading("Reviewers, on %d reviewed pull requests", r.Scored)
	p.table(table{header: []string{"", "PRGENIE", "FILE OWNERSHIP"}, rows: [][]string{
		{"first suggestion right (top-1)", decimal(r.Top1), decimal(r.Baseline.Top1)},
		{"one of three right (top-3)", decimal(r.Top3), decimal(r.Baseline.Top3)},
		{"mean reciprocal rank", decimal(r.MRR), decimal(r.Baseline.MRR)},
		{"first places of one person", percent(r.TopPerson), percent(r.Baseline.TopPerson)},
	}})
}

func (p *Page) trustFigures(r backtest.TrustReport) {
	p.heading("Trust, on %d decided pull requests", r.Scored)
	t := table{header: []string{"", "PRGENIE", "NAIVE RULE"}, rows: [][]string{
		{"merged ranks above closed (AUC)", decimal(r.AUC), decimal(r.Baseline.AUC)},
		{"flagged", strconv.Itoa(r.Flagged), strconv.Itoa(r.Baseline.Flagged)},
		{"flagged, then merged", strconv.Itoa(r.FlaggedThenMerged), strconv.Itoa(r.Baseline.FlaggedThenMerged)},
	}}
	merged := func(b backtest.Band) string { return fmt.Sprintf("%d of %d", b.Merged, b.Pulls) }
	for i, band := range r.Bands {
		t.row("merged in the band "+string(band.Level), merged(band), merged(r.Baseline.Bands[i]))
	}
	p.table(t)
}

func decimal(x float64) string { return fmt.Sprintf("%.2f", x) }

// Persona adds a maintainer's way of reviewing, with the review behind each phrase.
func (p *Page) Persona(v persona.Persona) {
	source := "the policy's persona, as no reviews have been read"
	if v.Reviews > 0 {
		source = fmt.Sprintf("learned from %s, %s", figure.Count(v.Reviews, "review"), layout.Ago(p.now, v.ExtractedAt))
	}
	p.heading("%s: %s", v.Login, source)
	field := func(name, value string) {
		if value != "" {
			p.hang(p.th.Dim.Render(fmt.Sprintf("%-12s", name)), value)
		}
	}
	field("Focus", strings.Join(v.Focus, ", "))
	field("Strictness", decimal(v.Strictness))
	field("Tone", v.Tone)
	if t := v.Tolerance; t != (persona.Tolerance{}) {
		field("Tolerance", fmt.Sprintf("missing tests %s, style %s, performance %s, docs %s", t.MissingTests, t.StyleIssues, t.Performance, t.Docs))
	}
	if v.Reviews > 0 {
		field("Comments", fmt.Sprintf("%.1f for each pull request", v.AvgComments))
	}
	field("Edited", strings.Join(v.Edited, ", "))
	if len(v.Phrases) > 0 {
		p.heading("Phrases")
	}
	for _, phrase := range v.Phrases {
		p.bullets("“" + phrase.Text + "” " + phrase.URL)
	}
}
