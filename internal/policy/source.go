// Package policy keeps each repository's settings at hand: from the cache for
// screens that must not wait, and from the forge for anything that may be posted.
package policy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gh-prgenie/cache"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
)

// outsideFor is how long the layers kept outside the repository, whose changes
// move none of its commits, are reused for drafting.
const outsideFor = 15 * time.Minute

// Policy is a repository's settings.
type Policy struct {
	config.Resolved
	// Err says why the policy cannot be read. The settings are then good for
	// showing scores, and nothing may be posted.
	Err error
}

// record is the layers as they were fetched when the default branch was at Head.
type record struct {
	Fetched config.Fetched `json:"fetched"`
	Head    string         `json:"head"`
	At      time.Time      `json:"at"`
}

// Source fetches, caches and merges settings.
type Source struct {
	records *cache.Table[record]
	loader  *config.Loader
	readers forge.Readers
	flags   []config.Layer
	now     func() time.Time
	// extra is the operator's extra config, which differs from run to run.
	extra string
}

// NewSource returns a source whose topmost layers are flags.
func NewSource(store *cache.Store, readers forge.Readers, loader *config.Loader, extraURL string, flags []config.Layer, now func() time.Time) *Source {
	return &Source{
		records: cache.NewTable[record](store, cache.Fetched, "settings"),
		loader:  loader, readers: readers, flags: flags, now: now, extra: extraURL,
	}
}

// Cached returns the settings last fetched, or the defaults, with no request.
func (s *Source) Cached(ctx context.Context, repo forge.Repo) (Policy, error) {
	rec, _, err := s.records.Get(ctx, s.key(repo))
	return s.resolve(rec, nil), err
}

// Follow fetches the settings if the default branch has moved to head since they last were.
func (s *Source) Follow(ctx context.Context, repo forge.Repo, head string) error {
	_, err := s.load(ctx, repo, head, func(rec record) bool { return rec.Head == head })
	return err
}

// At returns the settings to draft by while the default branch is at head, with
// overrides on top. It fetches them unless the cached ones are known to hold.
func (s *Source) At(ctx context.Context, repo forge.Repo, head string, overrides ...config.Layer) (Policy, error) {
	rec, err := s.load(ctx, repo, head, func(rec record) bool {
		return rec.Head == head && s.extra == "" && s.now().Sub(rec.At) < outsideFor
	})
	return s.resolve(rec, overrides), err
}

// Fresh fetches the settings as they are now.
func (s *Source) Fresh(ctx context.Context, repo forge.Repo) (Policy, error) {
	rec, err := s.load(ctx, repo, "", func(record) bool { return false })
	return s.resolve(rec, nil), err
}

// ForSending is [Source.Fresh] for the gate, to which a broken policy is an error.
func (s *Source) ForSending(ctx context.Context, repo forge.Repo) (config.Settings, error) {
	policy, err := s.Fresh(ctx, repo)
	return policy.Settings, errors.Join(err, policy.Err)
}

// Local returns the settings for a change that is on no forge, given its checkout's own layers.
func (s *Source) Local(checkout []config.Layer) Policy {
	return s.resolve(record{Fetched: config.Fetched{Repository: checkout}}, nil)
}

// load returns the cached record if it holds, and fetches it otherwise. With no
// head, the record keeps the one it had: the branch is at that commit or past it.
func (s *Source) load(ctx context.Context, repo forge.Repo, head string, holds func(record) bool) (record, error) {
	rec, found, err := s.records.Get(ctx, s.key(repo))
	if err != nil || (found && holds(rec)) {
		return rec, err
	}
	reader, err := s.readers(repo)
	if err != nil {
		return record{}, err
	}
	if rec.Fetched, err = s.loader.Fetch(ctx, reader, repo, rec.Fetched); err != nil {
		return record{}, err
	}
	if rec.At = s.now(); head != "" {
		rec.Head = head
	}
	if err := s.records.Put(ctx, s.key(repo), rec); err != nil {
		return record{}, fmt.Errorf("store the settings of %s: %w", repo, err)
	}
	return rec, nil
}

func (s *Source) key(repo forge.Repo) string { return repo.Key() + s.extra }

func (s *Source) resolve(rec record, overrides []config.Layer) Policy {
	resolved, err := s.loader.Resolve(rec.Fetched, slices.Concat(s.flags, overrides)...)
	return Policy{Resolved: resolved, Err: err}
}
