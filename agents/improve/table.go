package improve

import (
	"fmt"
	"strconv"
	"strings"

	"gh-prgenie/agents/finding"
	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/markdown"
)

// The scores from which a suggestion's impact is high, and medium.
const (
	highScore   = 8
	mediumScore = 5
)

// Table returns the Markdown of a comment that lists the suggestions, with their code folded beneath.
func Table(r Result) string {
	if len(r.Suggestions) == 0 {
		return Opening(r)
	}
	var rows, changes strings.Builder
	rows.WriteString(markdown.Row("", "Where", "Suggestion", "Impact") + markdown.Row("--:", "---", "---", "---"))
	for i, s := range r.Suggestions {
		rows.WriteString(markdown.Row(strconv.Itoa(i+1), markdown.Code(diff.Place(*s.Anchor)), s.Body, impact(s.Score)))
		if s.Suggestion != "" {
			changes.WriteString(markdown.Details(fmt.Sprintf("Code for suggestion %d", i+1), markdown.Replacement(s.Quote, s.Suggestion)) + "\n\n")
		}
	}
	return frame(r, rows.String()+"\n"+changes.String())
}

// Opening returns the Markdown of a review whose inline comments are the suggestions.
func Opening(r Result) string {
	if len(r.Suggestions) == 0 {
		return frame(r, "No suggestions for the lines that were read.\n\n")
	}
	return frame(r, "")
}

func frame(r Result, middle string) string {
	text := "### Suggestions\n\n" + middle + r.Coverage.Markdown()
	if r.Unchecked {
		text += " " + finding.UncheckedNote
	}
	return text
}

func impact(score int) string {
	level := "Low"
	switch {
	case score == 0:
		return "Not scored"
	case score >= highScore:
		level = "High"
	case score >= mediumScore:
		level = "Medium"
	}
	return fmt.Sprintf("%s (%d/10)", level, score)
}
