// Package pulse measures how a repository's maintainers are keeping up.
package pulse

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"gh-prgenie/agents/reviewers"
	"gh-prgenie/internal/figure"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/logins"
)

const (
	week = 7 * figure.Day
	// weeksMeasured stays within the half year for which closed issues are kept.
	weeksMeasured = 24
	oldestListed  = 10
)

// Facts is what is known of one repository, with PRGenie's own posts removed.
type Facts struct {
	// Pulls and Issues are the open ones.
	Pulls, History       []forge.Pull
	Issues, ClosedIssues []forge.Issue
	Maintainers          []string
	Now                  time.Time
}

// Health is the state of a repository's upkeep.
type Health struct {
	// Since starts the period that FirstResponse, ReviewLoad and Weeks cover.
	Since         time.Time        `json:"since"`
	FirstResponse ByKind[Response] `json:"first_response"`
	// Backlog counts the open items by age, youngest first.
	Backlog       []AgeGroup    `json:"backlog"`
	NeverAnswered NeverAnswered `json:"never_answered"`
	// ReviewLoad lists the busiest reviewer first.
	ReviewLoad []Load `json:"review_load"`
	// Weeks are oldest first, and the last one ends now.
	Weeks []Week `json:"weeks"`
}

// ByKind holds one figure for pull requests and one for issues.
type ByKind[T any] struct {
	Pulls  T `json:"pulls"`
	Issues T `json:"issues"`
}

func (b *ByKind[T]) of(e *entry) *T {
	if e.pull != nil {
		return &b.Pulls
	}
	return &b.Issues
}

// Response is how long the items opened in the period waited for a maintainer.
// The times are those of the answered ones, and zero if there are none.
type Response struct {
	Answered int `json:"answered"`
	// Waiting counts those that are open and have no answer.
	Waiting     int     `json:"waiting"`
	MedianHours float64 `json:"median_hours"`
	P90Hours    float64 `json:"p90_hours"`
}

// AgeGroup counts the open items of about one age.
type AgeGroup struct {
	Age string `json:"age"`
	ByKind[int]
}

// NeverAnswered counts the open items, of any age, that no maintainer has answered.
type NeverAnswered struct {
	ByKind[int]
	// Oldest lists up to ten of them.
	Oldest []Unanswered `json:"oldest"`
}

// Unanswered is an open item that no maintainer has answered.
type Unanswered struct {
	Number    int       `json:"number"`
	Title     string    `json:"title"`
	URL       string    `json:"url"`
	IsPull    bool      `json:"is_pull"`
	CreatedAt time.Time `json:"created_at"`
}

// Load is one person's part in the reviewing.
type Load struct {
	Login string `json:"login"`
	// Reviews counts the pull requests that they first reviewed in the period,
	// and Share is that over everyone's count.
	Reviews int     `json:"reviews"`
	Share   float64 `json:"share"`
	// Requested counts the open pull requests that ask for their review.
	Requested int `json:"requested"`
}

// Week counts what was opened, and what was closed or merged, in seven days.
type Week struct {
	Start  time.Time   `json:"start"`
	Opened ByKind[int] `json:"opened"`
	Closed ByKind[int] `json:"closed"`
}

// entry is a pull request, or an issue if pull is nil.
type entry struct {
	*forge.Item
	pull *forge.Pull
}

// Measure sums up the facts.
func Measure(facts Facts) Health {
	entries := facts.entries()
	since := facts.Now.Add(-weeksMeasured * week)
	health := Health{Since: since, Backlog: backlog(entries, facts.Now), ReviewLoad: reviewLoad(entries, since), Weeks: weeks(entries, since)}
	health.addAnswers(entries, logins.NewSet(facts.Maintainers))
	return health
}

// entries lists every item, oldest first.
func (f Facts) entries() []*entry {
	var entries []*entry
	for _, pulls := range [][]forge.Pull{f.Pulls, f.History} {
		for i := range pulls {
			entries = append(entries, &entry{&pulls[i].Item, &pulls[i]})
		}
	}
	for _, issues := range [][]forge.Issue{f.Issues, f.ClosedIssues} {
		for i := range issues {
			entries = append(entries, &entry{Item: &issues[i].Item})
		}
	}
	slices.SortFunc(entries, func(a, b *entry) int { return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), a.Number-b.Number) })
	return entries
}

func backlog(entries []*entry, now time.Time) []AgeGroup {
	groups := []AgeGroup{{Age: "under a week"}, {Age: "under a month"}, {Age: "under 3 months"}, {Age: "under a year"}, {Age: "a year or more"}}
	limits := []float64{7, 30, 90, 365, math.Inf(1)}
	for _, e := range entries {
		if e.State == forge.Open {
			age := figure.Days(now.Sub(e.CreatedAt))
			*groups[slices.IndexFunc(limits, func(limit float64) bool { return age < limit })].of(e)++
		}
	}
	return groups
}

func weeks(entries []*entry, since time.Time) []Week {
	all := make([]Week, weeksMeasured)
	for i := range all {
		all[i].Start = since.Add(time.Duration(i) * week)
	}
	holding := func(at time.Time) *Week { return &all[min(len(all)-1, int(at.Sub(since)/week))] }
	for _, e := range entries {
		if !e.CreatedAt.Before(since) {
			*holding(e.CreatedAt).Opened.of(e)++
		}
		if e.State != forge.Open && !e.ClosedAt.Before(since) {
			*holding(e.ClosedAt).Closed.of(e)++
		}
	}
	return all
}

func reviewLoad(entries []*entry, since time.Time) []Load {
	reviews, requests, total := map[string]int{}, map[string]int{}, 0
	for _, e := range entries {
		if e.pull == nil {
			continue
		}
		for _, review := range reviewers.Reviews(e.pull) {
			if !review.At.Before(since) {
				reviews[review.Actor.Login]++
				total++
			}
		}
		if e.State == forge.Open {
			for _, login := range e.pull.Requested {
				requests[login]++
			}
		}
	}
	loads := []Load{}
	for login, n := range reviews {
		loads = append(loads, Load{login, n, figure.Round(figure.Share(n, total)), requests[login]})
	}
	for login, n := range requests {
		if reviews[login] == 0 {
			loads = append(loads, Load{Login: login, Requested: n})
		}
	}
	slices.SortFunc(loads, func(a, b Load) int {
		return cmp.Or(b.Reviews-a.Reviews, b.Requested-a.Requested, strings.Compare(a.Login, b.Login))
	})
	return loads
}
