// Package risk warns about what a pull request touches, how large it is and
// how little is known of its author. It does not forecast the effort of a review.
package risk

import (
	"fmt"
	"strings"

	"gh-prgenie/agents/trust"
	"gh-prgenie/internal/figure"
	"gh-prgenie/internal/forge"
)

// Level is a risk level.
type Level string

// The levels, lowest first.
const (
	Low      Level = "low"
	Medium   Level = "medium"
	High     Level = "high"
	Critical Level = "critical"
)

// Points are hundredths of the score, so that sums land on thresholds exactly.
const (
	sensitivePoints = 40
	sizePoints      = 20
	newPoints       = 30
	flaggedPoints   = 50

	largeLines = 500
	hugeLines  = 1000
	pathsNamed = 3
)

// Result is a pull request's risk with its reasons. Only its [Result.Public]
// view may reach a post or a prompt.
type Result struct {
	Level Level   `json:"level"`
	Score float64 `json:"score"`
	// Escalate marks a high or critical change by a new or flagged author.
	Escalate bool     `json:"escalate"`
	Reasons  []string `json:"reasons"`
	// Provisional reports that the author's band is unknown, so the level may rise.
	Provisional bool `json:"provisional,omitempty"`
	// Sensitive lists the sensitive paths among the changed ones.
	Sensitive []string `json:"sensitive,omitempty"`
	Lines     int      `json:"lines"`
	// Unlisted counts the changed files whose paths could not be checked.
	Unlisted int `json:"unlisted,omitempty"`
	// Band is the author's trust band without the user's override.
	Band trust.Level `json:"band"`
}

// Change is what the score knows of a pull request. It names nobody.
type Change struct {
	Files []forge.FileChange
	// Unlisted counts the changed files that the forge did not name.
	Unlisted int
	Lines    int
}

// Assess scores a change by an author with the given trust.
func Assess(change Change, author trust.Result, sensitive func(path string) bool) Result {
	result := Result{Lines: change.Lines, Unlisted: change.Unlisted, Band: author.Public(true).Level}
	for _, file := range change.Files {
		for _, path := range []string{file.Path, file.OldPath} {
			if path != "" && sensitive(path) {
				result.Sensitive = append(result.Sensitive, path)
				break
			}
		}
	}
	return result.scored(author.Level, true)
}

// Public returns what a post or a prompt may know. The user's override is never
// part of it. Unless trustAutoLabel is set, a flagged author counts as a new one
// and no reason speaks of the author.
func (r Result) Public(trustAutoLabel bool) Result {
	r.Band = trust.Result{Level: r.Band}.Public(trustAutoLabel).Level
	return r.scored(r.Band, trustAutoLabel)
}

// Label returns the level's label, or "" while the level is provisional.
func (r Result) Label() string {
	if r.Provisional || r.Level == "" {
		return ""
	}
	return "risk:" + string(r.Level)
}

func (r Result) scored(band trust.Level, nameBand bool) Result {
	points, reasons := r.changePoints()
	author := authorPoints(band)
	r.Provisional = band == trust.Unknown
	switch {
	case nameBand && author > 0:
		reasons = append(reasons, fmt.Sprintf("the author's trust is %s (+%.1f)", band, float64(author)/100))
	case nameBand && r.Provisional:
		reasons = append(reasons, "may rise once the author's history has loaded")
	}
	points = min(100, points+author)
	r.Level, r.Score, r.Reasons = levelOf(points), float64(points)/100, reasons
	r.Escalate = author > 0 && (r.Level == High || r.Level == Critical)
	return r
}

func (r Result) changePoints() (points int, reasons []string) {
	add := func(n int, reason string) {
		points += n
		reasons = append(reasons, fmt.Sprintf("%s (+%.1f)", reason, float64(n)/100))
	}
	if n := len(r.Sensitive); n > pathsNamed {
		add(sensitivePoints, fmt.Sprintf("touches sensitive paths: %s and %d more", strings.Join(r.Sensitive[:pathsNamed], ", "), n-pathsNamed))
	} else if n > 0 {
		add(sensitivePoints, "touches sensitive paths: "+strings.Join(r.Sensitive, ", "))
	}
	if r.Lines > hugeLines {
		add(2*sizePoints, fmt.Sprintf("changes %d lines, more than %d", r.Lines, hugeLines))
	} else if r.Lines > largeLines {
		add(sizePoints, fmt.Sprintf("changes %d lines, more than %d", r.Lines, largeLines))
	}
	if points == 0 {
		reasons = []string{fmt.Sprintf("no sensitive path, and no more than %d changed lines", largeLines)}
	}
	if r.Unlisted > 0 {
		reasons = append(reasons, figure.Count(r.Unlisted, "more changed file")+" could not be listed or checked")
	}
	return points, reasons
}

func authorPoints(band trust.Level) int {
	switch band {
	case trust.New:
		return newPoints
	case trust.Flagged:
		return flaggedPoints
	default:
		return 0
	}
}

func levelOf(points int) Level {
	switch {
	case points >= 80:
		return Critical
	case points >= 50:
		return High
	case points >= 25:
		return Medium
	default:
		return Low
	}
}
