package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"gh-prgenie/agents/cluster"
	"gh-prgenie/internal/figure"
	"gh-prgenie/internal/pulse"
	"gh-prgenie/internal/queue"
	"gh-prgenie/internal/term"
	"gh-prgenie/tui/badge"
)

// Pulse is the answer of repo-pulse.
type Pulse struct {
	Issues   []queue.IssueRow  `json:"issues"`
	Clusters []cluster.Cluster `json:"clusters"`
	Health   pulse.Health      `json:"health"`
}

// Issues adds issues by demand, each with its repository if they are of several.
func (p *Page) Issues(rows []queue.IssueRow, several bool) {
	t := table{header: []string{"ISSUE", "DEMAND", "PRIORITY", "CLUSTER", "TITLE", "AGE"}, flex: 4, empty: "No issues."}
	for _, row := range rows {
		t.row(p.number(row.Item, several), p.badge(badge.Demand(p.th, row.Demand), string(row.Demand.Level)),
			fmt.Sprintf("%.1f", row.Demand.Priority), row.Cluster, term.Line(row.Title), p.when(row.CreatedAt))
	}
	p.table(t)
}

// Clusters adds groups of issues.
func (p *Page) Clusters(clusters []cluster.Cluster) {
	t := table{header: []string{"ID", "STATE", "THEME", "ISSUES"}, flex: 2, empty: "No clusters."}
	for _, c := range clusters {
		state := "unconfirmed"
		if c.Confirmed {
			state = "confirmed"
		}
		t.plain(strconv.Itoa(c.ID), state, c.Name, strings.Trim(fmt.Sprint(c.Issues), "[]"))
	}
	p.table(t)
}

// Pulse adds the issues, the clusters and the maintainers' health.
func (p *Page) Pulse(r Pulse) {
	p.heading("Most wanted issues")
	p.Issues(r.Issues, false)
	p.heading("Clusters")
	p.Clusters(r.Clusters)

	h := r.Health
	since := h.Since.Format(time.DateOnly)
	p.heading("Time to a maintainer's first answer, since %s", since)
	p.table(table{rows: [][]string{response("pull requests", h.FirstResponse.Pulls), response("issues", h.FirstResponse.Issues)}})
	p.heading("Backlog by age")
	p.backlog(h.Backlog)
	p.heading("Never answered: %s and %s", figure.Count(h.NeverAnswered.Pulls, "pull request"), figure.Count(h.NeverAnswered.Issues, "issue"))
	oldest := table{flex: 2, empty: "None."}
	for _, item := range h.NeverAnswered.Oldest {
		oldest.plain("#"+strconv.Itoa(item.Number), p.when(item.CreatedAt), item.Title)
	}
	p.table(oldest)
	p.heading("Review load, since %s", since)
	p.reviewLoad(h.ReviewLoad)
	p.heading("Opened and closed by week, since %s", since)
	p.weeks(h.Weeks)
}

func response(kind string, r pulse.Response) []string {
	times := "none answered"
	if r.Answered > 0 {
		span := func(hours float64) string { return figure.Span(time.Duration(hours * float64(time.Hour))) }
		times = fmt.Sprintf("median %s, 90th percentile %s", span(r.MedianHours), span(r.P90Hours))
	}
	return []string{kind, times, fmt.Sprintf("%d answered, %d waiting", r.Answered, r.Waiting)}
}

func (p *Page) backlog(groups []pulse.AgeGroup) {
	most := 0
	for _, group := range groups {
		most = max(most, group.Pulls, group.Issues)
	}
	t := table{header: []string{"AGE", "PULL REQUESTS", "ISSUES"}}
	for _, group := range groups {
		t.row(group.Age, p.bar(group.Pulls, most), p.bar(group.Issues, most))
	}
	p.table(t)
}

func (p *Page) reviewLoad(loads []pulse.Load) {
	const shown = 10
	t := table{header: []string{"REVIEWER", "REVIEWS", "SHARE", "REQUESTED"}, empty: "No reviews."}
	for _, load := range loads[:min(shown, len(loads))] {
		t.row(term.Line(load.Login), p.bar(load.Reviews, loads[0].Reviews), percent(load.Share), strconv.Itoa(load.Requested))
	}
	p.table(t)
}

func (p *Page) weeks(weeks []pulse.Week) {
	var pullsOpened, pullsClosed, issuesOpened, issuesClosed []int
	for _, week := range weeks {
		pullsOpened, pullsClosed = append(pullsOpened, week.Opened.Pulls), append(pullsClosed, week.Closed.Pulls)
		issuesOpened, issuesClosed = append(issuesOpened, week.Opened.Issues), append(issuesClosed, week.Closed.Issues)
	}
	most := slices.Max(slices.Concat(pullsOpened, pullsClosed, issuesOpened, issuesClosed, []int{0}))
	p.table(table{rows: [][]string{
		{"pull requests opened", p.sparkline(pullsOpened, most)}, {"pull requests closed", p.sparkline(pullsClosed, most)},
		{"issues opened", p.sparkline(issuesOpened, most)}, {"issues closed", p.sparkline(issuesClosed, most)},
	}})
}

// bar writes a count, and on a terminal draws it in proportion to most.
func (p *Page) bar(n, most int) string {
	const longest = 20
	return p.badge(fmt.Sprintf("%4d %s", n, p.th.Accent.Render(strings.Repeat("█", scale(n, most, longest)))), strconv.Itoa(n))
}

// sparkline draws counts in proportion to most, with their sum. A script gets the counts.
func (p *Page) sparkline(counts []int, most int) string {
	levels := []rune("·▁▂▃▄▅▆▇█")
	line, sum := make([]rune, len(counts)), 0
	for i, n := range counts {
		line[i], sum = levels[scale(n, most, len(levels)-1)], sum+n
	}
	return p.badge(fmt.Sprintf("%s %d in all", p.th.Accent.Render(string(line)), sum), strings.Trim(fmt.Sprint(counts), "[]"))
}

// scale rounds up, so that only zero is drawn as nothing.
func scale(n, most, steps int) int { return int(math.Ceil(figure.Share(n*steps, most))) }

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }
