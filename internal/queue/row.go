// Package queue turns a repository's facts into the rows that a maintainer
// works through: scored, sorted into whose turn it is, ranked and filtered.
//
// [Build] is the costly step and depends on the forge's facts. [Arrange] is the
// cheap one, which adds the person's own marks and ranks.
package queue

import (
	"strings"
	"time"

	"gh-prgenie/agents/demand"
	"gh-prgenie/agents/reviewers"
	"gh-prgenie/agents/risk"
	"gh-prgenie/agents/trust"
	"gh-prgenie/internal/forge"
)

// Turn is the section that a pull request is in.
type Turn string

// The sections.
const (
	NeedsMe       Turn = "needs-me"
	AuthorReplied Turn = "author-replied"
	Ready         Turn = "ready"
	Waiting       Turn = "waiting"
	Snoozed       Turn = "snoozed"
)

// turns returns the sections in the order in which they are shown.
func turns() []Turn { return []Turn{NeedsMe, AuthorReplied, Ready, Waiting, Snoozed} }

// Item is what the rows of pull requests and of issues share. Its text is as
// the forge gave it, not yet cleaned for a terminal.
type Item struct {
	Host string `json:"host"`
	// Repo is "owner/name".
	Repo   string `json:"repo"`
	Number int    `json:"number"`
	Title  string `json:"title"`
	Author string `json:"author"`
	// Mine reports that the viewer is the author.
	Mine      bool      `json:"mine,omitempty"`
	URL       string    `json:"url"`
	Labels    []string  `json:"labels"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

// Ref returns the reference to the pull request or issue.
func (i Item) Ref() forge.Ref {
	owner, name, _ := strings.Cut(i.Repo, "/")
	return forge.Repo{Host: i.Host, Owner: owner, Name: name}.Item(i.Number)
}

// Scores are the four agents' findings on a pull request. Trust and Risk are
// private: posts and prompts take their Public views.
type Scores struct {
	Trust trust.Result `json:"trust"`
	Risk  risk.Result  `json:"risk"`
	// Demand is that of the most wanted open issue that merging would close.
	Demand    demand.Result          `json:"demand"`
	Reviewers []reviewers.Suggestion `json:"reviewers"`
}

// Row is an open pull request in the queue.
type Row struct {
	Item
	Turn Turn `json:"turn"`
	Scores
	// AwakeTurn is the turn that the row has when it is not snoozed, and Why says why.
	AwakeTurn Turn   `json:"awake_turn"`
	Why       string `json:"why"`
	// WaitingOn is "you", "CI", "reviewers", "maintainers" or a list of logins.
	WaitingOn    string    `json:"waiting_on"`
	WaitingSince time.Time `json:"waiting_since"`
	// ActiveAt is when a person other than the viewer last did something.
	ActiveAt time.Time `json:"active_at,omitzero"`

	Draft        bool     `json:"draft"`
	CI           CI       `json:"ci"`
	Conflict     bool     `json:"conflict"`
	Additions    int      `json:"additions"`
	Deletions    int      `json:"deletions"`
	ChangedFiles int      `json:"changed_files"`
	Paths        []string `json:"paths"`
	HeadSHA      string   `json:"head_sha"`
	Closes       []int    `json:"closes"`
	// Competing lists up to five open pull requests that do the same job.
	Competing []Rival `json:"competing"`

	// Place explains the row's rank in its section. [Arrange] sets it, Unread and Snooze.
	Place  string `json:"place"`
	Unread bool   `json:"unread"`
	// Snooze is nil unless the row is snoozed.
	Snooze *Snooze `json:"snooze,omitempty"`
}

// CIState sums up a pull request's checks.
type CIState string

// A failure outweighs a pending check, which outweighs any that passed.
const (
	CINone    CIState = "none"
	CIPending CIState = "pending"
	CIPassing CIState = "passing"
	CIFailing CIState = "failing"
)

// CI is the state of the head commit's checks, PRGenie's own left out.
type CI struct {
	State CIState `json:"state"`
	// Failing names the checks that failed.
	Failing []string `json:"failing,omitempty"`
}

// Rival is a pull request that competes with another.
type Rival struct {
	Number int    `json:"number"`
	Reason string `json:"reason"`
}

// IssueRow is an open issue, with its demand.
type IssueRow struct {
	Item
	Demand demand.Result `json:"demand"`
	// Cluster is the id of the issue's cluster, or empty. Whoever keeps the clusters sets it.
	Cluster string `json:"cluster"`
	// Pulls lists the open pull requests that would close the issue.
	Pulls []int `json:"pulls"`
}
