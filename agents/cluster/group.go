package cluster

import (
	"cmp"
	"maps"
	"slices"
)

const (
	// alike is the cosine from which two issues are worth showing to the model.
	alike = 0.27
	// exemplars is how many members of a group a newcomer is compared with. A few
	// keep a round fast, and keep a group from drifting along a chain of likenesses.
	exemplars = 3
)

// Group brings the state level with the repository's open issues, which must be
// all of them. Closed issues leave their clusters. Each new one goes to the
// cluster or the lone issue that it is most like, unconfirmed.
func (s *State) Group(issues []Issue) {
	open := byNumber(issues)
	numbers := slices.Sorted(maps.Keys(open))
	s.Seen = within(s.Seen, numbers)
	for i := range s.Clusters {
		c := &s.Clusters[i]
		c.Issues, c.Pending = within(c.Issues, numbers), within(c.Pending, numbers)
	}
	s.rank(open)

	numbers = without(numbers, s.Apart)
	if fresh := without(numbers, s.Seen); len(fresh) > 0 {
		s.place(fresh, within(numbers, s.Seen), vectors(issues))
		s.Seen = numbers
		s.rank(open)
	}
}

func byNumber(issues []Issue) map[int]Issue {
	open := make(map[int]Issue, len(issues))
	for _, issue := range issues {
		open[issue.Number] = issue
	}
	return open
}

// rank orders each cluster by demand, and names the unconfirmed ones.
func (s *State) rank(open map[int]Issue) {
	for _, c := range s.Clusters {
		slices.SortFunc(c.Issues, func(a, b int) int { return cmp.Or(cmp.Compare(open[b].Demand, open[a].Demand), a-b) })
	}
	s.settle()
	for i := range s.Clusters {
		if c := &s.Clusters[i]; !c.Confirmed {
			c.Name = open[c.Lead].Title
		}
	}
}

// place puts each fresh issue with the group that it is most like. An old issue
// in no cluster is a group of one, and so is a fresh one that is like nothing.
func (s *State) place(fresh, old []int, vectors map[int]vector) {
	var groups []*Cluster
	var clustered []int
	near := newIndex[*Cluster]()
	found := func(c *Cluster) {
		groups = append(groups, c)
		for _, number := range c.Issues[:min(exemplars, len(c.Issues))] {
			near.add(vectors[number], c)
		}
	}
	for _, c := range s.Clusters {
		found(&c)
		clustered = append(append(clustered, c.Issues...), c.Pending...)
	}
	for _, number := range without(old, clustered) {
		found(&Cluster{Issues: []int{number}})
	}

	for _, number := range fresh {
		c := near.nearest(vectors[number], alike, func(c *Cluster) bool { return !slices.Contains(c.Barred, number) })
		switch {
		case c == nil:
			found(&Cluster{Issues: []int{number}})
		case c.Confirmed:
			c.Pending = append(c.Pending, number)
		default:
			if c.Issues = append(c.Issues, number); len(c.Issues) <= exemplars {
				near.add(vectors[number], c)
			}
		}
	}

	s.Clusters = nil
	for _, c := range groups {
		if c.ID == 0 {
			s.add(*c)
		} else {
			s.Clusters = append(s.Clusters, *c)
		}
	}
}
