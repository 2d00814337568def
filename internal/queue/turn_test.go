package queue

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/sample"
)

func TestWhoseTurn(t *testing.T) {
	type events = []forge.Event
	comment := sample.Comment
	approve := func(login string, days float64) forge.Event { return sample.Review(forge.VerdictApproved, login, days) }
	object := func(login string, days float64) forge.Event { return sample.Review(forge.VerdictChanges, login, days) }
	check := func(name string, state forge.CheckState) func(*forge.Pull) {
		return func(p *forge.Pull) { p.Checks = []forge.Check{{Name: name, State: state}} }
	}
	request := func(name string) func(*forge.Pull) { return func(p *forge.Pull) { p.Requested = []string{name} } }
	for name, tt := range map[string]struct {
		events events
		edit   func(*forge.Pull)
		turn   Turn
		on     string
		since  float64
	}{
		"unanswered":           {events{comment("ada", 1)}, nil, NeedsMe, "you", 10},
		"bots and passers-by":  {events{comment("ci[bot]", 5), approve("kim", 4)}, nil, NeedsMe, "you", 10},
		"borrowed commit":      {events{sample.Event(forge.Pushed, "me", 20), comment("ada", 1)}, nil, NeedsMe, "you", 10},
		"a maintainer's own":   {events{comment("lin", 1)}, func(p *forge.Pull) { p.Author.Login = "lin" }, NeedsMe, "you", 10},
		"my own":               {events{comment("me", 1)}, func(p *forge.Pull) { p.Author.Login = "me" }, Waiting, "reviewers", 10},
		"my own, answered":     {events{object("lin", 1)}, func(p *forge.Pull) { p.Author.Login = "me" }, Waiting, "you", 1},
		"draft":                {events{approve("lin", 5)}, func(p *forge.Pull) { p.Draft = true }, Waiting, "ada", 10},
		"approved":             {events{comment("me", 6), approve("lin", 5), comment("ada", 1)}, request("me"), Ready, "maintainers", 5},
		"own check is not CI":  {events{approve("lin", 5)}, check(forge.CheckName, forge.CheckPending), Ready, "maintainers", 5},
		"approved, running":    {events{approve("lin", 5)}, check("test", forge.CheckPending), Waiting, "CI", 5},
		"approved, failing":    {events{approve("lin", 5)}, check("test", forge.CheckFailed), Waiting, "ada", 5},
		"approved, conflict":   {events{approve("lin", 5)}, func(p *forge.Pull) { p.Mergeable = forge.MergeConflict }, Waiting, "ada", 5},
		"objection stands":     {events{object("me", 6), approve("lin", 5)}, nil, Waiting, "ada", 5},
		"objection withdrawn":  {events{object("me", 6), approve("me", 5), sample.Review(forge.VerdictComment, "me", 4)}, nil, Ready, "maintainers", 5},
		"approval dismissed":   {events{sample.Review(forge.VerdictDismissed, "lin", 5)}, nil, Waiting, "ada", 5},
		"author replied":       {events{comment("me", 6), comment("ada", 4), comment("ada", 2)}, request("me"), AuthorReplied, "you", 4},
		"unlinked commit":      {events{comment("me", 6), sample.Event(forge.Pushed, forge.Ghost, 4)}, nil, AuthorReplied, "you", 4},
		"push with old dates":  {events{object("me", 6)}, func(p *forge.Pull) { p.Events[0].SHA, p.HeadSHA = "a", "b" }, AuthorReplied, "you", 6},
		"I had the last word":  {events{comment("me", 6), comment("ada", 4), comment("me", 2)}, nil, Waiting, "ada", 2},
		"I am requested":       {events{comment("lin", 6)}, request("ME"), NeedsMe, "you", 6},
		"my team is requested": {events{comment("lin", 6)}, request("acme/core"), NeedsMe, "you", 6},
		"another is requested": {events{comment("lin", 6), comment("ada", 4)}, request("kim"), Waiting, "kim", 4},
		"back with objector":   {events{object("lin", 6), comment("ada", 4)}, nil, Waiting, "lin", 4},
	} {
		pull := sample.Pull(1, "ada", 10, "a", tt.events...)
		if tt.edit != nil {
			tt.edit(&pull)
		}
		row := Build(factsOf(pull))[0]
		if row.Turn != tt.turn || row.WaitingOn != tt.on || !row.WaitingSince.Equal(sample.Ago(tt.since)) || row.Why == "" {
			t.Errorf("%s: %s on %s since %v (%s); want %s on %s since %v", name, row.Turn, row.WaitingOn, row.WaitingSince, row.Why, tt.turn, tt.on, sample.Ago(tt.since))
		}
	}
}

func TestFailureOutweighsOtherChecks(t *testing.T) {
	got := ciOf([]forge.Check{
		{Name: "a", State: forge.CheckPending}, {Name: "b", State: forge.CheckFailed}, {Name: forge.CheckName, State: forge.CheckFailed},
		{Name: "c", State: forge.CheckPassed}, {Name: "d", State: forge.CheckPending},
	})
	if diff := cmp.Diff(CI{CIFailing, []string{"b"}}, got); diff != "" {
		t.Error(diff)
	}
}
