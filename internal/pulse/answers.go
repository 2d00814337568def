package pulse

import (
	"math"
	"slices"
	"time"

	"gh-prgenie/internal/figure"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/logins"
)

// addAnswers fills in FirstResponse and NeverAnswered. Bots and open drafts wait for nobody.
func (h *Health) addAnswers(entries []*entry, maintainers logins.Set) {
	var waits ByKind[[]time.Duration]
	h.NeverAnswered.Oldest = []Unanswered{}
	for _, e := range entries {
		if e.Author.Bot {
			continue
		}
		inPeriod := !e.CreatedAt.Before(h.Since)
		at, answered := e.firstAnswer(maintainers)
		switch {
		case answered && inPeriod:
			*waits.of(e) = append(*waits.of(e), max(0, at.Sub(e.CreatedAt)))
		case !answered && e.State == forge.Open && (e.pull == nil || !e.pull.Draft):
			h.NeverAnswered.add(e)
			if inPeriod {
				h.FirstResponse.of(e).Waiting++
			}
		}
	}
	h.FirstResponse.Pulls.setTimes(waits.Pulls)
	h.FirstResponse.Issues.setTimes(waits.Issues)
}

// firstAnswer returns when a maintainer other than the author first commented,
// reviewed or merged.
func (e *entry) firstAnswer(maintainers logins.Set) (time.Time, bool) {
	answers := func(actor forge.Actor) bool {
		return actor.IsPerson() && actor.Login != e.Author.Login && maintainers.Has(actor.Login)
	}
	at, answered := time.Time{}, false
	if e.pull != nil && e.State == forge.Merged && answers(e.pull.MergedBy) {
		at, answered = e.ClosedAt, true
	}
	for _, event := range e.Events {
		if event.Kind != forge.Pushed && answers(event.Actor) && (!answered || event.At.Before(at)) {
			return event.At, true
		}
	}
	return at, answered
}

func (n *NeverAnswered) add(e *entry) {
	*n.of(e)++
	if len(n.Oldest) < oldestListed {
		n.Oldest = append(n.Oldest, Unanswered{e.Number, e.Title, e.URL, e.pull != nil, e.CreatedAt})
	}
}

func (r *Response) setTimes(waits []time.Duration) {
	if len(waits) == 0 {
		return
	}
	slices.Sort(waits)
	hours := func(d time.Duration) float64 { return math.Round(d.Hours()*10) / 10 }
	r.Answered = len(waits)
	r.MedianHours = hours(figure.Median(waits))
	r.P90Hours = hours(waits[(9*len(waits)+9)/10-1])
}
