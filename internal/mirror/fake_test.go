package mirror_test

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"gh-prgenie/cache"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/mirror"
)

const day = 24 * time.Hour

var repo = forge.Repo{Host: "forge.example", Owner: "acme", Name: "widgets"}

// world is a forge with one repository and a clock, and the mirror of it.
type world struct {
	forge.Reader
	mirror   *mirror.Mirror
	now      time.Time
	overview forge.Overview
	head     string
	pulls    map[int]forge.Pull
	issues   map[int]forge.Issue
	files    map[string]forge.File
	commits  []forge.Commit

	mu    sync.Mutex
	calls []string
	// fail decides the fate of each request.
	fail func(call string) error
	// withheld is the number that listings leave out, as a partial answer.
	withheld int
}

func newWorld(store *cache.Store) *world {
	w := &world{
		now:      time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC),
		overview: forge.Overview{Viewer: "me", Writers: []string{"me", "lead"}},
		head:     "h1", pulls: map[int]forge.Pull{}, issues: map[int]forge.Issue{},
	}
	w.mirror = mirror.New(store, func() time.Time { return w.now })
	return w
}

func (w *world) item(number int, author string, state forge.State, age time.Duration) forge.Item {
	at := w.now.Add(-age)
	return forge.Item{Number: number, Author: forge.Actor{Login: author}, State: state, CreatedAt: at, UpdatedAt: at}
}

func (w *world) setPull(number int, author string, state forge.State, age time.Duration, edits ...func(*forge.Pull)) {
	pull := forge.Pull{Item: w.item(number, author, state, age), HeadSHA: "a", Files: []forge.FileChange{{Path: "main.go"}}}
	for _, edit := range edits {
		edit(&pull)
	}
	w.pulls[number] = pull
}

func (w *world) call(name string) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.calls = append(w.calls, name)
	if w.fail == nil {
		return nil
	}
	return w.fail(name)
}

// takeCalls returns, sorted, the requests since it was last called.
func (w *world) takeCalls() []string {
	calls := slices.Sorted(slices.Values(w.calls))
	w.calls = nil
	return calls
}

func (w *world) Capabilities() forge.Capabilities {
	return forge.Capabilities{ConfigDirs: []string{".forge"}}
}

func (w *world) Overview(context.Context, forge.Repo) (forge.Overview, error) {
	overview := w.overview
	overview.Head = w.head
	return overview, w.call("overview")
}

func (w *world) Head(context.Context, forge.Repo) (string, error) { return w.head, w.call("head") }

func (w *world) Files(context.Context, forge.Repo, string, []string) (map[string]forge.File, error) {
	return w.files, w.call("files")
}

func (w *world) Commits(context.Context, forge.Repo, []string, time.Time, int) ([]forge.Commit, error) {
	return w.commits, w.call("commits")
}

func (w *world) Pulls(_ context.Context, _ forge.Repo, q forge.Query, yield func([]forge.Pull) error) error {
	return list(w, "pulls", w.pulls, func(p forge.Pull) forge.Item { return p.Item }, q, yield)
}

func (w *world) Issues(_ context.Context, _ forge.Repo, q forge.Query, yield func([]forge.Issue) error) error {
	return list(w, "issues", w.issues, func(i forge.Issue) forge.Item { return i.Item }, q, yield)
}

// list serves two items a page.
func list[T any](w *world, name string, all map[int]T, item func(T) forge.Item, q forge.Query, yield func([]T) error) (partial error) {
	var found []T
	for _, record := range all {
		it := item(record)
		switch {
		case it.UpdatedAt.Before(q.Since) || q.Scope != forge.AllItems && (it.State == forge.Open) != (q.Scope == forge.OpenItems):
		case it.Number == w.withheld:
			partial = forge.ErrPartial
		default:
			found = append(found, record)
		}
	}
	slices.SortFunc(found, func(a, b T) int {
		return cmp.Or(item(b).UpdatedAt.Compare(item(a).UpdatedAt), item(b).Number-item(a).Number)
	})
	if q.Limit > 0 {
		found = found[:min(len(found), q.Limit)]
	}
	if len(found) == 0 {
		return cmp.Or(w.call(name), partial)
	}
	for page := range slices.Chunk(found, 2) {
		if err := w.call(name); err != nil {
			return err
		}
		if err := yield(page); err != nil {
			return err
		}
	}
	return partial
}

func (w *world) PullsBy(_ context.Context, _ forge.Repo, logins []string, limit int) ([]forge.Pull, error) {
	var pulls []forge.Pull
	count := map[string]int{}
	for _, number := range slices.Backward(slices.Sorted(maps.Keys(w.pulls))) {
		pull := w.pulls[number]
		if login := pull.Author.Login; pull.State != forge.Open && slices.Contains(logins, login) && count[login] < limit {
			count[login]++
			pull.Files = nil
			pulls = append(pulls, pull)
		}
	}
	return pulls, w.call("authors")
}

func (w *world) Sweep(context.Context, forge.Repo) (forge.Sweep, error) {
	sweep := forge.Sweep{Health: map[int]forge.Health{}, Reactions: map[int]int{}}
	for number, pull := range w.pulls {
		if pull.State == forge.Open {
			sweep.Health[number] = pull.Health
		}
	}
	for number, issue := range w.issues {
		if issue.State == forge.Open {
			sweep.Reactions[number] = issue.Reactions
		}
	}
	return sweep, w.call("sweep")
}

func (w *world) Detail(_ context.Context, ref forge.Ref) (forge.Detail, error) {
	pull, isPull := w.pulls[ref.Number]
	if !isPull {
		pull.Item = w.issues[ref.Number].Item
	}
	return forge.Detail{Pull: pull, IsPull: isPull}, w.call("detail")
}
