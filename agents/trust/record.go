package trust

import (
	"cmp"
	"slices"
	"time"

	"gh-prgenie/internal/forge"
)

// Window is how many of an author's pull requests a record covers.
const Window = 20

// Record is an author's conduct in one repository, with nothing that identifies them.
type Record struct {
	// Decided counts the newest pull requests that are no longer open, and
	// Merged those of them that were merged.
	Decided, Merged int
	// Waits are how long each answered review waited for the author.
	Waits []time.Duration
	// ChangeRequests counts other people's requests for changes, and Resolved
	// those that ended in a merge or in that reviewer's approval.
	ChangeRequests, Resolved int
	// AccountAge is zero when it is not known.
	AccountAge time.Duration
}

// SortNewest puts the most recently opened pull request first.
func SortNewest(pulls []*forge.Pull) {
	slices.SortFunc(pulls, func(a, b *forge.Pull) int {
		return cmp.Or(b.CreatedAt.Compare(a.CreatedAt), b.Number-a.Number)
	})
}

// NewRecord sums up one author's pull requests, open or not, in the order of
// [SortNewest]. It leaves out the one numbered atHand.
func NewRecord(newest []*forge.Pull, atHand int) Record {
	var record Record
	seen := 0
	for _, pull := range newest {
		if record.Decided == Window {
			break
		}
		if pull.Number == atHand {
			continue
		}
		if seen++; seen <= Window {
			record.addWaits(pull)
			record.addChangeRequests(pull)
		}
		if pull.State != forge.Open {
			record.Decided++
		}
		if pull.State == forge.Merged {
			record.Merged++
		}
	}
	return record
}

func (r *Record) addWaits(pull *forge.Pull) {
	var asked time.Time
	for _, event := range pull.Events {
		switch {
		case event.Actor.Login == pull.Author.Login:
			// A plain push is dated by its commit, which the author can set at will.
			if !asked.IsZero() && event.Kind != forge.Pushed && event.At.After(asked) {
				r.Waits = append(r.Waits, event.At.Sub(asked))
				asked = time.Time{}
			}
		case asked.IsZero() && event.Actor.IsPerson() && wantsAnswer(event):
			asked = event.At
		}
	}
}

func wantsAnswer(event forge.Event) bool {
	return event.Kind == forge.LineCommented || event.Kind == forge.Reviewed && event.Verdict != forge.VerdictApproved
}

func (r *Record) addChangeRequests(pull *forge.Pull) {
	for i, event := range pull.Events {
		if event.Verdict != forge.VerdictChanges || !event.Actor.IsPerson() || event.Actor.Login == pull.Author.Login {
			continue
		}
		r.ChangeRequests++
		approves := func(later forge.Event) bool {
			return later.Verdict == forge.VerdictApproved && later.Actor.Login == event.Actor.Login
		}
		if pull.State == forge.Merged || slices.ContainsFunc(pull.Events[i+1:], approves) {
			r.Resolved++
		}
	}
}
