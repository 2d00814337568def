package queue

import (
	"fmt"
	"sync"
	"time"

	"gh-prgenie/agents/demand"
	"gh-prgenie/agents/reviewers"
	"gh-prgenie/agents/risk"
	"gh-prgenie/agents/trust"
	"gh-prgenie/internal/codeowners"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/logins"
)

// Facts is what is known of one repository, with PRGenie's own posts removed.
type Facts struct {
	Repo        forge.Repo
	Overview    forge.Overview
	Maintainers []string
	// Pulls and Issues are the open ones, and History the decided pull requests.
	Pulls   []forge.Pull
	Issues  []forge.Issue
	History []forge.Pull
	// Commits are the default branch's, newest first.
	Commits    []forge.Commit
	CodeOwners codeowners.Source
	// Vouched is the text of VOUCHED.td.
	Vouched string
	// Loaded holds the authors whose history is in History.
	Loaded map[string]bool
	// Overrides are the bands that the user set in private, by login.
	Overrides map[string]trust.Level

	Settings config.Settings
	Now      time.Time
}

// Scorer runs the four scoring agents over one set of facts. It is safe for concurrent use.
type Scorer struct {
	facts       Facts
	maintainers logins.Set
	loaded      logins.Set
	roster      trust.Roster
	overrides   map[string]trust.Level
	byAuthor    map[string][]*forge.Pull
	issues      map[int]*forge.Issue
	sensitive   func(path string) bool
	reviewers   *reviewers.Index
}

// NewScorer indexes facts, which must not change while it is in use.
func NewScorer(facts Facts) *Scorer {
	s := &Scorer{
		facts:       facts,
		maintainers: logins.NewSet(facts.Maintainers),
		loaded:      logins.Set{},
		roster:      trust.NewRoster(facts.Maintainers, facts.Settings.Trust.Vouched, facts.Vouched, facts.Repo.Host),
		overrides:   map[string]trust.Level{},
		byAuthor:    map[string][]*forge.Pull{},
		issues:      map[int]*forge.Issue{},
		sensitive:   remember(risk.Sensitive(facts.Settings.Risk.EscalateOn)),
	}
	for login, loaded := range facts.Loaded {
		if loaded {
			s.loaded.Add(login)
		}
	}
	for login, level := range facts.Overrides {
		s.overrides[logins.Key(login)] = level
	}
	for i := range facts.Issues {
		s.issues[facts.Issues[i].Number] = &facts.Issues[i]
	}
	pulls := facts.allPulls()
	for _, pull := range pulls {
		key := logins.Key(pull.Author.Login)
		s.byAuthor[key] = append(s.byAuthor[key], pull)
	}
	for _, own := range s.byAuthor {
		trust.SortNewest(own)
	}
	s.reviewers = reviewers.NewIndex(reviewers.Facts{
		Pulls: pulls, Commits: facts.Commits, CodeOwners: facts.CodeOwners, Conflicts: facts.Settings.Reviewers.Conflicts,
	}, facts.Now)
	return s
}

// allPulls lists each pull request once, even if it is in both lists in mid-sync.
func (f *Facts) allPulls() []*forge.Pull {
	var all []*forge.Pull
	seen := map[int]bool{}
	for _, pulls := range [][]forge.Pull{f.Pulls, f.History} {
		for i := range pulls {
			if !seen[pulls[i].Number] {
				seen[pulls[i].Number] = true
				all = append(all, &pulls[i])
			}
		}
	}
	return all
}

// remember keeps a test's answers, since most pull requests touch the same few paths.
func remember(test func(string) bool) func(string) bool {
	var answers sync.Map
	return func(path string) bool {
		answer, ok := answers.Load(path)
		if !ok {
			answer = test(path)
			answers.Store(path, answer)
		}
		return answer.(bool)
	}
}

// Score scores one pull request. It need not be open, nor among the facts.
func (s *Scorer) Score(pull forge.Pull) Scores {
	author := s.trust(&pull)
	if level, ok := s.overrides[logins.Key(pull.Author.Login)]; ok && level != "" {
		author = author.Override(level)
	}
	change := risk.Change{Files: pull.Files, Unlisted: max(0, pull.ChangedFiles-len(pull.Files)), Lines: pull.Lines()}
	return Scores{
		Trust:     author,
		Risk:      risk.Assess(change, author, s.sensitive),
		Demand:    s.demand(&pull),
		Reviewers: s.reviewers.Suggest(reviewers.ChangeOf(&pull), s.facts.Now),
	}
}

func (s *Scorer) trust(pull *forge.Pull) trust.Result {
	if result, ok := s.roster.Standing(pull.Author); ok {
		return result
	}
	if !s.loaded.Has(pull.Author.Login) {
		return trust.Pending()
	}
	record := trust.NewRecord(s.byAuthor[logins.Key(pull.Author.Login)], pull.Number)
	if !pull.AuthorSince.IsZero() {
		// An account made this instant is young, not of unknown age.
		record.AccountAge = max(time.Second, s.facts.Now.Sub(pull.AuthorSince))
	}
	return trust.Score(record, s.facts.Settings.Trust.HighThreshold)
}

func (s *Scorer) demand(pull *forge.Pull) demand.Result {
	best := demand.Result{Level: demand.None, Reasons: []string{"closes no open issue"}}
	for _, number := range pull.Closes {
		issue, ok := s.issues[number]
		if !ok {
			continue
		}
		if result := s.facts.demand(issue, s.maintainers); result.Priority > best.Priority {
			best = result
			best.Reasons = append([]string{fmt.Sprintf("closes issue #%d", number)}, result.Reasons...)
		}
	}
	return best
}

func (f *Facts) demand(issue *forge.Issue, maintainers logins.Set) demand.Result {
	return demand.Score(demand.SignalsOf(issue, maintainers, f.Now), f.Settings.Demand.MaxNeglect)
}
