// Package trust scores an author by how their earlier pull requests in one
// repository went. The score is computed from a [Record], which does not say
// whose it is.
package trust

import (
	"fmt"
	"time"

	"gh-prgenie/internal/figure"
)

// Level is a trust band.
type Level string

// The bands. Unknown stands in until the author's history has loaded.
const (
	Unknown Level = "unknown"
	Flagged Level = "flagged"
	New     Level = "new"
	Medium  Level = "medium"
	High    Level = "high"
	Bot     Level = "bot"
)

// MediumThreshold is the score below which a long enough record is flagged.
const MediumThreshold = 0.45

const (
	// minDecided keeps a short record from earning the strongest bands.
	minDecided   = 5
	minMergeRate = 0.30
)

// Result is an author's band with its reasons. Only its [Result.Public] view
// may reach a post or a prompt.
type Result struct {
	Level   Level    `json:"level"`
	Score   float64  `json:"score"`
	Reasons []string `json:"reasons"`
	// Earned is the band that the user's override replaced, if there is one.
	// The first reason is then the override's.
	Earned Level `json:"earned,omitempty"`
}

// Public returns what a post or a prompt may know. The user's override is never
// part of it. Unless autoLabel is set, flagged reads as new, and there is no
// score and no reason.
func (r Result) Public(autoLabel bool) Result {
	if r.Earned != "" {
		r = Result{Level: r.Earned, Score: r.Score, Reasons: r.Reasons[min(1, len(r.Reasons)):]}
	}
	if autoLabel {
		return r
	}
	if r.Level == Flagged {
		r.Level = New
	}
	return Result{Level: r.Level, Reasons: []string{}}
}

// Override returns the result with a band that the user chose in private.
func (r Result) Override(level Level) Result {
	r = r.Public(true)
	reason := fmt.Sprintf("you set this band in private; it would be %s", r.Level)
	return Result{Level: level, Score: r.Score, Reasons: append([]string{reason}, r.Reasons...), Earned: r.Level}
}

// Label returns the band's label, or "" for an unknown author and a bot.
func (r Result) Label() string {
	if r.Level == Unknown || r.Level == Bot || r.Level == "" {
		return ""
	}
	return "trust:" + string(r.Level)
}

// Terms are the four parts of the score, each from 0 to 1.
type Terms struct {
	Merging, Answering, Resolving, Age float64
}

// Score returns the weighted sum of the terms.
func (t Terms) Score() float64 {
	return figure.Round(0.40*t.Merging + 0.30*t.Answering + 0.20*t.Resolving + 0.10*t.Age)
}

// Promptness returns the term for answering a review after a wait: 1 within a day.
func Promptness(wait time.Duration) float64 { return 1 / max(1, figure.Days(wait)) }

// Score bands a record. High starts at highThreshold.
func Score(record Record, highThreshold float64) Result {
	terms := record.terms()
	result := Result{Score: terms.Score()}
	var verdict string
	switch enough := record.Decided >= minDecided; {
	case enough && figure.Round(terms.Merging) < minMergeRate:
		result.Level, verdict = Flagged, "few of their pull requests were merged"
	case enough && result.Score < MediumThreshold:
		result.Level, verdict = Flagged, fmt.Sprintf("score %.2f is below %.2f", result.Score, MediumThreshold)
	case record.Merged == 0:
		result.Level, verdict = New, "no merged pull request here yet"
	case !enough:
		result.Level, verdict = Medium, fmt.Sprintf("too few decided pull requests for another band: it takes %d", minDecided)
	case result.Score >= highThreshold:
		result.Level, verdict = High, fmt.Sprintf("score %.2f reaches %.2f", result.Score, highThreshold)
	default:
		result.Level, verdict = Medium, fmt.Sprintf("score %.2f is between %.2f and %.2f", result.Score, MediumThreshold, highThreshold)
	}
	result.Reasons = append([]string{verdict}, record.reasons()...)
	return result
}

// terms smooths the merge rate, and lets it stand in for any term without data.
func (r Record) terms() Terms {
	rate := figure.Share(r.Merged+1, r.Decided+2)
	terms := Terms{Merging: rate, Answering: rate, Resolving: rate, Age: rate}
	if len(r.Waits) > 0 {
		terms.Answering = Promptness(figure.Median(r.Waits))
	}
	if r.ChangeRequests > 0 {
		terms.Resolving = figure.Share(r.Resolved, r.ChangeRequests)
	}
	if r.AccountAge > 0 {
		terms.Age = min(1, figure.Days(r.AccountAge)/365)
	}
	return terms
}

func (r Record) reasons() []string {
	var reasons []string
	if r.Decided > 0 {
		reasons = append(reasons, fmt.Sprintf("%d merged of their last %s", r.Merged, figure.Count(r.Decided, "decided pull request")))
	}
	if len(r.Waits) > 0 {
		reasons = append(reasons, fmt.Sprintf("answers a review in %s (median of %d)", figure.Span(figure.Median(r.Waits)), len(r.Waits)))
	}
	if r.ChangeRequests > 0 {
		reasons = append(reasons, fmt.Sprintf("resolved %d of %s", r.Resolved, figure.Count(r.ChangeRequests, "change request")))
	}
	if r.AccountAge > 0 {
		reasons = append(reasons, "the account is "+figure.Span(r.AccountAge)+" old")
	}
	return reasons
}
