package report

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gh-prgenie/agents/trust"
	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/engine"
	"gh-prgenie/nemoclaw"
)

// Drafts adds the drafts that wait.
func (p *Page) Drafts(drafts []nemoclaw.Draft) {
	t := table{header: []string{"ID", "ITEM", "TOOL", "STATE", "TITLE", "AGE"}, flex: 4, empty: "No drafts."}
	for _, d := range drafts {
		t.plain(d.ID, d.Ref.String(), d.Tool, state(d), d.Title, p.when(d.UpdatedAt))
	}
	p.table(t)
}

// Findings adds a review's findings.
func (p *Page) Findings(review nemoclaw.Post) {
	t := table{header: []string{"ID", "PLACE", "SEVERITY", "STATE", "TEXT"}, flex: 4, empty: "No findings."}
	for _, f := range review.Findings {
		t.plain(f.ID, diff.Place(f.Anchor), f.Severity, findingState(f), f.Body)
	}
	p.table(t)
	if p.terminal && review.Kind == nemoclaw.KindReview {
		p.heading("Waiting to be sent: %s", review.Summary())
	}
}

func findingState(f nemoclaw.Finding) string {
	switch {
	case f.Dropped:
		return "dropped"
	case f.Posted:
		return "posted"
	case f.Own:
		return "yours"
	case f.Edited:
		return "edited"
	}
	return "kept"
}

// Log adds entries of the audit log. A terminal gets each one's reason in full.
func (p *Page) Log(entries []nemoclaw.Entry) {
	t := table{empty: "Nothing has been sent, refused or dropped."}
	for _, e := range entries {
		if p.terminal {
			p.hang(p.th.Dim.Render(fmt.Sprintf("%4s ", p.when(e.At))), fmt.Sprintf("%s by %s: %s", e.Tool, e.By, Outcome(e, nil)))
		}
		t.plain(p.when(e.At), e.Ref.String(), e.Tool, string(e.Outcome), e.By, e.Summary, e.Reason, e.URL)
	}
	if !p.terminal || len(entries) == 0 {
		p.table(t)
	}
}

// Calls adds model calls.
func (p *Page) Calls(calls []engine.Call) {
	t := table{header: []string{"AGE", "ABOUT", "AGENT", "MODEL", "MS", "IN", "CACHED", "OUT"}, flex: 3, empty: "No model calls in the past week."}
	for _, call := range calls {
		about := strings.TrimPrefix(strings.TrimSuffix(call.Ref.String(), "#0"), "/")
		t.plain(p.when(call.At), about, call.Agent, call.Model, strconv.FormatInt(call.LatencyMS, 10),
			strconv.Itoa(call.PromptTokens), cached(call.Call), strconv.Itoa(call.CompletionTokens))
	}
	p.table(t)
}

// Bands adds the user's private trust bands.
func (p *Page) Bands(bands map[string]trust.Level) {
	t := table{header: []string{"LOGIN", "BAND"}, empty: "You have set no bands."}
	for _, login := range slices.Sorted(maps.Keys(bands)) {
		t.plain(login, string(bands[login]))
	}
	p.table(t)
}
