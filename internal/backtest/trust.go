package backtest

import (
	"fmt"
	"slices"
	"sort"
	"time"

	"gh-prgenie/agents/trust"
	"gh-prgenie/internal/figure"
	"gh-prgenie/internal/forge"
)

// TrustReport compares authors' trust with how their pull requests ended.
type TrustReport struct {
	// Scored counts the replayed pull requests by people that are no longer open.
	Scored int `json:"scored"`
	Merged int `json:"merged"`
	Separation
	// Baseline is the naive reading of the same weights.
	Baseline Separation `json:"baseline"`
}

// Separation is how well a trust rule tells merged pull requests from closed ones.
type Separation struct {
	// AUC is the chance that a merged one scored above a closed one. It is 0.5
	// when there are not both kinds.
	AUC float64 `json:"auc"`
	// Flagged counts the pull requests whose author was flagged, and
	// FlaggedThenMerged those of them that were merged.
	Flagged           int `json:"flagged"`
	FlaggedThenMerged int `json:"flagged_then_merged"`
	// Bands are high, medium, new and flagged.
	Bands []Band `json:"bands"`
}

// Band counts the pull requests whose authors were in one band.
type Band struct {
	Level  trust.Level `json:"level"`
	Pulls  int         `json:"pulls"`
	Merged int         `json:"merged"`
}

type outcome struct {
	level  trust.Level
	score  float64
	merged bool
}

// trustReplay scores everyone by their record. Who was a maintainer or vouched
// for at the time is not known, and today's lists would leak the future.
type trustReplay struct {
	byAuthor       map[string][]*forge.Pull
	highThreshold  float64
	live, baseline []outcome
}

func newTrustReplay(newest []*forge.Pull, highThreshold float64) *trustReplay {
	r := &trustReplay{byAuthor: map[string][]*forge.Pull{}, highThreshold: highThreshold}
	for _, pull := range newest {
		r.byAuthor[pull.Author.Login] = append(r.byAuthor[pull.Author.Login], pull)
	}
	return r
}

func (r *trustReplay) add(pull *forge.Pull) {
	if !pull.Author.IsPerson() || pull.State == forge.Open {
		return
	}
	earlier := knownAt(r.byAuthor[pull.Author.Login], pull.CreatedAt)
	record := trust.NewRecord(earlier, pull.Number)
	// Every account counts as a year old, so the figures measure conduct alone.
	record.AccountAge = figure.Year
	live, naive := trust.Score(record, r.highThreshold), r.naive(earlier, record)
	merged := pull.State == forge.Merged
	r.live = append(r.live, outcome{live.Level, live.Score, merged})
	r.baseline = append(r.baseline, outcome{naive.Level, naive.Score, merged})
}

// knownAt winds an author's pull requests back to now, as many as a record needs.
func knownAt(newest []*forge.Pull, now time.Time) []*forge.Pull {
	var known []*forge.Pull
	first := sort.Search(len(newest), func(i int) bool { return newest[i].CreatedAt.Before(now) })
	for i, decided := first, 0; i < len(newest) && decided < trust.Window; i++ {
		then := *newest[i]
		then.Events = then.Events[:sort.Search(len(then.Events), func(i int) bool { return !then.Events[i].At.Before(now) })]
		if then.State != forge.Open && then.ClosedAt.Before(now) {
			decided++
		} else {
			then.State, then.ClosedAt, then.MergedBy = forge.Open, time.Time{}, forge.Actor{}
		}
		known = append(known, &then)
	}
	return known
}

// naive counts open pull requests as unmerged, takes the mean wait, gives the other
// terms full marks without data, and bands on the thresholds alone.
func (r *trustReplay) naive(earlier []*forge.Pull, record trust.Record) trust.Result {
	last := earlier[:min(len(earlier), trust.Window)]
	merged := slices.DeleteFunc(slices.Clone(last), func(p *forge.Pull) bool { return p.State != forge.Merged })
	terms := trust.Terms{Merging: figure.Share(len(merged), len(last)), Resolving: 1, Age: 1}
	var mean time.Duration
	for _, wait := range record.Waits {
		mean += wait / time.Duration(len(record.Waits))
	}
	terms.Answering = trust.Promptness(mean)
	if record.ChangeRequests > 0 {
		terms.Resolving = figure.Share(record.Resolved, record.ChangeRequests)
	}
	result := trust.Result{Level: trust.Flagged, Score: terms.Score()}
	switch {
	case len(earlier) == 0:
		result.Level = trust.New
	case result.Score >= r.highThreshold:
		result.Level = trust.High
	case result.Score >= trust.MediumThreshold:
		result.Level = trust.Medium
	}
	return result
}

func (r *trustReplay) report() TrustReport {
	report := TrustReport{Scored: len(r.live), Separation: separation(r.live), Baseline: separation(r.baseline)}
	for _, band := range report.Bands {
		report.Merged += band.Merged
	}
	return report
}

func separation(outcomes []outcome) Separation {
	bands := []Band{{Level: trust.High}, {Level: trust.Medium}, {Level: trust.New}, {Level: trust.Flagged}}
	var merged, closed []float64
	for _, o := range outcomes {
		band := &bands[slices.IndexFunc(bands, func(b Band) bool { return b.Level == o.level })]
		band.Pulls++
		if o.merged {
			band.Merged++
			merged = append(merged, o.score)
		} else {
			closed = append(closed, o.score)
		}
	}
	flagged := bands[len(bands)-1]
	return Separation{round(auc(merged, closed)), flagged.Pulls, flagged.Merged, bands}
}

// auc returns the share of pairs in which the positive scores higher, a tie counting half.
func auc(positives, negatives []float64) float64 {
	if len(positives) == 0 || len(negatives) == 0 {
		return 0.5
	}
	negatives = slices.Sorted(slices.Values(negatives))
	halves := 0
	for _, score := range positives {
		below, _ := slices.BinarySearch(negatives, score)
		halves += below + sort.Search(len(negatives), func(i int) bool { return negatives[i] > score })
	}
	return figure.Share(halves, 2*len(positives)*len(negatives))
}

func (r TrustReport) explain() string {
	if r.Merged == 0 || r.Merged == r.Scored {
		return "Trust: it takes both merged and unmerged pull requests by people to test the score, and these are not both here."
	}
	flags := "Nobody would have been flagged."
	if r.Flagged > 0 {
		flags = fmt.Sprintf("It would have flagged the author of %s, of which %d went on to be merged (baseline: %d of %d).",
			figure.Count(r.Flagged, "pull request"), r.FlaggedThenMerged, r.Baseline.FlaggedThenMerged, r.Baseline.Flagged)
	}
	return sentences(r.Scored,
		fmt.Sprintf("Trust: of %d decided pull requests, %d were merged.", r.Scored, r.Merged),
		fmt.Sprintf("Given a merged one and a closed one, the merged one's author had the higher score %.0f%% of the time (AUC); a coin gets 50%%, and the baseline, a naive reading of the same weights, %.0f%%.",
			100*r.AUC, 100*r.Baseline.AUC),
		flags)
}
