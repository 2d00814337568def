package reviewers

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gh-prgenie/internal/codeowners"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/sample"
)

func reviewed(author, reviewer string, daysAgo float64, paths string) *forge.Pull {
	return new(sample.Pull(1, author, daysAgo+1, paths, sample.Review(forge.VerdictComment, reviewer, daysAgo)))
}

func change() Change { return Change{Author: "ada", Paths: []string{"net/dial.go", "net/conn.go"}} }

func suggest(facts Facts) []Suggestion {
	return NewIndex(facts, sample.Now()).Suggest(change(), sample.Now())
}

func names(suggestions []Suggestion) string {
	var logins []string
	for _, s := range suggestions {
		logins = append(logins, s.Login)
	}
	return strings.Join(logins, " ")
}

func TestScoreByHand(t *testing.T) {
	facts := Facts{
		Pulls:   []*forge.Pull{reviewed("ada", "lin", 90, "net/dial.go"), reviewed("lin", "ada", 5, "net/dial.go"), reviewed("joe", "kim", 180, "docs/a.md")},
		Commits: []forge.Commit{sample.Commit("kim", 90, "net/conn.go")},
	}
	// Lin's review weighs 1/2 and shares 2 of 3 prefixes. Kim's weighs 1/4, as does half of a commit.
	want := []float64{0.5/1.75 + (1.0/3)/(4.0/3) + 0.5*0.5/1.5, 0.25/1.75 + 0.5*0.25/1.25}
	for _, epoch := range []float64{0, 3000} {
		ranked := NewIndex(facts, sample.Ago(epoch)).Rank(change(), sample.Now())
		if len(ranked) != 2 || math.Abs(ranked[0].Score-want[0]) > 1e-9 || math.Abs(ranked[1].Score-want[1]) > 1e-9 {
			t.Errorf("indexed %v days ago: got %+v, want scores %v", epoch, ranked, want)
		}
	}
	wantReasons := []Suggestion{
		{Login: "lin", Reason: "reviewed 1 similar change in the past year"},
		{Login: "kim", Reason: "reviewed 1 pull request in the past year; committed to 1 of these 2 files"},
	}
	if diff := cmp.Diff(wantReasons, suggest(facts)); diff != "" {
		t.Error(diff)
	}
}

func TestSuggest(t *testing.T) {
	var four []*forge.Pull
	for i, login := range []string{"lin", "kim", "joe", "eve"} {
		four = append(four, reviewed("max", login, float64(i+1), "net/dial.go"))
	}
	only := func(pulls ...*forge.Pull) Facts { return Facts{Pulls: pulls} }
	for name, tt := range map[string]struct {
		facts Facts
		want  string
	}{
		"no history":          {Facts{}, ""},
		"three at most":       {only(four...), "lin kim joe"},
		"ties by login":       {only(reviewed("max", "lin", 1, "a"), reviewed("max", "kim", 1, "a")), "kim lin"},
		"not the author":      {only(reviewed("max", "ada", 1, "a"), reviewed("max", "max", 1, "a")), ""},
		"no bot or ghost":     {only(reviewed("max", "ci[bot]", 1, "a"), reviewed("max", forge.Ghost, 1, "a")), ""},
		"not the long gone":   {only(reviewed("max", "lin", 365, "a"), reviewed("max", "kim", 366, "a")), "lin"},
		"not the future":      {only(reviewed("max", "lin", 0, "a")), ""},
		"comment is not one":  {only(new(sample.Pull(1, "max", 2, "a", sample.Comment("lin", 1)))), ""},
		"conflicts both ways": {Facts{Pulls: four, Conflicts: [][]string{{"ADA", "lin"}, {"@Joe", "ada"}, {"kim", "eve"}}, CodeOwners: codeowners.Source{Text: "* @lin"}}, "kim eve"},
		"owners take seats":   {Facts{Pulls: four, CodeOwners: codeowners.Source{Text: "* @Eve @acme/net @zoe"}}, "lin eve acme/net"},
		"last line wins":      {Facts{CodeOwners: codeowners.Source{Text: "\ufeff* @zoe\r\n/net/ @bob a@example.com @ada\r\n"}}, "bob"},
		"ownership cleared":   {Facts{CodeOwners: codeowners.Source{Text: "* @zoe\nnet/\n"}}, ""},
		"bad line skipped":    {Facts{CodeOwners: codeowners.Source{Text: "*** @x\nnet/ nobody\n*.go @zoe # Go\n"}}, "zoe"},
		"lone slash":          {Facts{CodeOwners: codeowners.Source{Text: "* @zoe_acme\n/ @bob\n"}}, "zoe_acme"},
		"owner long gone":     {Facts{Pulls: []*forge.Pull{reviewed("max", "zoe", 400, "a")}, CodeOwners: codeowners.Source{Text: "* @zoe"}}, ""},
		"ownership fallback": {Facts{Pulls: []*forge.Pull{new(sample.Pull(1, "kim", 3, "a"))}, Commits: []forge.Commit{
			sample.Commit("lin", 5, "net/dial.go"), sample.Commit("kim", 500, "net/conn.go"), sample.Commit("gone", 600, "net/dial.go"),
		}}, "kim lin"},
	} {
		if got := names(suggest(tt.facts)); got != tt.want {
			t.Errorf("%s: got %q, want %q", name, got, tt.want)
		}
	}
}

func FuzzCodeOwners(f *testing.F) {
	f.Add("* @ada @lin @lin\n/net/ @a/b x@y.z\n\\#x @q\n/ @r", false)
	f.Add(`!docs/.* @lin # x`+"\n"+`.*\\.go @a/b`, true)
	f.Fuzz(func(t *testing.T, text string, regexps bool) {
		got := suggest(Facts{CodeOwners: codeowners.Source{Text: text, Regexps: regexps}})
		for _, s := range got {
			if len(got) > maxSuggestions || strings.EqualFold(s.Login, "ada") || strings.ContainsAny(s.Login, "@ ") || s.Reason == "" {
				t.Errorf("%q gave %+v", text, got)
			}
		}
	})
}
