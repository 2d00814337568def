package backtest

import (
	"fmt"
	"slices"
	"time"

	"gh-prgenie/agents/reviewers"
	"gh-prgenie/internal/figure"
	"gh-prgenie/internal/forge"
)

// ReviewerReport compares suggested reviewers with those who did review.
type ReviewerReport struct {
	// Scored counts the replayed pull requests that someone reviewed.
	Scored int `json:"scored"`
	Accuracy
	// Baseline is file ownership alone.
	Baseline Accuracy `json:"baseline"`
}

// Accuracy is how well a ranking names the true reviewers. Each figure is from 0 to 1.
type Accuracy struct {
	// Top1 and Top3 are the shares with a true reviewer in the first one or three places.
	Top1 float64 `json:"top1"`
	Top3 float64 `json:"top3"`
	// MRR is the mean of 1 over the place of the first true reviewer.
	MRR float64 `json:"mrr"`
	// TopPerson is the share of first places that went to the most suggested person.
	TopPerson float64 `json:"top_person"`
}

type reviewerReplay struct {
	index          *reviewers.Index
	live, baseline hits
}

func newReviewerReplay(pulls []*forge.Pull, commits []forge.Commit, conflicts [][]string, end time.Time) *reviewerReplay {
	return &reviewerReplay{
		index: reviewers.NewIndex(reviewers.Facts{Pulls: pulls, Commits: commits, Conflicts: conflicts}, end),
		live:  hits{firsts: map[string]int{}}, baseline: hits{firsts: map[string]int{}},
	}
}

func (r *reviewerReplay) add(pull *forge.Pull) {
	truth := reviewers.Reviews(pull)
	if len(truth) == 0 {
		return
	}
	change := reviewers.ChangeOf(pull)
	r.live.add(r.index.Rank(change, pull.CreatedAt), truth)
	r.baseline.add(r.index.ByOwnership(change, pull.CreatedAt), truth)
}

func (r *reviewerReplay) report() ReviewerReport {
	return ReviewerReport{r.live.cases, r.live.accuracy(), r.baseline.accuracy()}
}

type hits struct {
	cases, top1, top3 int
	reciprocals       float64
	firsts            map[string]int
}

func (h *hits) add(ranking []reviewers.Candidate, truth []forge.Event) {
	h.cases++
	if len(ranking) > 0 {
		h.firsts[ranking[0].Login]++
	}
	place := 1 + slices.IndexFunc(ranking, func(c reviewers.Candidate) bool {
		return slices.ContainsFunc(truth, func(review forge.Event) bool { return review.Actor.Login == c.Login })
	})
	if place == 0 {
		return
	}
	h.reciprocals += 1 / float64(place)
	if place == 1 {
		h.top1++
	}
	if place <= 3 {
		h.top3++
	}
}

func (h *hits) accuracy() Accuracy {
	most := 0
	for _, n := range h.firsts {
		most = max(most, n)
	}
	share := func(n int) float64 { return round(figure.Share(n, h.cases)) }
	return Accuracy{share(h.top1), share(h.top3), round(h.reciprocals / float64(max(1, h.cases))), share(most)}
}

func (r ReviewerReport) explain() string {
	if r.Scored == 0 {
		return "Reviewers: none of them was reviewed, so there is nothing to compare suggestions with."
	}
	return sentences(r.Scored,
		fmt.Sprintf("Reviewers: of the %d that were reviewed, the first suggestion did review %.0f%% (top-1), and one of the first three %.0f%% (top-3).",
			r.Scored, 100*r.Top1, 100*r.Top3),
		fmt.Sprintf("File ownership alone, the baseline, gets %.0f%% and %.0f%%.", 100*r.Baseline.Top1, 100*r.Baseline.Top3),
		"MRR is 1 if a true reviewer always comes first, and 0.5 if always second.",
		fmt.Sprintf("One person got %.0f%% of the first places.", 100*r.TopPerson))
}
