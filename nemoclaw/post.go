package nemoclaw

import (
	"fmt"
	"strings"

	"gh-prgenie/internal/config"
	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/marker"
)

// Kind is a kind of write.
type Kind string

// The kinds of post.
const (
	KindComment     Kind = "comment"
	KindReply       Kind = "reply"
	KindLabels      Kind = "labels"
	KindReview      Kind = "review"
	KindCheck       Kind = "check"
	KindDescription Kind = "description"
	KindCommit      Kind = "commit"
	// KindReaction is in the audit log only: see [Gate.Acknowledge].
	KindReaction Kind = "reaction"
)

// action returns the name by which a policy forbids the kind.
func (k Kind) action() config.Action {
	switch k {
	case KindLabels:
		return config.AddLabel
	case KindReview:
		return config.SubmitReview
	case KindCheck:
		return config.PostCheck
	case KindDescription:
		return config.EditDescription
	case KindCommit:
		return config.PushChangelog
	default:
		return config.PostComment
	}
}

// Post is one write. A proposal sets the fields above [Payload], and Labels and
// Title within it; the gate works out the rest.
type Post struct {
	Kind Kind `json:"kind"`
	// Key is the post's stable name, by default its tool's. A comment replaces
	// PRGenie's earlier one with the same key; a reply is posted once for each key.
	Key string `json:"key"`
	// Text is the Markdown that a person can edit: a comment, a review's opening,
	// a check's summary, or the entry that a commit adds.
	Text string `json:"text,omitempty"`
	// Mentions are the only logins that the text may ping.
	Mentions []string `json:"mentions,omitempty"`
	// Once marks a comment that is never edited or repeated.
	Once bool `json:"once,omitempty"`
	// ReplyTo is the first comment of the review thread that a reply answers.
	ReplyTo        int64     `json:"reply_to,omitempty"`
	Findings       []Finding `json:"findings,omitempty"`
	RequestChanges bool      `json:"request_changes,omitempty"`
	// Description is set for [KindDescription].
	Description Description `json:"description,omitzero"`
	// Commit is set for [KindCommit]. Its content holds Text, and Body is its final message.
	Commit forge.NewCommit `json:"commit,omitzero"`

	Payload

	// Allowed reports whether the policy lets the post through.
	Allowed bool `json:"allowed"`
	// Reason says why the post is refused, not needed, or less than was proposed.
	Reason string `json:"reason"`
	// Unchanged reports that sending would change nothing on the forge.
	Unchanged bool `json:"unchanged,omitempty"`
	// CommentID is PRGenie's earlier comment that this one replaces.
	CommentID int64 `json:"comment_id,omitempty"`
	// Edited reports that a person changed the text or the verdict, and Origin
	// is a hash of the text that was proposed.
	Edited bool   `json:"edited,omitempty"`
	Origin string `json:"origin,omitempty"`
	// Superseded reports that the edited text stands in place of a newer proposal.
	Superseded bool `json:"superseded,omitempty"`
	// ProposedLabels are the labels before the policy was applied.
	ProposedLabels []string `json:"proposed_labels,omitempty"`
	Progress       Progress `json:"progress,omitempty"`
}

// Payload is what the forge gets.
type Payload struct {
	// Body is the final text: cleaned, marked and signed.
	Body string `json:"body"`
	// Title is a check's one line, or a pull request's new title.
	Title string `json:"title,omitempty"`
	// Labels are those that the item is to have. Add lists the ones it lacks, and
	// Remove the earlier levels that they replace.
	Labels []string `json:"labels"`
	Add    []string `json:"add,omitempty"`
	Remove []string `json:"remove,omitempty"`
	// Comments are a review's inline comments.
	Comments []forge.InlineComment `json:"comments"`
}

// Progress is how far the outbox got with a post.
type Progress string

// A post stays at Sending through a crash or a lost answer, until it is looked for on the forge.
const (
	Unsent  Progress = ""
	Sending Progress = "sending"
	Sent    Progress = "sent"
)

