package pulse

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/sample"
)

func TestMeasure(t *testing.T) {
	asking := sample.Pull(1, "ada", 3, "", sample.Comment("ci[bot]", 2.9), sample.Review(forge.VerdictComment, "kim", 2.5), sample.Comment("lin", 2))
	asking.Requested = []string{"joe", "kim"}
	draft := sample.Pull(2, "ada", 40, "")
	draft.Draft = true
	merged := sample.Decided(forge.Merged, 6, sample.Pull(3, "ada", 9, "", sample.Comment("lin", 1)))
	merged.MergedBy = sample.Actor("lin")
	old := sample.Decided(forge.Closed, 300, sample.Pull(4, "ada", 400, "", sample.Review(forge.VerdictChanges, "lin", 390)))
	closed := sample.Issue(8, "ada", 8)
	closed.State, closed.ClosedAt = forge.Closed, sample.Now()

	got := Measure(Facts{
		Pulls: []forge.Pull{asking, draft, sample.Pull(5, "deps[bot]", 1, "")}, History: []forge.Pull{merged, old},
		Issues:       []forge.Issue{sample.Issue(6, "lin", 10, sample.Comment("lin", 9)), sample.Issue(7, "ada", 500)},
		ClosedIssues: []forge.Issue{closed}, Maintainers: []string{"lin"}, Now: sample.Now(),
	})
	if len(got.Weeks) != weeksMeasured {
		t.Fatalf("got %d weeks", len(got.Weeks))
	}
	got.Weeks = got.Weeks[weeksMeasured-2:]
	want := Health{
		Since:         sample.Ago(168),
		FirstResponse: ByKind[Response]{Response{Answered: 2, MedianHours: 48, P90Hours: 72}, Response{Waiting: 1}},
		Backlog: []AgeGroup{
			{"under a week", ByKind[int]{2, 0}}, {"under a month", ByKind[int]{0, 1}}, {"under 3 months", ByKind[int]{1, 0}},
			{"under a year", ByKind[int]{}}, {"a year or more", ByKind[int]{0, 1}},
		},
		NeverAnswered: NeverAnswered{ByKind[int]{0, 2}, []Unanswered{{Number: 7, CreatedAt: sample.Ago(500)}, {Number: 6, CreatedAt: sample.Ago(10)}}},
		ReviewLoad:    []Load{{"kim", 1, 1, 1}, {"joe", 0, 0, 1}},
		Weeks:         []Week{{sample.Ago(14), ByKind[int]{1, 2}, ByKind[int]{}}, {sample.Ago(7), ByKind[int]{2, 0}, ByKind[int]{1, 1}}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestEmptyRepositoryHasListsNotNull(t *testing.T) {
	if text, err := json.Marshal(Measure(Facts{Now: sample.Now()})); err != nil || strings.Contains(string(text), "null") {
		t.Errorf("got %s, %v", text, err)
	}
}
