package gitea

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	sdk "gitea.dev/sdk"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/allow"
)

const (
	eyes       = "eyes"
	labelColor = "#ededed"
)

// permittedWrites lists every request that may change something.
func permittedWrites() []allow.Write {
	const repo = "/repos/*/*"
	type values = map[string][]string
	return []allow.Write{
		{Method: http.MethodPost, Route: repo + "/issues/#/comments", Fields: []string{"body"}},
		{Method: http.MethodPatch, Route: repo + "/issues/comments/#", Fields: []string{"body"}},
		{Method: http.MethodPost, Route: repo + "/issues/comments/#/reactions", Values: values{"content": {eyes}}},
		{Method: http.MethodPost, Route: repo + "/labels", Fields: []string{"name", "color", "description", "exclusive", "is_archived"}},
		{Method: http.MethodPost, Route: repo + "/issues/#/labels", Fields: []string{"labels"}},
		{Method: http.MethodDelete, Route: repo + "/issues/#/labels/#"},
		{
			Method: http.MethodPost, Route: repo + "/pulls/#/reviews", Fields: []string{"body", "commit_id", "comments"},
			Values: values{"event": {string(sdk.ReviewStateComment), string(sdk.ReviewStateRequestChanges)}},
		},
		{
			Method: http.MethodPost, Route: repo + "/statuses/*", Fields: []string{"description", "target_url"},
			Values: values{"state": {string(sdk.StatusSuccess)}, "context": {forge.CheckName}},
		},
		{Method: http.MethodPatch, Route: repo + "/pulls/#", Fields: []string{"title", "body"}},
		{Method: http.MethodPost, Route: repo + "/contents/**", Fields: []string{"branch", "message", "content"}},
		{Method: http.MethodPut, Route: repo + "/contents/**", Fields: []string{"branch", "message", "content", "sha"}},
	}
}

// Comment implements [forge.Writer].
func (c *Client) Comment(ctx context.Context, ref forge.Ref, body string) (string, error) {
	repo := ref.Repo
	comment, err := got(c.api.Issues.CreateIssueComment(ctx, repo.Owner, repo.Name, int64(ref.Number), sdk.CreateIssueCommentOption{Body: body}))
	if refusedWith(err, http.StatusInternalServerError) {
		// That is how Gitea answers for an item that does not exist.
		if _, gone := got(c.api.Issues.GetIssue(ctx, repo.Owner, repo.Name, int64(ref.Number))); errors.Is(gone, forge.ErrNotFound) {
			return "", gone
		}
	}
	return urlOf(comment, err)
}

// EditComment implements [forge.Writer].
func (c *Client) EditComment(ctx context.Context, ref forge.Ref, id int64, body string) (string, error) {
	return urlOf(got(c.api.Issues.EditIssueComment(ctx, ref.Repo.Owner, ref.Repo.Name, id, sdk.EditIssueCommentOption{Body: body})))
}

func urlOf(comment *sdk.Comment, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return comment.HTMLURL, nil
}

// Reply implements [forge.Writer] by refusing, as [Client.Capabilities] declares.
func (c *Client) Reply(context.Context, forge.Ref, int64, string) (string, error) {
	return "", fmt.Errorf("%w: this forge cannot answer a review thread in place: post a comment", forge.ErrRejected)
}

// Acknowledge implements [forge.Writer]. One route serves both kinds of comment.
func (c *Client) Acknowledge(ctx context.Context, ref forge.Ref, id int64, _ bool) error {
	_, err := got(c.api.Issues.PostIssueCommentReaction(ctx, ref.Repo.Owner, ref.Repo.Name, id, eyes))
	return err
}

// AddLabels implements [forge.Writer].
func (c *Client) AddLabels(ctx context.Context, ref forge.Ref, labels []string) error {
	repo := ref.Repo
	known, err := c.labels(ctx, repo)
	if err != nil {
		return err
	}
	var ids []int64
	for _, name := range labels {
		i := slices.IndexFunc(known, named(name))
		if i < 0 {
			made, err := got(c.api.Repositories.CreateLabel(ctx, repo.Owner, repo.Name, sdk.CreateLabelOption{Name: name, Color: labelColor}))
			if err != nil {
				return err
			}
			i, known = len(known), append(known, made)
		}
		ids = append(ids, known[i].ID)
	}
	_, err = got(c.api.Issues.AddIssueLabels(ctx, repo.Owner, repo.Name, int64(ref.Number), sdk.IssueLabelsOption{Labels: ids}))
	return err
}

// labels returns the repository's labels, then its organization's.
func (c *Client) labels(ctx context.Context, repo forge.Repo) ([]*sdk.Label, error) {
	own, err := listAll(0, func(page sdk.ListOptions) ([]*sdk.Label, *sdk.Response, error) {
		return c.api.Repositories.ListRepoLabels(ctx, repo.Owner, repo.Name, sdk.ListLabelsOptions{ListOptions: page})
	})
	if err != nil {
		return nil, err
	}
	shared, err := listAll(0, func(page sdk.ListOptions) ([]*sdk.Label, *sdk.Response, error) {
		return c.api.Organizations.ListOrgLabels(ctx, repo.Owner, sdk.ListOrgLabelsOptions{ListOptions: page})
	})
	return append(own, shared...), unlessForbidden(unlessMissing(err))
}

