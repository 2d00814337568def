// Package engine holds PRGenie's use cases. The console, the commands and the
// relay all call these methods and keep no rules of their own.
//
// The engine reads forges itself, and writes to them only through the gate.
// Methods whose names are nouns, such as [Engine.Queue], answer from the cache
// unless they say otherwise.
package engine

import (
	"sync"
	"sync/atomic"
	"time"

	"gh-prgenie/agents/brief"
	"gh-prgenie/agents/cluster"
	"gh-prgenie/agents/persona"
	"gh-prgenie/agents/trust"
	"gh-prgenie/cache"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/llm"
	"gh-prgenie/internal/mirror"
	"gh-prgenie/internal/policy"
	"gh-prgenie/internal/queue"
	"gh-prgenie/nemoclaw"
)

// keepFor is how long fetched diffs and model answers stay in the cache.
const keepFor = 30 * 24 * time.Hour

// Deps is what an engine works with.
type Deps struct {
	Store    *cache.Store
	Readers  forge.Readers
	Mirror   *mirror.Mirror
	Policies *policy.Source
	Gate     *nemoclaw.Gate
	Model    llm.Model
	Budget   Budget
	// Skills returns the operator's own skills.
	Skills func() ([]brief.Skill, error)
	// Poll is the time between the syncs of [Engine.Watch].
	Poll time.Duration
	// Events, if set, takes the place of polling while it is live.
	Events EventSource
	Now    func() time.Time
}

// Engine runs the use cases. It is safe for concurrent use.
type Engine struct {
	store    *cache.Store
	readers  forge.Readers
	mirror   *mirror.Mirror
	policies *policy.Source
	gate     *nemoclaw.Gate
	model    *meter
	skills   func() ([]brief.Skill, error)
	poll     time.Duration
	events   EventSource
	now      func() time.Time

	fetched  fetchedTables
	personal personalTables

	feed      feed
	boards    boards
	attention attention
	// syncs has each repository's running or last sync, by key.
	syncs sync.Map
	// watching reports that [Engine.Watch] keeps the cache current.
	watching atomic.Bool
	// resync asks [Engine.Watch] for a sync now.
	resync chan struct{}
}

// fetchedTables hold what can be fetched, computed or asked again.
type fetchedTables struct {
	pulls     *cache.Table[board[queue.Row]]
	issues    *cache.Table[board[queue.IssueRow]]
	patches   *cache.Table[[]forge.Patch]
	contents  *cache.Table[map[string]forge.File]
	knowledge *cache.Table[knowledge]
	triages   *cache.Table[storedTriage]
	results   *cache.Table[Result]
	personas  *cache.Table[persona.Persona]
}

// personalTables hold what the person decided. The names and the records are part of the store's format.
type personalTables struct {
	marks    *cache.Table[queue.Marks]
	bands    *cache.Table[map[string]trust.Level]
	edits    *cache.Table[persona.Edits]
	clusters *cache.Table[cluster.State]
}

// New returns an engine. It opens nothing and starts nothing.
func New(d Deps) *Engine {
	e := &Engine{
		store: d.Store, readers: d.Readers, mirror: d.Mirror, policies: d.Policies, gate: d.Gate,
		skills: d.Skills, poll: d.Poll, events: d.Events, now: d.Now,
		fetched: fetchedTables{
			pulls:     cache.NewTable[board[queue.Row]](d.Store, cache.Fetched, "pull-rows"),
			issues:    cache.NewTable[board[queue.IssueRow]](d.Store, cache.Fetched, "issue-rows"),
			patches:   cache.NewTable[[]forge.Patch](d.Store, cache.Fetched, "patches").WithTTL(keepFor),
			contents:  cache.NewTable[map[string]forge.File](d.Store, cache.Fetched, "contents").WithTTL(24 * time.Hour),
			knowledge: cache.NewTable[knowledge](d.Store, cache.Fetched, "knowledge"),
			triages:   cache.NewTable[storedTriage](d.Store, cache.Fetched, "triages"),
			results:   cache.NewTable[Result](d.Store, cache.Fetched, "results").WithTTL(keepFor),
			personas:  cache.NewTable[persona.Persona](d.Store, cache.Fetched, "personas"),
		},
		personal: personalTables{
			marks:    cache.NewTable[queue.Marks](d.Store, cache.Personal, "marks"),
			bands:    cache.NewTable[map[string]trust.Level](d.Store, cache.Personal, "bands"),
			edits:    cache.NewTable[persona.Edits](d.Store, cache.Personal, "persona-edits"),
			clusters: cache.NewTable[cluster.State](d.Store, cache.Personal, "clusters"),
		},
		boards:    boards{rested: map[string]time.Time{}},
		attention: attention{wake: make(chan struct{}, 1)},
		resync:    make(chan struct{}, 1),
	}
	e.model = newMeter(d, func() { e.feed.publish(Change{Topic: TopicActivity}) })
	return e
}

// Capabilities returns what a repository's forge can do.
func (e *Engine) Capabilities(repo forge.Repo) (forge.Capabilities, error) {
	reader, err := e.readers(repo)
	if err != nil {
		return forge.Capabilities{}, err
	}
	return reader.Capabilities(), nil
}
