package persona

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/llm"
	"gh-prgenie/internal/marker"
)

const (
	// A comment gets its share of the budget, within what it takes to hear its voice.
	leastCommentTokens, mostCommentTokens = 20, 150
	// headingTokens is room for the heading of every verdict.
	headingTokens = 60
)

// sample is a review reduced to its author's own words.
type sample struct {
	review   forge.PastReview
	comments []string
}

// ownReviews returns the newest reviews that login wrote. Those that PRGenie
// posted under that login are left out, or it would learn from itself.
func ownReviews(login string, reviews []forge.PastReview) []forge.PastReview {
	var own []forge.PastReview
	for _, review := range reviews {
		if strings.EqualFold(review.Author.Login, login) && !marker.Has(review.Body) {
			review.Inline = slices.DeleteFunc(slices.Clone(review.Inline), func(c forge.Comment) bool { return marker.Has(c.Body) })
			own = append(own, review)
		}
	}
	slices.SortStableFunc(own, func(a, b forge.PastReview) int { return b.At.Compare(a.At) })
	return own[:min(len(own), MaxReviews)]
}

func averageComments(reviews []forge.PastReview) float64 {
	pulls, comments := map[int]bool{}, 0
	for _, review := range reviews {
		pulls[review.Number] = true
		comments += len(review.Inline)
	}
	return math.Round(10*float64(comments)/float64(max(1, len(pulls)))) / 10
}

func samplesOf(reviews []forge.PastReview) []sample {
	samples := make([]sample, len(reviews))
	for i, review := range reviews {
		samples[i].review = review
		for _, comment := range append([]forge.Comment{review.Comment}, review.Inline...) {
			if words := ownWords(comment.Body); words != "" {
				samples[i].comments = append(samples[i].comments, words)
			}
		}
	}
	return samples
}

// ownWords returns a comment on one line, without quotations and blocks of code.
func ownWords(body string) string {
	var kept []string
	fenced := false
	for line := range strings.Lines(body) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "```"), strings.HasPrefix(line, "~~~"):
			fenced = !fenced
		case !fenced && !strings.HasPrefix(line, ">"):
			kept = append(kept, line)
		}
	}
	return oneLine(strings.Join(kept, " "))
}

// pack writes the samples within a budget, grouped by verdict, and counts the
// reviews that it holds. Every review gives its first comment before any gives
// its second, so that one long review cannot crowd out the rest.
func pack(samples []sample, budget int) (text string, read int) {
	reviews, comments := map[forge.Verdict]int{}, map[forge.Verdict]string{}
	budget -= headingTokens
	limit := min(max(budget/max(len(samples), 1), leastCommentTokens), mostCommentTokens)
	for depth, grew := 0, true; grew; depth++ {
		grew = false
		for _, s := range samples {
			var line string
			if depth < len(s.comments) {
				line = llm.Clip("- "+s.comments[depth], limit-1) + "\n"
			}
			cost := llm.Tokens(line)
			if cost > budget {
				continue
			}
			budget, grew = budget-cost, grew || line != ""
			comments[s.review.Verdict] += line
			if depth == 0 {
				reviews[s.review.Verdict]++
				read++
			}
		}
	}
	for _, verdict := range slices.Sorted(maps.Keys(reviews)) {
		text += fmt.Sprintf("From %d reviews (%s):\n%s", reviews[verdict], strings.ReplaceAll(string(verdict), "_", " "), comments[verdict])
	}
	return strings.TrimSpace(text), read
}

// verbatim keeps the phrases that are whole words of some comment, spelt as they
// are there and linked to the newest review that has them.
func verbatim(phrases []string, samples []sample) []Phrase {
	kept := []Phrase{}
	for _, text := range phrases {
		phrase, found := locate(strings.Trim(text, `"“” `), samples)
		if found && !slices.Contains(kept, phrase) {
			kept = append(kept, phrase)
		}
	}
	return kept
}

func locate(text string, samples []sample) (Phrase, bool) {
	pattern, err := regexp.Compile(`(?i)(?:^|[^\pL\pN])(` + regexp.QuoteMeta(text) + `)(?:[^\pL\pN]|$)`)
	if err != nil || text == "" {
		return Phrase{}, false
	}
	for _, s := range samples {
		for _, comment := range s.comments {
			if match := pattern.FindStringSubmatch(comment); match != nil {
				return Phrase{Text: match[1], URL: s.review.URL, Number: s.review.Number}, true
			}
		}
	}
	return Phrase{}, false
}
