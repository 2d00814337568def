package report

import (
	"fmt"

	"gh-prgenie/internal/config"
)

// Settings adds each setting with where it came from.
func (p *Page) Settings(values []config.Value) {
	t := table{header: []string{"KEY", "VALUE", "FROM"}, flex: 1}
	for _, value := range values {
		from := string(value.Origin.Source)
		if value.Origin.Name != "" {
			from += ": " + value.Origin.String()
		}
		t.plain(value.Key, value.Text(), from)
	}
	p.table(t)
}

// Status is the outcome of a check.
type Status string

// The outcomes. Only Failed fails the command.
const (
	Passed  Status = "ok"
	Warning Status = "warning"
	Failed  Status = "failed"
)

// Check is one thing that the doctor looked at.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	// Fix says how to mend what did not pass.
	Fix string `json:"fix,omitempty"`
}

// Checks adds the doctor's checks.
func (p *Page) Checks(checks []Check) {
	marks := map[Status]string{Passed: p.th.Good.Render("✓"), Warning: p.th.Warn.Render("!"), Failed: p.th.Bad.Render("✗")}
	for _, check := range checks {
		p.hang(fmt.Sprintf("%s %-13s ", marks[check.Status], check.Name), check.Detail)
		if check.Fix != "" {
			p.hang(fmt.Sprintf("%16s", "→ "), check.Fix)
		}
	}
}
