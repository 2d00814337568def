package mirror_test

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"gh-prgenie/cache"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/sample"
	"gh-prgenie/internal/mirror"
)

func equal[T any](t rapid.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func (w *world) sync(t rapid.TB, opts mirror.Options) mirror.Report {
	t.Helper()
	report, err := w.mirror.Sync(context.Background(), w, repo, opts)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func (w *world) snapshot(t rapid.TB) mirror.Snapshot {
	t.Helper()
	snapshot, err := w.mirror.Snapshot(context.Background(), repo)
	if err != nil {
		t.Fatal(err)
	}
	return snapshot
}

func numbers(pulls []forge.Pull) (out []int) {
	for _, pull := range pulls {
		out = append(out, pull.Number)
	}
	return out
}

// small has two old and one recent decided pull request, three open ones and two issues.
func small() *world {
	w := newWorld(cache.Memory())
	w.setPull(1, "ada", forge.Merged, 900*day)
	w.setPull(2, "gone", forge.Merged, 800*day)
	w.setPull(3, "ada", forge.Merged, 30*day, func(p *forge.Pull) { p.MergedBy.Login = "lead" })
	w.setPull(4, "ada", forge.Open, 3*day)
	w.setPull(5, "lin", forge.Open, 2*day)
	w.setPull(6, "lin", forge.Open, time.Hour)
	w.issues[7] = forge.Issue{Item: w.item(7, "lin", forge.Open, time.Hour), Reactions: 2}
	w.issues[8] = forge.Issue{Item: w.item(8, "lin", forge.Closed, 9*day)}
	w.commits = []forge.Commit{{SHA: "c1", At: w.now.Add(-day), Paths: []string{"main.go"}}}
	return w
}

func TestColdSync(t *testing.T) {
	w := small()
	var stages []mirror.Stage
	var shown []int
	report := w.sync(t, mirror.Options{Progress: func(p mirror.Progress) {
		if p.Stage != mirror.StageRepository {
			stages, shown = append(stages, p.Stage), append(shown, len(w.snapshot(t).Pulls))
		}
	}})
	equal(t, "report", report, mirror.Report{Cold: true, Changed: true, HeadMoved: true, Pulls: []int{4, 5, 6}, Issues: []int{7}})
	equal(t, "stages", slices.Compact(stages), []mirror.Stage{
		mirror.StagePulls, mirror.StageIssues, mirror.StageAuthors, mirror.StageHistory, mirror.StageCommits, mirror.StageClosedIssues,
	})
	equal(t, "rows after the first pages", shown[:2], []int{2, 3})
	s := w.snapshot(t)
	equal(t, "history", numbers(s.History), []int{1, 3})
	equal(t, "files of history", s.History[1].Files, w.pulls[3].Files)
	equal(t, "loaded", s.Loaded, map[string]bool{"ada": true, "lin": true})
	equal(t, "closed issues", s.ClosedIssues, []forge.Issue{w.issues[8]})
	equal(t, "commits", s.Commits, w.commits)
	equal(t, "synced at", s.SyncedAt, w.now)
}

func TestUnchangedSync(t *testing.T) {
	w := small()
	w.sync(t, mirror.Options{})
	revision := w.snapshot(t).Revision
	for _, tt := range []struct {
		after time.Duration
		opts  mirror.Options
		want  string
	}{
		{time.Minute, mirror.Options{}, "head issues pulls"},
		{time.Minute, mirror.Options{Overview: true, Sweep: true}, "issues overview pulls sweep"},
		{10 * time.Minute, mirror.Options{}, "head issues pulls sweep"},
		{time.Hour, mirror.Options{}, "issues overview pulls sweep"},
	} {
		w.takeCalls()
		w.now = w.now.Add(tt.after)
		equal(t, "report", w.sync(t, tt.opts), mirror.Report{})
		equal(t, "requests", strings.Join(w.takeCalls(), " "), tt.want)
		equal(t, "revision", w.snapshot(t).Revision, revision)
	}
}

// However syncs are cut short while the forge changes, a whole one levels the mirror.
func TestInterruptedSyncsLoseNothing(t *testing.T) {
	sample.Check(t, func(t *rapid.T) {
		w := small()
		for range rapid.IntRange(1, 5).Draw(t, "rounds") {
			left := rapid.IntRange(0, 8).Draw(t, "pages before the cut")
			w.fail = func(call string) error {
				if call == "pulls" || call == "issues" || call == "authors" {
					if left--; left < 0 {
						return forge.ErrUnreachable
					}
				}
				return nil
			}
			if _, err := w.mirror.Sync(context.Background(), w, repo, mirror.Options{}); err != nil && !errors.Is(err, forge.ErrUnreachable) {
				t.Fatal(err)
			}
			w.now = w.now.Add(rapid.SampledFrom([]time.Duration{0, time.Second, 2 * time.Minute, 3 * day}).Draw(t, "pause"))
			for _, number := range rapid.SliceOfN(rapid.SampledFrom([]int{3, 4, 5, 6, 9, 10}), 0, 4).Draw(t, "changed") {
				w.setPull(number, "ada", rapid.SampledFrom([]forge.State{forge.Open, forge.Closed}).Draw(t, "state"), 0)
			}
		}
		w.fail = nil
		w.sync(t, mirror.Options{})
		var want []forge.Pull
		s := w.snapshot(t)
		for _, number := range slices.Sorted(maps.Keys(w.pulls)) {
			if pull := w.pulls[number]; pull.State == forge.Open {
				want = append(want, pull)
			} else if number > 2 && !slices.Contains(numbers(s.History), number) {
				t.Errorf("history lacks %d", number)
			}
		}
		equal(t, "open pull requests", s.Pulls, want)
		if slices.ContainsFunc(s.History, func(p forge.Pull) bool { return w.pulls[p.Number].State == forge.Open }) {
			t.Errorf("history %v holds an open pull request", numbers(s.History))
		}
	})
}

func TestSweep(t *testing.T) {
	w := small()
	w.setPull(4, "ada", forge.Open, 3*day, func(p *forge.Pull) { p.Mergeable = forge.MergeConflict })
	w.sync(t, mirror.Options{})
	failing := []forge.Check{{Name: "test", State: forge.CheckFailed}}
	w.setPull(4, "ada", forge.Open, 3*day, func(p *forge.Pull) { p.Checks = failing })
	w.issues[7] = forge.Issue{Item: w.issues[7].Item, Reactions: 9}
	delete(w.pulls, 5)

	equal(t, "report", w.sync(t, mirror.Options{Sweep: true}), mirror.Report{Changed: true, Pulls: []int{4, 5}, Issues: []int{7}})
	s := w.snapshot(t)
	equal(t, "open", numbers(s.Pulls), []int{4, 6})
	equal(t, "health", s.Pulls[0].Health, forge.Health{Mergeable: forge.MergeConflict, Checks: failing})
	equal(t, "reactions", s.Issues[0].Reactions, 9)
}

func TestPartialSweepDeletesNothing(t *testing.T) {
	w := small()
	w.sync(t, mirror.Options{})
	delete(w.pulls, 5)
	w.fail = func(call string) error { return map[string]error{"sweep": forge.ErrPartial}[call] }
	if _, err := w.mirror.Sync(t.Context(), w, repo, mirror.Options{Sweep: true}); !errors.Is(err, forge.ErrPartial) {
		t.Errorf("error = %v, want a partial answer", err)
	}
	equal(t, "open", numbers(w.snapshot(t).Pulls), []int{4, 5, 6})
}

func TestItemThatListingsNeverGive(t *testing.T) {
	w := small()
	w.withheld = 5
	for range 3 {
		if _, err := w.mirror.Sync(t.Context(), w, repo, mirror.Options{}); !errors.Is(err, forge.ErrPartial) {
			t.Fatalf("error = %v, want a partial answer", err)
		}
		s := w.snapshot(t)
		equal(t, "what did arrive", []int{len(s.Pulls), len(s.Issues), len(s.History)}, []int{2, 1, 2})
	}
	w.sync(t, mirror.Options{Sweep: true})
	equal(t, "open", numbers(w.snapshot(t).Pulls), []int{4, 5, 6})
}

func TestHistoryIsBounded(t *testing.T) {
	w := newWorld(cache.Memory())
	for number := 1; number <= 1100; number++ {
		w.setPull(number, "ada", forge.Merged, 2*day)
	}
	w.setPull(2000, "ada", forge.Open, 0)
	w.sync(t, mirror.Options{})
	equal(t, "the past year's", len(w.snapshot(t).History), 1000)
	w.now = w.now.Add(400 * day)
	w.sync(t, mirror.Options{})
	equal(t, "an open author's", len(w.snapshot(t).History), 21)
	w.setPull(2000, "ada", forge.Merged, 0)
	w.sync(t, mirror.Options{})
	w.now = w.now.Add(2 * day)
	w.sync(t, mirror.Options{})
	s := w.snapshot(t)
	equal(t, "with nothing open", numbers(s.History), []int{2000})
	equal(t, "loaded", s.Loaded, nil)
}

func TestPeopleFollowTheHead(t *testing.T) {
	w := small()
	w.overview.Writers = nil
	owners := "\ufeff# ask @nobody\r\n* @Lead @acme/core docs@example.com @owner # or @nobody\r\n@types/ @owner\r\n"
	w.files = map[string]forge.File{".forge/CODEOWNERS": {Text: owners}, "CODEOWNERS": {Text: "* @shadowed"}}
	w.sync(t, mirror.Options{})
	equal(t, "maintainers", w.snapshot(t).Maintainers, []string{"lead", "owner"})

	w.head, w.files = "h2", map[string]forge.File{"VOUCHED.td": {Text: "lin"}}
	equal(t, "report", w.sync(t, mirror.Options{}), mirror.Report{Changed: true, HeadMoved: true})
	s := w.snapshot(t)
	equal(t, "files", []string{s.Head, s.CodeOwners.Text, s.Vouched}, []string{"h2", "", "lin"})
	equal(t, "maintainers", s.Maintainers, []string{"lead"})
}

func TestOwnPostsAreRemoved(t *testing.T) {
	w := small()
	marked := func(login string) forge.Event {
		return forge.Event{Actor: forge.Actor{Login: login, Bot: strings.HasSuffix(login, "[bot]")}, Marked: true}
	}
	kept := []forge.Event{marked("outsider"), {Actor: forge.Actor{Login: "me"}}}
	events := append([]forge.Event{marked("me"), marked("Lead"), marked("app[bot]")}, kept...)
	w.setPull(4, "ada", forge.Open, 0, func(p *forge.Pull) {
		p.Events, p.Checks = events, []forge.Check{{Name: forge.CheckName}, {Name: "test"}}
	})
	w.setPull(3, "ada", forge.Merged, day, func(p *forge.Pull) { p.Events = events })
	issue := w.issues[7]
	issue.Events = events
	w.issues[7] = issue
	w.sync(t, mirror.Options{})
	s := w.snapshot(t)
	past, err := mirror.LoadPast(t.Context(), w, repo, 100, nil)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "events", [][]forge.Event{s.Pulls[0].Events, s.History[1].Events, s.Issues[0].Events, past.Pulls[5].Events}, slices.Repeat([][]forge.Event{kept}, 4))
	equal(t, "checks", s.Pulls[0].Checks, []forge.Check{{Name: "test"}})
	equal(t, "the forge's own copy", events[0], marked("me"))
}

func TestLoadPast(t *testing.T) {
	w := small()
	var last mirror.Progress
	past, err := mirror.LoadPast(t.Context(), w, repo, 5, func(p mirror.Progress) { last = p })
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "pull requests", numbers(past.Pulls), []int{2, 3, 4, 5, 6})
	equal(t, "commits", past.Commits, w.commits)
	equal(t, "maintainers", past.Maintainers, []string{"lead", "me"})
	equal(t, "progress", last, mirror.Progress{Stage: mirror.StageCommits, Done: 1})
}

