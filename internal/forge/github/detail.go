package github

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"gh-prgenie/internal/forge"
)

// numbered returns the part that reads one item, or none for a number that GitHub cannot have given out.
func numbered(ref forge.Ref, fields string, take func(*itemNode) []part) []part {
	if ref.Number < 1 || ref.Number > math.MaxInt32 {
		return nil
	}
	field := inRepo(ref.Repo, fmt.Sprintf("item:issueOrPullRequest(number:%d){__typename %s}", ref.Number, fields))
	return []part{newPart(field, func(r struct{ Item *itemNode }) []part {
		if r.Item == nil {
			return nil
		}
		return take(r.Item)
	})}
}

// IssuesByNumber implements [forge.Reader].
func (c *Client) IssuesByNumber(ctx context.Context, repo forge.Repo, numbers []int) ([]forge.Issue, error) {
	var issues []forge.Issue
	var parts []part
	for _, number := range numbers {
		parts = append(parts, numbered(repo.Item(number), "...on Issue{body "+itemFields+" "+reactionFields+"}", func(n *itemNode) []part {
			if n.Typename == "Issue" {
				issues = append(issues, n.issue())
			}
			return nil
		})...)
	}
	err := c.fetch(ctx, repo, maxPage, parts...)
	return issues, err
}

// Detail implements [forge.Reader].
func (c *Client) Detail(ctx context.Context, ref forge.Ref) (forge.Detail, error) {
	var node *itemNode
	var head string
	fields := "...on Issue{" + whole.issue() + "} ...on PullRequest{" + whole.pull() + "}"
	parts := numbered(ref, fields, func(n *itemNode) []part {
		node = n
		return whole.rest(n)
	})
	partial := c.fetch(ctx, ref.Repo, len(parts)+1, append(parts, headPart(ref.Repo, &head))...)
	if node == nil || forge.Failed(partial) {
		return forge.Detail{}, cmp.Or(partial, c.notFound(ref.String()))
	}
	detail := node.detail()
	detail.DefaultHead = head
	if err := c.nameRenames(ctx, ref.Repo, detail.Pull); err != nil {
		return forge.Detail{}, err
	}
	return detail, partial
}

func (n *itemNode) detail() forge.Detail {
	d := forge.Detail{
		Pull:     forge.Pull{Item: n.item()},
		IsPull:   n.Typename == "PullRequest",
		Comments: convert(n.Comments.entries(), (*postNode).comment),
		Reviews:  convert(submitted(n.Reviews), (*postNode).review),
	}
	if d.IsPull {
		d.Pull = n.pull()
	}
	for _, t := range n.ReviewThreads.entries() {
		if comments := submitted(t.Comments); len(comments) > 0 {
			d.Threads = append(d.Threads, t.thread(comments))
		}
	}
	for _, entry := range n.Commits.entries() {
		d.Commits = append(d.Commits, entry.Commit.commit())
	}
	for _, e := range n.LabelEvents.entries() {
		d.LabelEvents = append(d.LabelEvents, forge.LabelEvent{Label: e.Label.Name, Added: e.Typename == "LabeledEvent", Actor: e.Actor.actor(), At: e.CreatedAt})
	}
	return d
}

func (n *threadNode) thread(comments []*postNode) forge.Thread {
	anchor := forge.Anchor{Path: n.Path, Line: cmp.Or(n.Line, n.OriginalLine), Side: forge.Side(n.DiffSide)}
	if n.StartLine < n.Line { // a thread on one line gives that line as its start too
		anchor.StartLine = n.StartLine
	}
	return forge.Thread{Anchor: anchor, Resolved: n.IsResolved, Outdated: n.IsOutdated, Comments: convert(comments, (*postNode).comment)}
}
