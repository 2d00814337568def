package forge

import "time"

// Ghost is the login shown for a deleted account.
const Ghost = "ghost"

// Actor is an account. It has no name, company, location, picture or
// followers, so no score can depend on them.
type Actor struct {
	// Login is [Ghost] for a deleted account and ends in "[bot]" for an App.
	Login string `json:"login"`
	Bot   bool   `json:"bot,omitempty"`
}

// IsPerson reports whether a human still stands behind the account.
func (a Actor) IsPerson() bool { return !a.Bot && a.Login != "" && a.Login != Ghost }

// State says whether an item is open, and if not, how it ended.
type State string

// The states of an item. Only a pull request can be merged.
const (
	Open   State = "open"
	Closed State = "closed"
	Merged State = "merged"
)

// Item is what pull requests and issues have in common.
type Item struct {
	Number    int       `json:"number"`
	Title     string    `json:"title"`
	Body      string    `json:"body,omitempty"`
	URL       string    `json:"url"`
	Author    Actor     `json:"author"`
	State     State     `json:"state"`
	Labels    []string  `json:"labels,omitempty"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
	// ClosedAt is when the item was merged or closed, and zero while it is open.
	ClosedAt time.Time `json:"closed_at,omitzero"`
	// Events is who did what and when, oldest first.
	Events []Event `json:"events,omitempty"`
}

// Issue is an issue. Its events are all of its comments, however many.
type Issue struct {
	Item
	// Reactions counts the reactions to the opening post.
	Reactions int `json:"reactions,omitempty"`
}

// Pull is a pull request.
type Pull struct {
	Item
	// AuthorSince is when the author's account was made, or zero if unknown.
	AuthorSince time.Time `json:"author_since,omitzero"`
	Draft       bool      `json:"draft,omitempty"`
	MergedBy    Actor     `json:"merged_by,omitzero"`
	BaseRef     string    `json:"base_ref"`
	BaseSHA     string    `json:"base_sha"`
	HeadRef     string    `json:"head_ref"`
	HeadSHA     string    `json:"head_sha"`
	// FromFork reports whether the head branch lives in another repository.
	FromFork     bool `json:"from_fork,omitempty"`
	Additions    int  `json:"additions"`
	Deletions    int  `json:"deletions"`
	ChangedFiles int  `json:"changed_files"`
	// Files is shorter than ChangedFiles where the forge stops listing.
	Files []FileChange `json:"files,omitempty"`
	// Requested holds the logins and "org/team" names asked for a review.
	Requested []string `json:"requested,omitempty"`
	// Closes lists this repository's issues that merging would close.
	Closes []int `json:"closes,omitempty"`
	Health
}

// Lines returns the number of changed lines.
func (p Pull) Lines() int { return p.Additions + p.Deletions }

// Health is the part of a pull request that changes without moving UpdatedAt.
type Health struct {
	Mergeable Mergeable `json:"mergeable,omitempty"`
	// Checks are the head commit's, PRGenie's own ([CheckName]) among them.
	Checks []Check `json:"checks,omitempty"`
}

// Mergeable says whether a pull request is free of conflicts.
type Mergeable string

// A forge works out conflicts on demand, so the answer can be unknown.
const (
	MergeUnknown  Mergeable = ""
	MergeClean    Mergeable = "clean"
	MergeConflict Mergeable = "conflict"
)

// CheckName is the name of PRGenie's own check or status.
const CheckName = "PRGenie"

// Check is one CI result.
type Check struct {
	Name  string     `json:"name"`
	State CheckState `json:"state"`
	// Title is the one-line description.
	Title string `json:"title,omitempty"`
	URL   string `json:"url,omitempty"`
}

// CheckState is the outcome of a check. Neutral and skipped ones count as passed.
type CheckState string

// The outcomes of a check.
const (
	CheckPending CheckState = "pending"
	CheckPassed  CheckState = "success"
	CheckFailed  CheckState = "failure"
)

// Event is one act on an item, without its text.
type Event struct {
	Kind  EventKind `json:"kind"`
	Actor Actor     `json:"actor"`
	At    time.Time `json:"at"`
	// Verdict is set for a review.
	Verdict Verdict `json:"verdict,omitempty"`
	// SHA is the commit that a review was made on.
	SHA string `json:"sha,omitempty"`
	// Marked reports that the text opened with PRGenie's marker, or belongs to
	// a review that did. Anyone can type a marker, so the actor matters too.
	Marked bool `json:"marked,omitempty"`
}

// EventKind tells events apart.
type EventKind string

// The kinds of event. Reviews that are still pending are left out.
const (
	Commented     EventKind = "comment"
	Reviewed      EventKind = "review"
	LineCommented EventKind = "review_comment"
	Pushed        EventKind = "push"
	ForcePushed   EventKind = "force_push"
)

// Verdict is the conclusion of a review that was read from a forge.
type Verdict string

// The verdicts that people give. PRGenie's own reviews cannot approve: see [NewReview].
const (
	VerdictComment   Verdict = "commented"
	VerdictApproved  Verdict = "approved"
	VerdictChanges   Verdict = "changes_requested"
	VerdictDismissed Verdict = "dismissed"
)
