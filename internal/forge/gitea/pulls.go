package gitea

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	sdk "gitea.dev/sdk"

	"gh-prgenie/internal/forge"
)

const (
	maxFiles = 3000
	// maxReviewed bounds the pull requests searched for someone's reviews.
	maxReviewed = 300
)

func stateOf(scope forge.Scope) sdk.StateType {
	return [...]sdk.StateType{forge.OpenItems: sdk.StateOpen, forge.DecidedItems: sdk.StateClosed, forge.AllItems: sdk.StateAll}[scope]
}

// byUpdate lists pull requests, the most recently updated first.
func (c *Client) byUpdate(ctx context.Context, repo forge.Repo, scope forge.Scope) lister[*sdk.PullRequest] {
	return func(page sdk.ListOptions) ([]*sdk.PullRequest, *sdk.Response, error) {
		options := sdk.ListPullRequestsOptions{ListOptions: page, State: stateOf(scope), Sort: "recentupdate"}
		pulls, resp, err := c.api.PullRequests.ListRepoPullRequests(ctx, repo.Owner, repo.Name, options)
		return pulls, resp, c.unlessSwitchedOff(ctx, repo, err)
	}
}

// Pulls implements [forge.Reader].
func (c *Client) Pulls(ctx context.Context, repo forge.Repo, q forge.Query, yield func([]forge.Pull) error) error {
	// An update during the walk pushes others down, and onto the next page again.
	seen := map[int64]bool{}
	return walk(c.byUpdate(ctx, repo, q.Scope), func(page []*sdk.PullRequest) (bool, error) {
		var wanted []*sdk.PullRequest
		more := true
		for _, pr := range page {
			if more = !timeOf(pr.Updated).Before(q.Since); more && !seen[pr.Index] {
				seen[pr.Index], wanted = true, append(wanted, pr)
				more = len(seen) != q.Limit
			}
			if !more {
				break
			}
		}
		return more, deliver(ctx, wanted, yield, func(ctx context.Context, pr *sdk.PullRequest) (forge.Pull, error) {
			d, err := c.whole(ctx, repo, pr)
			return d.Pull, err
		})
	})
}

// deliver completes listed items and yields them in short runs, so that the first show soon.
func deliver[In, Out any](ctx context.Context, listed []In, yield func([]Out) error, complete func(context.Context, In) (Out, error)) error {
	for run := range slices.Chunk(listed, pageSize/2) {
		items, err := each(ctx, run, complete)
		if err != nil {
			return err
		}
		if err := yield(items); err != nil {
			return err
		}
	}
	return nil
}

// PullsBy implements [forge.Reader].
func (c *Client) PullsBy(ctx context.Context, repo forge.Repo, logins []string, limit int) ([]forge.Pull, error) {
	lists, err := each(ctx, logins, func(ctx context.Context, login string) ([]*sdk.PullRequest, error) {
		return c.decidedBy(ctx, repo, login, limit)
	})
	if err != nil {
		return nil, err
	}
	return each(ctx, slices.Concat(lists...), func(ctx context.Context, pr *sdk.PullRequest) (forge.Pull, error) {
		d, err := c.conversation(ctx, repo, pr)
		return d.Pull, err
	})
}

func (c *Client) decidedBy(ctx context.Context, repo forge.Repo, login string, limit int) (found []*sdk.PullRequest, err error) {
	err = walk(func(page sdk.ListOptions) (pulls []*sdk.PullRequest, resp *sdk.Response, err error) {
		route := fmt.Sprintf("/pulls?state=closed&poster=%s&page=%d&limit=%d", url.QueryEscape(login), page.Page, page.PageSize)
		resp, err = c.call(ctx, http.MethodGet, repo, route, nil, &pulls)
		return pulls, resp, err
	}, func(page []*sdk.PullRequest) (bool, error) {
		// An older server ignores the filter.
		found = append(found, slices.DeleteFunc(page, func(pr *sdk.PullRequest) bool { return !isBy(pr.Poster, login) })...)
		return len(found) < limit, nil
	})
	if refusedWith(err, http.StatusBadRequest) { // there is no such account
		return nil, nil
	}
	return atMost(found, limit), err
}

// ReviewsBy implements [forge.Reader]. Gitea cannot search reviews, so it looks
// through the pull requests that were updated last.
func (c *Client) ReviewsBy(ctx context.Context, repo forge.Repo, login string, limit int) ([]forge.PastReview, error) {
	var found []forge.PastReview
	searched := 0
	err := walk(c.byUpdate(ctx, repo, forge.AllItems), func(page []*sdk.PullRequest) (bool, error) {
		searched += len(page)
		others := slices.DeleteFunc(page, func(pr *sdk.PullRequest) bool { return isBy(pr.Poster, login) })
		lists, err := each(ctx, others, func(ctx context.Context, pr *sdk.PullRequest) ([]forge.PastReview, error) {
			return c.pastReviews(ctx, repo.Item(int(pr.Index)), login)
		})
		found = append(found, slices.Concat(lists...)...)
		return len(found) < limit && searched < maxReviewed, err
	})
	slices.SortStableFunc(found, func(a, b forge.PastReview) int { return b.At.Compare(a.At) })
	return atMost(found, limit), err
}

func (c *Client) pastReviews(ctx context.Context, ref forge.Ref, login string) ([]forge.PastReview, error) {
	all, err := c.listReviews(ctx, ref)
	if err != nil {
		return nil, err
	}
	reviews, err := c.submitted(ctx, ref, slices.DeleteFunc(all, func(r *sdk.PullReview) bool { return !isBy(r.Reviewer, login) }))
	return convertAll(reviews, func(r review) forge.PastReview {
		return forge.PastReview{Review: r.Review, Number: ref.Number, Inline: convertAll(r.inline, inlineOf)}
	}), err
}

// changes lists a pull request's files.
func (c *Client) changes(ctx context.Context, repo forge.Repo, pr *sdk.PullRequest) (files []forge.FileChange, count int, err error) {
	listed, err := listAll(maxFiles, func(page sdk.ListOptions) ([]*sdk.ChangedFile, *sdk.Response, error) {
		listed, resp, err := c.api.PullRequests.ListPullRequestFiles(ctx, repo.Owner, repo.Name, pr.Index, sdk.ListPullRequestFilesOptions{ListOptions: page})
		if err == nil {
			count = total(resp)
		}
		return listed, resp, err
	})
	// The commits of an old pull request can be gone, which must not end a sync.
	if pr.State == sdk.StateClosed && refusedWith(err, http.StatusInternalServerError) {
		err = nil
	}
	return convertAll(listed, changeOf), max(count, len(listed)), unlessMissing(err)
}

func isBy(user *sdk.User, login string) bool { return strings.EqualFold(actorOf(user).Login, login) }
