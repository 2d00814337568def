package marker

import (
	"regexp"
	"slices"
	"strings"

	"gh-prgenie/internal/markdown"
)

var (
	slotWord = regexp.MustCompile(`\b(pr_agent|prgenie):(type|summary|walkthrough|diagram)\b`)
	comment  = regexp.MustCompile(`(?s)<!--.*?(?:-->|$)`)
	// anyRegion has a pattern of its own: as an alternative to a comment, each
	// region without an end would cost a search of the whole text.
	anyRegion = regexp.MustCompile(`(?s)<!-- prgenie-begin:.*?<!-- prgenie-end:\w+ -->`)
)

// slot is a word such as "prgenie:summary" in a description.
type slot struct {
	start, stop  int
	prefix, name string
}

func findSlots(text string) []slot {
	words := slotWord.FindAllStringSubmatchIndex(text, -1)
	if words == nil {
		return nil
	}
	doc := markdown.Scan(text)
	hidden := append(comment.FindAllStringIndex(text, -1), anyRegion.FindAllStringIndex(text, -1)...)
	var slots []slot
	for _, at := range words {
		covers := func(span []int) bool { return span[0] <= at[0] && at[0] < span[1] }
		if !doc.IsCode(at[0]) && !slices.ContainsFunc(hidden, covers) {
			slots = append(slots, slot{at[0], at[1], text[at[2]:at[3]], text[at[4]:at[5]]})
		}
	}
	return slots
}

// swallowsWhatFollows reports whether text leaves open a fence or an element
// that would hide whatever is put after it.
func swallowsWhatFollows(text string) bool {
	lower := strings.ToLower(text)
	return strings.Count(lower, "<details") > strings.Count(lower, "</details") || markdown.Unfinished(text)
}
