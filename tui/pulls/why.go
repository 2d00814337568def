package pulls

import (
	"fmt"
	"slices"
	"strings"

	"gh-prgenie/agents/demand"
	"gh-prgenie/internal/figure"
	"gh-prgenie/internal/queue"
	"gh-prgenie/tui/badge"
	"gh-prgenie/tui/item"
	"gh-prgenie/tui/pane"
)

// why explains a row's place and each of its badges.
func why(h *pane.Host, r *queue.Row, width int) []string {
	th := h.Theme
	block := func(name, value string, reasons ...string) []string {
		if value == "" && len(reasons) == 0 {
			return nil
		}
		return item.Reasons(th, th.Bold.Render(fmt.Sprintf("%-10s", name))+value, reasons, width)
	}
	score := func(x float64) string { return th.Dim.Render(fmt.Sprintf("  %.2f", x)) }

	place := []string{r.Why, r.Place}
	if r.Snooze != nil {
		place = append(place, "snoozed until "+wakes(r.Snooze.Until))
	}
	var health, reviewers, rivals, wanted []string
	for _, name := range r.CI.Failing {
		health = append(health, "failing: "+name)
	}
	if r.Conflict {
		health = append(health, "conflicts with its base branch")
	}
	for _, s := range r.Reviewers {
		reviewers = append(reviewers, s.Login+": "+s.Reason)
	}
	for _, rival := range r.Competing {
		rivals = append(rivals, fmt.Sprintf("#%d: %s", rival.Number, rival.Reason))
	}
	if r.Demand.Level != demand.None {
		wanted = block("Demand", badge.Demand(th, r.Demand)+score(r.Demand.Priority), r.Demand.Reasons...)
	}
	return slices.Concat(
		block("Turn", strings.ReplaceAll(string(r.Turn), "-", " "), place...),
		block("Checks", badge.CI(th, r.CI.State)+" "+string(r.CI.State), health...),
		block("Risk", badge.Risk(th, r.Risk)+score(r.Risk.Score), r.Risk.Reasons...),
		block("Trust", badge.Trust(th, r.Trust)+score(r.Trust.Score)+th.Dim.Render("  private"), r.Trust.Reasons...),
		wanted, block("Reviewers", "", reviewers...), block("Competes", "", rivals...),
		block("Size", badge.Size(th, r.Additions, r.Deletions)+" in "+figure.Count(r.ChangedFiles, "file")),
		block("Labels", "", r.Labels...),
	)
}
