package gitea

import (
	"strings"
	"time"

	sdk "gitea.dev/sdk"

	"gh-prgenie/internal/forge"
)

// Gitea's own accounts have negative IDs.
const ghostID = -1

func actorOf(user *sdk.User) forge.Actor {
	if user == nil || user.ID == ghostID || user.UserName == "" {
		return forge.Actor{Login: forge.Ghost}
	}
	return forge.Actor{Login: user.UserName, Bot: user.ID < 0}
}

// authorOf does not credit the importer of a repository with what others wrote.
func authorOf(user *sdk.User, originalAuthor string) forge.Actor {
	if originalAuthor != "" {
		return actorOf(nil)
	}
	return actorOf(user)
}

func timeOf(t *time.Time) time.Time {
	if t == nil {
		return time.Time{}
	}
	return t.UTC()
}

func itemOf(issue *sdk.Issue) forge.Item {
	item := forge.Item{
		Number: int(issue.Index), Title: issue.Title, Body: issue.Body, URL: issue.HTMLURL, State: forge.Open,
		Author: authorOf(issue.Poster, issue.OriginalAuthor), CreatedAt: issue.Created.UTC(), UpdatedAt: issue.Updated.UTC(),
	}
	if issue.State == sdk.StateClosed {
		item.State, item.ClosedAt = forge.Closed, timeOf(issue.Closed)
	}
	for _, label := range issue.Labels {
		item.Labels = append(item.Labels, label.Name)
	}
	return item
}

// pullOf returns what a listing says of a pull request.
func pullOf(pr *sdk.PullRequest) forge.Pull {
	p := forge.Pull{
		Item: itemOf(&sdk.Issue{
			Index: pr.Index, Title: pr.Title, Body: pr.Body, HTMLURL: pr.HTMLURL, Poster: pr.Poster, Labels: pr.Labels,
			State: pr.State, Created: timeOf(pr.Created), Updated: timeOf(pr.Updated), Closed: pr.Closed,
		}),
		// The base branch's own commit would change with every push to it.
		BaseSHA: pr.MergeBase,
		Draft:   pr.Draft, Closes: forge.Closing(pr.Body),
	}
	if p.Author.IsPerson() && pr.Poster.Created.Unix() > 0 {
		p.AuthorSince = pr.Poster.Created.UTC()
	}
	if pr.Base != nil && pr.Head != nil {
		p.BaseRef, p.HeadRef, p.HeadSHA, p.FromFork = pr.Base.Ref, pr.Head.Ref, pr.Head.Sha, pr.Head.RepoID != pr.Base.RepoID
	}
	if pr.HasMerged {
		p.State, p.ClosedAt, p.MergedBy = forge.Merged, timeOf(pr.Merged), actorOf(pr.MergedBy)
	}
	return p
}

func commentOf(c *sdk.Comment) forge.Comment {
	return forge.Comment{
		ID: c.ID, Author: authorOf(c.Poster, c.OriginalAuthor), Body: c.Body, URL: c.HTMLURL,
		At: c.Created.UTC(), Edited: c.Updated.After(c.Created),
	}
}

func commitOf(c *sdk.Commit) forge.Commit {
	commit := forge.Commit{Author: actorOf(c.Author)}
	if c.CommitMeta != nil {
		commit.SHA, commit.At = c.SHA, c.Created.UTC()
	}
	if c.RepoCommit != nil {
		commit.Subject, _, _ = strings.Cut(c.RepoCommit.Message, "\n")
	}
	return commit
}

func changeOf(f *sdk.ChangedFile) forge.FileChange {
	change := forge.FileChange{Path: f.Filename, Status: forge.Modified, Additions: f.Additions, Deletions: f.Deletions}
	switch f.Status {
	case "added", "copied":
		change.Status = forge.Added
	case "deleted":
		change.Status = forge.Deleted
	case "renamed":
		change.Status, change.OldPath = forge.Renamed, f.PreviousFilename
	}
	return change
}

func convertAll[In, Out any](all []In, convert func(In) Out) []Out {
	var converted []Out
	for _, in := range all {
		converted = append(converted, convert(in))
	}
	return converted
}