func TestPrepare(t *testing.T) {
	w := small()
	prepare := func() string {
		w.takeCalls()
		if err := w.mirror.Prepare(t.Context(), w, repo, w.pulls[4], day); err != nil {
			t.Fatal(err)
		}
		return strings.Join(w.takeCalls(), " ")
	}
	equal(t, "cold", prepare(), "authors commits files overview pulls")
	equal(t, "loaded", w.snapshot(t).Loaded, map[string]bool{"ada": true})
	equal(t, "warm", prepare(), "")
	w.now = w.now.Add(2 * day)
	equal(t, "stale", prepare(), "authors overview pulls")

	// What was decided between a Prepare and the first sync is not skipped.
	w.setPull(9, "ada", forge.Closed, -time.Hour)
	w.now = w.now.Add(5 * day)
	w.sync(t, mirror.Options{})
	equal(t, "history", numbers(w.snapshot(t).History), []int{1, 3, 9})
	w.now = w.now.Add(2 * day)
	w.sync(t, mirror.Options{})
	equal(t, "kept fresh by syncs", prepare(), "")
}

func TestDetail(t *testing.T) {
	w := small()
	w.sync(t, mirror.Options{})
	fetch := func(number int) forge.Detail {
		detail, err := w.mirror.Detail(t.Context(), w, repo.Item(number))
		if err != nil {
			t.Fatal(err)
		}
		return detail
	}
	revision := w.snapshot(t).Revision
	w.setPull(4, "ada", forge.Merged, 0)
	detail := fetch(4)
	cached, found, err := w.mirror.CachedDetail(t.Context(), repo.Item(4))
	equal(t, "cached", []any{cached, found, err}, []any{detail, true, nil})
	equal(t, "revision moved", w.snapshot(t).Revision > revision, true)
	equal(t, "the next sync still tells of it", w.sync(t, mirror.Options{}).Pulls, []int{4})

	w.setPull(4, "ada", forge.Open, day) // an answer that was overtaken
	fetch(4)
	fetch(7)
	s := w.snapshot(t)
	equal(t, "open", numbers(s.Pulls), []int{5, 6})
	equal(t, "reactions", s.Issues[0].Reactions, 2)
	for number, want := range map[int]forge.Item{4: {}, 5: w.pulls[5].Item, 7: w.issues[7].Item} {
		item, found, err := w.mirror.Item(t.Context(), repo.Item(number))
		equal(t, "item", []any{item, found, err}, []any{want, want.Number != 0, nil})
	}
}

