package demo_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"gh-prgenie/cache"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/demo"
	"gh-prgenie/internal/forge/forgetest"
	"gh-prgenie/internal/mirror"
	"gh-prgenie/internal/queue"
)

func now() time.Time { return time.Date(2026, 5, 4, 12, 0, 0, 0, time.UTC) }

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestContract(t *testing.T) {
	for name, can := range map[string]forge.Capabilities{
		"able":  {Ranges: true, Replies: true, ConfigDirs: []string{".github"}},
		"plain": {ConfigDirs: []string{".github"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := demo.Sample(now)
			f.SetCapabilities(can)
			forgetest.Run(t, forgetest.Subject{Reader: f, Writer: f, Repo: f.Repo()})
		})
	}
}

func TestSampleShowsEveryBadge(t *testing.T) {
	f, m := demo.Sample(now), mirror.New(cache.Memory(), now)
	_, err := m.Sync(t.Context(), f, f.Repo(), mirror.Options{})
	must(t, err)
	s, err := m.Snapshot(t.Context(), f.Repo())
	must(t, err)
	facts := queue.Facts{
		Repo: f.Repo(), Overview: s.Overview, Maintainers: s.Maintainers, Pulls: s.Pulls, Issues: s.Issues, History: s.History,
		Commits: s.Commits, CodeOwners: s.CodeOwners, Loaded: s.Loaded, Settings: config.Defaults(), Now: now(),
	}
	got := map[int]string{}
	for _, r := range queue.Build(facts) {
		got[r.Number] = fmt.Sprint(r.Turn, " ", r.Trust.Level, " ", r.Risk.Level, " ", r.CI.State)
		for note, applies := range map[string]bool{" escalated": r.Risk.Escalate, " conflict": r.Conflict, " competing": len(r.Competing) > 0} {
			if applies {
				got[r.Number] += note
			}
		}
	}
	same(t, got, map[int]string{
		381: "waiting flagged high failing escalated",
		386: "waiting medium low passing conflict",
		392: "author-replied medium low passing",
		395: "ready high low passing competing",
		398: "author-replied high low failing",
		400: "needs-me high critical passing",
		401: "needs-me bot medium passing",
		403: "needs-me new medium passing competing",
		404: "ready high low passing",
		405: "waiting medium low pending",
		406: "waiting high medium passing",
		407: "waiting medium low passing",
		409: "ready high low passing",
		410: "needs-me new medium passing",
		411: "needs-me medium low pending",
		412: "needs-me new high passing escalated",
	})
	levels := map[string]int{}
	for _, issue := range queue.BuildIssues(facts) {
		levels[string(issue.Demand.Level)]++
	}
	same(t, levels, map[string]int{"high": 3, "medium": 6, "low": 11})
}

func BenchmarkSample(b *testing.B) {
	for b.Loop() {
		demo.Sample(now)
	}
}
