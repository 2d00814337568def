// Package requirement reports how far a change does what its linked issues ask.
package requirement

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"gh-prgenie/agents/brief"
	"gh-prgenie/agents/finding"
	"gh-prgenie/internal/forge"
)

//go:embed prompt.md
var prompt string

// Status says whether a requirement is met.
type Status string

// The statuses.
const (
	Met         Status = "met"
	Unmet       Status = "unmet"
	NeedsPerson Status = "needs_person"
)

// Requirement is one thing that a linked issue asks for.
type Requirement struct {
	Issue  int    `json:"issue"`
	Text   string `json:"text"`
	Status Status `json:"status" jsonschema:"enum=met,enum=unmet,enum=needs_person"`
}

// Prompt returns the line of a task that describes the field "requirements".
func Prompt(b *brief.Brief) string {
	if len(b.Issues) == 0 || !b.Settings.Review.Tickets {
		return "- requirements: []\n"
	}
	return prompt
}

// Merge joins the answers of all parts, without issues that the model made up.
// "Unmet" is believed only of a call that saw the whole change: otherwise the
// code may be elsewhere, and a person must look.
func Merge(b *brief.Brief, all []Requirement) []Requirement {
	merged := []Requirement{}
	if !b.Settings.Review.Tickets {
		return merged
	}
	sawAll := len(b.Parts()) == 1 && !b.Incremental && b.Coverage().Complete()
	for _, r := range all {
		r.Text = strings.Join(strings.Fields(r.Text), " ")
		if r.Text == "" || finding.Unfit(r.Text) || !slices.ContainsFunc(b.Issues, func(i forge.Issue) bool { return i.Number == r.Issue }) {
			continue
		}
		if r.Status != Met && (r.Status != Unmet || !sawAll) {
			r.Status = NeedsPerson
		}
		at := slices.IndexFunc(merged, func(m Requirement) bool { return m.Issue == r.Issue && strings.EqualFold(m.Text, r.Text) })
		if at < 0 {
			merged = append(merged, r)
		} else if r.Status == Met {
			merged[at].Status = Met
		}
	}
	slices.SortStableFunc(merged, func(a, b Requirement) int { return a.Issue - b.Issue })
	return merged
}

// Bullets returns a line of Markdown for each requirement.
func Bullets(requirements []Requirement) []string {
	signs := map[Status]string{Met: "✅ Met", Unmet: "❌ Not met", NeedsPerson: "👀 Needs a person"}
	var lines []string
	for _, r := range requirements {
		lines = append(lines, fmt.Sprintf("%s: %s (#%d)", signs[r.Status], r.Text, r.Issue))
	}
	return lines
}
