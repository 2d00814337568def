// Package sample builds invented pull requests, issues and commits for tests.
// Times are in days before [Now], so a history reads like a story.
package sample

import (
	"strings"
	"time"

	"gh-prgenie/internal/forge"
)

// Now is the moment that samples are dated from.
func Now() time.Time { return time.Date(2026, time.June, 1, 12, 0, 0, 0, time.UTC) }

// Ago returns the moment so many days before [Now].
func Ago(days float64) time.Time { return Now().Add(-time.Duration(days * float64(24*time.Hour))) }

// Actor returns the account with a login, which is a bot if it ends in "[bot]".
func Actor(login string) forge.Actor {
	return forge.Actor{Login: login, Bot: strings.HasSuffix(login, "[bot]")}
}

// Event returns an act that is not a review.
func Event(kind forge.EventKind, login string, daysAgo float64) forge.Event {
	return forge.Event{Kind: kind, Actor: Actor(login), At: Ago(daysAgo)}
}

// Comment returns a comment in the conversation.
func Comment(login string, daysAgo float64) forge.Event {
	return Event(forge.Commented, login, daysAgo)
}

// Review returns a submitted review.
func Review(verdict forge.Verdict, login string, daysAgo float64) forge.Event {
	event := Event(forge.Reviewed, login, daysAgo)
	event.Verdict = verdict
	return event
}

// Issue returns an open issue.
func Issue(number int, author string, daysAgo float64, events ...forge.Event) forge.Issue {
	return forge.Issue{Number: number, Author: Actor(author), State: forge.Open, CreatedAt: Ago(daysAgo), Events: events}
}

// Pull returns an open pull request that changes the space-separated paths.
func Pull(number int, author string, daysAgo float64, paths string, events ...forge.Event) forge.Pull {
	pull := forge.Pull{Item: Issue(number, author, daysAgo, events...).Item}
	for path := range strings.FieldsSeq(paths) {
		pull.Files = append(pull.Files, forge.FileChange{Path: path})
	}
	pull.ChangedFiles = len(pull.Files)
	return pull
}

// Decided returns the pull request as merged or closed.
func Decided(state forge.State, daysAgo float64, pull forge.Pull) forge.Pull {
	pull.State, pull.ClosedAt = state, Ago(daysAgo)
	return pull
}

// Commit returns a commit to the space-separated paths.
func Commit(author string, daysAgo float64, paths string) forge.Commit {
	return forge.Commit{Author: Actor(author), At: Ago(daysAgo), Paths: strings.Fields(paths)}
}
