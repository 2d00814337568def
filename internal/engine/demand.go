package engine

import (
	"context"
	"fmt"
	"slices"

	"gh-prgenie/agents/cluster"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/queue"
	"gh-prgenie/nemoclaw"
)

// clusterKey names a cluster's comment among an issue's posts.
const clusterKey = "cluster"

// demand proposes an issue's label, its one comment once the threshold is
// reached and, if it leads a cluster, the cluster's.
func (r *run) demand(ctx context.Context) ([]nemoclaw.Post, error) {
	scored, err := r.issueRows(ctx, r.Ref.Repo)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(scored, func(row queue.IssueRow) bool { return row.Number == r.Ref.Number })
	if i < 0 {
		return nil, fmt.Errorf("%w: %s is not an open issue in the cache: check the number, or sync first", forge.ErrNotFound, r.Ref)
	}
	demand, settings := scored[i].Demand, r.policy.Settings.Demand
	r.result.Demand = &demand

	var posts []nemoclaw.Post
	if settings.AutoLabel {
		posts = labelPost(demand.Label())
	}
	if text := demand.Comment(settings.CommentThreshold); text != "" {
		posts = append(posts, nemoclaw.Post{Kind: nemoclaw.KindComment, Text: text, Once: true})
	}
	text, err := r.clusterComment(ctx)
	if text != "" {
		// The comment follows the members while it stands, and stays deleted if a person deletes it.
		stands := slices.ContainsFunc(r.preview(nil).Basis.Earlier, func(e nemoclaw.Earlier) bool { return e.Key == clusterKey && e.Own })
		posts = append(posts, nemoclaw.Post{Kind: nemoclaw.KindComment, Key: clusterKey, Text: text, Once: !stands})
	}
	return posts, err
}

// clusterComment returns the comment of the cluster that the issue leads. Unless
// this is a dry run, that cluster can from now on have it on no other issue.
func (r *run) clusterComment(ctx context.Context) (string, error) {
	state, _, err := r.personal.clusters.Get(ctx, r.Ref.Repo.Key())
	minSize := r.policy.Settings.Demand.ClusterMinSize
	text := state.CommentFor(r.Ref.Number, minSize)
	if text == "" || r.DryRun {
		return text, err
	}
	_, err = r.editClusters(ctx, r.Ref.Repo, func(s *cluster.State) error { text = s.CommentFor(r.Ref.Number, minSize); return nil })
	return text, err
}
