package demo

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"gh-prgenie/internal/forge"
)

const (
	day = 24 * time.Hour
	// The history ends before the oldest open pull request begins.
	historyStart = 360 * day
	historyEnd   = 28 * day
)

// history is what the sample's past year is generated from.
type history struct {
	People                     []contributor
	Topics                     []topic
	Titles, Remarks, Approvals []string
	Landed                     step
}

type contributor struct {
	Login string
	// Days is the age of the account.
	Days           int
	Merged, Closed int
	Maintainer     bool
	// Answers is how long they take to answer a review.
	Answers time.Duration
}

type topic struct{ Path, Reviewer, Subject string }

// decided is a pull request of the past.
type decided struct {
	author contributor
	topic
	title, remark, approval string
	merged                  bool
}

// todo is the line that a merged pull request removes. The files start out with
// all of these, and so end up as the sample's data has them.
func (d decided) todo() string { return "# TODO: " + d.title + "\n" }

// plan deals out the year's pull requests, the same way each time.
func (h history) plan() []decided {
	dice := rand.New(rand.NewPCG(1, 2))
	pick := func(texts []string) string { return texts[dice.IntN(len(texts))] }
	var pulls []decided
	for _, author := range h.People {
		for i := range author.Merged + author.Closed {
			d := decided{author: author, topic: h.Topics[dice.IntN(len(h.Topics))], approval: pick(h.Approvals), merged: i < author.Merged}
			d.title = fmt.Sprintf(pick(h.Titles), d.Subject)
			if !d.merged || dice.IntN(3) > 0 {
				d.remark = pick(h.Remarks)
			}
			pulls = append(pulls, d)
		}
	}
	dice.Shuffle(len(pulls), func(i, j int) { pulls[i], pulls[j] = pulls[j], pulls[i] })
	return pulls
}

func (s scene) playHistory(h history, final Files) {
	var maintainers []string
	for _, person := range h.People {
		s.as(person.Login, time.Duration(person.Days)*day).Join()
		if s.f.SetRole(person.Login, person.Maintainer); person.Maintainer {
			maintainers = append(maintainers, person.Login)
		}
	}
	pulls, initial := h.plan(), maps.Clone(final)
	for _, d := range pulls {
		if d.merged {
			initial[d.Path] += d.todo()
		}
	}
	s.as(sampleViewer, historyStart+30*day).Commit("Import the service", initial)
	gap := ((historyStart - historyEnd) / time.Duration(len(pulls))).Truncate(time.Hour)
	for i, d := range pulls {
		merger := maintainers[slices.IndexFunc(maintainers, func(login string) bool { return login != d.author.Login })]
		if d.Reviewer == d.author.Login {
			d.Reviewer = merger
		}
		if slices.Contains(maintainers, d.Reviewer) {
			merger = d.Reviewer
		}
		s.playDecided(d, historyStart-time.Duration(i)*gap, merger, final[d.Path])
	}
}

func (s scene) playDecided(d decided, age time.Duration, merger, final string) {
	// after lets time pass, then has someone act.
	after := func(wait time.Duration, login string) Person {
		age -= wait
		return s.as(login, age)
	}
	todos := strings.TrimPrefix(s.f.branches[DefaultBranch].tree[d.Path], final)
	if d.merged {
		todos = strings.TrimPrefix(todos, d.todo())
	} else {
		todos = "# " + d.title + "\n" + todos
	}
	number := after(0, d.author.Login).OpenPull(NewPull{Title: d.title, Files: Files{d.Path: final + todos}})
	if d.remark != "" {
		lastLine := forge.Anchor{Path: d.Path, Line: strings.Count(final, "\n"), Side: forge.Right}
		thread := after(5*time.Hour, d.Reviewer).Review(number, forge.VerdictChanges, "", forge.InlineComment{Anchor: lastLine, Body: d.remark})
		after(cmp.Or(d.author.Answers, time.Hour), d.author.Login).Reply(number, thread[0], "Thanks, I will look into it.")
	}
	if !d.merged {
		after(6*time.Hour, merger).Close(number)
		return
	}
	after(4*time.Hour, d.Reviewer).Review(number, forge.VerdictApproved, d.approval)
	after(time.Hour, merger).Merge(number)
}
