package cluster

import (
	"cmp"
	"math"
	"slices"
)

const (
	// maxTerms is how many of an issue's weightiest terms are compared.
	maxTerms = 40
	// unseen pads the count of issues. Among a handful, the words that duplicates
	// share would otherwise look too common to matter.
	unseen = 20
	// lonely discounts a term that only one issue has. It is the rarest kind, yet
	// can match nothing, and would drown the terms that can.
	lonely = 0.5
)

// vector is an issue's terms by TF-IDF, scaled so that a dot product is a cosine.
type vector []weighted

type weighted struct {
	term   int
	weight float64
}

// vectors weighs each issue's features against how common they are among all.
func vectors(issues []Issue) map[int]vector {
	ids := map[string]int{}
	var spread, lastIn, slot []int // by term: how many issues have it, the last that did, and where
	all := make(map[int]vector, len(issues))
	for i, issue := range issues {
		var v vector
		for feature, weight := range features(issue) {
			term, known := ids[feature]
			if !known {
				term = len(ids)
				ids[feature] = term
				spread, lastIn, slot = append(spread, 0), append(lastIn, -1), append(slot, 0)
			}
			if lastIn[term] != i {
				spread[term], lastIn[term], slot[term] = spread[term]+1, i, len(v)
				v = append(v, weighted{term: term})
			}
			// Squares are summed, so that repeating a word adds less each time.
			v[slot[term]].weight += weight * weight
		}
		all[issue.Number] = v
	}
	for number, v := range all {
		for i, w := range v {
			v[i].weight = math.Sqrt(w.weight) * math.Log(1+float64(len(issues)+unseen)/float64(spread[w.term]+1))
			if spread[w.term] == 1 {
				v[i].weight *= lonely
			}
		}
		all[number] = v.strongest()
	}
	return all
}

func (v vector) strongest() vector {
	slices.SortFunc(v, func(a, b weighted) int { return cmp.Or(cmp.Compare(b.weight, a.weight), a.term-b.term) })
	v = v[:min(len(v), maxTerms)]
	var squares float64
	for _, w := range v {
		squares += w.weight * w.weight
	}
	for i := range v {
		v[i].weight /= math.Sqrt(squares)
	}
	return v
}

// index finds the nearest of many vectors by looking only at those that share a term.
type index[T any] struct {
	values   []T
	postings map[int][]posting
	scores   []float64
}

type posting struct {
	entry  int
	weight float64
}

func newIndex[T any]() *index[T] { return &index[T]{postings: map[int][]posting{}} }

func (x *index[T]) add(v vector, value T) {
	for _, w := range v {
		x.postings[w.term] = append(x.postings[w.term], posting{len(x.values), w.weight})
	}
	x.values, x.scores = append(x.values, value), append(x.scores, 0)
}

// nearest returns the allowed value whose cosine with v is the highest above
// least, or the zero value.
func (x *index[T]) nearest(v vector, least float64, allowed func(T) bool) (best T) {
	clear(x.scores)
	for _, w := range v {
		for _, p := range x.postings[w.term] {
			x.scores[p.entry] += w.weight * p.weight
		}
	}
	for entry, score := range x.scores {
		if score > least && allowed(x.values[entry]) {
			best, least = x.values[entry], score
		}
	}
	return best
}
