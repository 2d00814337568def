// Package cluster finds the open issues that are one problem. A round has three
// steps: [State.Group] places new issues by their text, [Confirm] asks a model
// about those placements in one call, and [State.Apply] takes its verdicts.
// They are apart so that a store need not be held while the model answers, and
// so that the first can run with no model at all.
package cluster

import (
	"errors"
	"fmt"
	"slices"
)

// ErrUnknown is a cluster that no longer exists, or an issue that is not in it.
var ErrUnknown = errors.New("not in the current clusters")

// Issue is an open issue. It has no author, so grouping cannot depend on one.
type Issue struct {
	Number int
	Title  string
	Body   string
	Demand float64
}

// Cluster is two or more issues about one thing.
type Cluster struct {
	// ID stays the same from round to round and is never used again.
	ID int `json:"id"`
	// Name is the model's, or the lead's title until the cluster is confirmed.
	Name      string `json:"name"`
	Confirmed bool   `json:"confirmed"`
	// Lead had the highest demand when the cluster was confirmed, and stays the
	// lead while it is open.
	Lead int `json:"lead"`
	// Issues are the members, the highest demand first.
	Issues []int `json:"issues"`
	// Pending look like members of this confirmed cluster, and await the model.
	Pending []int `json:"pending,omitempty"`
	// Barred were split from the members, and never join them again.
	Barred []int `json:"barred,omitempty"`
	// CommentOn is the issue that the cluster's one comment was drafted for, if it was.
	CommentOn int `json:"comment_on,omitempty"`
}

// State is one repository's clusters, and what keeps them stable. The zero
// State is ready for a first round.
type State struct {
	Clusters []Cluster `json:"clusters"`
	// Seen are the open issues that were placed, in a cluster or in none.
	Seen []int `json:"seen"`
	// Apart are the issues that the maintainer wants in no cluster.
	Apart  []int `json:"apart"`
	LastID int   `json:"last_id"`
}

// Membership maps each clustered issue to its cluster's ID.
func (s *State) Membership() map[int]int {
	ids := map[int]int{}
	for _, c := range s.Clusters {
		for _, number := range c.Issues {
			ids[number] = c.ID
		}
	}
	return ids
}

// Dismiss dissolves a cluster. Its issues are never clustered again.
func (s *State) Dismiss(id int) error {
	c := s.find(id)
	if c == nil {
		return fmt.Errorf("cluster %d is %w", id, ErrUnknown)
	}
	s.Apart = slices.Concat(s.Apart, c.Issues)
	c.Issues = nil
	s.settle()
	return nil
}

// Split parts the given issues from the rest of a cluster for good. The side
// with the lead keeps the cluster's identity, and the other becomes a cluster of
// its own. An issue that is left alone is never clustered again.
func (s *State) Split(id int, numbers ...int) error {
	c := s.find(id)
	if c == nil {
		return fmt.Errorf("cluster %d is %w", id, ErrUnknown)
	}
	if strays := without(numbers, c.Issues); len(strays) > 0 {
		return fmt.Errorf("issue %d of cluster %d is %w", strays[0], id, ErrUnknown)
	}
	stay, leave := without(c.Issues, numbers), within(c.Issues, numbers)
	if len(stay) == 0 || len(leave) == 0 {
		return fmt.Errorf("a split needs some of cluster %d's issues on each side: dismiss it to dissolve it", id)
	}
	if len(leave) > 1 && slices.Contains(leave, c.Lead) {
		stay, leave = leave, stay
	}
	other := Cluster{Name: c.Name + " (split off)", Confirmed: c.Confirmed, Issues: leave, Barred: slices.Concat(c.Barred, stay)}
	c.Issues, c.Barred = stay, slices.Concat(c.Barred, leave)
	for _, side := range [][]int{stay, leave} {
		if len(side) == 1 {
			s.Apart = append(s.Apart, side[0])
		}
	}
	s.add(other)
	s.settle()
	return nil
}

func (s *State) find(id int) *Cluster {
	if i := slices.IndexFunc(s.Clusters, func(c Cluster) bool { return c.ID == id }); i >= 0 {
		return &s.Clusters[i]
	}
	return nil
}

// add gives a cluster its identity, unless it is too small to be one.
func (s *State) add(c Cluster) {
	if len(c.Issues) > 1 {
		s.LastID++
		c.ID = s.LastID
		s.Clusters = append(s.Clusters, c)
	}
}

// settle drops the clusters that have shrunk to one issue, whose pending issues
// are then placed afresh, and gives a lead to those that lack one.
func (s *State) settle() {
	s.Clusters = slices.DeleteFunc(s.Clusters, func(c Cluster) bool {
		if len(c.Issues) < 2 {
			s.Seen = without(s.Seen, c.Pending)
		}
		return len(c.Issues) < 2
	})
	for i := range s.Clusters {
		if c := &s.Clusters[i]; !slices.Contains(c.Issues, c.Lead) {
			c.Lead = c.Issues[0]
		}
	}
}

// within returns the numbers that are in set, in their order.
func within(numbers, set []int) []int { return sift(numbers, set, true) }

// without returns the numbers that are not in set, in their order.
func without(numbers, set []int) []int { return sift(numbers, set, false) }

func sift(numbers, set []int, member bool) []int {
	if len(set) == 0 && !member {
		return slices.Clip(numbers)
	}
	if !slices.IsSorted(set) {
		set = slices.Sorted(slices.Values(set))
	}
	var kept []int
	for _, number := range numbers {
		if _, found := slices.BinarySearch(set, number); found == member {
			kept = append(kept, number)
		}
	}
	return kept
}
