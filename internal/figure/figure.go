// Package figure rounds, summarises and words the numbers behind the scores.
package figure

import (
	"math"
	"slices"
	"strconv"
	"time"
)

// Day and Year are the units that the scores count ages in.
const (
	Day  = 24 * time.Hour
	Year = 365 * Day
)

// Round keeps nine decimals, so that a sum which lands on a threshold reaches
// it and equal scores tie.
func Round(x float64) float64 { return math.Round(x*1e9) / 1e9 }

// Days returns a duration in fractional days, and 0 for a negative one.
func Days(d time.Duration) float64 { return max(0, d.Hours()/24) }

// Share returns part over whole, and 0 when there is no whole.
func Share(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

// Median returns the middle duration, and 0 when there is none.
func Median(durations []time.Duration) time.Duration {
	if len(durations) == 0 {
		return 0
	}
	sorted := slices.Clone(durations)
	slices.Sort(sorted)
	low, high := sorted[(len(sorted)-1)/2], sorted[len(sorted)/2]
	return low + (high-low)/2
}

// Count words a number of things whose plural ends in "s": "1 file", "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Span words a duration in whole units: "5 hours", "12 days", "3 years".
func Span(d time.Duration) string {
	switch {
	case d < time.Hour:
		return "under an hour"
	case d < 2*Day:
		return Count(int(d/time.Hour), "hour")
	case d < 2*Year:
		return Count(int(d/Day), "day")
	default:
		return Count(int(d/Year), "year")
	}
}
