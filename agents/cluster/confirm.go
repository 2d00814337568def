package cluster

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"gh-prgenie/internal/llm"
)

var (
	//go:embed system.md
	system string
	//go:embed task.md
	task string
)

const (
	nameTokens = 40
	// Room in the answer for each group and each of its lines, and for all.
	groupTokens, lineTokens = 30, 6
	maxAnswer               = 4096
)

// Verdict is what the model made of one cluster's unconfirmed issues.
type Verdict struct {
	id int
	// judged were shown, or are near-copies of one that was.
	judged []int
	parts  []part
}

// part is issues that belong together. The numbers come first, so that the
// model has chosen them when it names them.
type part struct {
	Issues []int  `json:"issues" jsonschema:"maxItems=16"`
	Name   string `json:"name"`
}

type answer struct {
	Clusters []part `json:"clusters"`
}

// Waiting reports whether [Confirm] has anything to ask.
func (s *State) Waiting() bool {
	return slices.ContainsFunc(s.Clusters, func(c Cluster) bool { return len(c.undecided()) > 0 })
}

func (c Cluster) undecided() []int {
	if c.Confirmed {
		return c.Pending
	}
	return c.Issues
}

// Confirm asks the model, in one call, about the groups that [State.Group] made
// of these issues: as many as fit its window, the most wanted first. The rest
// wait for the next round. With nothing waiting the model is not touched.
func Confirm(ctx context.Context, model llm.Model, s State, issues []Issue) ([]Verdict, error) {
	if !s.Waiting() {
		return nil, nil
	}
	info, err := model.Info(ctx)
	if err != nil {
		return nil, fmt.Errorf("confirming clusters: %w", err)
	}
	waiting := exhibits(s, byNumber(issues))
	bare := llm.Request{Agent: "cluster", Class: llm.ClassBatch, System: system, Task: task, MaxTokens: 4 * groupTokens}
	var shown []exhibit
	got, err := llm.AskWithin[answer](ctx, model, "submit_clusters", bare.Room(info.Window), func(budget int) (req llm.Request, fitted bool) {
		req, shown = pack(bare, waiting, budget)
		return req, len(shown) > 0
	})
	if err != nil {
		return nil, fmt.Errorf("confirming clusters: %w", err)
	}
	verdicts := make([]Verdict, len(shown))
	for i, e := range shown {
		verdicts[i] = e.verdict(got.Clusters)
	}
	return verdicts, nil
}

// pack adds to the request the exhibits that fit, with room to answer for each.
func pack(req llm.Request, waiting []exhibit, budget int) (llm.Request, []exhibit) {
	var shown []exhibit
	var text strings.Builder
	for _, e := range waiting {
		block := fmt.Sprintf("Group %d\n%s\n", len(shown)+1, e.text())
		room := groupTokens + lineTokens*len(e.lines)
		if cost := llm.Tokens(block) + room; cost <= budget && req.MaxTokens+room <= maxAnswer {
			budget, req.MaxTokens, shown = budget-cost, req.MaxTokens+room, append(shown, e)
			text.WriteString(block)
		}
	}
	req.Shared = strings.TrimSpace(text.String())
	return req, shown
}

// verdict keeps of the model's clusters only the issues that this exhibit
// showed, each in the first cluster that names it.
func (e exhibit) verdict(clusters []part) Verdict {
	v := Verdict{id: e.id}
	for _, l := range e.lines {
		v.judged = append(v.judged, l.numbers...)
	}
	free := slices.Clone(e.lines)
	for _, cluster := range clusters {
		named := func(l line) bool { return slices.Contains(cluster.Issues, l.numbers[0]) }
		kept := part{Name: llm.Clip(strings.Join(strings.Fields(cluster.Name), " "), nameTokens)}
		for _, l := range free {
			if named(l) {
				kept.Issues = append(kept.Issues, l.numbers...)
			}
		}
		if len(kept.Issues) > 1 {
			v.parts, free = append(v.parts, kept), slices.DeleteFunc(free, named)
		}
	}
	return v
}

// Apply takes the verdicts of [Confirm]. A split or a dismissal made in the
// meantime wins over them.
func (s *State) Apply(verdicts []Verdict) {
	for _, v := range verdicts {
		if c := s.find(v.id); c != nil {
			// What the model was not shown is placed afresh in the next round.
			s.Seen = without(s.Seen, without(c.undecided(), v.judged))
			for _, other := range c.decide(v.parts) {
				s.add(other)
			}
		}
	}
	s.settle()
}

// decide leaves c with the issues that belong to it, and returns the clusters
// that the others form. A confirmed cluster only grows; an unconfirmed one
// becomes its first part.
func (c *Cluster) decide(parts []part) (others []Cluster) {
	undecided, title := c.undecided(), c.Name
	if !c.Confirmed {
		c.Issues, c.Lead = nil, 0
	}
	c.Pending = nil
	for _, p := range parts {
		members := within(undecided, p.Issues)
		if p.Name == "" {
			p.Name = title
		}
		switch {
		case len(within(c.Issues, p.Issues)) > 0:
			c.Issues = slices.Concat(c.Issues, members)
		case !c.Confirmed && len(members) > 1:
			c.Issues, c.Name, c.Confirmed = members, p.Name, true
		default:
			others = append(others, Cluster{Name: p.Name, Confirmed: true, Issues: members, Barred: c.Barred})
		}
	}
	return others
}
