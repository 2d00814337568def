package backtest

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gh-prgenie/agents/trust"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/sample"
)

// history has n pull requests, one a day: Lin reviews and merges Ada's, and
// Joe's are closed unread.
func history(n int) []forge.Pull {
	var pulls []forge.Pull
	for i := range n {
		age := float64(n - i)
		pull := sample.Decided(forge.Closed, age-0.5, sample.Pull(i+1, "joe", age, "b"))
		if i%2 == 0 {
			pull = sample.Decided(forge.Merged, age-0.5, sample.Pull(i+1, "ada", age, "a", sample.Review(forge.VerdictApproved, "lin", age-0.1)))
		}
		pulls = append(pulls, pull)
	}
	return pulls
}

func run(t *testing.T, pulls []forge.Pull, commits ...forge.Commit) Report {
	t.Helper()
	report, err := Run(t.Context(), pulls, commits, config.Defaults())
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestRun(t *testing.T) {
	got := run(t, history(300), sample.Commit("kim", 900, "a"), sample.Commit("lin", 901, "a"))
	want := ReviewerReport{100, Accuracy{1, 1, 1, 1}, Accuracy{0, 1, 0.5, 1}}
	if diff := cmp.Diff(want, got.Reviewers); diff != "" {
		t.Error(diff)
	}
	wantTrust := Separation{1, 100, 0, []Band{{trust.High, 100, 100}, {trust.Medium, 0, 0}, {trust.New, 0, 0}, {trust.Flagged, 100, 0}}}
	if diff := cmp.Diff(wantTrust, got.Trust.Separation); diff != "" {
		t.Error(diff)
	}
	if got.Replayed != 200 || got.Trust.Baseline.Flagged != 0 || !strings.Contains(got.Explanation[2], "100 pull requests, of which 0") {
		t.Errorf("got %+v", got)
	}
}

func TestTheFutureIsUnknown(t *testing.T) {
	// Everything happens at the instant that the last one opens, or later.
	var pulls []forge.Pull
	for i := range 12 {
		pulls = append(pulls, sample.Decided(forge.Merged, 9, sample.Pull(i+1, "ada", float64(20-i), "a",
			sample.Review(forge.VerdictChanges, "lin", 9), sample.Comment("ada", 1))))
	}
	got := run(t, pulls, sample.Commit("lin", 9, "a"))
	if diff := cmp.Diff(ReviewerReport{Scored: 6}, got.Reviewers); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(Band{trust.New, 6, 6}, got.Trust.Bands[2]); diff != "" {
		t.Error(diff)
	}
	known := knownAt([]*forge.Pull{&pulls[0]}, sample.Ago(9))
	if len(known[0].Events) != 0 || len(pulls[0].Events) != 2 || pulls[0].State != forge.Merged {
		t.Errorf("wound back to %+v from %+v", known[0], pulls[0])
	}
}

func TestAUCCountsTiesAsHalf(t *testing.T) {
	if got := auc([]float64{0.9, 0.5}, []float64{0.7, 0.5}); got != 0.625 {
		t.Errorf("got %v, want 0.625", got)
	}
}

func TestShortHistories(t *testing.T) {
	for n, want := range map[int]string{0: "no pull requests", 2: "nothing to compare", 10: "mostly chance"} {
		if text, err := json.Marshal(run(t, history(n))); err != nil || !strings.Contains(string(text), want) {
			t.Errorf("%d pull requests: %s, %v; want %q", n, text, err, want)
		}
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, history(4), nil, config.Defaults()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkRun(b *testing.B) {
	pulls := history(3000)
	for b.Loop() {
		if _, err := Run(b.Context(), pulls, nil, config.Defaults()); err != nil {
			b.Fatal(err)
		}
	}
}
