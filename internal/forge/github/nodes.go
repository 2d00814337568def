package github

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/marker"
)

const botSuffix = "[bot]"

// actorNode is zero for a deleted account.
type actorNode struct {
	Typename  string `json:"__typename"`
	Login     string
	CreatedAt time.Time
	// CombinedSlug is set in place of Login for a team.
	CombinedSlug string
}

func (n actorNode) actor() forge.Actor { return actorOf(n.Login, n.Typename) }

// actorOf spells a bot's login as REST does: GraphQL leaves out the suffix.
func actorOf(login, kind string) forge.Actor {
	if kind == "Bot" || strings.HasSuffix(login, botSuffix) {
		return forge.Actor{Login: strings.TrimSuffix(login, botSuffix) + botSuffix, Bot: true}
	}
	return forge.Actor{Login: cmp.Or(login, forge.Ghost)}
}

// itemNode is a pull request or an issue, with the fields of its [selection].
type itemNode struct {
	Typename                       string `json:"__typename"`
	ID, Title, Body, URL, State    string
	Number                         int
	CreatedAt, UpdatedAt, ClosedAt time.Time
	Author                         actorNode
	Labels                         connection[struct{ Name string }]
	Comments                       connection[postNode]
	LabelEvents                    connection[eventNode]
	Reactions                      struct{ TotalCount int }

	IsDraft, IsCrossRepository                       bool
	MergedBy                                         *actorNode
	BaseRefName, BaseRefOid, HeadRefName, HeadRefOid string
	Additions, Deletions, ChangedFiles               int
	Mergeable                                        string
	Files                                            connection[fileNode]
	Reviews                                          connection[postNode]
	ReviewThreads                                    connection[threadNode]
	ForcePushes                                      connection[eventNode]
	Tip, Commits                                     connection[struct{ Commit commitNode }]
	ReviewRequests                                   connection[struct{ RequestedReviewer actorNode }]
	Repository                                       struct{ ID string }
	ClosingIssuesReferences                          connection[itemNode]
}

// postNode is a comment, a review or a review's comment.
type postNode struct {
	ID, Body, URL, State   string
	DatabaseID             int64
	Author                 actorNode
	CreatedAt, SubmittedAt time.Time
	LastEditedAt           time.Time
	Commit                 struct{ Oid string }
	PullRequestReview      struct{ ID string }
	Comments               connection[postNode]
}

type threadNode struct {
	ID, Path, DiffSide            string
	Line, StartLine, OriginalLine int
	IsResolved, IsOutdated        bool
	Comments                      connection[postNode]
}

type eventNode struct {
	Typename  string `json:"__typename"`
	CreatedAt time.Time
	Actor     actorNode
	Label     struct{ Name string }
}

type fileNode struct {
	Path, ChangeType     string
	Additions, Deletions int
}

type commitNode struct {
	Oid, MessageHeadline string
	CommittedDate        time.Time
	Author               struct{ User actorNode }
	StatusCheckRollup    struct {
		ID       string
		Contexts connection[checkNode]
	}
}

// checkNode is a check run or a commit status.
type checkNode struct {
	Name, Status, Conclusion, Title, DetailsURL string
	Context, State, Description, TargetURL      string
}

// submitted leaves out the viewer's own pending review and its comments.
func submitted(posts connection[postNode]) []*postNode {
	return slices.DeleteFunc(posts.entries(), func(p *postNode) bool { return p.State == "PENDING" })
}

func (n *postNode) comment() forge.Comment {
	return forge.Comment{
		ID: n.DatabaseID, Author: n.Author.actor(), Body: n.Body, URL: n.URL,
		At: cmp.Or(n.SubmittedAt, n.CreatedAt), Edited: !n.LastEditedAt.IsZero(),
	}
}

func (n *postNode) review() forge.Review {
	return forge.Review{Comment: n.comment(), Verdict: forge.Verdict(strings.ToLower(n.State)), SHA: n.Commit.Oid}
}

