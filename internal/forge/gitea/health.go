package gitea

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	sdk "gitea.dev/sdk"

	"gh-prgenie/internal/forge"
)

// maxConflictProbes bounds the files looked at to confirm a conflict.
const maxConflictProbes = 10

// Sweep implements [forge.Reader]. It costs a request for each open item.
func (c *Client) Sweep(ctx context.Context, repo forge.Repo) (forge.Sweep, error) {
	pulls, err := listAll(0, c.byUpdate(ctx, repo, forge.OpenItems))
	if err != nil {
		return forge.Sweep{}, err
	}
	issues, err := c.listIssues(ctx, repo, forge.Query{Scope: forge.OpenItems})
	if err != nil {
		return forge.Sweep{}, err
	}
	health, err := each(ctx, pulls, func(ctx context.Context, pr *sdk.PullRequest) (forge.Health, error) { return c.health(ctx, repo, pr) })
	if err != nil {
		return forge.Sweep{}, err
	}
	reactions, err := each(ctx, issues, func(ctx context.Context, issue *sdk.Issue) (int, error) { return c.reactions(ctx, repo, issue) })
	if err != nil {
		return forge.Sweep{}, err
	}
	sweep := forge.Sweep{Health: map[int]forge.Health{}, Reactions: map[int]int{}}
	for i, pr := range pulls {
		sweep.Health[int(pr.Index)] = health[i]
	}
	for i, issue := range issues {
		sweep.Reactions[int(issue.Index)] = reactions[i]
	}
	return sweep, nil
}

func (c *Client) health(ctx context.Context, repo forge.Repo, pr *sdk.PullRequest) (health forge.Health, err error) {
	if pr.State != sdk.StateOpen || pr.Base == nil || pr.Head == nil || pr.Head.Sha == "" {
		return health, nil
	}
	if health.Checks, err = c.checks(ctx, repo, pr.Head.Sha); err != nil {
		return health, err
	}
	health.Mergeable, err = c.mergeable(ctx, repo, pr)
	return health, err
}

// mergeable looks behind Gitea's "no", which also stands for a draft and for
// "not worked out yet". A conflict needs a file that both branches changed.
func (c *Client) mergeable(ctx context.Context, repo forge.Repo, pr *sdk.PullRequest) (forge.Mergeable, error) {
	if pr.Mergeable || pr.MergeBase == pr.Base.Sha {
		return forge.MergeClean, nil
	}
	if pr.Draft {
		return forge.MergeUnknown, nil
	}
	files, _, err := c.changes(ctx, repo, pr)
	if err != nil {
		return forge.MergeUnknown, err
	}
	for i, file := range files {
		if i == maxConflictProbes {
			return forge.MergeConflict, nil
		}
		since := sdk.ListCommitOptions{SHA: pr.Base.Sha, Not: pr.MergeBase, Path: cmp.Or(file.OldPath, file.Path), Page: 1, PageSize: 1}
		commits, err := got(c.api.Repositories.ListRepoCommits(ctx, repo.Owner, repo.Name, since))
		if err = unlessMissing(err); err != nil {
			return forge.MergeUnknown, err
		}
		if len(commits) > 0 {
			return forge.MergeConflict, nil
		}
	}
	return forge.MergeUnknown, nil
}

// checks returns the latest status of each name, in the order of the names.
func (c *Client) checks(ctx context.Context, repo forge.Repo, sha string) ([]forge.Check, error) {
	statuses, err := listAll(0, func(page sdk.ListOptions) ([]*sdk.Status, *sdk.Response, error) {
		var combined sdk.CombinedStatus
		route := fmt.Sprintf("/commits/%s/status?page=%d&limit=%d", url.PathEscape(sha), page.Page, page.PageSize)
		resp, err := c.call(ctx, http.MethodGet, repo, route, nil, &combined)
		return combined.Statuses, resp, err
	})
	checks := convertAll(statuses, c.checkOf)
	slices.SortFunc(checks, func(a, b forge.Check) int { return strings.Compare(a.Name, b.Name) })
	return checks, unlessMissing(err)
}

func (c *Client) checkOf(status *sdk.Status) forge.Check {
	check := forge.Check{Name: status.Context, State: forge.CheckPassed, Title: status.Description}
	// Gitea's own CI links by path alone.
	if link, err := c.base.Parse(status.TargetURL); err == nil && status.TargetURL != "" {
		check.URL = link.String()
	}
	switch status.State {
	case sdk.StatusPending:
		check.State = forge.CheckPending
	case sdk.StatusFailure, sdk.StatusError:
		check.State = forge.CheckFailed
	default:
	}
	return check
}
