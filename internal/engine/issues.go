package engine

import (
	"context"
	"slices"
	"strconv"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/queue"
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
		all = slices.Grow(all, len(scored))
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

// CountIssues returns how many rows [Engine.Issues] would.
func (e *Engine) CountIssues(ctx context.Context, repos ...forge.Repo) (count int, err error) {
	for _, repo := range repos {
		scored, err := e.issueRows(ctx, repo)
		if err != nil {
			return 0, err
		}
		count += len(scored)
	}
	return count, nil
}

func (e *Engine) issueRows(ctx context.Context, repo forge.Repo) ([]queue.IssueRow, error) {
	return e.rows(ctx, repo, &e.boards.issues, e.fetched.issues)
}
