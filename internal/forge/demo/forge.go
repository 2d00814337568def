// Package demo is a forge in memory. [Sample] fills it with the invented
// repository that --demo shows, and [New] gives tests an empty one on which
// they act as other people. It refuses what a real forge would.
package demo

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"gh-prgenie/internal/forge"
)

// DefaultBranch is the default branch of every demo repository.
const DefaultBranch = "main"

// Forge is a [forge.Reader] and [forge.Writer] for one repository. It is safe
// for concurrent use.
type Forge struct {
	repo   forge.Repo
	viewer string
	now    func() time.Time

	mu           sync.Mutex
	capabilities forge.Capabilities
	languages    []string
	writers      map[string]bool
	joined       map[string]time.Time
	commits      map[string]*commit
	branches     map[string]*commit
	items        map[int]*item
	lastNumber   int
	lastID       int64
	lastAct      time.Time
	faults       []Fault
	reads        []string
	writes       []Write
}

// New returns a forge with an empty repository, signed in as a viewer who may
// write to it. Acts are dated by now, each later than the one before.
func New(repo forge.Repo, viewer string, now func() time.Time) *Forge {
	f := &Forge{
		repo: repo, viewer: viewer, now: now,
		capabilities: forge.Capabilities{Ranges: true, Suggestions: true, Replies: true, ConfigDirs: []string{".github"}},
		writers:      map[string]bool{viewer: true},
		joined:       map[string]time.Time{},
		commits:      map[string]*commit{},
		branches:     map[string]*commit{},
		items:        map[int]*item{},
	}
	f.branches[DefaultBranch] = f.commit(nil, act{actor: actor(viewer)}, "Create the repository", nil)
	return f
}

// Repo returns the repository that the forge holds.
func (f *Forge) Repo() forge.Repo { return f.repo }

// SetCapabilities makes the forge declare, and refuse, like another kind.
func (f *Forge) SetCapabilities(c forge.Capabilities) {
	defer f.lock()()
	f.capabilities = c
}

// SetRole gives or takes write permission.
func (f *Forge) SetRole(login string, canWrite bool) {
	defer f.lock()()
	if delete(f.writers, login); canWrite {
		f.writers[login] = true
	}
}

// SetCheck reports a CI result for a pull request's head, which moves no timestamp.
func (f *Forge) SetCheck(number int, check forge.Check) {
	defer f.lock()()
	f.must(number).head.setCheck(check)
}

// SetReactions sets the count of reactions to an issue, which moves no timestamp.
func (f *Forge) SetReactions(number, count int) {
	defer f.lock()()
	f.must(number).reactions = count
}

// Fault is a failure to inject.
type Fault struct {
	// Method is the name of a Reader or Writer method, or empty for any.
	Method string
	Err    error
	// Applied makes a write take effect before it fails, as when its answer is lost.
	Applied bool
	// Always makes every such call fail until [Forge.Mend], and not just the next.
	Always bool
}

// Fail injects a failure.
func (f *Forge) Fail(fault Fault) {
	defer f.lock()()
	f.faults = append(f.faults, fault)
}

// Mend removes all injected failures.
func (f *Forge) Mend() {
	defer f.lock()()
	f.faults = nil
}

// Write is a call of the Writer that took effect.
type Write struct {
	// Method is the name of the method, such as "Comment".
	Method string
	// Number is zero for a check or a commit.
	Number int
	// Body is the text of a post or file, a check's title, or labels joined by commas.
	Body string
}

// Writes returns the writes that took effect, oldest first.
func (f *Forge) Writes() []Write {
	defer f.lock()()
	return slices.Clone(f.writes)
}

// Reads returns the name of each Reader method called so far, oldest first.
func (f *Forge) Reads() []string {
	defer f.lock()()
	return slices.Clone(f.reads)
}

func (f *Forge) lock() (unlock func()) {
	f.mu.Lock()
	return f.mu.Unlock
}

// admit decides whether a call goes ahead, and returns the failure that is to follow it.
func (f *Forge) admit(ctx context.Context, method string, repo forge.Repo) (after, refusal error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(f.faults, func(x Fault) bool { return x.Method == "" || x.Method == method }); i >= 0 {
		fault := f.faults[i]
		if !fault.Always {
			f.faults = slices.Delete(f.faults, i, i+1)
		}
		if !fault.Applied {
			return nil, fault.Err
		}
		after = fault.Err
	}
	if repo.Key() != f.repo.Key() {
		return nil, fmt.Errorf("repository %s: %w: the demo has only %s", repo, forge.ErrNotFound, f.repo)
	}
	return after, nil
}

func (f *Forge) find(number int) (*item, error) {
	if it := f.items[number]; it != nil {
		return it, nil
	}
	return nil, fmt.Errorf("%s: %w", f.repo.Item(number), forge.ErrNotFound)
}

func (f *Forge) findPull(number int) (*item, error) {
	it, err := f.find(number)
	if err == nil && !it.isPull() {
		return nil, fmt.Errorf("pull request %s: %w", f.repo.Item(number), forge.ErrNotFound)
	}
	return it, err
}

// must is find for setting a scene, where a wrong number is the caller's bug.
func (f *Forge) must(number int) *item {
	it, err := f.find(number)
	if err != nil {
		panic(err)
	}
	return it
}

// newestFirst returns the items that keep accepts, the highest number first.
func (f *Forge) newestFirst(keep func(*item) bool) []*item {
	items := slices.DeleteFunc(slices.Collect(maps.Values(f.items)), func(it *item) bool { return !keep(it) })
	slices.SortFunc(items, func(a, b *item) int { return b.Number - a.Number })
	return items
}

func (f *Forge) url() string { return "https://" + f.repo.Host + "/" + f.repo.String() }

// act is who does something, and when.
type act struct {
	actor forge.Actor
	at    time.Time
}

// actNow keeps acts in order even under a clock that stands still.
func (f *Forge) actNow(login string) act {
	f.lastAct = slices.MaxFunc([]time.Time{f.now().UTC(), f.lastAct.Add(time.Millisecond)}, time.Time.Compare)
	return act{actor: actor(login), at: f.lastAct}
}

func actor(login string) forge.Actor {
	return forge.Actor{Login: login, Bot: strings.HasSuffix(login, "[bot]")}
}
