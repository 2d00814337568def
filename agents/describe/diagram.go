package describe

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const (
	maxEdges = 12
	maxWords = 8
	// maxAcross is the most nodes that are still legible side by side.
	maxAcross = 5
)

// Edge is an arrow between two nodes of the diagram, which it gives by name.
type Edge struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Label string `json:"label"`
}

// mermaid returns a flowchart, or nothing without a usable edge. The model's
// words appear only escaped and in quotes, so the chart always parses.
func mermaid(edges []Edge) string {
	var names, nodes, arrows []string
	node := func(name string) int {
		i := slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
		if i < 0 {
			i = len(names)
			names, nodes = append(names, name), append(nodes, fmt.Sprintf(`  n%d["%s"]`, i, name))
		}
		return i
	}
	for _, e := range edges[:min(len(edges), maxEdges)] {
		from, to, link := escape(e.From), escape(e.To), "-->"
		if from == "" || to == "" || strings.EqualFold(from, to) {
			continue
		}
		if label := escape(e.Label); label != "" {
			link += `|"` + label + `"|`
		}
		if arrow := fmt.Sprintf("  n%d %s n%d", node(from), link, node(to)); !slices.Contains(arrows, arrow) {
			arrows = append(arrows, arrow)
		}
	}
	if len(arrows) == 0 {
		return ""
	}
	direction := "LR"
	if len(nodes) > maxAcross {
		direction = "TD"
	}
	return strings.Join(slices.Concat([]string{"flowchart " + direction}, nodes, arrows), "\n")
}

// escape writes all that Mermaid could read as syntax or markup as its "#35;" entities.
func escape(text string) string {
	words := strings.Fields(text)
	var out strings.Builder
	for _, r := range strings.Join(words[:min(len(words), maxWords)], " ") {
		switch {
		case unicode.IsLetter(r), unicode.IsDigit(r), strings.ContainsRune(" ,/", r):
			out.WriteRune(r)
		case unicode.IsPrint(r):
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	// Mermaid takes any line with "direction TB" in it for that statement.
	return strings.ReplaceAll(strings.TrimSpace(out.String()), "direction ", "direction#32;")
}
