// Package badge draws scores and states. A badge is a shape and a word as well
// as a colour, so it reads without one.
package badge

import (
	"fmt"
	"strconv"

	"gh-prgenie/agents/demand"
	"gh-prgenie/agents/risk"
	"gh-prgenie/agents/trust"
	"gh-prgenie/internal/queue"
	"gh-prgenie/tui/theme"
)

// Trust draws an author's band, in at most 9 cells.
func Trust(th *theme.Theme, r trust.Result) string {
	word := string(r.Level)
	switch r.Level {
	case trust.High:
		return th.Good.Render("● " + word)
	case trust.Medium:
		return "◐ " + word
	case trust.New:
		return th.Accent.Render("○ " + word)
	case trust.Flagged:
		return th.Bad.Render("⚑ " + word)
	default:
		return th.Dim.Render("· " + word)
	}
}

// Risk draws a level of risk and its escalation, in at most 12 cells.
func Risk(th *theme.Theme, r risk.Result) string {
	word := string(r.Level)
	if r.Escalate {
		word += " !"
	}
	switch r.Level {
	case risk.Critical:
		return th.Bold.Render(th.Bad.Render("■ " + word))
	case risk.High:
		return th.Bad.Render("▲ " + word)
	case risk.Medium:
		return th.Warn.Render("△ " + word)
	default:
		return th.Dim.Render("· " + word)
	}
}

// Demand draws a level of demand, in at most 8 cells.
func Demand(th *theme.Theme, r demand.Result) string {
	word := string(r.Level)
	switch r.Level {
	case demand.High:
		return th.Special.Render("● " + word)
	case demand.Medium:
		return "◐ " + word
	case demand.Low:
		return th.Dim.Render("○ " + word)
	default:
		return ""
	}
}

// CI draws the state of the checks, in one cell.
func CI(th *theme.Theme, state queue.CIState) string {
	switch state {
	case queue.CIPassing:
		return th.Good.Render("✓")
	case queue.CIFailing:
		return th.Bad.Render("✗")
	case queue.CIPending:
		return th.Warn.Render("…")
	default:
		return " "
	}
}

// Size draws the added and deleted lines, in at most 11 cells.
func Size(th *theme.Theme, added, deleted int) string {
	return th.Good.Render("+"+Short(added)) + " " + th.Bad.Render("−"+Short(deleted))
}

// Short writes a count in at most four cells, such as "1.2k".
func Short(n int) string {
	switch {
	case n < 1000:
		return strconv.Itoa(n)
	case n < 9950:
		return fmt.Sprintf("%.1fk", float64(n)/1e3)
	case n < 999_500:
		return fmt.Sprintf("%.0fk", float64(n)/1e3)
	default:
		return fmt.Sprintf("%.1fM", float64(n)/1e6)
	}
}
