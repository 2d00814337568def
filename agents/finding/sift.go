package finding

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"gh-prgenie/agents/brief"
	"gh-prgenie/internal/markdown"
)

var insult = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(stupid\w*|idiot\w*|moron\w*|incompeten\w+|clueless|pathetic|braindead|amateurish|` +
		`ridiculous|sloppy|crap(py)?|shit\w*|fuck\w*|wtf|sucks|` +
		`(is|just|total|utter|complete) (trash|rubbish|terrible|awful|horrible|dumb)|(code|patch|this) is garbage([.!,]|$)|` +
		`(terrible|awful|horrible|garbage|dumb) (code|patch|idea)|you('re| are) (lazy|dumb|careless)|` +
		`did you even|what were you thinking|learn (how )?to (code|program))(\b|\s|$)`)
})

// Harsh reports whether text, outside its code, has English words that a
// maintainer would not want to have said to a volunteer.
func Harsh(text string) bool { return insult().MatchString(markdown.WithoutCode(text)) }

// Unfit reports whether a model's prose is harsh or repeats its instructions.
func Unfit(text string) bool { return Harsh(text) || brief.Echoes(text) }

// Sift drops the findings that are empty, harsh, an echo of the prompt or on the
// same code as a graver one, and those for which refuse, if set, gives a reason.
func Sift(findings []Finding, refuse func(Finding) string) (kept []Finding, dropped []Dropped) {
	seen := map[string]bool{}
	for _, f := range sorted(findings) {
		var reason string
		switch {
		case !strings.ContainsFunc(f.Body, unicode.IsLetter):
			reason = "empty"
		case Harsh(f.Body):
			reason = "harsh"
		case brief.Echoes(f.Body + f.Quote + f.Suggestion):
			reason = "repeats the prompt"
		case seen[f.ID] || seen[f.Path+"\x00"+f.Body]:
			reason = "duplicate"
		case refuse != nil:
			reason = refuse(f)
		}
		if reason != "" {
			dropped = append(dropped, Dropped{f, reason})
			continue
		}
		seen[f.ID], seen[f.Path+"\x00"+f.Body] = true, true
		kept = append(kept, f)
	}
	return kept, dropped
}

// Best keeps the limit gravest findings, the gravest first.
func Best(findings []Finding, limit int) (kept []Finding, dropped []Dropped) {
	findings = sorted(findings)
	cut := min(limit, len(findings))
	for _, f := range findings[cut:] {
		dropped = append(dropped, Dropped{f, fmt.Sprintf("over the limit of %d", limit)})
	}
	return findings[:cut], dropped
}

func sorted(findings []Finding) []Finding {
	return slices.SortedStableFunc(slices.Values(findings), func(a, b Finding) int {
		return cmp.Or(cmp.Compare(b.Severity.Rank(), a.Severity.Rank()), cmp.Compare(b.Score, a.Score))
	})
}
