package nemoclaw

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"gh-prgenie/cache"
	"gh-prgenie/internal/forge"
)

// Memory is what outlives the drafts of an item. It is the gate's own.
type Memory struct {
	// Dropped are the fingerprints of the findings that the maintainer dropped.
	Dropped []string `json:"dropped,omitempty"`
	// Once are the keys of the comments that were posted once, so that one that
	// a person deleted stays deleted.
	Once []string `json:"once,omitempty"`
	// Removed counts PRGenie's own removals of each label. Under a person's login
	// the forge cannot tell them from that person's.
	Removed map[string]int `json:"removed,omitempty"`
	// Sent has the edited text that was sent in place of a proposed one, by the
	// hash of that, so that a rerun does not undo the edit.
	Sent map[string]string `json:"sent,omitempty"`
	// Refused has the hash of each tool's last draft whose refusal was logged.
	Refused map[string]string `json:"refused,omitempty"`
	// Unanswered has, for each target, when a write that the forge has not
	// answered was begun or given up. It holds for any later draft too.
	Unanswered map[string]time.Time `json:"unanswered,omitempty"`
}

func (g *Gate) recall(ctx context.Context, ref forge.Ref) (Memory, error) {
	m, _, err := g.memories.Get(ctx, ref.Key())
	if err != nil {
		return Memory{}, fmt.Errorf("read the past decisions on %s: %w", ref, err)
	}
	return m, nil
}

// DroppedFindings returns the IDs of the findings that the maintainer dropped from an item's drafts.
func (g *Gate) DroppedFindings(ctx context.Context, ref forge.Ref) ([]string, error) {
	m, err := g.recall(ctx, ref)
	return m.Dropped, err
}

// remember changes an item's memory. The caller holds the item's lock.
func (g *Gate) remember(ctx context.Context, ref forge.Ref, change func(*Memory)) error {
	op, err := g.memoryOp(ctx, ref, change)
	if err != nil {
		return err
	}
	if err := g.deps.Store.Apply(ctx, op); err != nil {
		return fmt.Errorf("record a decision on %s: %w", ref, err)
	}
	return nil
}

// memoryOp returns a change of an item's memory as a write. The change finds every map made.
func (g *Gate) memoryOp(ctx context.Context, ref forge.Ref, change func(*Memory)) (cache.Op, error) {
	m, err := g.recall(ctx, ref)
	m.Removed, m.Sent, m.Refused, m.Unanswered = made(m.Removed), made(m.Sent), made(m.Refused), made(m.Unanswered)
	change(&m)
	return g.memories.PutOp(ref.Key(), m), err
}

func made[V any](m map[string]V) map[string]V {
	if m == nil {
		return map[string]V{}
	}
	return m
}

// complete returns a basis with what the forge cannot tell.
func (m Memory) complete(b Basis) Basis {
	b.Once, b.Labels = m.Once, maps.Clone(b.Labels)
	for name, h := range b.Labels {
		h.OwnRemovals = m.Removed[name]
		b.Labels[name] = h
	}
	return b
}

// Merge returns a draft fresh from [Gate.Preview] with the person's past work in
// it: their edits, their own findings, and none of those they dropped. It stores
// nothing, so it is what a dry run shows.
//
// Own findings on an earlier head move into the review's body, unless
// [Gate.Reanchor] has placed them first.
func (g *Gate) Merge(ctx context.Context, d Draft) (Draft, error) {
	d, _, err := g.merge(ctx, d)
	return d, err
}

func (g *Gate) merge(ctx context.Context, d Draft) (merged, old Draft, err error) {
	memory, err := g.recall(ctx, d.Ref)
	if err != nil {
		return Draft{}, Draft{}, err
	}
	old, _, err = g.drafts.Get(ctx, d.key())
	if err != nil {
		return Draft{}, Draft{}, fmt.Errorf("read the earlier draft for %s: %w", d.Ref, err)
	}

	d.Basis = memory.complete(d.Basis)
	d.Posts = slices.Clone(d.Posts)
	for i := range d.Posts {
		memory.applyTo(&d.Posts[i])
	}
	for _, was := range old.Posts {
		if old.HeadSHA != d.HeadSHA {
			was.Findings = unanchored(was.Findings)
		}
		i := slices.IndexFunc(d.Posts, was.sameTarget)
		switch {
		case i >= 0 && was.Progress != Sent:
			d.Posts[i].inherit(was)
		case i < 0 && was.unsentWork():
			if was.Kind == KindDescription {
				d.Basis.Body = old.Basis.Body
			}
			d.Posts = append(d.Posts, was)
		}
	}
	return g.render(d), old, nil
}

func (p Post) origin() string { return digest(string(p.Kind), p.Key, p.Text) }

// target names what the post writes to, within its item.
func (p Post) target() string { return string(p.Kind) + "/" + p.Key }

func (p Post) sameTarget(other Post) bool { return p.target() == other.target() }

func (m Memory) applyTo(p *Post) {
	p.Findings = slices.DeleteFunc(slices.Clone(p.Findings), func(f Finding) bool { return slices.Contains(m.Dropped, f.ID) })
	if text, edited := m.Sent[p.Origin]; edited && p.Kind != KindReview {
		p.setText(text)
	}
}

// inherit takes over a person's work, and an unanswered send, from the post that p replaces.
func (p *Post) inherit(was Post) {
	if was.hash() == p.hash() || was.Edited {
		p.Progress = was.Progress
	}
	if was.Edited {
		p.Edited, p.RequestChanges = true, was.RequestChanges
	}
	if was.Edited && was.origin() != was.Origin {
		p.Superseded = was.Superseded || was.Origin != p.Origin
		p.Description.Sections = was.Description.Sections
		p.setText(was.Text)
	}
	for _, f := range was.Findings {
		i := slices.IndexFunc(p.Findings, func(now Finding) bool { return now.ID == f.ID })
		switch {
		case !f.personal():
		case i < 0:
			p.Findings = append(p.Findings, f)
		default:
			f.Anchor = p.Findings[i].Anchor
			p.Findings[i] = f
		}
	}
}

func unanchored(findings []Finding) []Finding {
	findings = slices.Clone(findings)
	for i, f := range findings {
		findings[i].Anchor = forge.Anchor{Path: f.Path}
	}
	return findings
}