// Finding is one remark of a review.
type Finding struct {
	// ID is a fingerprint of the path and the quoted code, so that it survives
	// rewording and moved lines.
	ID string `json:"id"`
	// Anchor has no line for a finding that fits nowhere in the diff.
	forge.Anchor
	// Quote is the code at the anchor.
	Quote    string `json:"quote,omitempty"`
	Severity string `json:"severity,omitempty"`
	Body     string `json:"body"`
	// Suggestion is code to replace exactly the anchored lines.
	Suggestion string `json:"suggestion,omitempty"`
	// Own marks a finding that the maintainer wrote, and Edited one that they changed.
	Own     bool `json:"own,omitempty"`
	Edited  bool `json:"edited,omitempty"`
	Dropped bool `json:"dropped,omitempty"`
	// Posted reports that the finding is on the forge already.
	Posted bool `json:"posted,omitempty"`
}

// Description is the generated part of a pull request's description. It is
// filled into the author's text as [Facts] have it.
type Description struct {
	Sections []marker.Section `json:"sections"`
	// SlotsOnly is marker mode: a section without a slot is left out.
	SlotsOnly bool `json:"slots_only,omitempty"`
	// MadeOn is the title that the pull request had when the run began, by
	// default the one in the facts. If it has another by now, that one stays.
	MadeOn string `json:"made_on,omitempty"`
}

// Pending reports whether sending the draft would make this write.
func (p Post) Pending() bool { return p.Allowed && !p.Unchanged && p.Progress != Sent }

// Editable reports whether the post has a Text for [Gate.Edit].
func (p Post) Editable() bool {
	return p.Progress != Sent && (p.Text != "" || p.Kind == KindReview) && (p.Kind != KindCommit || p.holdsEntry())
}

// Summary names the write in one line, for a confirmation.
func (p Post) Summary() string {
	switch {
	case p.Kind == KindLabels:
		return p.labelSummary()
	case p.Kind == KindReview && p.RequestChanges:
		return fmt.Sprintf("review that requests changes (inline comments: %d)", len(p.Comments))
	case p.Kind == KindReview:
		return fmt.Sprintf("review that comments (inline comments: %d)", len(p.Comments))
	case p.Kind == KindCheck:
		return "check: " + p.Title
	case p.Kind == KindDescription && p.Title != "":
		return "description, and the title: " + p.Title
	case p.Kind == KindCommit:
		return fmt.Sprintf("commit of %s to %s", p.Commit.Path, p.Commit.Branch)
	case p.CommentID != 0:
		return "edit of PRGenie's comment"
	}
	return string(p.Kind)
}

func (p Post) labelSummary() string {
	var parts []string
	if len(p.Add) > 0 {
		parts = append(parts, "add "+strings.Join(p.Add, ", "))
	}
	if len(p.Remove) > 0 {
		parts = append(parts, "remove "+strings.Join(p.Remove, ", "))
	}
	if parts == nil {
		return "labels"
	}
	return "labels: " + strings.Join(parts, "; ")
}

// Raw returns all the text of the write as the forge gets it: the body, then a
// review's inline comments or the entry that a commit adds.
func (p Post) Raw() string {
	parts := []string{p.Body}
	for _, c := range p.Comments {
		parts = append(parts, "--- "+diff.Place(c.Anchor), c.Body)
	}
	if p.Kind == KindCommit {
		parts = append(parts, "--- "+p.Commit.Path, p.Text)
	}
	return paragraphs(parts...)
}

func (p *Post) refuse(reason string) { p.Allowed, p.Reason = false, reason }

func (p *Post) skip(reason string) { p.Unchanged, p.Reason = true, reason }

// note adds to the reason of a post that is less than was proposed.
func (p *Post) note(reason string) {
	if p.Reason != "" {
		reason = p.Reason + "; " + reason
	}
	p.Reason = reason
}

// paragraphs joins the parts that are not empty.
func paragraphs(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, "\n\n")
}
