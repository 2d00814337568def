package cluster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gh-prgenie/internal/llm"
)

const (
	maxLines      = 10
	titleTokens   = 50
	excerptTokens = 80
	// copyOverlap is the share of words from which two lines say the same.
	copyOverlap = 0.85
)

// exhibit is one cluster as the model sees it.
type exhibit struct {
	id     int
	demand float64
	lines  []line
}

// line is an issue, standing for its near-copies too, so that forty reports of
// one crash cost no more tokens than one.
type line struct {
	numbers []int
	text    string
	words   []string
}

// exhibits returns the clusters that await the model, the most wanted first. A
// confirmed one shows a few of its members before the newcomers.
func exhibits(s State, open map[int]Issue) []exhibit {
	var all []exhibit
	for _, c := range s.Clusters {
		if len(c.undecided()) == 0 {
			continue
		}
		e, numbers := exhibit{id: c.ID}, c.Issues
		if c.Confirmed {
			numbers = slices.Concat(c.Issues[:min(exemplars, len(c.Issues))], c.Pending)
		}
		for _, number := range numbers {
			if issue, ok := open[number]; ok {
				e.show(issue)
			}
		}
		all = append(all, e)
	}
	slices.SortStableFunc(all, func(a, b exhibit) int { return cmp.Compare(b.demand, a.demand) })
	return all
}

func (e *exhibit) show(issue Issue) {
	e.demand += issue.Demand
	text := llm.Clip(strings.Join(strings.Fields(issue.Title), " "), titleTokens)
	if excerpt := excerpt(issue.Body); excerpt != "" {
		text += " | " + excerpt
	}
	l := line{numbers: []int{issue.Number}, text: text, words: slices.Compact(slices.Sorted(slices.Values(words(text))))}
	if i := slices.IndexFunc(e.lines, l.copies); i >= 0 {
		e.lines[i].numbers = append(e.lines[i].numbers, issue.Number)
	} else if len(e.lines) < maxLines {
		e.lines = append(e.lines, l)
	}
}

// excerpt returns the start of a body, led by its first error line, which may be
// all that two reports share.
func excerpt(body string) string {
	lines := prose(body)
	if i := slices.IndexFunc(lines, func(line string) bool { return errorLine(line) != nil }); i >= 0 {
		lines = slices.Concat([]string{llm.Clip(lines[i], excerptTokens/2)}, lines[:i], lines[i+1:])
	}
	return strings.Join(strings.Fields(llm.Clip(strings.Join(lines, " "), excerptTokens)), " ")
}

func (l line) copies(other line) bool {
	shared := 0
	for _, word := range l.words {
		if _, found := slices.BinarySearch(other.words, word); found {
			shared++
		}
	}
	return shared > 0 && float64(shared) >= copyOverlap*float64(max(len(l.words), len(other.words)))
}

func (e exhibit) text() string {
	var text strings.Builder
	for _, l := range e.lines {
		fmt.Fprintf(&text, "#%d", l.numbers[0])
		if copies := len(l.numbers) - 1; copies > 0 {
			fmt.Fprintf(&text, " (near-copies: %d)", copies)
		}
		fmt.Fprintf(&text, " %s\n", l.text)
	}
	return text.String()
}
