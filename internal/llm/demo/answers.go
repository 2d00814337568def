package demo

import (
	"fmt"
	"strings"

	"gh-prgenie/internal/llm"
)

func (s samples) structured(req llm.Request) fields {
	switch req.Schema.Name {
	case "submit_persona":
		return s.Persona
	case "submit_clusters":
		return s.clusters(req.Shared)
	case "submit_scores":
		return scores(req.Task)
	}
	return s.about(req)
}

// clusters confirms every group as it was shown.
func (s samples) clusters(prompt string) fields {
	clusters := []fields{}
	for group := range strings.SplitSeq(prompt, "\n\n") {
		for _, theme := range s.Themes {
			if strings.Contains(strings.ToLower(group), theme.Words) {
				clusters = append(clusters, fields{"name": theme.Name, "issues": leading("#%d", group)})
				break
			}
		}
	}
	return fields{"clusters": clusters}
}

// scores keeps every finding, the earlier ones with the higher scores.
func scores(prompt string) fields {
	all := []fields{}
	for _, number := range leading("%d.", prompt) {
		all = append(all, fields{"finding": number, "score": max(10-number, 6), "reason": "The diff shows it."})
	}
	return fields{"scores": all}
}

// leading returns the numbers that open a text's lines in the given format.
func leading(format, text string) []int {
	var numbers []int
	for line := range strings.Lines(text) {
		var number int
		if _, err := fmt.Sscanf(line, format, &number); err == nil {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// prose answers a question with what the sample knows.
func (f fields) prose() string {
	text := fmt.Sprintf("The demo model gives the same sample answer to every question.\n\n%s\n", f["summary"])
	concerns, _ := f["concerns"].([]any)
	for _, concern := range concerns {
		text += fmt.Sprintf("\n- %s", concern)
	}
	return strings.TrimSpace(text)
}
