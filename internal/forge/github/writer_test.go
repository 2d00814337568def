package github

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/time/rate"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/allow"
)

func TestWrites(t *testing.T) {
	ctx, ref := t.Context(), repo.Item(7)
	posted := func(url string, err error) error {
		if err == nil && url != "u" {
			return errors.New("the post's URL is " + url)
		}
		return err
	}
	review := forge.NewReview{SHA: "abc", Body: "b", RequestChanges: true, Comments: []forge.InlineComment{
		{Path: "a", Line: 2, StartLine: 2, Side: forge.Left, Body: "x"},
		{Path: "a", Line: 5, StartLine: 3, Side: forge.Right, Body: "y"},
	}}
	for want, write := range map[string]func(*Client) error{
		`POST /issues/7/comments {"body":"b"}`:                 func(c *Client) error { return posted(c.Comment(ctx, ref, "b")) },
		`PATCH /issues/comments/9 {"body":"b"}`:                func(c *Client) error { return posted(c.EditComment(ctx, ref, 9, "b")) },
		`POST /pulls/7/comments/9/replies {"body":"b"}`:        func(c *Client) error { return posted(c.Reply(ctx, ref, 9, "b")) },
		`POST /issues/comments/9/reactions {"content":"eyes"}`: func(c *Client) error { return c.Acknowledge(ctx, ref, 9, false) },
		`POST /pulls/comments/9/reactions {"content":"eyes"}`:  func(c *Client) error { return c.Acknowledge(ctx, ref, 9, true) },
		`POST /issues/7/labels {"labels":["risk:low"]}`:        func(c *Client) error { return c.AddLabels(ctx, ref, []string{"risk:low"}) },
		`DELETE /issues/7/labels/kind%2Fbug%3F `:               func(c *Client) error { return c.RemoveLabel(ctx, ref, "kind/bug?") },
		`PATCH /pulls/7 {"body":""}`:                           func(c *Client) error { return c.Describe(ctx, ref, "", "") },
		`PATCH /pulls/7 {"body":"b","title":"t"}`:              func(c *Client) error { return c.Describe(ctx, ref, "t", "b") },
		`POST /statuses/abc {"context":"PRGenie","description":"t","state":"success"}`: func(c *Client) error {
			return c.Check(ctx, repo, forge.NewCheck{SHA: "abc", Title: "t"})
		},
		`PUT /contents/a%20b/C.md {"branch":"fix","message":"m","content":"eA==","sha":"1"}`: func(c *Client) error {
			return posted(c.CommitFile(ctx, repo, forge.NewCommit{Branch: "fix", Path: "a b/C.md", Content: "x", Message: "m", BlobSHA: "1"}))
		},
		`POST /pulls/7/reviews {"commit_id":"abc","event":"REQUEST_CHANGES","body":"b","comments":[{"path":"a","line":2,"side":"LEFT","body":"x"},` +
			`{"path":"a","line":5,"start_line":3,"side":"RIGHT","body":"y","start_side":"RIGHT"}]}`: func(c *Client) error { return posted(c.Review(ctx, ref, review)) },
	} {
		c, _ := serve(t, scripted{want: []string{strings.Replace(want, " ", " /api/v3/repos/acme/widgets", 1)}, body: `{"html_url":"u","commit":{"html_url":"u"}}`})
		if err := write(c); err != nil {
			t.Errorf("%s: %v", want, err)
		}
	}
}

func TestFailedWritesAreNotRepeated(t *testing.T) {
	for _, tt := range []struct {
		answer scripted
		want   error
		words  string
	}{
		{scripted{cut: true}, forge.ErrUncertain, "may have applied"},
		{scripted{status: 502}, forge.ErrUncertain, "502"},
		{scripted{status: 201, body: `{"html_`}, forge.ErrUncertain, "may have applied"},
		{scripted{status: 403}, forge.ErrForbidden, "enough access"},
		{scripted{status: 404}, forge.ErrNotFound, "write access"},
		{scripted{status: 301, header: map[string]string{"Location": "/moved"}}, forge.ErrNotFound, "new name"},
		{scripted{status: 422, body: `{"message":"Invalid","errors":[{"field":"body","code":"too_long"}]}`}, forge.ErrRejected, "body too_long"},
		{scripted{status: 422, body: `{"message":"Invalid","errors":["User can only have one pending review"]}`}, forge.ErrRejected, "your own pending review"},
	} {
		c, _ := serve(t, tt.answer)
		if _, err := c.Comment(t.Context(), repo.Item(7), "b"); !errors.Is(err, tt.want) || !strings.Contains(err.Error(), tt.words) {
			t.Errorf("error = %v, want %v with %q", err, tt.want, tt.words)
		}
	}
}

