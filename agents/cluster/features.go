package cluster

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// What each kind of feature weighs, before its rarity is counted.
const (
	bodyWeight      = 1
	titleWeight     = 3
	ownWeight       = 2
	referenceWeight = 4
	errorWeight     = 8
)

// maxBody is how many bytes of an issue are read. Past that it is mostly log.
const maxBody = 4000

// features yields what two reports of one problem tend to share: words, the
// items that they refer to, and lines of error output.
func features(issue Issue) iter.Seq2[string, float64] {
	return func(yield func(string, float64) bool) {
		each := func(weight float64, features ...string) bool {
			return !slices.ContainsFunc(features, func(feature string) bool { return !yield(feature, weight) })
		}
		// An issue counts as referring to itself, so that it meets those that name it.
		if !each(titleWeight, words(issue.Title)...) || !each(ownWeight, "#"+strconv.Itoa(issue.Number)) {
			return
		}
		for _, line := range prose(issue.Body) {
			if !each(bodyWeight, words(line)...) || !each(referenceWeight, references(line)...) || !each(errorWeight, errorLine(line)...) {
				return
			}
		}
	}
}

// prose returns a body's lines without what an issue template puts into every
// report: comments, headings and checklists.
func prose(body string) []string {
	var text strings.Builder
	for body != "" && text.Len() < maxBody {
		before, rest, _ := strings.Cut(body, "<!--")
		text.WriteString(before[:min(len(before), maxBody-text.Len())])
		_, body, _ = strings.Cut(rest, "-->")
	}
	var lines []string
	for line := range strings.Lines(strings.ToValidUTF8(text.String(), "")) {
		line = strings.TrimSpace(line)
		heading := strings.HasPrefix(line, "#") && strings.HasPrefix(strings.TrimLeft(line, "#"), " ") ||
			strings.HasPrefix(line, "**") && strings.HasSuffix(line, "**")
		ticked := strings.HasPrefix(line, "- [x] ") || strings.HasPrefix(line, "- [X] ")
		if line != "" && !heading && !ticked && !strings.HasPrefix(line, "```") {
			lines = append(lines, line)
		}
	}
	return lines
}

// words returns the stems of the words that carry meaning. Links are left out:
// theirs are the same in every issue.
func words(text string) []string {
	var stems []string
	for field := range strings.FieldsSeq(strings.ToLower(text)) {
		if strings.Contains(field, "://") {
			continue
		}
		for word := range strings.FieldsFuncSeq(field, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			if len(word) > 2 && !isFiller(word) && strings.ContainsFunc(word, unicode.IsLetter) {
				stems = append(stems, stem(word))
			}
		}
	}
	return stems
}

func stem(word string) string {
	for _, ending := range [...]string{"ing", "ed", "es", "s", "e"} {
		if root, found := strings.CutSuffix(word, ending); found && len(root) > 2 {
			return root
		}
	}
	return word
}

func isFiller(word string) bool {
	switch word {
	case "the", "and", "for", "that", "this", "with", "are", "not", "but", "have", "has", "was", "were", "from", "when",
		"can", "could", "should", "would", "will", "you", "our", "its", "there", "which", "what", "how", "why", "does",
		"don", "also", "any", "all", "some", "into", "than", "then", "they", "them", "use", "using", "used", "add",
		"after", "about", "more", "only", "just", "like", "been", "please", "issue", "bug", "feature", "request":
		return true
	}
	return false
}

// references returns the items that a line names, as "#12", by number or by link.
func references(line string) []string {
	var found []string
	for _, lead := range [...]string{"#", "/issues/", "/pull/"} {
		for _, rest, ok := strings.Cut(line, lead); ok; _, rest, ok = strings.Cut(rest, lead) {
			digits := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))]
			// A stack trace numbers its frames "#0 0x55d3…".
			if digits != "" && !strings.HasPrefix(strings.TrimSpace(rest[len(digits):]), "0x") {
				found = append(found, "#"+digits)
			}
		}
	}
	return found
}

// errorLine returns, if the line reports an error, its message without the
// numbers and paths that differ from one machine to the next.
func errorLine(line string) []string {
	if !strings.Contains(line, ":") {
		return nil
	}
	line = strings.ToLower(line)
	for _, sign := range [...]string{"error:", "exception:", "panic:", "fatal:", "failed:", "warning:"} {
		if _, message, found := strings.Cut(line, sign); found {
			fixed := slices.DeleteFunc(strings.Fields(message), func(word string) bool { return strings.ContainsAny(word, `0123456789/\`) })
			if len(fixed) > 1 {
				return []string{sign + strings.Join(fixed, " ")}
			}
		}
	}
	return nil
}
