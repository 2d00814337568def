package engine

import (
	"gh-prgenie/agents/demand"
	"gh-prgenie/agents/describe"
	"gh-prgenie/agents/finding"
	"gh-prgenie/agents/improve"
	"gh-prgenie/agents/review"
	"gh-prgenie/agents/reviewers"
	"gh-prgenie/agents/risk"
	"gh-prgenie/agents/triage"
	"gh-prgenie/agents/trust"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/llm"
	"gh-prgenie/nemoclaw"
)

// Tool names something that drafts posts. An item has one draft for each.
type Tool string

// The tools. Demand works on an issue, the others on a pull request.
const (
	Triage    Tool = "triage"
	Review    Tool = "review"
	Describe  Tool = "describe"
	Improve   Tool = "improve"
	Ask       Tool = "ask"
	Changelog Tool = "update-changelog"
	Demand    Tool = "demand"
)

// DraftID returns the ID of the tool's draft for an item.
func (t Tool) DraftID(ref forge.Ref) string { return nemoclaw.DraftID(ref, string(t)) }

// Job asks for one run of a tool.
type Job struct {
	Tool Tool
	Ref  forge.Ref
	// Local, if set, is the change to read in place of Ref. Nothing is drafted for it.
	Local *LocalChange
	// DryRun previews the posts without keeping a draft.
	DryRun bool
	// Overrides are settings for this run alone.
	Overrides []config.Layer
	// Voice is the login whose persona is used, by default the signed-in user's.
	Voice string

	// Incremental has a review cover only what changed since the last one.
	Incremental bool
	// Question is what [Ask] answers.
	Question Question

	// Step, if set, is told as each agent starts and ends, one call at a time.
	Step func(Step)
}

// Question is a question about a pull request.
type Question struct {
	Text string
	// Lines, if it has a path, narrows the question to these lines.
	Lines forge.Anchor
	// CommentID is the comment that asked, if one did. In a review thread, that
	// thread is the history and gets the answer.
	CommentID int64
	// Stream, if set, receives the answer as it arrives.
	Stream func(piece string)
}

// LocalChange is work that has no pull request yet.
type LocalChange struct {
	// Diff is a git diff or a plain unified diff.
	Diff    string
	Title   string
	Commits []forge.Commit
	// Settings are the layers from the checkout's own files.
	Settings []config.Layer
}

// Step is the start or the end of one agent's work.
type Step struct {
	// Agent is "trust", "risk", "reviewers", "persona", or the name of a tool.
	Agent string `json:"agent"`
	Done  bool   `json:"done"`
}

// Result is what a run found, and what it would post.
type Result struct {
	Tool Tool      `json:"tool"`
	Ref  forge.Ref `json:"ref"`
	// Title and HeadSHA are the item's, as it was read.
	Title   string `json:"title"`
	HeadSHA string `json:"head_sha,omitempty"`

	// DraftID and Hash are what an approval names. DraftID is empty unless a draft now waits.
	DraftID string          `json:"draft_id,omitempty"`
	Hash    string          `json:"hash,omitempty"`
	Posts   []nemoclaw.Post `json:"posts"`

	Dropped  []finding.Dropped `json:"dropped"`
	Coverage diff.Coverage     `json:"coverage"`
	Metrics  Metrics           `json:"metrics"`
	// Notes are what the person should know of this run, such as settings that were passed over.
	Notes []string `json:"notes,omitempty"`

	// Reason is the note that says why there are no posts. Unlike the others, it is fit for anyone to read.
	Reason string `json:"-"`

	// Trust and Risk are the private views, for the maintainer alone.
	Trust     *trust.Result          `json:"trust,omitempty"`
	Risk      *risk.Result           `json:"risk,omitempty"`
	Reviewers []reviewers.Suggestion `json:"reviewers,omitzero"`
	Demand    *demand.Result         `json:"demand,omitempty"`
	Triage    *triage.Result         `json:"triage,omitempty"`
	Review    *review.Result         `json:"review,omitempty"`
	Describe  *describe.Result       `json:"describe,omitempty"`
	Improve   *improve.Result        `json:"improve,omitempty"`
	// Answer is the model's own text for [Ask].
	Answer string `json:"answer,omitempty"`
}

// Metrics lists the model calls of a run. An answer that was reused has none.
type Metrics struct {
	Calls []llm.Call `json:"calls"`
}