func TestUnsentWriteIsNotUncertain(t *testing.T) {
	c, s := serve(t)
	s.Close()
	if _, err := c.Comment(t.Context(), repo.Item(7), "b"); !errors.Is(err, forge.ErrUnreachable) || errors.Is(err, forge.ErrUncertain) {
		t.Errorf("error = %v, want only that the forge is unreachable", err)
	}
}

func TestRemovingALabelThatIsGone(t *testing.T) {
	c, _ := serve(t, scripted{status: 404, body: `{"message":"Label does not exist"}`}, scripted{status: 404, body: `{"message":"Not Found"}`})
	equal(t, "gone", c.RemoveLabel(t.Context(), repo.Item(7), "a"), nil)
	equal(t, "no access", errors.Is(c.RemoveLabel(t.Context(), repo.Item(7), "a"), forge.ErrNotFound), true)
}

func TestWritesArePaced(t *testing.T) {
	c, s := serve(t, make([]scripted, writeBurst+1)...)
	c.user.pace.SetLimit(rate.Limit(1e-6)) // so that the test's own time refills nothing
	for range writeBurst + 1 {
		equal(t, "error", c.Describe(t.Context(), repo.Item(7), "", "b"), nil)
	}
	equal(t, "waited", []bool{s.slept[writeBurst-1] > 0, s.slept[writeBurst] > 0}, []bool{false, true})
}

// The server has no script, so any of these that arrived would fail the test too.
func TestForbiddenActionsNeverLeave(t *testing.T) {
	c, s := serve(t)
	type body = map[string]any
	for name, r := range map[string]request{
		"merge":                {method: "PUT", url: "/pulls/7/merge"},
		"merge a branch":       {method: "POST", url: "/merges", body: body{"base": "main"}},
		"merge by climbing":    {method: "PUT", url: "/contents/../pulls/7/merge"},
		"close a pull request": {method: "PATCH", url: "/pulls/7", body: body{"body": "b", "state": "closed"}},
		"close an issue":       {method: "PATCH", url: "/issues/7", body: body{"state": "closed"}},
		"approve":              {method: "POST", url: "/pulls/7/reviews", body: body{"event": "APPROVE"}},
		"leave a review open":  {method: "POST", url: "/pulls/7/reviews", body: body{"body": "b"}},
		"submit a review":      {method: "POST", url: "/pulls/7/reviews/1/events", body: body{"event": "APPROVE"}},
		"assign":               {method: "POST", url: "/issues/7/assignees", body: body{"assignees": []string{"me"}}},
		"request a reviewer":   {method: "POST", url: "/pulls/7/requested_reviewers", body: body{"reviewers": []string{"me"}}},
		"dismiss":              {method: "PUT", url: "/pulls/7/reviews/1/dismissals", body: body{"message": "m"}},
		"delete a comment":     {method: "DELETE", url: "/issues/comments/9"},
		"clear the labels":     {method: "DELETE", url: "/issues/7/labels/"},
		"pass another's check": {method: "POST", url: "/statuses/abc", body: body{"context": "ci", "state": "success"}},
		"fail a build":         {method: "POST", url: "/check-runs", body: body{"name": forge.CheckName, "conclusion": "failure"}},
	} {
		if err := c.write(t.Context(), repo, r.method, r.url, r.body, nil); !errors.Is(err, allow.ErrRefused) || errors.Is(err, forge.ErrUncertain) {
			t.Errorf("%s: error = %v, want a refusal", name, err)
		}
	}
	mutation := request{method: "POST", url: s.URL + "/api/graphql", body: body{"query": "mutation{mergePullRequest}"}}
	if _, err := c.read(t.Context(), c.user, mutation); !errors.Is(err, allow.ErrRefused) {
		t.Errorf("mutation: error = %v, want a refusal", err)
	}
}
