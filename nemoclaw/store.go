package nemoclaw

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gh-prgenie/internal/forge"
)

// Drafts returns the drafts of a repository, or of all for the zero Repo, by item.
func (g *Gate) Drafts(ctx context.Context, repo forge.Repo) ([]Draft, error) {
	drafts, err := g.drafts.List(ctx, prefix(repo))
	if err != nil {
		return nil, fmt.Errorf("list the drafts: %w", err)
	}
	return drafts, nil
}

// Draft returns one draft, or [ErrNoDraft].
func (g *Gate) Draft(ctx context.Context, id string) (Draft, error) {
	keys, err := g.drafts.Keys(ctx, "")
	if err != nil {
		return Draft{}, fmt.Errorf("find draft %q: %w", id, err)
	}
	i := slices.IndexFunc(keys, func(key string) bool { return lastPart(key) == strings.ToLower(id) })
	if i >= 0 {
		d, found, err := g.drafts.Get(ctx, keys[i])
		if err != nil {
			return Draft{}, fmt.Errorf("read draft %q: %w", id, err)
		}
		if found {
			return d, nil
		}
	}
	return Draft{}, fmt.Errorf("%w: %q was sent or dropped, or never was; `gh prgenie drafts` lists the rest", ErrNoDraft, id)
}

// Save merges a previewed draft as [Gate.Merge] does and stores it in place of
// its tool's earlier one. It returns the draft to show and to approve.
//
// A draft with nothing to write is not kept, unless it holds a person's work or
// waits for a policy to be mended. What the policy refused in it is logged once.
func (g *Gate) Save(ctx context.Context, d Draft) (Draft, error) {
	unlock, err := g.lock(ctx, d.Ref)
	if err != nil {
		return Draft{}, err
	}
	defer unlock()

	d, old, err := g.merge(ctx, d)
	if err != nil {
		return Draft{}, err
	}
	entries := g.accountFor(old, &d)
	if d.Pending() || (d.Basis.PolicyError != "" && len(d.Posts) > 0) || slices.ContainsFunc(d.Posts, Post.unsentWork) {
		return d, g.put(ctx, d, entries)
	}
	if old.ID != "" {
		if err := g.deps.Store.Apply(ctx, append(g.logOps(entries...), g.drafts.DeleteOp(d.key()))...); err != nil {
			return Draft{}, fmt.Errorf("remove the earlier draft for %s: %w", d.Ref, err)
		}
	}
	return d, g.logRefusalsOnce(ctx, d)
}

// unsentWork reports whether a person's words would be lost with the post.
func (p Post) unsentWork() bool { return p.personal() && !p.Unchanged && p.Progress != Sent }

// Drop throws a draft away, and logs what it would have posted.
func (g *Gate) Drop(ctx context.Context, id, by string) error {
	d, unlock, err := g.open(ctx, id)
	if err != nil {
		return err
	}
	defer unlock()

	var entries []Entry
	for _, p := range d.Posts {
		if p.Progress == Sending {
			p.note(neverHeard)
		}
		if !p.Unchanged && p.Progress != Sent {
			entries = append(entries, g.entry(d, p, by, OutcomeDropped))
		}
	}
	return g.record(ctx, entries, g.drafts.DeleteOp(d.key()))
}

// open returns a draft with its item locked, as it is once the lock is held.
func (g *Gate) open(ctx context.Context, id string) (Draft, func(), error) {
	d, err := g.Draft(ctx, id)
	if err != nil {
		return Draft{}, nil, err
	}
	unlock, err := g.lock(ctx, d.Ref)
	if err != nil {
		return Draft{}, nil, err
	}
	if d, err = g.Draft(ctx, id); err != nil {
		unlock()
		return Draft{}, nil, err
	}
	return d, unlock, nil
}

func (g *Gate) lock(ctx context.Context, ref forge.Ref) (func(), error) {
	unlock, err := g.deps.Store.Lock(ctx, "outbox/"+ref.Key())
	if err != nil {
		return nil, fmt.Errorf("wait for another send to %s: %w", ref, err)
	}
	return unlock, nil
}

func (g *Gate) put(ctx context.Context, d Draft, entries []Entry) error {
	if err := g.deps.Store.Apply(ctx, append(g.logOps(entries...), g.drafts.PutOp(d.key(), d))...); err != nil {
		return fmt.Errorf("save the draft for %s: %w", d.Ref, err)
	}
	return nil
}

func prefix(repo forge.Repo) string {
	if repo == (forge.Repo{}) {
		return ""
	}
	return repo.Key()
}

// lastPart returns the ID that ends the key of a draft or of a log entry.
func lastPart(key string) string { return key[strings.LastIndexByte(key, '/')+1:] }
