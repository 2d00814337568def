package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
	"gh-prgenie/nemoclaw"
)

// Due returns the visits that the cache, as the last sync left it, calls for.
// It names each again until it has been attended, so none is lost in a crash.
func (a *Attendant) Due(ctx context.Context, repo forge.Repo) ([]Visit, error) {
	since, err := a.Begin(ctx, repo, a.now())
	if err != nil {
		return nil, err
	}
	// These are read first, so that an item that is attended meanwhile does not look closed.
	known, err := a.attended.Keys(ctx, repo.Key())
	if err != nil {
		return nil, err
	}
	snapshot, err := a.mirror.Snapshot(ctx, repo)
	if err != nil {
		return nil, err
	}
	policy, err := a.policies.Cached(ctx, repo)
	if err != nil {
		return nil, err
	}
	s := survey{Attendant: a, repo: repo, since: since, settings: policy.Settings, open: map[string]bool{}, first: map[string]attended{}}
	if err := s.pulls(ctx, snapshot.Pulls); err != nil {
		return nil, err
	}
	if err := s.issues(ctx, snapshot.Issues); err != nil {
		return nil, err
	}
	if err := a.attended.PutAll(ctx, s.first); err != nil {
		return nil, err
	}
	if policy.Err != nil {
		return nil, brokenPolicy(policy.Err) // the visits are named once it is mended
	}
	return s.due, a.forget(ctx, repo, slices.DeleteFunc(known, func(key string) bool { return s.open[key] }))
}

// forget removes the records of items that were closed, and the drafts for them that nobody touched.
func (a *Attendant) forget(ctx context.Context, repo forge.Repo, closed []string) error {
	if len(closed) == 0 {
		return nil
	}
	drafts, err := a.gate.Drafts(ctx, repo)
	if err != nil {
		return err
	}
	for _, d := range drafts {
		if slices.Contains(closed, d.Ref.Key()) && lapsesOnClose(d) {
			if err := a.DropDraft(ctx, d.ID, "PRGenie, as the item was closed"); err != nil && !errors.Is(err, nemoclaw.ErrNoDraft) {
				return err
			}
		}
	}
	return a.attended.Delete(ctx, closed...)
}

// survey is one pass over a repository's open items.
type survey struct {
	*Attendant
	repo     forge.Repo
	since    time.Time
	settings config.Settings

	due  []Visit
	open map[string]bool
	// first has the records of the backlog, and of the drafts as old, that were seen for the first time.
	first map[string]attended
}

func (s *survey) pulls(ctx context.Context, pulls []forge.Pull) error {
	for _, pull := range pulls {
		ref := s.repo.Item(pull.Number)
		s.open[ref.Key()] = true
		was, found, err := s.attended.Get(ctx, ref.Key())
		if err != nil {
			return err
		}
		if !found {
			if was = firstSight(pull, s.since); was.Backlog || (pull.Draft && pull.CreatedAt.Before(s.since)) {
				s.first[ref.Key()] = was
			}
		}
		_, news := toolsDue(pull, was, Visit{}, s.settings)
		count, latest := remarks(pull.Item, s.since)
		stamp := fmt.Sprintf("%s/%d/%d", pull.HeadSHA, count, latest.Unix())
		if news || (stamp != was.Stamp && s.now().Sub(latest) < commandLife) {
			s.due = append(s.due, Visit{Ref: ref, Stamp: stamp})
		}
	}
	return nil
}

// issues leaves one of the backlog alone until a person writes on it.
func (s *survey) issues(ctx context.Context, issues []forge.Issue) error {
	lively := map[int]bool{}
	for _, issue := range issues {
		s.open[s.repo.Item(issue.Number).Key()] = true
		if count, _ := remarks(issue.Item, s.since); count > 0 || !issue.CreatedAt.Before(s.since) {
			lively[issue.Number] = true
		}
	}
	if len(lively) == 0 {
		return nil
	}
	stamps, err := s.demandStamps(ctx)
	if err != nil {
		return err
	}
	for _, number := range slices.Sorted(maps.Keys(lively)) {
		ref := s.repo.Item(number)
		was, _, err := s.attended.Get(ctx, ref.Key())
		if err != nil {
			return err
		}
		if stamp := stamps[number]; stamp != "" && stamp != was.Stamp {
			s.due = append(s.due, Visit{Ref: ref, Stamp: stamp})
		}
	}
	return nil
}

// demandStamps sums up, for each issue, what [Demand] would post on it. A label alone
// counts only under relay.auto_post: a draft for each issue would bury those that matter.
func (s *survey) demandStamps(ctx context.Context) (map[int]string, error) {
	scored, err := s.issueRows(ctx, s.repo)
	if err != nil {
		return nil, err
	}
	clusters, err := s.Clusters(ctx, s.repo)
	settings, stamps := s.settings.Demand, map[int]string{}
	for _, c := range clusters {
		if _, due := c.Comment(settings.ClusterMinSize); due {
			stamps[c.Lead] = fmt.Sprint("/", slices.Sorted(slices.Values(c.Issues)))
		}
	}
	for _, row := range scored {
		if row.Demand.Comment(settings.CommentThreshold) != "" {
			stamps[row.Number] = "/comment" + stamps[row.Number]
		}
		if settings.AutoLabel && (s.settings.Relay.AutoPost || stamps[row.Number] != "") {
			stamps[row.Number] = row.Demand.Label() + stamps[row.Number]
		}
	}
	return stamps, err
}

// remarks counts what people have written on an item since a time, and says when they last did.
func remarks(item forge.Item, since time.Time) (count int, latest time.Time) {
	for _, e := range item.Events {
		if e.Kind != forge.Pushed && e.Kind != forge.ForcePushed && e.Actor.IsPerson() && !e.At.Before(since) {
			count, latest = count+1, e.At
		}
	}
	return count, latest
}
