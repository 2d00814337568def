// Package reviewers suggests who should look at a pull request, from who
// reviewed such changes lately, who committed to its files and who owns them.
package reviewers

import (
	"maps"
	"math"
	"slices"
	"sort"
	"strings"
	"sync"
	"time"

	"gh-prgenie/internal/codeowners"
	"gh-prgenie/internal/figure"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/logins"
)

const (
	halfLife = 90 * figure.Day
	// nobody stands for a bot, a deleted account or a login without history.
	nobody = -1
)

// Facts is the history that suggestions are drawn from.
type Facts struct {
	// Pulls are open or decided, each listed once.
	Pulls []*forge.Pull
	// Commits are the default branch's, newest first.
	Commits    []forge.Commit
	CodeOwners codeowners.Source
	// Conflicts lists people who must not review each other.
	Conflicts [][]string
}

// Index answers for any moment with the facts dated before it, so the live
// queue and a replay of the past share it. It is safe for concurrent use.
type Index struct {
	people []person
	ids    map[string]int
	// reviews and each list in commits are oldest first.
	reviews []review
	commits map[string][]act
	// reviewed lists, for each path prefix, the reviewed pull requests that have it.
	reviewed map[string][]int32
	// prefixCounts has the number of prefixes of each reviewed pull request.
	prefixCounts []int32
	// epoch is the moment at which an act weighs 1.
	epoch     time.Time
	owners    codeowners.File
	conflicts map[string]logins.Set
	sheets    sync.Pool
}

type person struct {
	login string
	// seen is whenever they did anything, in Unix milliseconds, oldest first.
	seen []int64
}

// act is a review or a commit, with its weight at the index's epoch.
type act struct {
	person int
	at     time.Time
	weight float64
}

// review is one person's first review of one pull request.
type review struct {
	act
	pull, author int
}

// NewIndex indexes facts. Now is any moment near those that it will be asked about.
func NewIndex(facts Facts, now time.Time) *Index {
	x := &Index{
		ids: map[string]int{}, commits: map[string][]act{}, reviewed: map[string][]int32{},
		epoch: now, owners: codeowners.Parse(facts.CodeOwners), conflicts: map[string]logins.Set{},
	}
	for _, pull := range facts.Pulls {
		x.addPull(pull)
	}
	slices.SortStableFunc(x.reviews, func(a, b review) int { return a.at.Compare(b.at) })
	for _, commit := range slices.Backward(facts.Commits) {
		act := x.act(x.see(commit.Author, commit.At), commit.At)
		for _, path := range commit.Paths {
			x.commits[path] = append(x.commits[path], act)
		}
	}
	for _, acts := range x.commits {
		slices.SortStableFunc(acts, func(a, b act) int { return a.at.Compare(b.at) })
	}
	for _, p := range x.people {
		slices.Sort(p.seen)
	}
	for _, group := range facts.Conflicts {
		for _, login := range group {
			key := logins.Key(login)
			x.conflicts[key] = logins.NewSet(group, slices.Collect(maps.Keys(x.conflicts[key])))
		}
	}
	return x
}

// Reviews returns each person's first review or review comment on a pull
// request, oldest first. Its author's own do not count.
func Reviews(pull *forge.Pull) []forge.Event {
	var first []forge.Event
	for _, event := range pull.Events {
		isReview := event.Kind == forge.Reviewed || event.Kind == forge.LineCommented
		if isReview && event.Actor.IsPerson() && event.Actor.Login != pull.Author.Login &&
			!slices.ContainsFunc(first, func(e forge.Event) bool { return e.Actor.Login == event.Actor.Login }) {
			first = append(first, event)
		}
	}
	return first
}

func (x *Index) addPull(pull *forge.Pull) {
	author := x.see(pull.Author, pull.CreatedAt)
	x.see(pull.MergedBy, pull.ClosedAt)
	for _, event := range pull.Events {
		x.see(event.Actor, event.At)
	}
	events := Reviews(pull)
	if len(events) == 0 {
		return
	}
	id := len(x.prefixCounts)
	all := prefixes(ChangeOf(pull).Paths)
	x.prefixCounts = append(x.prefixCounts, int32(len(all)))
	for _, prefix := range all {
		x.reviewed[prefix] = append(x.reviewed[prefix], int32(id))
	}
	for _, event := range events {
		x.reviews = append(x.reviews, review{x.act(x.id(event.Actor.Login), event.At), id, author})
	}
}

// see notes that someone was active, and returns their id.
func (x *Index) see(actor forge.Actor, at time.Time) int {
	if !actor.IsPerson() {
		return nobody
	}
	id := x.id(actor.Login)
	if id == nobody {
		id = len(x.people)
		x.ids[logins.Key(actor.Login)] = id
		x.people = append(x.people, person{login: actor.Login})
	}
	x.people[id].seen = append(x.people[id].seen, at.UnixMilli())
	return id
}

func (x *Index) id(login string) int {
	if id, ok := x.ids[logins.Key(login)]; ok {
		return id
	}
	return nobody
}

func (x *Index) act(person int, at time.Time) act { return act{person, at, x.weight(at)} }

func (x *Index) weight(at time.Time) float64 {
	return math.Exp2(float64(at.Sub(x.epoch)) / float64(halfLife))
}

// gone reports whether someone did nothing in the year before now.
func (x *Index) gone(id int, now time.Time) bool {
	return len(pastYear(x.people[id].seen, time.UnixMilli, now)) == 0
}

func (a act) when() time.Time { return a.at }

// before returns the items, sorted by time, that are strictly earlier than now.
func before[T any](items []T, when func(T) time.Time, now time.Time) []T {
	return items[:sort.Search(len(items), func(i int) bool { return !when(items[i]).Before(now) })]
}

// pastYear returns the items, sorted by time, of the 365 days before now.
func pastYear[T any](items []T, when func(T) time.Time, now time.Time) []T {
	return before(items, when, now)[len(before(items, when, now.Add(-figure.Year))):]
}

// prefixes returns "a", "a/b" and "a/b/c" for "a/b/c", united over paths.
func prefixes(paths []string) []string {
	all, previous := make([]string, 0, len(paths)+4), ""
	for _, path := range paths {
		all = append(all, path)
		// Most paths share their folders with the one before.
		for end := strings.LastIndexByte(path, '/'); end > 0 && !strings.HasPrefix(previous, path[:end+1]); end = strings.LastIndexByte(path[:end], '/') {
			all = append(all, path[:end])
		}
		previous = path
	}
	slices.Sort(all)
	return slices.Compact(all)
}