// RemoveLabel implements [forge.Writer].
func (c *Client) RemoveLabel(ctx context.Context, ref forge.Ref, label string) error {
	repo := ref.Repo
	present, err := got(c.api.Issues.GetIssueLabels(ctx, repo.Owner, repo.Name, int64(ref.Number), sdk.ListLabelsOptions{}))
	i := slices.IndexFunc(present, named(label))
	if err != nil || i < 0 {
		return err
	}
	return done(c.api.Issues.DeleteIssueLabel(ctx, repo.Owner, repo.Name, int64(ref.Number), present[i].ID))
}

func named(name string) func(*sdk.Label) bool {
	return func(label *sdk.Label) bool { return strings.EqualFold(label.Name, name) }
}

// Review implements [forge.Writer]. A comment on a range goes on its last line.
func (c *Client) Review(ctx context.Context, ref forge.Ref, review forge.NewReview) (string, error) {
	if err := c.refusePending(ctx, ref); err != nil {
		return "", err
	}
	options := sdk.CreatePullReviewOptions{State: sdk.ReviewStateComment, Body: review.Body, CommitID: review.SHA}
	if review.RequestChanges {
		options.State = sdk.ReviewStateRequestChanges
	}
	for _, inline := range review.Comments {
		comment := sdk.CreatePullReviewComment{Path: inline.Path, Body: inline.Body, NewLineNum: int64(inline.Line)}
		if inline.Side == forge.Left {
			comment.OldLineNum, comment.NewLineNum = comment.NewLineNum, 0
		}
		options.Comments = append(options.Comments, comment)
	}
	made, err := got(c.api.PullRequests.CreatePullReview(ctx, ref.Repo.Owner, ref.Repo.Name, int64(ref.Number), options))
	if err != nil {
		return "", err
	}
	return made.HTMLURL, nil
}

// refusePending keeps Gitea from publishing, along with a review, the comments
// that the viewer has begun on the web and nobody previewed.
func (c *Client) refusePending(ctx context.Context, ref forge.Ref) error {
	all, err := c.listReviews(ctx, ref)
	pending := slices.DeleteFunc(all, func(r *sdk.PullReview) bool { return r.State != sdk.ReviewStatePending || r.CodeCommentsCount == 0 })
	if err != nil || len(pending) == 0 {
		return err
	}
	// An administrator of the site is shown everyone's.
	viewer, err := got(c.api.Users.GetMyUserInfo(ctx))
	if err == nil && slices.ContainsFunc(pending, func(r *sdk.PullReview) bool { return isBy(r.Reviewer, viewer.UserName) }) {
		return fmt.Errorf("%w: submit or discard your own pending review of %s on the web first", forge.ErrRejected, ref)
	}
	return err
}

// Check implements [forge.Writer] with a commit status.
func (c *Client) Check(ctx context.Context, repo forge.Repo, check forge.NewCheck) error {
	status := sdk.CreateStatusOption{State: sdk.StatusSuccess, Context: forge.CheckName, Description: check.Title}
	_, err := got(c.api.Repositories.CreateStatus(ctx, repo.Owner, repo.Name, check.SHA, status))
	return err
}

// Describe implements [forge.Writer].
func (c *Client) Describe(ctx context.Context, ref forge.Ref, title, body string) error {
	// The SDK would also send the state, labels and assignees.
	edit := struct {
		Title string `json:"title,omitempty"`
		Body  string `json:"body"`
	}{title, body}
	return done(c.call(ctx, http.MethodPatch, ref.Repo, fmt.Sprintf("/pulls/%d", ref.Number), edit, nil))
}

// CommitFile implements [forge.Writer].
func (c *Client) CommitFile(ctx context.Context, repo forge.Repo, commit forge.NewCommit) (string, error) {
	if commit.Branch == "" { // Gitea would take that for the default branch
		return "", fmt.Errorf("%w: the commit names no branch", forge.ErrRejected)
	}
	// The SDK would also send the fields that force a push or move a file.
	change := struct {
		Branch  string `json:"branch"`
		Message string `json:"message"`
		Content []byte `json:"content"`
		SHA     string `json:"sha,omitempty"`
	}{commit.Branch, commit.Message, []byte(commit.Content), commit.BlobSHA}
	method := http.MethodPut
	if commit.BlobSHA == "" {
		method = http.MethodPost
	}
	var made struct{ Commit sdk.FileCommitResponse }
	err := done(c.call(ctx, method, repo, contentsRoute(commit.Path), change, &made))
	return made.Commit.HTMLURL, err
}
