package forge

import "time"

// Detail is a pull request or an issue with everything said on it, oldest first.
type Detail struct {
	// Pull has only its Item set when the number is an issue's.
	Pull   Pull `json:"pull"`
	IsPull bool `json:"is_pull"`
	// DefaultHead is the default branch's commit, where a forge gives it at no extra cost.
	DefaultHead string `json:"default_head,omitempty"`

	Comments    []Comment    `json:"comments"`
	Reviews     []Review     `json:"reviews"`
	Threads     []Thread     `json:"threads"`
	Commits     []Commit     `json:"commits"`
	LabelEvents []LabelEvent `json:"label_events"`
}

// Comment is a comment in the conversation or in a review thread.
type Comment struct {
	ID     int64     `json:"id"`
	Author Actor     `json:"author"`
	Body   string    `json:"body"`
	URL    string    `json:"url"`
	At     time.Time `json:"at"`
	// Edited reports that the text is no longer as it was first posted.
	Edited bool `json:"edited,omitempty"`
}

// Review is a submitted review.
type Review struct {
	Comment
	Verdict Verdict `json:"verdict"`
	SHA     string  `json:"sha"`
}

// Thread is an inline comment with its replies.
type Thread struct {
	Anchor
	Resolved bool `json:"resolved"`
	// Outdated reports that the line is no longer in the diff.
	Outdated bool      `json:"outdated"`
	Comments []Comment `json:"comments"`
}

// LabelEvent records that someone added or removed a label.
type LabelEvent struct {
	Label string    `json:"label"`
	Added bool      `json:"added"`
	Actor Actor     `json:"actor"`
	At    time.Time `json:"at"`
}

// PastReview is a review with its inline comments, as a sample of its author's voice.
type PastReview struct {
	Review
	Number int       `json:"number"`
	Inline []Comment `json:"inline"`
}
