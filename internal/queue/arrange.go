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

// Arrange applies marks to the rows of any number of repositories and ranks them: by
// section, then escalation, demand and time waited. It returns a new slice,
// which can be arranged again.
func Arrange(marks Marks, now time.Time, repos ...[]Row) []Row {
	// Rows are large, so each is copied only once, into its place.
	sections, count := map[Turn][]*Row{}, 0
	for _, rows := range repos {
		for i := range rows {
			turn := marks.turn(&rows[i], now)
			sections[turn] = append(sections[turn], &rows[i])
		}
		count += len(rows)
	}
	ranked := make([]Row, 0, count)
	for _, turn := range turns() {
		slices.SortFunc(sections[turn], compareRows)
		for i, source := range sections[turn] {
			ranked = append(ranked, *source)
			row := &ranked[len(ranked)-1]
			marks.apply(row, turn)
			row.Place = place(row, i+1, now)
		}
	}
	return ranked
}

func (m Marks) turn(row *Row, now time.Time) Turn {
	if snooze, ok := m.Snoozes[row.Ref().Key()]; ok && snooze.holds(row, now) {
		return Snoozed
	}
	return row.awakeTurn()
}

func (r *Row) awakeTurn() Turn { return cmp.Or(r.AwakeTurn, r.Turn, Waiting) }

func (m Marks) apply(row *Row, turn Turn) {
	key := row.Ref().Key()
	row.Unread = row.ActiveAt.After(m.Read[key])
	row.AwakeTurn, row.Turn, row.Snooze = row.awakeTurn(), turn, nil
	if turn == Snoozed {
		row.Snooze = new(m.Snoozes[key])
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
