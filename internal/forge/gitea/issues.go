package gitea

import (
	"cmp"
	"context"
	"slices"

	sdk "gitea.dev/sdk"

	"gh-prgenie/internal/forge"
)

// Issues implements [forge.Reader].
func (c *Client) Issues(ctx context.Context, repo forge.Repo, q forge.Query, yield func([]forge.Issue) error) error {
	listed, err := c.listIssues(ctx, repo, q)
	if err != nil {
		return err
	}
	return deliver(ctx, listed, yield, func(ctx context.Context, issue *sdk.Issue) (forge.Issue, error) {
		d, err := c.issueDetail(ctx, repo, issue)
		if err != nil {
			return forge.Issue{}, err
		}
		reactions, err := c.reactions(ctx, repo, issue)
		return forge.Issue{Item: d.Pull.Item, Reactions: reactions}, err
	})
}

// listIssues reads the whole list, since Gitea cannot order issues by their update.
func (c *Client) listIssues(ctx context.Context, repo forge.Repo, q forge.Query) ([]*sdk.Issue, error) {
	listed, err := listAll(0, func(page sdk.ListOptions) ([]*sdk.Issue, *sdk.Response, error) {
		return c.api.Issues.ListRepoIssues(ctx, repo.Owner, repo.Name, sdk.ListIssueOption{ListOptions: page, State: stateOf(q.Scope), Type: sdk.IssueTypeIssue, Since: q.Since})
	})
	err = c.unlessSwitchedOff(ctx, repo, err)
	slices.SortFunc(listed, func(a, b *sdk.Issue) int { return cmp.Or(b.Updated.Compare(a.Updated), cmp.Compare(b.Index, a.Index)) })
	return atMost(slices.CompactFunc(listed, func(a, b *sdk.Issue) bool { return a.Index == b.Index }), q.Limit), err
}

// IssuesByNumber implements [forge.Reader].
func (c *Client) IssuesByNumber(ctx context.Context, repo forge.Repo, numbers []int) ([]forge.Issue, error) {
	found, err := each(ctx, numbers, func(ctx context.Context, number int) ([]forge.Issue, error) {
		issue, err := got(c.api.Issues.GetIssue(ctx, repo.Owner, repo.Name, int64(number)))
		if err != nil || issue.PullRequest != nil {
			return nil, unlessMissing(err)
		}
		reactions, err := c.reactions(ctx, repo, issue)
		return []forge.Issue{{Item: itemOf(issue), Reactions: reactions}}, err
	})
	return slices.Concat(found...), err
}

func (c *Client) issueDetail(ctx context.Context, repo forge.Repo, issue *sdk.Issue) (forge.Detail, error) {
	d := forge.Detail{Pull: forge.Pull{Item: itemOf(issue)}}
	var err error
	if issue.Comments > 0 {
		d.Comments, err = c.comments(ctx, repo.Item(d.Pull.Number))
	}
	d.Pull.Events = convertAll(d.Comments, commented)
	return d, err
}

func (c *Client) reactions(ctx context.Context, repo forge.Repo, issue *sdk.Issue) (int, error) {
	one := sdk.ListIssueReactionsOptions{Page: 1, PageSize: 1}
	_, resp, err := c.api.Issues.ListIssueReactions(ctx, repo.Owner, repo.Name, issue.Index, one)
	if err != nil {
		return 0, unlessMissing(withoutURL(err))
	}
	return total(resp), nil
}
