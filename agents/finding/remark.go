package finding

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A model with nothing to list often lists that instead.
var nothing = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^[\s.*-]*(|no|none( \w+)?|nothing( to \w+| found)?|n/?a|null|false|not applicable|` +
		`(there (are|is) )?no ([\w-]+ ){0,3}(concerns?|issues?|risks?|problems?|vulnerabilit(y|ies)|impact|implications)` +
		`( (were|was|are|have been))?( (found|identified|detected|seen|noted|introduced|apparent))?( in (this|the) [\w ]+)?)[\s.!]*$`)
})

// Remarks tidies a model's list of short remarks, such as concerns. Each ends
// up on one line, and at most limit are kept, none of them [Unfit], repeated or
// just a way of saying "none".
func Remarks(texts []string, limit int) []string {
	kept := []string{}
	for _, text := range texts {
		text = strings.Join(strings.Fields(text), " ")
		for _, bullet := range []string{"- ", "* ", "[ ] ", "[x] "} {
			text = strings.TrimPrefix(text, bullet)
		}
		repeated := slices.ContainsFunc(kept, func(k string) bool { return strings.EqualFold(k, text) })
		if len(kept) < limit && !repeated && !nothing().MatchString(text) && !Unfit(text) {
			kept = append(kept, text)
		}
	}
	return kept
}
