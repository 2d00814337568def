package queue

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gh-prgenie/agents/trust"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/sample"
)

// factsOf returns a repository where "me" is the viewer and "lin" the other maintainer.
func factsOf(pulls ...forge.Pull) Facts {
	return Facts{
		Repo:     forge.Repo{Host: "example.com", Owner: "acme", Name: "widgets"},
		Overview: forge.Overview{Viewer: "me", Teams: []string{"acme/core"}}, Maintainers: []string{"me", "lin"},
		Pulls: pulls, Loaded: map[string]bool{"ada": true}, Settings: config.Defaults(), Now: sample.Now(),
	}
}

// crowd returns n open pull requests, near-copies of 74, with a year of history and n issues.
func crowd(n int) Facts {
	facts := factsOf()
	for i := range n + n/3 {
		kind, age := i%74, float64(2+i%360)
		author := fmt.Sprint("author", kind%40)
		pull := sample.Pull(i+1, author, age, fmt.Sprintf("src/tests.c src/m%d/a.c src/m%d/b%d.c include/h%d.h", kind%9, kind%9, kind, kind%5),
			sample.Review(forge.VerdictChanges, fmt.Sprint("reviewer", i%23), age-0.5), sample.Comment(author, age-1),
			sample.Review(forge.VerdictApproved, "lin", age-1.5))
		pull.Title, pull.Additions, pull.Closes = fmt.Sprintf("Speed up part%d of module%d", kind, kind), 10*kind, []int{10000 + kind%3}
		facts.Loaded[author] = true
		if i >= n {
			facts.History = append(facts.History, sample.Decided(forge.Merged, 0, pull))
			facts.Commits = append(facts.Commits, sample.Commit(author, age, "src/tests.c"))
			continue
		}
		facts.Pulls = append(facts.Pulls, pull)
		facts.Issues = append(facts.Issues, sample.Issue(10000+i, author, age, pull.Events...))
	}
	return facts
}

func TestTrustOfAuthors(t *testing.T) {
	facts := factsOf(sample.Pull(1, "ada", 3, "a"), sample.Pull(2, "kim", 3, "a"), sample.Pull(3, "lin", 3, "a"),
		sample.Pull(4, "deps[bot]", 3, "a"), sample.Pull(5, "joe", 3, "a"), sample.Pull(6, "eve", 3, "a"))
	merged := sample.Decided(forge.Merged, 5, sample.Pull(7, "ada", 9, "a"))
	facts.History, facts.Vouched, facts.Overrides = []forge.Pull{merged}, "joe", map[string]trust.Level{"Eve": trust.Flagged}
	var got []trust.Level
	for _, row := range Build(facts) {
		got = append(got, row.Trust.Level)
	}
	got = append(got, NewScorer(facts).Score(merged).Trust.Level)
	want := []trust.Level{trust.Medium, trust.Unknown, trust.High, trust.Bot, trust.High, trust.Flagged, trust.New}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestIdentityMovesNoScore(t *testing.T) {
	// An account is a login and no more, so its login is all the identity that could leak in.
	if fields := reflect.VisibleFields(reflect.TypeFor[forge.Actor]()); len(fields) != 2 {
		t.Fatalf("an account has more than a login and a bot flag: %v", fields)
	}
	facts := crowd(90)
	text, err := json.Marshal(facts)
	if err != nil {
		t.Fatal(err)
	}
	var renamed Facts
	if err := json.Unmarshal([]byte(strings.NewReplacer(`"author":`, `"author":`, `"author`, `"famous-at-bigco`).Replace(string(text))), &renamed); err != nil {
		t.Fatal(err)
	}
	for i := range renamed.Issues {
		renamed.Issues[i].Author = sample.Actor("lin")
	}
	before, after := Build(facts), Build(renamed)
	for i := range before {
		a, b := before[i].Scores, after[i].Scores
		if before[i].Author == after[i].Author || !cmp.Equal(a.Trust, b.Trust) || !cmp.Equal(a.Risk, b.Risk) || !cmp.Equal(a.Demand, b.Demand) {
			t.Fatalf("%s became %s: %s", before[i].Author, after[i].Author, cmp.Diff(a, b))
		}
	}
}

func TestDemandJoinsIssuesAndPulls(t *testing.T) {
	facts := factsOf(sample.Pull(1, "ada", 1, ""), sample.Pull(2, "ada", 1, ""))
	facts.Pulls[0].Closes = []int{10, 11, 12}
	facts.Issues = []forge.Issue{sample.Issue(10, "kim", 0), sample.Issue(11, "kim", 0)}
	facts.Issues[1].Reactions = 30
	rows, issues := Build(facts), BuildIssues(facts)
	got := fmt.Sprintln(rows[0].Demand.Level, rows[0].Demand.Reasons[0], rows[1].Demand.Level, issues[0].Number, issues[0].Pulls)
	if want := "high closes issue #11 none 11 [1]\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRowJSON(t *testing.T) {
	text, err := json.Marshal(Build(factsOf(sample.Pull(1, "ada", 1, "")))[0])
	if err != nil || strings.Contains(string(text), "null") {
		t.Fatalf("got %s, %v; want lists, not null", text, err)
	}
	for _, want := range []string{
		`"repo":"acme/widgets","number":1,"title":"","author":"ada"`, `"turn":"needs-me"`, `"trust":{"level":"new","score":0.5,"reasons":[`,
		`"risk":{"level":"medium","score":0.3,"escalate":false,"reasons":[`, `"demand":{"level":"none","score":0,`, `"reviewers":[]`,
	} {
		if !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %s", text, want)
		}
	}
}

