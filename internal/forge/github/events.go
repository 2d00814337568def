package github

import (
	"slices"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/marker"
)

func (n *itemNode) events() []forge.Event {
	var events []forge.Event
	for _, comment := range n.Comments.entries() {
		events = append(events, comment.event(forge.Commented))
	}
	events = append(events, n.reviewEvents()...)
	for _, push := range n.ForcePushes.entries() {
		events = append(events, forge.Event{Kind: forge.ForcePushed, Actor: push.Actor.actor(), At: push.CreatedAt})
	}
	// GitHub does not say when a commit was pushed, and a commit's date is whatever its author claims.
	if tip := n.tip(); tip != nil && n.State == "OPEN" && tip.CommittedDate.After(n.CreatedAt) && !tip.CommittedDate.After(n.UpdatedAt) {
		events = append(events, forge.Event{Kind: forge.Pushed, Actor: n.Author.actor(), At: tip.CommittedDate.UTC()})
	}
	slices.SortStableFunc(events, func(a, b forge.Event) int { return a.At.Compare(b.At) })
	return events
}

// reviewEvents spreads a marker between a review and its comments. A reply in a
// thread is wrapped in a review without text, which is as marked as the reply.
func (n *itemNode) reviewEvents() []forge.Event {
	reviews := submitted(n.Reviews)
	marked, wrapsMarked := map[string]bool{}, map[string]bool{}
	for _, review := range reviews {
		marked[review.ID] = marker.Has(review.Body)
	}
	var inline, events []forge.Event
	for _, thread := range n.ReviewThreads.entries() {
		for _, comment := range submitted(thread.Comments) {
			event, review := comment.event(forge.LineCommented), comment.PullRequestReview.ID
			event.Marked = event.Marked || marked[review]
			wrapsMarked[review] = wrapsMarked[review] || event.Marked
			inline = append(inline, event)
		}
	}
	for _, review := range reviews {
		event := review.event(forge.Reviewed)
		event.Verdict, event.SHA = review.review().Verdict, review.Commit.Oid
		event.Marked = event.Marked || review.Body == "" && event.Verdict == forge.VerdictComment && wrapsMarked[review.ID]
		events = append(events, event)
	}
	return append(events, inline...)
}
