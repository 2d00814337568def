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
	case "submit_description":
		answer := s.about(req)
		answer["summary"] = strings.SplitAfter(fmt.Sprint(answer["summary"]), ". ")
		return answer
	case "submit_suggestions":
		return s.about(req).suggestions()
	}
	return s.about(req)
}

// suggestions are the findings that come with code.
func (f fields) suggestions() fields {
	findings, _ := f["findings"].([]any)
	suggestions := []fields{}
	for _, finding := range findings {
		if finding, _ := finding.(fields); finding["suggestion"] != nil {
			suggestions = append(suggestions, finding)
		}
	}
	return fields{"suggestions": suggestions}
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
	lines := []string{"The demo model gives the same sample answer to every question.", "", fmt.Sprint(f["summary"]), ""}
	concerns, _ := f["concerns"].([]any)
	for _, concern := range concerns {
		lines = append(lines, fmt.Sprint("- ", concern))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
