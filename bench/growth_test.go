//go:build bench && linux

package bench

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"gh-prgenie/bench/harness"
)

// samples is how many runs lie behind each median. A tool gets another pull
// request for each, so that it cannot reuse an answer.
const samples = 3

// timing is how long something took.
type timing struct {
	what string
	ms   float64
}

// survey times what can be done in one world.
type survey struct {
	world
	b       *testing.B
	files   int
	pulls   []int
	issue   int
	timings []timing
}

// BenchmarkGrowth times every command, view and route, and again with ten times
// the open items and ten times the files in a pull request.
func BenchmarkGrowth(b *testing.B) {
	small, big := newSurvey(b, usual, 10).all(), newSurvey(b, large, 100).all()
	table := harness.NewTable(b, "ms", "usual", "ten times", "ratio (≤ 10)")
	for i, t := range small {
		ratio := max(big[i].ms, 1) / max(t.ms, 1) // Under a millisecond there is only noise.
		table.Row(t.what, harness.Number(t.ms), harness.Number(big[i].ms), harness.Verdict(ratio <= 10, harness.Number(ratio)))
	}
}

func newSurvey(b *testing.B, scale, files int) *survey {
	s := &survey{world: newWorld(b, scale), b: b, files: files}
	s.scriptAnswers()
	s.liftLimits()
	s.openPulls()
	s.issue = s.mutate(mutation{Op: "open_issue", Title: "The helpers are missing"})
	return s
}

// openPulls opens the pull requests that the next timings work on.
func (s *survey) openPulls() {
	s.pulls = nil
	for range samples {
		s.pulls = append(s.pulls, s.openPull("Add helpers", s.files, 40))
	}
}

func (s *survey) all() []timing {
	s.once("sync, cold", func() time.Duration { return s.sync().Wall })
	s.once("repo-pulse, first: groups the issues", s.command("repo-pulse", s.Repo))
	s.once("backtest, first: loads the history", s.command("backtest", s.Repo))
	s.time("sync, one comment later", func(pull int) time.Duration { s.comment(pull); return s.sync().Wall })
	s.commands()
	s.views()
	s.routes()
	return s.timings
}

// commands times each command that reads a repository or the store, in an order in which each has work to do.
func (s *survey) commands() {
	for _, line := range []string{
		"--version", "doctor REPO", "sync REPO", "queue REPO", "queue REPO --offline --json", "queue REPO --offline --filter risk:high",
		"issues REPO", "clusters list REPO", "repo-pulse REPO", "persona REPO", "policy show REPO",
		"why REPO N", "diff REPO N", "conversation REPO N", "snooze REPO N", "wake REPO N", "read REPO N", "vouch REPO outsider",
		"triage-pr REPO N --yes", "review REPO N --yes", "describe REPO N --yes", "improve REPO N --yes",
		"ask REPO N Why? --send --yes", "update-changelog REPO N --yes", "demand REPO ISSUE --dry-run",
		"findings add REPO N --lines src/added_0.c:3 --body Why?", "drafts list", "drafts show REPO N --tool review",
		"drafts send REPO N --tool review --yes", "log", "calls",
	} {
		name, _, _ := strings.Cut(strings.NewReplacer(" REPO", "", " N", "", " ISSUE", "").Replace(line), " --lines")
		s.time(name, func(pull int) time.Duration {
			filled := strings.NewReplacer("REPO", s.Repo, "N", strconv.Itoa(pull), "ISSUE", strconv.Itoa(s.issue)).Replace(line)
			return s.command(strings.Fields(filled)...)()
		})
	}
}

// views times the first showing of each of the console's views.
func (s *survey) views() {
	s.time("console: Pull requests, from the start", func(int) time.Duration { return s.firstRows() })
	for _, view := range consoleViews {
		s.time("console: "+view.name+", from its key", func(int) time.Duration {
			c := s.console()
			defer c.Close()
			return c.Press(view.key).Shows(view.shown)
		})
	}
}

func (s *survey) command(args ...string) func() time.Duration {
	return func() time.Duration { return s.prgenie.Run(args...).Wall }
}

func (s *survey) once(what string, measure func() time.Duration) {
	s.timings = append(s.timings, timing{what, harness.Milliseconds(measure())})
}

func (s *survey) time(what string, measure func(pull int) time.Duration) {
	s.timings = append(s.timings, timing{what, harness.Percentile(50, samples, func(i int) time.Duration { return measure(s.pulls[i]) })})
}

// scriptAnswers covers the tools that refuse the empty answer which the stand-in would give.
func (s *survey) scriptAnswers() {
	type answer struct {
		Match   string `json:"match"`
		Content string `json:"content"`
		Times   int    `json:"times"`
	}
	s.Control("model", map[string][]answer{"answers": {
		{"Describe this change", `{"summary": ["Adds helpers"], "types": ["Enhancement"], "title": "Add helpers", "files": [], "edges": [], "labels": []}`, 1000},
		{"the project's changelog", `{"items": ["Add helpers"], "section": ""}`, 1000},
	}}, nil)
}

// liftLimits lets one login sync from cold twice, for the commands and for the relay.
func (s *survey) liftLimits() {
	type limit struct {
		Resource  string `json:"resource"`
		Remaining int    `json:"remaining"`
		ResetIn   int    `json:"reset_in"`
	}
	s.Control("rate", limit{"graphql", 100_000, 3600}, nil)
}
