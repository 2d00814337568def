package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"gh-prgenie/agents/cluster"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/queue"
	"gh-prgenie/nemoclaw"
)

// Issues returns the open issues of the repositories, the most wanted first.
// A row's Cluster is the ID of one of its repository's [Engine.Clusters].
func (e *Engine) Issues(ctx context.Context, repos ...forge.Repo) ([]queue.IssueRow, error) {
	all := []queue.IssueRow{}
	for _, repo := range repos {
		scored, err := e.issueRows(ctx, repo)
		if err != nil {
			return nil, err
		}
		state, _, err := e.personal.clusters.Get(ctx, repo.Key())
		if err != nil {
			return nil, err
		}
		membership := state.Membership()
		for _, row := range scored {
			if id, found := membership[row.Number]; found {
				row.Cluster = strconv.Itoa(id)
			}
			all = append(all, row)
		}
	}
	queue.RankIssues(all)
	return all, nil
}

// Clusters returns a repository's clusters as the last round left them.
func (e *Engine) Clusters(ctx context.Context, repo forge.Repo) ([]cluster.Cluster, error) {
	state, _, err := e.personal.clusters.Get(ctx, repo.Key())
	return state.Clusters, err
}

// ClusterIssues runs a round of clustering: it groups new issues by their text
// and has the model confirm the groups. With nothing new it makes no model call.
// If the model fails, the groups are kept as unconfirmed and its error is returned.
func (e *Engine) ClusterIssues(ctx context.Context, repo forge.Repo) error {
	unlock, err := e.store.Lock(ctx, "cluster/"+repo.Key())
	if err != nil {
		return err
	}
	defer unlock()

	issues, err := e.clusterInput(ctx, repo)
	if err != nil {
		return err
	}
	state, err := e.editClusters(ctx, repo, func(s *cluster.State) error { s.Group(issues); return nil })
	if err != nil || !state.Waiting() {
		return err
	}
	verdicts, err := cluster.Confirm(ctx, e.model, state, issues)
	if err != nil {
		return err
	}
	_, err = e.editClusters(ctx, repo, func(s *cluster.State) error { s.Apply(verdicts); return nil })
	return err
}

// SplitCluster parts issues from the rest of their cluster for good.
func (e *Engine) SplitCluster(ctx context.Context, repo forge.Repo, id int, numbers ...int) error {
	_, err := e.editClusters(ctx, repo, func(s *cluster.State) error { return s.Split(id, numbers...) })
	return err
}

// DismissCluster dissolves a cluster for good.
func (e *Engine) DismissCluster(ctx context.Context, repo forge.Repo, id int) error {
	_, err := e.editClusters(ctx, repo, func(s *cluster.State) error { return s.Dismiss(id) })
	return err
}

func (e *Engine) editClusters(ctx context.Context, repo forge.Repo, edit func(*cluster.State) error) (state cluster.State, err error) {
	defer e.changed(repo.Item(0), TopicRows)
	err = e.personal.clusters.Update(ctx, repo.Key(), func(s *cluster.State, _ bool) error {
		defer func() { state = *s }()
		return edit(s)
	})
	return state, err
}

// clusterInput returns every open issue. Grouping takes a missing one for closed, so it needs a finished sync.
func (e *Engine) clusterInput(ctx context.Context, repo forge.Repo) ([]cluster.Issue, error) {
	snapshot, err := e.mirror.Snapshot(ctx, repo)
	if err != nil {
		return nil, err
	}
	if snapshot.SyncedAt.IsZero() {
		return nil, notSynced(repo)
	}
	scored, err := e.issueRows(ctx, repo)
	if err != nil {
		return nil, err
	}
	priority := make(map[int]float64, len(scored))
	for _, row := range scored {
		priority[row.Number] = row.Demand.Priority
	}
	issues := make([]cluster.Issue, len(snapshot.Issues))
	for i, issue := range snapshot.Issues {
		issues[i] = cluster.Issue{Number: issue.Number, Title: issue.Title, Body: issue.Body, Demand: priority[issue.Number]}
	}
	return issues, nil
}

// ErrNotSynced is the answer from the cache about a repository that is not in it.
var ErrNotSynced = errors.New("not in the cache yet")

func notSynced(repo forge.Repo) error {
	return fmt.Errorf("%s is %w: run `gh prgenie sync %[1]s`", repo, ErrNotSynced)
}

func (e *Engine) issueRows(ctx context.Context, repo forge.Repo) ([]queue.IssueRow, error) {
	return rows(ctx, e, repo, &e.boards.issues, e.fetched.issues)
}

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
