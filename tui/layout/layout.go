// Package layout cuts, pads and joins lines of styled text. Widths are in
// terminal cells.
package layout

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// Fit pads s, or cuts it with an ellipsis, to exactly width cells.
func Fit(s string, width int) string {
	if width <= 0 {
		return ""
	}
	have := Width(s)
	if have > width {
		s = Cut(s, width, "…")
		have = Width(s)
	}
	return s + strings.Repeat(" ", max(0, width-have))
}

// Cut shortens s to at most width cells. If that takes anything away, it ends in tail.
func Cut(s string, width int, tail string) string { return ansi.Truncate(cuttable(s), width, tail) }

// Spread puts left and right at the ends of one line. Left gives way.
func Spread(left, right string, width int) string {
	room := width - Width(right)
	if right == "" || room < 2 {
		return Fit(left, width)
	}
	return Fit(left, room-1) + " " + right
}

// Tall cuts or pads lines to exactly height.
func Tall(lines []string, height int) []string {
	out := make([]string, max(0, height))
	copy(out, lines)
	return out
}

// Wrap breaks text into lines of at most width cells, between words where it can.
func Wrap(text string, width int) []string {
	width = max(1, width)
	// Wrap alone lets a hyphen hang over the edge.
	return Break(ansi.Wrap(cuttable(ExpandTabs(text)), width, ""), width)
}

// Break breaks text into lines of at most width cells, also within words.
func Break(text string, width int) []string {
	return strings.Split(ansi.Hardwrap(cuttable(text), width, true), "\n")
}

// Hang wraps text after a prefix, and indents the lines that follow to match.
func Hang(prefix, text string, width int) []string {
	indent := Width(prefix)
	lines := Wrap(text, width-indent)
	for i := range lines {
		lines[i] = prefix + lines[i]
		prefix = strings.Repeat(" ", indent)
	}
	return lines
}

// Prefix returns lines with prefix before each.
func Prefix(prefix string, lines []string) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		out[i] = prefix + line
	}
	return out
}

// ExpandTabs replaces tabs, which have no width of their own, with spaces.
func ExpandTabs(s string) string { return strings.ReplaceAll(s, "\t", "    ") }

// Beside joins two blocks of one height, the left one fitted to width.
func Beside(left []string, width int, divider string, right []string) []string {
	out := make([]string, len(left))
	for i := range left {
		out[i] = Fit(left[i], width) + divider + right[i]
	}
	return out
}

// Centre wraps text and places it in the middle of an empty area.
func Centre(text string, width, height int) []string {
	lines := Wrap(text, min(width-2, 72))
	out := make([]string, max(0, (height-len(lines))/2), max(0, height))
	for _, line := range lines {
		out = append(out, strings.Repeat(" ", max(0, width-Width(line))/2)+line)
	}
	return Tall(out, height)
}

// Age writes a duration in its largest unit, such as "3d".
func Age(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < time.Hour:
		return fmt.Sprintf("%dm", max(0, d/time.Minute))
	case d < 2*day:
		return fmt.Sprintf("%dh", d/time.Hour)
	case d < 100*day:
		return fmt.Sprintf("%dd", d/day)
	case d < 730*day:
		return fmt.Sprintf("%dmo", d/(30*day))
	default:
		return fmt.Sprintf("%dy", d/(365*day))
	}
}

// Ago says how long before now something happened.
func Ago(now, then time.Time) string {
	if now.Sub(then) < time.Minute {
		return "just now"
	}
	return Age(now.Sub(then)) + " ago"
}

// Tail keeps the end of s, which is the telling part of a path.
func Tail(s string, width int) string {
	if over := Width(s) - width; over > 0 {
		return "…" + From(s, over+1)
	}
	return s
}

// From returns s without its first cells. Half of a wide character becomes a blank.
func From(s string, cells int) string {
	want := Width(s) - cells
	if want <= 0 {
		return ""
	}
	s = cuttable(s)
	rest := ansi.TruncateLeft(s, cells, "")
	if Width(rest) > want {
		rest = " " + ansi.TruncateLeft(s, cells+1, "")
	}
	return rest
}
