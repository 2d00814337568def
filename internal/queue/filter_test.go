package queue

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/sample"
)

func filterRows() []Row {
	a, b, c := sample.Pull(1, "Ada", 3, "src/auth/Key.go"), sample.Pull(2, "me", 2, "oauth/x.go docs/a.md"), sample.Pull(31, "deps[bot]", 1, "go.mod")
	a.Title, a.Labels = "Rotate ÉTÉ keys, std::map", []string{"good first issue"}
	b.Title, b.Draft, b.Labels = "docs: see https://example.com", true, []string{"kind:bug"}
	c.Title, c.Checks, c.Mergeable = "Bump yaml", []forge.Check{{Name: "test", State: forge.CheckFailed}}, forge.MergeConflict
	return Arrange(Marks{}, sample.Now(), Build(factsOf(a, b, c)))
}

func TestFilter(t *testing.T) {
	rows := filterRows()
	for query, want := range map[string][]int{
		"": {1, 31, 2}, "été rotate": {1}, `"keys, std"`: {1}, "std::map": {1}, "docs:": {2}, "https://example": {2}, "#3": {31}, "-bump": {1, 2},
		"author:ada": {1}, "AUTHOR:@ADA,deps": {1, 31}, "author:@me": {2}, "author:ad": {},
		`label:"good first issue"`: {1}, "label:kind:bug": {2}, `!label:kind:bug`: {1, 31}, `"kind:bug"`: {2},
		"repo:widgets": {1, 31, 2}, "repo:acme/other": {},
		"path:auth/": {1}, "path:key": {1}, "path:*.md": {2}, "path:/auth": {}, "path:/src": {1},
		"risk:high,medium": {1, 31}, "-risk:h": {31, 2}, "trust:bot": {31}, "demand:none is:draft": {2}, "turn:waiting": {2}, "ci:fail": {31},
		"is:unread": {1, 31}, "is:escalated": {1}, "is:conflicting": {31}, "is:competing,snoozed": {},
	} {
		filter, err := ParseFilter(query)
		if diff := cmp.Diff(want, numbers(filter.Rows(rows))); err != nil || diff != "" {
			t.Errorf("%q: %v %s", query, err, diff)
		}
	}
}

func TestFilterIssues(t *testing.T) {
	facts := factsOf()
	facts.Issues = []forge.Issue{sample.Issue(7, "ada", 1)}
	for query, want := range map[string]int{"": 1, "demand:low author:ada 7": 1, "demand:high": 0, "risk:low": 0, "ci:none": 0, "-is:draft": 1} {
		if filter, err := ParseFilter(query); err != nil || len(filter.Issues(BuildIssues(facts))) != want {
			t.Errorf("%q: want %d issues, error %v", query, want, err)
		}
	}
}

func TestFilterErrors(t *testing.T) {
	for query, want := range map[string]string{
		"owner:ada":               `unknown filter "owner:": use author:,`,
		"risk:severe":             `risk: "severe" is not one of low, medium, high, critical`,
		"is:open":                 `is: "open" is not one of draft,`,
		"label: bug":              "label: needs a value",
		`label:"",`:               "label: needs a value",
		`label:"good`:             "a quote is not closed",
		strings.Repeat("a", 1001): "longer than 1000 bytes",
	} {
		if _, err := ParseFilter(query); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", query, err, want)
		}
	}
}

func TestNegationSelectsTheRest(t *testing.T) {
	rows := filterRows()
	sample.Check(t, func(t *rapid.T) {
		word := rapid.StringMatching(`(author:|label:|path:|repo:)?[a-z*/]{1,3}|risk:[lmhc]|is:[duec]`).Draw(t, "word")
		plain, err := ParseFilter(word)
		negated, negatedErr := ParseFilter("-" + word)
		if err != nil || negatedErr != nil || len(plain.Rows(rows))+len(negated.Rows(rows)) != len(rows) {
			t.Fatalf("%q and its negation do not split the rows: %v, %v", word, err, negatedErr)
		}
	})
}

func FuzzParseFilter(f *testing.F) {
	f.Add(`-label:"a b",c path:**/[x is:d`)
	f.Add("\xff\u2003- !")
	rows := filterRows()
	f.Fuzz(func(t *testing.T, query string) {
		once, err := ParseFilter(query)
		twice, twiceErr := ParseFilter(query + " " + query)
		if err == nil && twiceErr == nil && !cmp.Equal(numbers(once.Rows(rows)), numbers(twice.Rows(rows))) {
			t.Errorf("repeating %q changes what it selects", query)
		}
	})
}

func BenchmarkFilter(b *testing.B) {
	rows := Build(crowd(3000))
	for _, query := range []string{"module7", "-is:draft risk:low path:m3/ part12", "path:*.h"} {
		b.Run(query, func(b *testing.B) {
			for b.Loop() {
				filter, _ := ParseFilter(query)
				filter.Rows(rows)
			}
		})
	}
}
