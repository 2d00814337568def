package engine

import (
	"context"

	"gh-prgenie/agents/cluster"
	"gh-prgenie/internal/forge"
)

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