func TestCompeting(t *testing.T) {
	pull := func(title, paths, base string, lines int, closes ...int) forge.Pull {
		p := sample.Pull(0, "ada", 1, paths)
		p.Title, p.BaseRef, p.Additions, p.Closes = title, base, lines, closes
		return p
	}
	retry := pull("Retry uploads after a timeout", "a b c", "main", 40, 9)
	for name, tt := range map[string]struct {
		a, b forge.Pull
		want string
	}{
		"same issue":       {retry, pull("Other", "z", "main", 1, 9), "also closes #9"},
		"like title":       {retry, pull("retry the uploads after timeout.", "c b a", "main", 45), "nearly the same change"},
		"same counts":      {retry, pull("Other", "a b c", "main", 40), "nearly the same change"},
		"same files alone": {retry, pull("Other", "a b c", "main", 41), ""},
		"other size":       {retry, pull(retry.Title, "a b c", "main", 400), ""},
		"backport":         {retry, pull(retry.Title, "a b c", "v1", 40), ""},
		"two updates":      {pull("Bump x from 1.2.3 to 1.2.4", "go.mod go.sum", "main", 40), pull("Bump y from 1.2.3 to 1.2.4", "go.mod go.sum", "main", 40), ""},
	} {
		tt.a.Number, tt.b.Number = 1, 2
		for _, row := range Build(factsOf(tt.a, tt.b)) {
			want := []Rival{}
			if tt.want != "" {
				want = []Rival{{3 - row.Number, tt.want}}
			}
			if diff := cmp.Diff(want, row.Competing); diff != "" {
				t.Errorf("%s, #%d: %s", name, row.Number, diff)
			}
		}
	}
}

func TestEveryCopyHasRivalsButOnlyAFew(t *testing.T) {
	facts := crowd(740)
	for i := range facts.Pulls {
		facts.Pulls[i].Closes = nil
	}
	for _, row := range Build(facts) {
		stranger := slices.ContainsFunc(row.Competing, func(r Rival) bool { return r.Number == row.Number || r.Number%74 != row.Number%74 })
		if len(row.Competing) != maxRivals || stranger {
			t.Fatalf("#%d competes with %v", row.Number, row.Competing)
		}
	}
}

func BenchmarkBuild(b *testing.B) {
	facts := crowd(3000)
	for b.Loop() {
		Build(facts)
	}
}

func BenchmarkBuildIssues(b *testing.B) {
	facts := crowd(3000)
	for b.Loop() {
		BuildIssues(facts)
	}
}
