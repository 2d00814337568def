// Package nemoclaw is the only way to write to a forge.
//
// A [Proposal] becomes a [Draft]: the exact payload, the commit it was made for
// and a hash of both. [Gate.Send] delivers a draft whose hash was approved,
// after checking it against the policy and the forge as they are then, and
// records each outcome in the audit log.
package nemoclaw

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"gh-prgenie/cache"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
)

// The ways in which the gate says no. Each is wrapped with the cause and the next step.
var (
	ErrNoDraft = errors.New("no such draft")
	// ErrStale means that the draft is kept, but what was approved no longer fits.
	ErrStale = errors.New("the draft is out of date")
	// ErrRefused means that the policy does not allow a write.
	ErrRefused = errors.New("refused by the policy")
)

// Deps is what a [Gate] works with.
type Deps struct {
	Store *cache.Store
	Forge func(forge.Repo) (forge.Reader, forge.Writer, error)
	// Policy fetches a repository's settings afresh.
	Policy func(context.Context, forge.Repo) (config.Settings, error)
	// Trusted returns the login that posts appear under, and the maintainers.
	Trusted func(context.Context, forge.Repo) (viewer string, maintainers []string, err error)
	// Secrets returns the tokens and keys that the program holds.
	Secrets func() []string
	Now     func() time.Time
}

// Gate keeps the drafts, the outbox and the audit log. It is safe for
// concurrent use, also by several processes on one store.
type Gate struct {
	deps     Deps
	drafts   *cache.Table[Draft]
	memories *cache.Table[Memory]
	log      *cache.Table[Entry]
	// entries orders the log entries of one instant.
	entries atomic.Uint32
}

// New returns a gate. It opens nothing until it is used.
func New(deps Deps) *Gate {
	return &Gate{
		deps:     deps,
		drafts:   cache.NewTable[Draft](deps.Store, cache.Personal, "drafts"),
		memories: cache.NewTable[Memory](deps.Store, cache.Personal, "draft-memory"),
		log:      cache.NewTable[Entry](deps.Store, cache.Personal, "audit"),
	}
}
