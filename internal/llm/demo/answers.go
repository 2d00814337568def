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

// clusters confirms, of each group, the issues that share its first theme.
func (s samples) clusters(prompt string) fields {
	clusters := []fields{}
	for group := range strings.SplitSeq(prompt, "\n\n") {
		for _, theme := range s.Themes {
			if numbers := leading("#%d", group, theme.Words); len(numbers) > 0 {
				clusters = append(clusters, fields{"name": theme.Name, "issues": numbers})
				break
			}
		}
	}
	return fields{"clusters": clusters}
}

// scores keeps every finding, the earlier ones with the higher scores.
func scores(prompt string) fields {
	all := []fields{}
	for _, number := range leading("%d.", prompt, "") {
		all = append(all, fields{"finding": number, "score": max(10-number, 6), "reason": "The diff shows it."})
	}
	return fields{"scores": all}
}

// leading returns the numbers that open, in the given format, those of a text's
// lines that have the words.
func leading(format, text, words string) []int {
	var numbers []int
	for line := range strings.Lines(text) {
		var number int
		if _, err := fmt.Sscanf(line, format, &number); err == nil && strings.Contains(strings.ToLower(line), words) {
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
