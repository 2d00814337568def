package queue

import (
	"slices"
	"strings"

	"gh-prgenie/agents/reviewers"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/logins"
)

// Build returns a row for each open pull request, in the order of the facts.
// Pass the rows through [Arrange] before showing them.
func Build(facts Facts) []Row {
	scorer := NewScorer(facts)
	viewer := newViewer(facts.Overview, scorer.maintainers)
	rows := make([]Row, len(facts.Pulls))
	for i := range facts.Pulls {
		pull := &facts.Pulls[i]
		rows[i] = Row{
			Item:   facts.item(&pull.Item),
			Scores: scorer.Score(*pull),
			Draft:  pull.Draft, CI: ciOf(pull.Checks), Conflict: pull.Mergeable == forge.MergeConflict,
			Additions: pull.Additions, Deletions: pull.Deletions, ChangedFiles: pull.ChangedFiles,
			Paths: reviewers.ChangeOf(pull).Paths, HeadSHA: pull.HeadSHA,
			Closes: append([]int{}, pull.Closes...), Competing: []Rival{},
		}
		viewer.setTurn(&rows[i], pull)
	}
	markRivals(rows, facts.Pulls)
	return rows
}

// BuildIssues returns a row for each open issue, highest priority first.
func BuildIssues(facts Facts) []IssueRow {
	maintainers := logins.NewSet(facts.Maintainers)
	closers := closersOf(facts.Pulls)
	rows := make([]IssueRow, len(facts.Issues))
	for i := range facts.Issues {
		issue := &facts.Issues[i]
		rows[i] = IssueRow{Item: facts.item(&issue.Item), Demand: facts.demand(issue, maintainers), Pulls: append([]int{}, closers[issue.Number]...)}
	}
	RankIssues(rows)
	return rows
}

// closersOf returns, by issue, the numbers of the pull requests that would close it, lowest first.
func closersOf(pulls []forge.Pull) map[int][]int {
	closers := map[int][]int{}
	for i := range pulls {
		for _, issue := range pulls[i].Closes {
			closers[issue] = append(closers[issue], pulls[i].Number)
		}
	}
	for _, numbers := range closers {
		slices.Sort(numbers)
	}
	return closers
}

func (f *Facts) item(item *forge.Item) Item {
	return Item{
		Host: f.Repo.Host, Repo: f.Repo.String(), Number: item.Number, Title: item.Title, URL: item.URL,
		Author: item.Author.Login, Mine: strings.EqualFold(item.Author.Login, f.Overview.Viewer),
		Labels: append([]string{}, item.Labels...), CreatedAt: item.CreatedAt, UpdatedAt: item.UpdatedAt,
	}
}

func ciOf(checks []forge.Check) CI {
	ci := CI{State: CINone}
	for _, check := range checks {
		switch {
		case check.Name == forge.CheckName:
		case check.State == forge.CheckFailed:
			ci.State, ci.Failing = CIFailing, append(ci.Failing, check.Name)
		case ci.State == CIFailing:
		case check.State == forge.CheckPending:
			ci.State = CIPending
		case ci.State == CINone:
			ci.State = CIPassing
		}
	}
	return ci
}