func TestRefreshFallsBackOnTheCache(t *testing.T) {
	w := small()
	want, err := w.mirror.Refresh(t.Context(), w, repo)
	equal(t, "fresh", []any{want.Head, err}, []any{"h1", nil})
	w.now, w.fail = w.now.Add(day), func(string) error { return forge.ErrUnreachable }
	got, err := w.mirror.Refresh(t.Context(), w, repo)
	equal(t, "offline", []any{got, errors.Is(err, forge.ErrUnreachable)}, []any{want, true})
}

func BenchmarkSnapshot(b *testing.B) {
	store, err := cache.Open(b.TempDir(), cache.Options{Hold: true})
	if err != nil {
		b.Fatal(err)
	}
	defer store.Close()
	w := newWorld(store)
	events := slices.Repeat([]forge.Event{{Kind: forge.Commented, Actor: forge.Actor{Login: "lead"}, At: w.now}}, 10)
	body := strings.Repeat("words ", 200)
	for number := 1; number <= 3000; number++ {
		w.setPull(number, "ada", forge.Open, day, func(p *forge.Pull) { p.Body, p.Events, p.Files = body, events, slices.Repeat(p.Files, 8) })
		issue := forge.Issue{Item: w.pulls[number].Item}
		issue.Number += 3000
		w.issues[issue.Number] = issue
	}
	w.sync(b, mirror.Options{})
	for b.Loop() {
		w.snapshot(b)
	}
}
