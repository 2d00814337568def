package github

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/marker"
)

const (
	// authorBatch keeps a query of 20 pull requests each below the limit of 500,000 nodes.
	authorBatch = 8
	// reviewsPerPull and inlinePerReview bound a sample of a reviewer's voice.
	reviewsPerPull  = 10
	inlinePerReview = 50
)

// searchPulls returns the part that finds a repository's pull requests.
func searchPulls(repo forge.Repo, qualifiers string, limit int, fields string, take func(*itemNode) []part) part {
	l := list{name: "search", args: "type:ISSUE query:" + quote("repo:"+repo.String()+" is:pr "+qualifiers), nodes: "...on PullRequest{" + fields + "}"}
	return newPart(l.page(min(limit, maxPage), ""), func(found connection[itemNode]) (next []part) {
		for _, n := range found.entries() {
			next = append(next, take(n)...)
		}
		return next
	})
}

// isLogin reports whether text can be a person's login, and so is one word in a search.
func isLogin(text string) bool { return regexp.MustCompile(`^\w[\w-]*$`).MatchString(text) }

// PullsBy implements [forge.Reader].
func (c *Client) PullsBy(ctx context.Context, repo forge.Repo, logins []string, limit int) ([]forge.Pull, error) {
	var nodes []*itemNode
	var parts []part
	for _, login := range logins {
		if isLogin(login) {
			parts = append(parts, searchPulls(repo, "is:closed sort:created-desc author:"+login, limit, decided.pull(), func(n *itemNode) []part {
				nodes = append(nodes, n)
				return decided.rest(n)
			}))
		}
	}
	err := c.fetch(ctx, repo, authorBatch, parts...)
	if forge.Failed(err) {
		return nil, err
	}
	return convert(nodes, (*itemNode).pull), err
}

// ReviewsBy implements [forge.Reader]. PRGenie's own reviews and replies are left out.
func (c *Client) ReviewsBy(ctx context.Context, repo forge.Repo, login string, limit int) ([]forge.PastReview, error) {
	if !isLogin(login) {
		return nil, nil
	}
	var reviews []forge.PastReview
	fields := fmt.Sprintf("number reviews(last:%d author:%s){nodes{%s %s}}",
		reviewsPerPull, quote(login), whole.reviews().nodes, whole.comments().page(inlinePerReview, ""))
	qualifiers := fmt.Sprintf("sort:updated-desc reviewed-by:%s -author:%[1]s", login)
	err := c.fetch(ctx, repo, 1, searchPulls(repo, qualifiers, limit, fields, func(n *itemNode) []part {
		for _, review := range submitted(n.Reviews) {
			inline := review.Comments.entries()
			own := slices.DeleteFunc(slices.Clone(inline), func(p *postNode) bool { return marker.Has(p.Body) })
			if !marker.Has(review.Body) && (len(own) > 0 || len(inline) == 0) {
				reviews = append(reviews, forge.PastReview{Review: review.review(), Number: n.Number, Inline: convert(own, (*postNode).comment)})
			}
		}
		return nil
	}))
	slices.SortStableFunc(reviews, func(a, b forge.PastReview) int { return b.At.Compare(a.At) })
	return reviews[:min(len(reviews), limit)], err
}
