package queue

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"gh-prgenie/agents/demand"
	"gh-prgenie/internal/figure"
)

// Snooze puts a pull request aside.
type Snooze struct {
	// Seen is the row's ActiveAt when it was snoozed. It is by the forge's clock,
	// so that activity which had not been synced yet still wakes the row.
	Seen time.Time `json:"seen"`
	// Until is when it wakes. If zero, it wakes at someone else's next activity.
	Until time.Time `json:"until,omitzero"`
	// HeadSHA, if set, is the head at the time. It gives away a push of commits with older dates.
	HeadSHA string `json:"head_sha,omitempty"`
}

func (s Snooze) holds(row *Row, now time.Time) bool {
	if !s.Until.IsZero() {
		return now.Before(s.Until)
	}
	return !row.ActiveAt.After(s.Seen) && (s.HeadSHA == "" || s.HeadSHA == row.HeadSHA)
}

// Marks are the person's own notes on pull requests, by [forge.Ref.Key].
type Marks struct {
	Snoozes map[string]Snooze
	// Read is when each was last looked at.
	Read map[string]time.Time
}

// Arrange applies marks to rows of any number of repositories and ranks them: by
// section, then escalation, demand and time waited. It returns a new slice,
// which can be arranged again.
func Arrange(rows []Row, marks Marks, now time.Time) []Row {
	marked := slices.Clone(rows)
	order := make([]*Row, len(marked))
	for i := range marked {
		order[i] = &marked[i]
		marks.apply(order[i], now)
	}
	slices.SortFunc(order, compareRows)
	ranked := make([]Row, 0, len(rows))
	for _, turn := range turns() {
		first := len(ranked)
		for _, row := range order {
			if row.Turn == turn {
				row.Place = place(row, len(ranked)-first+1, now)
				ranked = append(ranked, *row)
			}
		}
	}
	return ranked
}

func (m Marks) apply(row *Row, now time.Time) {
	key := row.Ref().Key()
	row.Unread = row.ActiveAt.After(m.Read[key])
	row.AwakeTurn = cmp.Or(row.AwakeTurn, row.Turn, Waiting)
	row.Turn, row.Snooze = row.AwakeTurn, nil
	if snooze, ok := m.Snoozes[key]; ok && snooze.holds(row, now) {
		row.Turn, row.Snooze = Snoozed, new(snooze)
	}
}

func compareRows(a, b *Row) int {
	if a.Risk.Escalate != b.Risk.Escalate {
		if a.Risk.Escalate {
			return -1
		}
		return 1
	}
	return cmp.Or(cmp.Compare(b.Demand.Priority, a.Demand.Priority), a.WaitingSince.Compare(b.WaitingSince), compareItems(&a.Item, &b.Item))
}

func compareItems(a, b *Item) int {
	return cmp.Or(strings.Compare(a.Repo, b.Repo), a.Number-b.Number, strings.Compare(a.Host, b.Host))
}

// RankIssues sorts issues of any number of repositories by priority, highest first.
func RankIssues(rows []IssueRow) {
	slices.SortFunc(rows, func(a, b IssueRow) int {
		return cmp.Or(cmp.Compare(b.Demand.Priority, a.Demand.Priority), compareItems(&a.Item, &b.Item))
	})
}

func place(row *Row, rank int, now time.Time) string {
	var grounds string
	if row.Risk.Escalate {
		grounds = "escalated for " + string(row.Risk.Level) + " risk; "
	}
	if row.Demand.Level != demand.None && row.Demand.Level != "" {
		grounds += "closes an issue in " + string(row.Demand.Level) + " demand; "
	}
	return fmt.Sprintf("number %d in %s: %shas waited %s", rank, row.Turn, grounds, figure.Span(now.Sub(row.WaitingSince)))
}
