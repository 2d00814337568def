package nemoclaw

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gh-prgenie/internal/forge"
)

// Edit replaces the Text of the draft's post at index, and of any that repeats
// it, as a check does its comment. Like every change, it returns the draft
// cleaned, signed and hashed again.
func (g *Gate) Edit(ctx context.Context, id string, index int, text string) (Draft, error) {
	return g.change(ctx, id, func(d *Draft) error {
		if index < 0 || index >= len(d.Posts) || !d.Posts[index].Editable() {
			return fmt.Errorf("post %d of draft %s has no text to edit", index+1, id)
		}
		p := d.Posts[index]
		text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
		switch {
		case strings.TrimSpace(text) == strings.TrimSpace(p.Text):
		case strings.TrimSpace(text) == "" && p.Kind != KindReview:
			return errors.New("the text is empty, so the draft stays as it was: drop it to post nothing")
		default:
			for i, other := range d.Posts {
				if other.Editable() && other.Text == p.Text {
					d.Posts[i].setText(text)
				}
			}
		}
		return nil
	})
}

func (p *Post) setText(text string) {
	p.Edited = true
	switch p.Kind {
	case KindCommit:
		p.setEntry(text)
	case KindDescription:
		p.Text, p.Description.Sections = text, splitSections(text, p.Description.Sections)
	default:
		p.Text = text
	}
}

// SetVerdict chooses whether the draft's review requests changes or only comments.
func (g *Gate) SetVerdict(ctx context.Context, id string, requestChanges bool) (Draft, error) {
	return g.changeReview(ctx, id, func(d *Draft, p *Post) error {
		if requestChanges && d.Basis.OwnPull {
			return errors.New("a review of your own pull request can only comment")
		}
		p.Edited = p.Edited || p.RequestChanges != requestChanges
		p.RequestChanges = requestChanges
		return nil
	})
}

// AddFinding adds a finding that the maintainer wrote to the draft's review.
// Where there is no draft yet, save a proposal whose review has it as Own.
func (g *Gate) AddFinding(ctx context.Context, id string, f Finding) (Draft, error) {
	return g.changeReview(ctx, id, func(_ *Draft, p *Post) error {
		// Without an ID it gets one from its words, and cannot pass for a model's finding on the same code.
		f.ID, f.Own = "", true
		p.Findings = append(p.Findings, f)
		return f.validate()
	})
}

// EditFinding replaces a finding's words and its suggested change.
func (g *Gate) EditFinding(ctx context.Context, id, findingID, body, suggestion string) (Draft, error) {
	return g.changeFinding(ctx, id, findingID, func(_ *Draft, f *Finding) error {
		f.Edited = f.Edited || body != f.Body || suggestion != f.Suggestion
		f.Body, f.Suggestion = body, suggestion
		return f.validate()
	})
}

// DropFinding leaves a finding out of this review and of every later one, or,
// with dropped false, keeps it after all.
func (g *Gate) DropFinding(ctx context.Context, id, findingID string, dropped bool) (Draft, error) {
	return g.changeFinding(ctx, id, findingID, func(d *Draft, f *Finding) error {
		f.Dropped = dropped
		return g.remember(ctx, d.Ref, func(m *Memory) {
			m.Dropped = slices.DeleteFunc(m.Dropped, func(other string) bool { return other == findingID })
			if dropped {
				m.Dropped = append(m.Dropped, findingID)
			}
		})
	})
}

// Reanchor moves a draft onto a new head, to be previewed and approved again.
// locate returns a finding's place in the new diff; one that has none goes into
// the review's body.
func (g *Gate) Reanchor(ctx context.Context, id, head string, locate func(Finding) (forge.Anchor, bool)) (Draft, error) {
	return g.change(ctx, id, func(d *Draft) error {
		if d.Basis.HeadSHA != head {
			d.Basis.Check = ""
		}
		d.HeadSHA, d.Basis.HeadSHA = head, head
		if i := d.reviewIndex(); i >= 0 {
			moved := unanchored(d.Posts[i].Findings)
			for j, f := range d.Posts[i].Findings {
				if at, found := locate(f); found {
					moved[j].Anchor = at
				}
			}
			d.Posts[i].Findings = moved
		}
		return nil
	})
}

func (f Finding) validate() error {
	if strings.TrimSpace(f.Body) == "" && f.Suggestion == "" {
		return errors.New("a finding needs words or a suggested change")
	}
	return nil
}

// change applies one change to a stored draft. If it fails, the draft stays as it was.
func (g *Gate) change(ctx context.Context, id string, apply func(*Draft) error) (Draft, error) {
	d, unlock, err := g.open(ctx, id)
	if err != nil {
		return Draft{}, err
	}
	defer unlock()

	old := d
	old.Posts = slices.Clone(d.Posts)
	if err := apply(&d); err != nil {
		return Draft{}, err
	}
	d.Error = ""
	d = g.render(d)
	entries := g.accountFor(old, &d)
	return d, g.put(ctx, d, entries)
}

func (g *Gate) changeReview(ctx context.Context, id string, apply func(*Draft, *Post) error) (Draft, error) {
	return g.change(ctx, id, func(d *Draft) error {
		i := d.reviewIndex()
		if i < 0 || d.Posts[i].Progress == Sent {
			return fmt.Errorf("draft %s has no unsent review", id)
		}
		return apply(d, &d.Posts[i])
	})
}

func (g *Gate) changeFinding(ctx context.Context, id, findingID string, apply func(*Draft, *Finding) error) (Draft, error) {
	return g.changeReview(ctx, id, func(d *Draft, p *Post) error {
		i := slices.IndexFunc(p.Findings, func(f Finding) bool { return f.ID == findingID })
		if i < 0 {
			return fmt.Errorf("draft %s has no finding %q", id, findingID)
		}
		return apply(d, &p.Findings[i])
	})
}
