package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gh-prgenie/cache"
	"gh-prgenie/internal/forge"
)

const (
	// commandLife is how late a command is still obeyed. Forges redeliver for as long.
	commandLife = 3 * 24 * time.Hour
	// maxHinted bounds the comments that a visit names. The next sync finds any others.
	maxHinted = 100
)

// Attendant does the work of a relay or an Action: it runs a repository's
// automation and obeys the commands in its comments.
//
// It compares the forge with what it has done, so it can be told of an event
// twice, late or never.
type Attendant struct {
	*Engine
	// The names and the records are part of the store's format.
	tenures  *cache.Table[tenure]
	attended *cache.Table[attended]
	errands  *cache.Table[errand]
	// shares has the tokens spent today on each outsider's pull requests.
	shares *cache.Table[int]
}

// tenure says since when a repository is attended. What is older is its backlog.
type tenure struct {
	Repo  forge.Repo `json:"repo"`
	Since time.Time  `json:"since"`
}

// attended is how an open item was left.
type attended struct {
	// Head is the commit that automation has dealt with, or was passed over as Backlog.
	Head    string `json:"head,omitempty"`
	Backlog bool   `json:"backlog,omitempty"`
	// Stamp is that of the last visit that a sync asked for.
	Stamp string `json:"stamp,omitempty"`
}

// Visit asks for a look at one item. All but Ref are hints, which can make old things count as news.
type Visit struct {
	Ref    forge.Ref `json:"ref"`
	Opened bool      `json:"opened,omitempty"`
	Pushed bool      `json:"pushed,omitempty"`
	// Comments are those that were announced as new.
	Comments []int64 `json:"comments,omitempty"`
	// Stamp is set by [Attendant.Due], and changes when there is more to do.
	Stamp string `json:"stamp,omitempty"`
	// Alone is for a run that shares no store with the others. It obeys only
	// Comments, and takes a tool's post on the forge as that tool's work done.
	Alone bool `json:"-"`
}

// With returns one visit that does the work of both.
func (v Visit) With(later Visit) Visit {
	comments := slices.Compact(slices.Sorted(slices.Values(slices.Concat(v.Comments, later.Comments))))
	return Visit{
		Ref: later.Ref, Opened: v.Opened || later.Opened, Pushed: v.Pushed || later.Pushed,
		Comments: comments[:min(len(comments), maxHinted)], Stamp: cmp.Or(later.Stamp, v.Stamp),
	}
}

// Act is one thing that a visit did.
type Act struct {
	// Result is empty but for its Tool and Ref if the tool did not run in this visit.
	Result
	// By is who typed the command, and empty for automation.
	By string
	// Sent counts the posts that reached the forge.
	Sent int
	// Err is why the act fell short. It is the visit's error too if trying again can help.
	Err error
}

// Attendant returns the engine's attendant.
func (e *Engine) Attendant() *Attendant {
	return &Attendant{
		Engine:   e,
		tenures:  cache.NewTable[tenure](e.store, cache.Personal, "attended-repos"),
		attended: cache.NewTable[attended](e.store, cache.Personal, "attended-items"),
		errands:  cache.NewTable[errand](e.store, cache.Personal, "errands").WithTTL(2 * commandLife),
		shares:   cache.NewTable[int](e.store, cache.Personal, "shares").WithTTL(48 * time.Hour),
	}
}

// Begin notes when the attending of a repository began, unless that is known, and returns the time that holds.
func (a *Attendant) Begin(ctx context.Context, repo forge.Repo, at time.Time) (time.Time, error) {
	known, found, err := a.tenures.Get(ctx, repo.Key())
	if err != nil || found {
		return known.Since, err
	}
	err = a.tenures.Update(ctx, repo.Key(), func(p *tenure, found bool) error {
		if !found {
			*p = tenure{Repo: repo, Since: at.Truncate(time.Second)} // as exact as a forge's times
		}
		known = *p
		return nil
	})
	return known.Since, err
}

// BeginAgain makes all that has happened so far backlog. A restored store needs
// it, since it has forgotten the latest commands that were obeyed.
func (a *Attendant) BeginAgain(ctx context.Context) error {
	tenures, err := a.tenures.List(ctx, "")
	for _, p := range tenures {
		err = errors.Join(err, a.tenures.Put(ctx, p.Repo.Key(), tenure{Repo: p.Repo, Since: a.now()}))
	}
	return err
}

// Repos returns every repository that was ever attended from this store.
func (a *Attendant) Repos(ctx context.Context) ([]forge.Repo, error) {
	tenures, err := a.tenures.List(ctx, "")
	repos := make([]forge.Repo, len(tenures))
	for i, p := range tenures {
		repos[i] = p.Repo
	}
	return repos, err
}

// TrimLog forgets all but the newest keep entries of the log, which nobody else would on a server.
func (a *Attendant) TrimLog(ctx context.Context, keep int) error { return a.gate.TrimLog(ctx, keep) }

// visit is one look at an item, as it is on the forge now.
type visit struct {
	*Attendant
	Visit
	// item has the item, the repository's state and its policy.
	item  *run
	since time.Time
	acts  []Act
}

// Attend reads an item afresh, obeys its new commands and runs the automation
// that is due. After an error, attend it again: nothing is posted twice. Visits
// to one item must not overlap.
func (a *Attendant) Attend(ctx context.Context, asked Visit) ([]Act, error) {
	since, err := a.Begin(ctx, asked.Ref.Repo, a.now())
	if err != nil {
		return nil, err
	}
	v := &visit{Attendant: a, Visit: asked, since: since, item: &run{Engine: a.Engine, Tool: replyTool, Ref: asked.Ref}}
	lookCtx := ctx
	if len(asked.Comments) == 0 {
		lookCtx = Unasked(ctx)
	}
	if err := v.item.fetch(lookCtx); err != nil {
		return nil, err
	}
	// A command may answer for what automation would only have drafted, so it goes last.
	automationErr := v.automate(Unasked(ctx))
	// Its failure decides when the visit is repeated: a person should not wait for automation's budget.
	if err = cmp.Or(v.obeyAll(ctx), automationErr); err != nil || asked.Stamp == "" {
		return v.acts, err
	}
	return v.acts, v.note(ctx, func(was *attended) { was.Stamp = asked.Stamp })
}

func brokenPolicy(cause error) error { return fmt.Errorf("the policy cannot be read: %w", cause) }

// halted reports whether a broken policy keeps a tool from running, and records that as an act.
func (v *visit) halted(tool Tool, by string) bool {
	cause := v.item.policy.Err
	if cause != nil {
		v.acts = append(v.acts, Act{Tool: tool, Ref: v.Ref, By: by, Err: brokenPolicy(cause)})
	}
	return cause != nil
}

func (v *visit) note(ctx context.Context, edit func(*attended)) error {
	return v.attended.Update(ctx, v.Ref.Key(), func(was *attended, _ bool) error {
		edit(was)
		return nil
	})
}
