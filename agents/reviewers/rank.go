package reviewers

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"gh-prgenie/internal/figure"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/logins"
)

// File ownership looks at this many files, and this many commits of each.
const (
	ownershipFiles   = 10
	ownershipCommits = 30
)

// Change is what a ranking knows of a pull request.
type Change struct {
	Author string
	Paths  []string
}

// ChangeOf returns the change that a pull request makes.
func ChangeOf(pull *forge.Pull) Change {
	paths := make([]string, len(pull.Files))
	for i, file := range pull.Files {
		paths[i] = file.Path
	}
	return Change{Author: pull.Author.Login, Paths: paths}
}

// Candidate is a person in a ranking.
type Candidate struct {
	Login string
	Score float64
	tally
}

// tally is the evidence for one person: weighted sums, and plain counts for the reason.
type tally struct {
	active, author, paths, commits float64
	reviews, similar, files        int
}

// sheet is the working space of one ranking: a tally for each person, and a count
// for each reviewed pull request. Thousands of rankings in a row reuse it.
type sheet struct {
	tallies    []tally
	shared     []int32
	candidates []Candidate
}

// blankSheet returns one that was put back in x.sheets, if there is any.
func (x *Index) blankSheet() *sheet {
	if s, ok := x.sheets.Get().(*sheet); ok {
		clear(s.tallies)
		clear(s.shared)
		return s
	}
	return x.newSheet()
}

func (x *Index) newSheet() *sheet {
	return &sheet{tallies: make([]tally, len(x.people)), shared: make([]int32, len(x.prefixCounts))}
}

// similarFrom is the overlap of paths from which a reason calls two changes similar.
const similarFrom = 0.25

// Rank returns everyone who may review a change at now, best first. With no
// review in the past year, file ownership decides among those still around.
func (x *Index) Rank(change Change, now time.Time) []Candidate {
	return x.rank(x.newSheet(), change, now)
}

// rank and its helpers return a list that is part of the sheet.
func (x *Index) rank(sheet *sheet, change Change, now time.Time) []Candidate {
	var ranked []Candidate
	if reviews := pastYear(x.reviews, review.when, now); len(reviews) > 0 {
		ranked = x.byExperience(sheet, change, reviews, now)
	} else {
		ranked = slices.DeleteFunc(x.byOwnership(sheet, change, now), func(c Candidate) bool { return x.gone(x.id(c.Login), now) })
	}
	conflicts := x.conflicts[logins.Key(change.Author)]
	return slices.DeleteFunc(ranked, func(c Candidate) bool { return conflicts.Has(c.Login) })
}

// ByOwnership ranks on commits alone, of any age: each of a file's last commits
// gives its author an equal share of that file.
func (x *Index) ByOwnership(change Change, now time.Time) []Candidate {
	return x.byOwnership(x.newSheet(), change, now)
}

func (x *Index) byOwnership(sheet *sheet, change Change, now time.Time) []Candidate {
	tallies := sheet.tallies
	for _, path := range change.Paths[:min(ownershipFiles, len(change.Paths))] {
		acts := before(x.commits[path], act.when, now)
		acts = acts[max(0, len(acts)-ownershipCommits):]
		addCommits(tallies, acts, func(act) float64 { return 1 / float64(len(acts)) })
	}
	return x.ranking(change, sheet, func(t *tally) float64 { return t.commits })
}

func (x *Index) byExperience(sheet *sheet, change Change, reviews []review, now time.Time) []Candidate {
	tallies, shared := sheet.tallies, sheet.shared
	author, decay := x.id(change.Author), 1/x.weight(now)
	own := x.overlap(change.Paths, shared)
	for i := range reviews {
		r := &reviews[i]
		t, w := &tallies[r.person], r.weight*decay
		t.active += w
		t.reviews++
		if r.author == author && author != nobody {
			t.author += w
		}
		if n := shared[r.pull]; n > 0 {
			jaccard := float64(n) / float64(own+x.prefixCounts[r.pull]-n)
			t.paths += w * jaccard
			if jaccard >= similarFrom {
				t.similar++
			}
		}
	}
	for _, path := range change.Paths {
		acts := pastYear(x.commits[path], act.when, now)
		addCommits(tallies, acts, func(a act) float64 { return a.weight * decay / float64(len(change.Paths)) })
	}
	// The 1 in each total keeps a trace of evidence from becoming a whole share.
	total := tally{active: 1, author: 1, paths: 1, commits: 1}
	for id := range tallies {
		if t := &tallies[id]; id != author {
			total.active += t.active
			total.author += t.author
			total.paths += t.paths
			total.commits += t.commits
		}
	}
	return x.ranking(change, sheet, func(t *tally) float64 {
		return t.active/total.active + t.paths/total.paths + 0.5*t.author/total.author + 0.5*t.commits/total.commits
	})
}

// overlap returns the number of prefixes of paths, and counts how many of them
// each reviewed pull request shares.
func (x *Index) overlap(paths []string, shared []int32) int32 {
	all := prefixes(paths)
	for _, prefix := range all {
		for _, pull := range x.reviewed[prefix] {
			shared[pull]++
		}
	}
	return int32(len(all))
}

// addCommits credits the commits to one file.
func addCommits(tallies []tally, acts []act, credit func(act) float64) {
	var counted []int
	for _, a := range acts {
		if a.person == nobody {
			continue
		}
		tallies[a.person].commits += credit(a)
		if !slices.Contains(counted, a.person) {
			counted = append(counted, a.person)
			tallies[a.person].files++
		}
	}
}

func (x *Index) ranking(change Change, sheet *sheet, score func(*tally) float64) []Candidate {
	ranked, author := sheet.candidates[:0], x.id(change.Author)
	for id := range sheet.tallies {
		if t := &sheet.tallies[id]; id != author && t.reviews+t.files > 0 {
			ranked = append(ranked, Candidate{x.people[id].login, figure.Round(score(t)), *t})
		}
	}
	sheet.candidates = ranked
	slices.SortFunc(ranked, func(a, b Candidate) int {
		if a.Score != b.Score {
			return cmp.Compare(b.Score, a.Score)
		}
		return strings.Compare(a.Login, b.Login)
	})
	return ranked
}
