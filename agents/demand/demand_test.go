package demand

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"gh-prgenie/internal/figure"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/sample"
	"gh-prgenie/internal/logins"
)

func TestScore(t *testing.T) {
	old := Signals{Commenters: 2, Age: 70 * figure.Day, Silence: 70 * figure.Day}
	for name, tt := range map[string]struct {
		signals         Signals
		maxNeglect      float64
		label           string
		score, priority float64
	}{
		"just opened":        {Signals{}, 4, "demand:low", 0.1, 0.1},
		"on the medium line": {Signals{Reactions: 5, Commenters: 3}, 4, "demand:medium", 3, 3},
		"on the high line":   {Signals{Reactions: 19, Commenters: 1}, 4, "demand:high", 8, 8},
		"neglect is capped":  {old, 4, "demand:medium", 0.9, 3.6},
		"zero lifts the cap": {old, 0, "demand:high", 0.9, 9},
		"half a month old":   {Signals{Age: 15 * figure.Day}, 4, "demand:low", 0.2, 0.2},
		"dated in future":    {Signals{Age: -figure.Day, Silence: -figure.Day}, 4, "demand:low", 0.1, 0.1},
	} {
		if got := Score(tt.signals, tt.maxNeglect); got.Label() != tt.label || got.Score != tt.score || got.Priority != tt.priority {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestLabelWeight(t *testing.T) {
	for labels, want := range map[string]float64{
		"kind/bug": 1.3, "Type: Bug": 1.3, "🐛 BUG": 1.3, "C-bug,docs": 1.3, "bug,area/Security": 1.5, "security,bug": 1.5,
		"debug": 1, "not a bug": 1, "non-security": 1, "": 1,
	} {
		if _, got := labelWeight(strings.Split(labels, ",")); got != want {
			t.Errorf("weight of %q = %v, want %v", labels, got, want)
		}
	}
}

func TestWhoFiledItNeverMatters(t *testing.T) {
	want := Result{Level: Low, Score: 1.33, Priority: 2.66, Reasons: []string{
		"1 reaction and 2 commenters", "open for 60 days", "labelled bug", "a maintainer last answered 14 days ago (×2.0)",
	}}
	for _, author := range []string{"ada", "lin", "stranger", "deps[bot]", forge.Ghost} {
		issue := sample.Issue(1, author, 60,
			sample.Comment("ada", 50), sample.Comment("lin", 14), sample.Comment("ada", 3), sample.Comment("stale[bot]", 1))
		issue.Reactions, issue.Labels = 1, []string{"bug"}
		got := Score(SignalsOf(&issue, logins.NewSet([]string{"Lin", "stale[bot]"}), sample.Now()), 4)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("filed by %s: %s", author, diff)
		}
	}
}

func TestComment(t *testing.T) {
	at := func(days int) Result {
		age := time.Duration(days) * figure.Day
		return Score(Signals{Reactions: 20, Commenters: 1, Age: age, Silence: age}, 4)
	}
	if got := at(7).Comment(25); got != "" {
		t.Errorf("below the threshold: %q", got)
	}
	if got := at(40).Comment(25); !strings.Contains(got, "20 reactions and 1 commenter,") || got != at(90).Comment(25) {
		t.Errorf("the comment must give the counts and not change with time: %q", got)
	}
}
