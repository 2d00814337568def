package gitea

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	sdk "gitea.dev/sdk"

	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/marker"
)

// submitting is how long after its start a review may still gain its own comments.
const submitting = time.Minute

// review is a submitted review with its inline comments.
type review struct {
	forge.Review
	inline []*sdk.PullReviewComment
}

// listReviews also returns requests for a review, and the viewer's pending one.
func (c *Client) listReviews(ctx context.Context, ref forge.Ref) ([]*sdk.PullReview, error) {
	// Others' pending reviews count towards a page but are left out of it. That
	// costs a request for an empty page, and loses nothing.
	return listAll(0, func(page sdk.ListOptions) ([]*sdk.PullReview, *sdk.Response, error) {
		return c.api.PullRequests.ListPullReviews(ctx, ref.Repo.Owner, ref.Repo.Name, int64(ref.Number), sdk.ListPullReviewsOptions{ListOptions: page})
	})
}

// requested returns who is still asked for a review. A pull request's own list
// of requested reviewers also has everyone who ever gave one.
func requested(all []*sdk.PullReview, owner string) (names []string) {
	for _, r := range all {
		switch {
		case r.State != sdk.ReviewStateRequestReview:
		case r.ReviewerTeam != nil:
			names = append(names, teamName(r.ReviewerTeam, owner))
		default:
			names = append(names, actorOf(r.Reviewer).Login)
		}
	}
	return names
}

func (c *Client) submitted(ctx context.Context, ref forge.Ref, all []*sdk.PullReview) ([]review, error) {
	given := slices.DeleteFunc(slices.Clone(all), func(r *sdk.PullReview) bool { return verdictOf(r.State) == "" })
	return each(ctx, given, func(ctx context.Context, r *sdk.PullReview) (made review, err error) {
		made.Comment = forge.Comment{ID: r.ID, Author: actorOf(r.Reviewer), Body: r.Body, URL: r.HTMLURL, At: r.Submitted.UTC()}
		made.Verdict, made.SHA = verdictOf(r.State), r.CommitID
		// Gitea also calls a verdict dismissed once its author has given another.
		superseded := slices.ContainsFunc(given, func(later *sdk.PullReview) bool {
			return later.ID > r.ID && later.State != sdk.ReviewStateComment && isBy(later.Reviewer, made.Author.Login)
		})
		if r.Dismissed && !superseded && made.Verdict != forge.VerdictComment {
			made.Verdict = forge.VerdictDismissed
		}
		if r.CodeCommentsCount > 0 {
			made.inline, err = got(c.api.PullRequests.ListPullReviewComments(ctx, ref.Repo.Owner, ref.Repo.Name, int64(ref.Number), r.ID))
			slices.SortFunc(made.inline, byID)
		}
		return made, err
	})
}

// verdictOf is empty for what is no submitted review.
func verdictOf(state sdk.ReviewStateType) forge.Verdict {
	switch state {
	case sdk.ReviewStateApproved:
		return forge.VerdictApproved
	case sdk.ReviewStateRequestChanges:
		return forge.VerdictChanges
	case sdk.ReviewStateComment:
		return forge.VerdictComment
	default:
		return ""
	}
}

func (r review) events() []forge.Event {
	marked := marker.Has(r.Body)
	events := []forge.Event{{Kind: forge.Reviewed, Actor: r.Author, At: r.At, Verdict: r.Verdict, SHA: r.SHA, Marked: marked}}
	for _, c := range convertAll(r.inline, inlineOf) {
		// A reply is filed under the review that it answers.
		own := marked && c.Author == r.Author && !c.At.After(r.At.Add(submitting))
		events = append(events, forge.Event{Kind: forge.LineCommented, Actor: c.Author, At: c.At, Marked: own || marker.Has(c.Body)})
	}
	return events
}

// threads groups inline comments as Gitea's pages do, by their line.
func (c *Client) threads(ctx context.Context, repo forge.Repo, d pullDetail) ([]forge.Thread, error) {
	var comments []*sdk.PullReviewComment
	for _, r := range d.reviews {
		comments = append(comments, r.inline...)
	}
	if len(comments) == 0 {
		return nil, nil
	}
	patches, err := c.Diff(ctx, repo, d.Pull)
	if err = unlessMissing(err); err != nil {
		return nil, err
	}
	files := diff.Parse(patches)
	slices.SortFunc(comments, byID)
	var threads []forge.Thread
	for _, comment := range comments {
		anchor := forge.Anchor{Path: comment.Path, Line: int(comment.LineNum), Side: forge.Right}
		if comment.LineNum == 0 {
			anchor.Line, anchor.Side = int(comment.OldLineNum), forge.Left
		}
		// A comment's hunk ends with the line that it was made on.
		was := strings.TrimRight(comment.DiffHunk[strings.LastIndex(comment.DiffHunk, "\n")+1:], "\r")
		is, present := diff.Quote(files, anchor)
		outdated := !present || was != "" && was[1:] != is
		i := slices.IndexFunc(threads, func(t forge.Thread) bool { return t.Anchor == anchor && t.Outdated == outdated })
		if i < 0 {
			i, threads = len(threads), append(threads, forge.Thread{Anchor: anchor, Outdated: outdated, Resolved: comment.Resolver != nil})
		}
		threads[i].Comments = append(threads[i].Comments, inlineOf(comment))
	}
	return threads, nil
}

// inlineOf also takes a comment for edited once a push has outdated it, which errs on the safe side.
func inlineOf(c *sdk.PullReviewComment) forge.Comment {
	return commentOf(&sdk.Comment{ID: c.ID, Poster: c.Reviewer, Body: c.Body, HTMLURL: c.HTMLURL, Created: c.Created, Updated: c.Updated})
}

func byID(a, b *sdk.PullReviewComment) int { return cmp.Compare(a.ID, b.ID) }
