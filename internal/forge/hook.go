package forge

import "net/http"

// HookParser reads one forge's webhooks, given the delivery's headers and JSON
// payload. It reports false for a delivery that is another forge's.
type HookParser func(header http.Header, payload []byte) (Hook, bool, error)

// Hook is a webhook delivery. It is only a hint that something is worth fetching again.
type Hook struct {
	Delivery string   `json:"delivery"`
	Kind     HookKind `json:"kind"`
	// Repos has one entry, except for an installation.
	Repos  []Repo `json:"repos"`
	Number int    `json:"number,omitempty"`
	IsPull bool   `json:"is_pull,omitempty"`
	// Comment is set for [HookComment].
	Comment Comment `json:"comment,omitzero"`
	// Inline reports that the comment is in a review thread.
	Inline bool `json:"inline,omitempty"`
}

// HookKind says what a delivery announces.
type HookKind string

// The kinds of delivery.
const (
	// HookIgnored is a ping or an event that PRGenie has no use for.
	HookIgnored HookKind = ""
	// HookOpened is an item opened, reopened or marked ready for review.
	HookOpened HookKind = "opened"
	HookPushed HookKind = "pushed"
	// HookComment is a new comment. An edited one is [HookChanged].
	HookComment HookKind = "comment"
	// HookReviewed is a review whose inline comments get no delivery of their own.
	HookReviewed  HookKind = "reviewed"
	HookChanged   HookKind = "changed"
	HookInstalled HookKind = "installed"
)
