package nemoclaw

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"gh-prgenie/cache"
	"gh-prgenie/internal/forge"
)

// Outcome is what became of a post.
type Outcome string

// The outcomes. A post that was not needed is in a [Receipt], but not in the log.
const (
	OutcomeSent      Outcome = "sent"
	OutcomeRefused   Outcome = "refused"
	OutcomeFailed    Outcome = "failed"
	OutcomeDropped   Outcome = "dropped"
	OutcomeUnchanged Outcome = "unchanged"
)

// Entry is one line of the audit log.
type Entry struct {
	// ID sorts by time, and is the cursor for [LogQuery].
	ID      string    `json:"id"`
	At      time.Time `json:"at"`
	By      string    `json:"by"`
	Ref     forge.Ref `json:"ref"`
	Tool    string    `json:"tool"`
	Kind    Kind      `json:"kind"`
	Outcome Outcome   `json:"outcome"`
	// Summary names the write in one line.
	Summary string `json:"summary"`
	Reason  string `json:"reason,omitempty"`
	URL     string `json:"url,omitempty"`
	// Hash is the draft's.
	Hash string `json:"hash,omitempty"`
	Body string `json:"body,omitempty"`
}

// LogQuery selects a page of the audit log.
type LogQuery struct {
	// Repo is zero for all repositories.
	Repo forge.Repo
	// Before is the ID of the previous page's last entry, or empty.
	Before string
	// Limit, unless zero, bounds the page.
	Limit int
}

// Log returns a page of the audit log, newest first.
func (g *Gate) Log(ctx context.Context, q LogQuery) ([]Entry, error) {
	keys, err := g.logKeys(ctx, q.Repo)
	if err != nil {
		return nil, err
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return q.Before != "" && lastPart(key) >= q.Before })
	if q.Limit > 0 {
		keys = keys[:min(len(keys), q.Limit)]
	}
	entries := make([]Entry, len(keys))
	for i, key := range keys {
		if entries[i], _, err = g.log.Get(ctx, key); err != nil {
			return nil, fmt.Errorf("read the audit log: %w", err)
		}
	}
	return entries, nil
}

// TrimLog forgets all but the newest keep entries of the audit log.
func (g *Gate) TrimLog(ctx context.Context, keep int) error {
	keys, err := g.logKeys(ctx, forge.Repo{})
	if err != nil || len(keys) <= keep {
		return err
	}
	if err := g.log.Delete(ctx, keys[keep:]...); err != nil {
		return fmt.Errorf("trim the audit log: %w", err)
	}
	return nil
}

// logKeys returns the keys of a repository's entries, or of all for the zero Repo, newest first.
func (g *Gate) logKeys(ctx context.Context, repo forge.Repo) ([]string, error) {
	keys, err := g.log.Keys(ctx, prefix(repo))
	if err != nil {
		return nil, fmt.Errorf("read the audit log: %w", err)
	}
	slices.SortFunc(keys, func(a, b string) int { return strings.Compare(lastPart(b), lastPart(a)) })
	return keys, nil
}

func (g *Gate) entry(d Draft, p Post, by string, outcome Outcome) Entry {
	now := g.deps.Now()
	return Entry{
		// The random part keeps two processes from taking one ID.
		ID: fmt.Sprintf("%016x%08x%08x", uint64(now.UnixNano()), g.entries.Add(1), rand.Uint32()),
		At: now, By: by, Ref: d.Ref, Tool: d.Tool, Kind: p.Kind, Outcome: outcome,
		Summary: p.Summary(), Reason: p.Reason, Hash: d.Hash, Body: p.Raw(),
	}
}

func (g *Gate) logOps(entries ...Entry) []cache.Op {
	var ops []cache.Op
	for _, e := range entries {
		if e.Outcome != OutcomeUnchanged {
			ops = append(ops, g.log.PutOp(e.Ref.Repo.Key()+e.ID, e))
		}
	}
	return ops
}

// record writes log entries and other changes as one. It outlasts a cancelled
// context, because the write that it records has happened.
func (g *Gate) record(ctx context.Context, entries []Entry, ops ...cache.Op) error {
	if err := g.deps.Store.Apply(context.WithoutCancel(ctx), append(g.logOps(entries...), ops...)...); err != nil {
		return fmt.Errorf("write the audit log: %w", err)
	}
	return nil
}

// explain returns an error's text for the store, which never holds a secret.
func (g *Gate) explain(err error) string { return Redact(err.Error(), g.deps.Secrets()) }

// logRefusalsOnce logs the refusals in a draft that is not kept, unless they
// are those of its tool's last run.
func (g *Gate) logRefusalsOnce(ctx context.Context, d Draft) error {
	var entries []Entry
	for _, p := range d.Posts {
		if !p.Allowed {
			entries = append(entries, g.entry(d, p, "policy", OutcomeRefused))
		}
	}
	if entries == nil {
		return nil
	}
	memory, err := g.recall(ctx, d.Ref)
	if err != nil || memory.Refused[d.Tool] == d.Hash {
		return err
	}
	if err := g.record(ctx, entries); err != nil {
		return err
	}
	return g.remember(ctx, d.Ref, func(m *Memory) { m.Refused[d.Tool] = d.Hash })
}
