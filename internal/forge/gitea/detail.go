package gitea

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	sdk "gitea.dev/sdk"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/marker"
)

const maxCommits = 250

// pullDetail is a pull request with what is needed to complete its threads.
type pullDetail struct {
	forge.Detail
	reviews []review
}

// Detail implements [forge.Reader].
func (c *Client) Detail(ctx context.Context, ref forge.Ref) (forge.Detail, error) {
	repo := ref.Repo
	pr, err := got(c.api.PullRequests.GetPullRequest(ctx, repo.Owner, repo.Name, int64(ref.Number)))
	if errors.Is(err, forge.ErrNotFound) {
		return c.detailOfIssue(ctx, ref)
	}
	if err != nil {
		return forge.Detail{}, err
	}
	var d pullDetail
	var commits []*sdk.Commit
	err = together(ctx,
		func(ctx context.Context) (err error) {
			if d, err = c.whole(ctx, repo, pr); err == nil {
				d.Threads, err = c.threads(ctx, repo, d)
			}
			return err
		},
		func(ctx context.Context) (err error) {
			commits, err = listAll(maxCommits, func(page sdk.ListOptions) (commits []*sdk.Commit, resp *sdk.Response, err error) {
				route := fmt.Sprintf("/pulls/%d/commits?files=false&verification=false&page=%d&limit=%d", ref.Number, page.Page, page.PageSize)
				resp, err = c.call(ctx, http.MethodGet, repo, route, nil, &commits)
				return commits, resp, err
			})
			return unlessMissing(err)
		},
	)
	d.Commits = convertAll(commits, commitOf)
	slices.Reverse(d.Commits)
	return d.Detail, err
}

func (c *Client) detailOfIssue(ctx context.Context, ref forge.Ref) (forge.Detail, error) {
	issue, err := got(c.api.Issues.GetIssue(ctx, ref.Repo.Owner, ref.Repo.Name, int64(ref.Number)))
	if err != nil {
		return forge.Detail{}, err
	}
	d, err := c.issueDetail(ctx, ref.Repo, issue)
	if err != nil {
		return forge.Detail{}, err
	}
	past, err := c.timeline(ctx, ref)
	d.LabelEvents = past.labels
	return d, err
}

// whole returns a listed pull request with its conversation, files and health.
func (c *Client) whole(ctx context.Context, repo forge.Repo, pr *sdk.PullRequest) (d pullDetail, err error) {
	var files []forge.FileChange
	var count int
	var health forge.Health
	err = together(ctx,
		func(ctx context.Context) (err error) { d, err = c.conversation(ctx, repo, pr); return err },
		func(ctx context.Context) (err error) { files, count, err = c.changes(ctx, repo, pr); return err },
		func(ctx context.Context) (err error) { health, err = c.health(ctx, repo, pr); return err },
	)
	d.Pull.Files, d.Pull.ChangedFiles, d.Pull.Health = files, count, health
	for _, file := range files {
		d.Pull.Additions += file.Additions
		d.Pull.Deletions += file.Deletions
	}
	return d, err
}

// conversation returns a listed pull request with all that was said and done on it.
func (c *Client) conversation(ctx context.Context, repo forge.Repo, pr *sdk.PullRequest) (pullDetail, error) {
	d := pullDetail{Pull: pullOf(pr), IsPull: true}
	ref := repo.Item(d.Pull.Number)
	var past timeline
	err := together(ctx,
		func(ctx context.Context) (err error) {
			if pr.Comments > 0 {
				d.Comments, err = c.comments(ctx, ref)
			}
			return err
		},
		func(ctx context.Context) (err error) {
			if past, err = c.timeline(ctx, ref); err != nil || !past.reviews && len(pr.RequestedReviewers) == 0 {
				return err
			}
			all, err := c.listReviews(ctx, ref)
			if err == nil {
				d.Pull.Requested = requested(all, repo.Owner)
				d.reviews, err = c.submitted(ctx, ref, all)
			}
			return err
		},
	)
	d.LabelEvents = past.labels
	events := slices.Concat(past.pushes, convertAll(d.Comments, commented))
	for _, r := range d.reviews {
		d.Reviews, events = append(d.Reviews, r.Review), append(events, r.events()...)
	}
	slices.SortStableFunc(events, func(a, b forge.Event) int { return a.At.Compare(b.At) })
	d.Pull.Events = events
	return d, err
}

// comments returns all of an item's comments, which Gitea does not page.
func (c *Client) comments(ctx context.Context, ref forge.Ref) ([]forge.Comment, error) {
	comments, err := got(c.api.Issues.ListIssueComments(ctx, ref.Repo.Owner, ref.Repo.Name, int64(ref.Number), sdk.ListIssueCommentOptions{}))
	return convertAll(comments, commentOf), err
}

func commented(c forge.Comment) forge.Event {
	return forge.Event{Kind: forge.Commented, Actor: c.Author, At: c.At, Marked: marker.Has(c.Body)}
}

// timeline is what an item's history tells that no other list does.
type timeline struct {
	pushes []forge.Event
	labels []forge.LabelEvent
	// reviews reports that a review was given or asked for.
	reviews bool
}

// timeline reads it unpaged, since Gitea thins out each page after cutting it,
// and so hides where the list ends.
func (c *Client) timeline(ctx context.Context, ref forge.Ref) (past timeline, err error) {
	// The SDK's type for an entry cannot decode a label.
	var entries []struct {
		Type, Body string
		User       *sdk.User
		Label      *sdk.Label
		Created    time.Time `json:"created_at"`
	}
	err = done(c.call(ctx, http.MethodGet, ref.Repo, fmt.Sprintf("/issues/%d/timeline", ref.Number), nil, &entries))
	for _, e := range entries {
		switch {
		case e.Type == "label" && e.Label != nil:
			past.labels = append(past.labels, forge.LabelEvent{Label: e.Label.Name, Added: e.Body == "1", Actor: actorOf(e.User), At: e.Created.UTC()})
		case e.Type == "pull_push":
			push := forge.Event{Kind: forge.Pushed, Actor: actorOf(e.User), At: e.Created.UTC()}
			var facts struct {
				Forced bool `json:"is_force_push"`
			}
			if json.Unmarshal([]byte(e.Body), &facts) == nil && facts.Forced {
				push.Kind = forge.ForcePushed
			}
			past.pushes = append(past.pushes, push)
		case e.Type == "review", e.Type == "review_request":
			past.reviews = true
		}
	}
	return past, err
}
