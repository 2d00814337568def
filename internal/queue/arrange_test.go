package queue

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/sample"
)

func numbers(rows []Row) []int {
	all := []int{}
	for _, row := range rows {
		all = append(all, row.Number)
	}
	return all
}

func TestRanking(t *testing.T) {
	facts := factsOf(sample.Pull(1, "ada", 90, "a", sample.Comment("lin", 80)), sample.Pull(2, "ada", 3, "b"),
		sample.Pull(3, "ada", 30, "c"), sample.Pull(4, "ada", 2, "d"), sample.Pull(5, "ada", 3, "auth/e"))
	facts.Pulls[3].Closes, facts.Issues = []int{9}, []forge.Issue{sample.Issue(9, "kim", 1)}
	rows := Arrange(Marks{}, sample.Now(), Build(facts))
	if diff := cmp.Diff([]int{5, 4, 3, 2, 1}, numbers(rows)); diff != "" {
		t.Error(diff)
	}
	want := []string{"number 1 in needs-me: escalated for high risk; has waited 3 days", "number 1 in waiting: has waited 80 days"}
	if diff := cmp.Diff(want, []string{rows[0].Place, rows[4].Place}); diff != "" {
		t.Error(diff)
	}
}

func TestMarks(t *testing.T) {
	pull := sample.Pull(1, "ada", 10, "a", sample.Comment("ada", 5), sample.Comment("me", 2), sample.Comment("ci[bot]", 1))
	pull.HeadSHA = "b"
	rows := Build(factsOf(pull))
	key := rows[0].Ref().Key()
	for name, tt := range map[string]struct {
		snooze Snooze
		want   Turn
	}{
		"until tomorrow, despite activity": {Snooze{Seen: sample.Ago(6), Until: sample.Ago(-1)}, Snoozed},
		"until now":                        {Snooze{Seen: sample.Ago(3), Until: sample.Now()}, Waiting},
		"only I and a bot were active":     {Snooze{Seen: sample.Ago(3), HeadSHA: "b"}, Snoozed},
		"the author was active":            {Snooze{Seen: sample.Ago(6)}, Waiting},
		"the head moved":                   {Snooze{Seen: sample.Ago(3), HeadSHA: "a"}, Waiting},
	} {
		got := Arrange(Marks{Snoozes: map[string]Snooze{key: tt.snooze}}, sample.Now(), rows)
		if got[0].Turn != tt.want || (got[0].Snooze != nil) != (tt.want == Snoozed) {
			t.Errorf("%s: turn %s with snooze %v", name, got[0].Turn, got[0].Snooze)
		}
		if diff := cmp.Diff(Arrange(Marks{}, sample.Now(), rows), Arrange(Marks{}, sample.Now(), got)); diff != "" {
			t.Errorf("%s: waking leaves a trace: %s", name, diff)
		}
	}
	for readAgo, want := range map[float64]bool{6: true, 3: false} {
		if got := Arrange(Marks{Read: map[string]time.Time{key: sample.Ago(readAgo)}}, sample.Now(), rows); got[0].Unread != want {
			t.Errorf("read %v days ago: unread = %v", readAgo, !want)
		}
	}
}

func BenchmarkArrange(b *testing.B) {
	rows := Build(crowd(3000))
	for b.Loop() {
		Arrange(Marks{}, sample.Now(), rows)
	}
}
