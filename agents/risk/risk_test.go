package risk

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"gh-prgenie/agents/trust"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/sample"
)

func assess(path string, lines int, author trust.Result) Result {
	return Assess(Change{Files: []forge.FileChange{{Path: path}}, Lines: lines}, author, Sensitive(nil))
}

func TestAssess(t *testing.T) {
	for _, tt := range []struct {
		path     string
		lines    int
		band     trust.Level
		score    float64
		label    string
		escalate bool
	}{
		{"a.go", 500, trust.High, 0, "risk:low", false},
		{"a.go", 501, trust.Medium, 0.2, "risk:low", false},
		{"a.go", 1000, trust.New, 0.5, "risk:high", true},
		{"a.go", 1, trust.New, 0.3, "risk:medium", false},
		{"a.go", 1, trust.Flagged, 0.5, "risk:high", true},
		{"go.mod", 1, trust.Bot, 0.4, "risk:medium", false},
		{"go.mod", 1001, trust.High, 0.8, "risk:critical", false},
		{"go.mod", 1001, trust.Flagged, 1, "risk:critical", true},
		{"go.mod", 501, trust.Unknown, 0.6, "", false},
	} {
		got := assess(tt.path, tt.lines, trust.Result{Level: tt.band})
		if got.Score != tt.score || got.Label() != tt.label || got.Escalate != tt.escalate || len(got.Reasons) == 0 {
			t.Errorf("%+v: got %+v", tt, got)
		}
	}
}

func TestReasonsNameRenamedAndUnlistedFiles(t *testing.T) {
	files := []forge.FileChange{{Path: "a.go", OldPath: "auth/a.go"}, {Path: "go.mod"}, {Path: "go.sum"}, {Path: "crypto/b.go"}}
	want := []string{"touches sensitive paths: auth/a.go, go.mod, go.sum and 1 more (+0.4)", "2 more changed files could not be listed or checked"}
	if diff := cmp.Diff(want, Assess(Change{Files: files, Unlisted: 2}, trust.Result{Level: trust.High}, Sensitive(nil)).Reasons); diff != "" {
		t.Error(diff)
	}
}

func TestSensitive(t *testing.T) {
	sensitive := Sensitive([]string{"billing/", "!go.mod"})
	for want, paths := range map[bool]string{
		true: "src/auth/x.go src/Auth/X.cs db/migrations/1.sql .github/workflows/ci.yml requirements-dev.txt web/package.json Cargo.toml " +
			"go.mod .github/prgenie.yml .pr_agent.toml docs/CODEOWNERS .github/VOUCHED.td app/billing/a.rb",
		false: "oauth/x.go author.go crypto.go .github/ISSUE_TEMPLATE/a.md docs/requirements.md",
	} {
		for path := range strings.FieldsSeq(paths) {
			if sensitive(path) != want {
				t.Errorf("sensitive(%q) = %v", path, !want)
			}
		}
	}
}

func TestPublicGivesNothingAway(t *testing.T) {
	sample.Check(t, func(t *rapid.T) {
		path, lines := rapid.SampledFrom([]string{"a.go", "go.mod"}).Draw(t, "path"), rapid.IntRange(0, 1500).Draw(t, "lines")
		newcomer := trust.Result{Level: trust.New}
		want := assess(path, lines, newcomer).Public(false)
		if diff := cmp.Diff(want, assess(path, lines, trust.Result{Level: trust.Flagged}).Public(false).Public(false)); diff != "" {
			t.Fatalf("a flagged author differs from a new one: %s", diff)
		}
		if diff := cmp.Diff(assess(path, lines, trust.Result{Level: trust.High}).Reasons, want.Reasons); diff != "" {
			t.Fatalf("the reasons depend on the author: %s", diff)
		}
		if diff := cmp.Diff(assess(path, lines, newcomer), assess(path, lines, newcomer.Override(trust.Flagged)).Public(true)); diff != "" {
			t.Fatalf("an override shows: %s", diff)
		}
	})
}
