// Package backtest replays the live scorers over a repository's history, each
// pull request as of the moment it was opened, and compares what they would have
// said with what happened.
package backtest

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"gh-prgenie/agents/trust"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/figure"
	"gh-prgenie/internal/forge"
)

const (
	// warmUp is how many of the oldest pull requests are history only. A short
	// history gives up half of itself.
	warmUp = 100
	// fewCases is the number of cases below which a figure is mostly chance.
	fewCases = 50
)

// Report is the outcome of a replay.
type Report struct {
	// Pulls counts the pull requests read, and Replayed those after the warm-up.
	Pulls    int `json:"pulls"`
	Replayed int `json:"replayed"`
	// From and To are when the first and the last replayed one were opened.
	From      time.Time      `json:"from,omitzero"`
	To        time.Time      `json:"to,omitzero"`
	Reviewers ReviewerReport `json:"reviewers"`
	Trust     TrustReport    `json:"trust"`
	// Explanation says in plain words what the figures mean, a paragraph each.
	Explanation []string `json:"explanation"`
}

// Run replays pull requests, open or not and in any order, with the default
// branch's commits, newest first. It fails only when ctx ends.
func Run(ctx context.Context, pulls []forge.Pull, commits []forge.Commit, settings config.Settings) (Report, error) {
	all := make([]*forge.Pull, len(pulls))
	for i := range pulls {
		all[i] = &pulls[i]
	}
	trust.SortNewest(all)
	replayed := all[:len(all)-min(warmUp, len(all)/2)]
	report := Report{Pulls: len(all), Replayed: len(replayed)}
	if len(replayed) > 0 {
		report.From, report.To = replayed[len(replayed)-1].CreatedAt, replayed[0].CreatedAt
	}
	suggesting := newReviewerReplay(all, commits, settings.Reviewers.Conflicts, report.To)
	trusting := newTrustReplay(all, settings.Trust.HighThreshold)
	for _, pull := range slices.Backward(replayed) {
		if err := ctx.Err(); err != nil {
			return Report{}, fmt.Errorf("replay the history: %w", err)
		}
		suggesting.add(pull)
		trusting.add(pull)
	}
	report.Reviewers, report.Trust = suggesting.report(), trusting.report()
	report.Explanation = report.explain()
	return report, nil
}

func (r Report) explain() []string {
	if r.Replayed == 0 {
		return []string{"This repository has no pull requests to replay."}
	}
	return []string{
		fmt.Sprintf("Replayed %s, each knowing only what had happened before it was opened. The oldest %d served as history only.",
			figure.Count(r.Replayed, "pull request"), r.Pulls-r.Replayed),
		r.Reviewers.explain(),
		r.Trust.explain(),
	}
}

func sentences(cases int, parts ...string) string {
	if cases < fewCases {
		parts = append(parts, "With so few cases, these figures are mostly chance.")
	}
	return strings.Join(parts, " ")
}

func round(x float64) float64 { return math.Round(x*1e4) / 1e4 }