func (n *postNode) event(kind forge.EventKind) forge.Event {
	return forge.Event{Kind: kind, Actor: n.Author.actor(), At: n.comment().At, Marked: marker.Has(n.Body)}
}

func (n *commitNode) commit() forge.Commit {
	return forge.Commit{SHA: n.Oid, Subject: n.MessageHeadline, Author: n.Author.User.actor(), At: n.CommittedDate.UTC()}
}

func (n *itemNode) item() forge.Item {
	item := forge.Item{
		Number: n.Number, Title: n.Title, Body: n.Body, URL: n.URL, Author: n.Author.actor(),
		State: forge.State(strings.ToLower(n.State)), CreatedAt: n.CreatedAt, UpdatedAt: n.UpdatedAt, Events: n.events(),
	}
	if item.State != forge.Open {
		item.ClosedAt = n.ClosedAt
	}
	for _, label := range n.Labels.entries() {
		item.Labels = append(item.Labels, label.Name)
	}
	return item
}

func (n *itemNode) issue() forge.Issue {
	return forge.Issue{Item: n.item(), Reactions: n.Reactions.TotalCount}
}

func (n *itemNode) pull() forge.Pull {
	pull := forge.Pull{
		Item: n.item(), AuthorSince: n.Author.CreatedAt, Draft: n.IsDraft, FromFork: n.IsCrossRepository,
		BaseRef: n.BaseRefName, BaseSHA: n.BaseRefOid, HeadRef: n.HeadRefName, HeadSHA: n.HeadRefOid,
		Additions: n.Additions, Deletions: n.Deletions, ChangedFiles: n.ChangedFiles, Health: n.health(),
	}
	if n.MergedBy != nil {
		pull.MergedBy = n.MergedBy.actor()
	}
	for _, f := range n.Files.entries() {
		pull.Files = append(pull.Files, forge.FileChange{Path: f.Path, Status: fileStatus(f.ChangeType), Additions: f.Additions, Deletions: f.Deletions})
	}
	for _, request := range n.ReviewRequests.entries() {
		if who := request.RequestedReviewer; who.Login != "" || who.CombinedSlug != "" {
			pull.Requested = append(pull.Requested, cmp.Or(who.CombinedSlug, who.actor().Login))
		}
	}
	for _, issue := range n.ClosingIssuesReferences.entries() {
		if issue.Repository.ID == n.Repository.ID {
			pull.Closes = append(pull.Closes, issue.Number)
		}
	}
	return pull
}

// fileStatus reads both GraphQL's words and REST's.
func fileStatus(word string) forge.FileStatus {
	switch strings.ToLower(word) {
	case "added", "copied":
		return forge.Added
	case "deleted", "removed":
		return forge.Deleted
	case "renamed":
		return forge.Renamed
	default:
		return forge.Modified
	}
}

func (n *itemNode) tip() *commitNode {
	if commits := n.Tip.entries(); len(commits) > 0 {
		return &commits[0].Commit
	}
	return nil
}

func (n *itemNode) health() forge.Health {
	var health forge.Health
	switch n.Mergeable {
	case "MERGEABLE":
		health.Mergeable = forge.MergeClean
	case "CONFLICTING":
		health.Mergeable = forge.MergeConflict
	}
	if tip := n.tip(); tip != nil {
		for _, c := range tip.StatusCheckRollup.Contexts.entries() {
			health.Checks = append(health.Checks, c.check())
		}
	}
	return health
}

func (n *checkNode) check() forge.Check {
	check := forge.Check{Name: cmp.Or(n.Name, n.Context), Title: cmp.Or(n.Title, n.Description), URL: cmp.Or(n.DetailsURL, n.TargetURL)}
	switch cmp.Or(n.Conclusion, n.State) {
	case "SUCCESS", "NEUTRAL", "SKIPPED":
		check.State = forge.CheckPassed
	case "", "PENDING", "EXPECTED", "STALE", "ACTION_REQUIRED":
		check.State = forge.CheckPending
	default:
		check.State = forge.CheckFailed
	}
	return check
}
