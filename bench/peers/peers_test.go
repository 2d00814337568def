//go:build bench && linux

package peers

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gh-prgenie/bench/harness"
)

// match is one pull request, or several, as both programs handled it.
type match struct {
	pulls      int
	files      int
	peer, ours tally
	// unread names the files that PRGenie's review did not read whole, with the reasons that it gave.
	unread []string
}

// tally is a cost with the number of files that the review read any of.
type tally struct {
	cost
	files int
}

// BenchmarkChosen plays a small, a middling and a large pull request, each on a day when it was open.
func BenchmarkChosen(b *testing.B) {
	report := newReport(b)
	for _, pull := range []struct {
		number int
		openAt string
	}{{1821, "2026-02-16"}, {1861, "2026-06-07"}, {1479, "2024-10-06"}} {
		report.add(strconv.Itoa(pull.number), newArena(b, "--as-of", pull.openAt).play(pull.number))
	}
}

// BenchmarkSampled plays ten pull requests that nobody chose: every sixth open one, from the oldest.
// Where a force-push has taken its recorded head out of the clone, the next one stands in.
func BenchmarkSampled(b *testing.B) {
	const sample, step = 10, 6
	report, a := newReport(b), newArena(b)
	type pull struct {
		Number int
		Head   struct{ SHA string }
	}
	var open []pull
	a.Get("/pulls?state=open&sort=created&direction=asc&per_page=100", &open)
	var all match
	for i := range sample {
		candidates := open[(i+1)*step-1:][:step]
		at := slices.IndexFunc(candidates, func(p pull) bool { return a.has(p.Head.SHA) })
		if at < 0 {
			b.Fatalf("the clone has no head of pull request %d or the next few: fetch refs/pull/*", candidates[0].Number)
		}
		number := candidates[at].Number
		m := a.play(number)
		report.add(strconv.Itoa(number), m)
		all.pulls, all.files = all.pulls+1, all.files+m.files
		all.peer.add(m.peer)
		all.ours.add(m.ours)
	}
	report.add("all ten", all)
}

func (a arena) play(number int) match {
	whole := a.change(number)
	a.measure(a.prgenie(), number, whole) // So that neither pays for the stand-in's first reading of git.
	m := match{pulls: 1, files: len(whole.files())}
	m.peer.cost, m.ours.cost = a.measure(a.prAgent(), number, whole), a.measure(a.prgenie(), number, whole)

	changed, byUs := whole.files(), m.ours.reviewed.files()
	m.peer.files, m.ours.files = len(m.peer.reviewed.files()), len(byUs)
	for _, path := range slices.Sorted(maps.Keys(changed)) {
		if byUs[path] < changed[path] {
			m.unread = append(m.unread, fmt.Sprintf("%s (%d of %d lines: %s)", path, byUs[path], changed[path], m.ours.skipped[path]))
		}
	}
	return m
}

func (t *tally) add(more tally) {
	t.requests += more.requests
	t.tokens += more.tokens
	t.uncached += more.uncached
	t.lines += more.lines
	t.files += more.files
	t.outside += more.outside
	t.peakMB = max(t.peakMB, more.peakMB)
}

// report holds the tables. In each pair of figures PR-Agent's comes first.
type report struct{ cost, tokens, unread *harness.Table }

func newReport(b *testing.B) report {
	// They are printed last to first.
	return report{
		unread: harness.NewTable(b, "pull request", "what PRGenie's review did not read whole, and the reason it gave"),
		tokens: harness.NewTable(b, "PR-Agent / PRGenie", "files reviewed", "lines read", "prompt tokens", "uncached",
			"uncached per line (≤ 0.50)"),
		cost: harness.NewTable(b, "PR-Agent / PRGenie", "GitHub requests (≤ 0.33)", "ms a tool outside the model (≤ 0.10)", "peak MB (≤ 0.25)"),
	}
}

func (r report) add(name string, m match) {
	peer, ours := m.peer, m.ours
	runs := float64(m.pulls * len(tools))
	r.cost.Row(name, ratio(float64(peer.requests), float64(ours.requests), 1.0/3),
		ratio(harness.Milliseconds(peer.outside)/runs, harness.Milliseconds(ours.outside)/runs, 0.1), ratio(peer.peakMB, ours.peakMB, 0.25))

	perLine := func(t tally) float64 { return float64(t.uncached) / float64(t.lines) }
	r.tokens.Row(name, fmt.Sprintf("%s of %d", pair(peer.files, ours.files), m.files),
		pair(peer.lines, ours.lines), pair(peer.tokens, ours.tokens), pair(peer.uncached, ours.uncached),
		ratio(perLine(peer), perLine(ours), 0.5))
	if len(m.unread) > 0 {
		r.unread.Row(name, strings.Join(m.unread, ", "))
	}
}

func pair(peer, ours int) string { return fmt.Sprintf("%d / %d", peer, ours) }

func ratio(peer, ours, limit float64) string {
	return harness.Verdict(ours/peer <= limit, fmt.Sprintf("%s / %s: %.2f", harness.Number(peer), harness.Number(ours), ours/peer))
}
