package github

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/allow"
)

// permittedWrites is every write that can leave this package.
func permittedWrites() []allow.Write {
	const repo = "/repos/*/*"
	body, eyes := []string{"body"}, map[string][]string{"content": {"eyes"}}
	return []allow.Write{
		{Method: http.MethodPost, Route: repo + "/issues/#/comments", Fields: body},
		{Method: http.MethodPatch, Route: repo + "/issues/comments/#", Fields: body},
		{Method: http.MethodPost, Route: repo + "/pulls/#/comments/#/replies", Fields: body},
		{Method: http.MethodPost, Route: repo + "/issues/comments/#/reactions", Values: eyes},
		{Method: http.MethodPost, Route: repo + "/pulls/comments/#/reactions", Values: eyes},
		{Method: http.MethodPost, Route: repo + "/issues/#/labels", Fields: []string{"labels"}},
		{Method: http.MethodDelete, Route: repo + "/issues/#/labels/*"},
		{
			Method: http.MethodPost, Route: repo + "/pulls/#/reviews", Fields: []string{"commit_id", "body", "comments"},
			Values: map[string][]string{"event": {"COMMENT", "REQUEST_CHANGES"}},
		},
		{
			Method: http.MethodPost, Route: repo + "/statuses/*", Fields: []string{"description"},
			Values: map[string][]string{"context": {forge.CheckName}, "state": {"success"}},
		},
		{
			Method: http.MethodPost, Route: repo + "/check-runs", Fields: []string{"head_sha", "output"},
			Values: map[string][]string{"name": {forge.CheckName}, "conclusion": {"neutral"}},
		},
		{Method: http.MethodPatch, Route: repo + "/pulls/#", Fields: []string{"title", "body"}},
		{Method: http.MethodPut, Route: repo + "/contents/**", Fields: []string{"branch", "message", "content", "sha"}},
		{Method: http.MethodPost, Route: "/app/installations/#/access_tokens"},
	}
}

type webPage struct {
	URL string `json:"html_url"`
}

// post makes a write that answers with a web page, and returns the page's URL.
func (c *Client) post(ctx context.Context, repo forge.Repo, method, path string, body any) (string, error) {
	var made webPage
	err := c.write(ctx, repo, method, path, body, &made)
	return made.URL, err
}

// Comment implements [forge.Writer].
func (c *Client) Comment(ctx context.Context, ref forge.Ref, body string) (string, error) {
	return c.post(ctx, ref.Repo, http.MethodPost, fmt.Sprintf("/issues/%d/comments", ref.Number), map[string]string{"body": body})
}

// EditComment implements [forge.Writer].
func (c *Client) EditComment(ctx context.Context, ref forge.Ref, id int64, body string) (string, error) {
	return c.post(ctx, ref.Repo, http.MethodPatch, fmt.Sprintf("/issues/comments/%d", id), map[string]string{"body": body})
}

// Reply implements [forge.Writer].
func (c *Client) Reply(ctx context.Context, ref forge.Ref, id int64, body string) (string, error) {
	return c.post(ctx, ref.Repo, http.MethodPost, fmt.Sprintf("/pulls/%d/comments/%d/replies", ref.Number, id), map[string]string{"body": body})
}

// Acknowledge implements [forge.Writer].
func (c *Client) Acknowledge(ctx context.Context, ref forge.Ref, id int64, inline bool) error {
	kind := "issues"
	if inline {
		kind = "pulls"
	}
	return c.write(ctx, ref.Repo, http.MethodPost, fmt.Sprintf("/%s/comments/%d/reactions", kind, id), map[string]string{"content": "eyes"}, nil)
}

// AddLabels implements [forge.Writer].
func (c *Client) AddLabels(ctx context.Context, ref forge.Ref, labels []string) error {
	if len(labels) == 0 {
		return nil
	}
	return c.write(ctx, ref.Repo, http.MethodPost, fmt.Sprintf("/issues/%d/labels", ref.Number), map[string][]string{"labels": labels}, nil)
}

// RemoveLabel implements [forge.Writer]. A label that is already gone is no error.
func (c *Client) RemoveLabel(ctx context.Context, ref forge.Ref, label string) error {
	err := c.write(ctx, ref.Repo, http.MethodDelete, fmt.Sprintf("/issues/%d/labels/%s", ref.Number, url.PathEscape(label)), nil, nil)
	// Only its words tell this 404 from the one for a token that may not write.
	if statusOf(err) == http.StatusNotFound && strings.Contains(strings.ToLower(err.Error()), "label does not exist") {
		return nil
	}
	return err
}

// Review implements [forge.Writer].
func (c *Client) Review(ctx context.Context, ref forge.Ref, review forge.NewReview) (string, error) {
	type comment struct {
		forge.InlineComment
		StartSide forge.Side `json:"start_side,omitempty"`
	}
	body := struct {
		CommitID string    `json:"commit_id"`
		Event    string    `json:"event"`
		Body     string    `json:"body"`
		Comments []comment `json:"comments,omitempty"`
	}{CommitID: review.SHA, Event: "COMMENT", Body: review.Body}
	if review.RequestChanges {
		body.Event = "REQUEST_CHANGES"
	}
	for _, inline := range review.Comments {
		next := comment{InlineComment: inline}
		if inline.StartLine == inline.Line { // GitHub refuses a range of one line
			next.StartLine = 0
		} else if inline.StartLine != 0 {
			next.StartSide = inline.Side
		}
		body.Comments = append(body.Comments, next)
	}
	return c.post(ctx, ref.Repo, http.MethodPost, fmt.Sprintf("/pulls/%d/reviews", ref.Number), body)
}

// Check implements [forge.Writer], with a Check Run as an App and else a commit status.
func (c *Client) Check(ctx context.Context, repo forge.Repo, check forge.NewCheck) error {
	if c.app == nil {
		status := map[string]string{"context": forge.CheckName, "state": "success", "description": check.Title}
		return c.write(ctx, repo, http.MethodPost, "/statuses/"+url.PathEscape(check.SHA), status, nil)
	}
	run := struct {
		Name       string            `json:"name"`
		HeadSHA    string            `json:"head_sha"`
		Conclusion string            `json:"conclusion"`
		Output     map[string]string `json:"output"`
	}{forge.CheckName, check.SHA, "neutral", map[string]string{"title": check.Title, "summary": check.Summary}}
	return c.write(ctx, repo, http.MethodPost, "/check-runs", run, nil)
}

// Describe implements [forge.Writer].
func (c *Client) Describe(ctx context.Context, ref forge.Ref, title, body string) error {
	edit := map[string]string{"body": body}
	if title != "" {
		edit["title"] = title
	}
	return c.write(ctx, ref.Repo, http.MethodPatch, fmt.Sprintf("/pulls/%d", ref.Number), edit, nil)
}

// CommitFile implements [forge.Writer].
func (c *Client) CommitFile(ctx context.Context, repo forge.Repo, commit forge.NewCommit) (string, error) {
	if commit.Branch == "" { // GitHub would take that for the default branch
		return "", fmt.Errorf("%w: the commit names no branch", forge.ErrRejected)
	}
	body := struct {
		Branch  string `json:"branch"`
		Message string `json:"message"`
		Content []byte `json:"content"`
		SHA     string `json:"sha,omitempty"`
	}{commit.Branch, commit.Message, []byte(commit.Content), commit.BlobSHA}
	var made struct{ Commit webPage }
	err := c.write(ctx, repo, http.MethodPut, "/contents/"+escapePath(commit.Path), body, &made)
	return made.Commit.URL, err
}
