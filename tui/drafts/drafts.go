// Package drafts is the pane of all that waits for approval.
package drafts

import (
	"context"
	"slices"

	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/figure"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/queue"
	"gh-prgenie/internal/term"
	"gh-prgenie/nemoclaw"
	"gh-prgenie/tui/desk"
	"gh-prgenie/tui/item"
	"gh-prgenie/tui/keys"
	"gh-prgenie/tui/layout"
	"gh-prgenie/tui/list"
	"gh-prgenie/tui/pane"
)

// Engine is what the pane needs.
type Engine interface {
	Drafts(context.Context, forge.Repo) ([]nemoclaw.Draft, error)
	Item(context.Context, forge.Ref) (forge.Item, bool, error)
}

// Pane is the list of drafts.
type Pane struct {
	host   *pane.Host
	acts   item.Acts
	engine Engine
	desk   *desk.Desk
	repos  []forge.Repo

	drafts pane.Value[struct{}, []nemoclaw.Draft]
	table  *list.Table[nemoclaw.Draft]
	frame  list.Frame
	pager  list.Pager
}

// New returns the pane.
func New(acts item.Acts, e Engine, desk *desk.Desk, repos []forge.Repo) *Pane {
	p := &Pane{host: acts.Host, acts: acts, engine: e, desk: desk, repos: repos, table: list.NewTable(func(d nemoclaw.Draft) string { return d.ID })}
	p.drafts.Topic = engine.TopicDrafts
	p.table.Settle()
	return p
}

// Count returns the number of drafts, once it is known.
func (p *Pane) Count() (int, bool) {
	p.drafts.Want(p.host, struct{}{}, func(ctx context.Context) ([]nemoclaw.Draft, error) {
		var all []nemoclaw.Draft
		for _, repo := range p.repos {
			drafts, err := p.engine.Drafts(ctx, repo)
			if err != nil {
				return nil, err
			}
			all = append(all, drafts...)
		}
		slices.SortStableFunc(all, func(a, b nemoclaw.Draft) int { return b.Ref.Number - a.Ref.Number })
		return all, nil
	})
	return len(p.drafts.Data), p.drafts.Ready
}

// Scopes implements [pane.Pane].
func (p *Pane) Scopes() []keys.Scope { return []keys.Scope{keys.Drafting, keys.Browsing} }

// Hints implements [pane.Pane].
func (p *Pane) Hints() []keys.Hint {
	return append(p.frame.Hints(), keys.For("send", keys.Send), keys.For("edit", keys.Edit), keys.For("discard", keys.Drop),
		keys.For("mark", keys.Mark), keys.For("renew", keys.Reanchor))
}

// Draw implements [pane.Pane].
func (p *Pane) Draw(width, height int) []string {
	th := p.host.Theme
	count, _ := p.Count()
	p.table.Set(p.drafts.Data)
	draft, found := p.table.Selected()
	switch {
	case p.drafts.Err != nil:
		return layout.Centre(term.Clean(p.drafts.Err.Error()), width, height)
	case !found:
		p.frame.Opened = false
		return layout.Centre("No draft waits for you. Triages, reviews and answers gather here until you send or discard them.", width, height)
	}
	summary := th.Dim.Render(" " + figure.Count(count, "draft") + ", none posted until you send it")
	return append([]string{layout.Spread(summary, new(item.Filter).State(th, len(p.table.Marked())), width)}, p.frame.Draw(th, width, height-1,
		func(width, height int) []string { return p.table.Draw(th, p.columns(), width, height) },
		func(width, height int) []string {
			p.pager.About(draft.ID)
			heading := item.Heading(th, p.repos, queue.Item{Repo: draft.Ref.Repo.String(), Number: draft.Ref.Number, Title: draft.Title})
			body := append(p.desk.Warnings(draft, width), p.desk.Posts(draft.Posts, width)...)
			return slices.Concat([]string{heading}, p.pager.Draw(th, body, height-2), []string{p.desk.Outlook(draft, width)})
		})...)
}

func (p *Pane) columns() []list.Column[nemoclaw.Draft] {
	th, now := p.host.Theme, p.host.Now()
	type column = list.Column[nemoclaw.Draft]
	return append(item.Columns(th, p.repos, func(d nemoclaw.Draft) forge.Ref { return d.Ref }),
		column{Title: "title", Cell: func(d nemoclaw.Draft) string { return term.Line(d.Title) }},
		column{Title: "tool", Width: 16, Cell: func(d nemoclaw.Draft) string { return d.Tool }},
		column{Title: "state", Width: 8, Cell: func(d nemoclaw.Draft) string {
			switch {
			case d.Stale:
				return th.Warn.Render("! stale")
			case d.Error != "":
				return th.Bad.Render("✗ failed")
			case d.Edited:
				return th.Accent.Render("edited")
			}
			return th.Dim.Render("waiting")
		}},
		column{Title: "age", Width: 4, From: 70, Cell: func(d nemoclaw.Draft) string { return layout.Age(now.Sub(d.UpdatedAt)) }},
	)
}

// Do implements [pane.Pane].
func (p *Pane) Do(action keys.Action) bool {
	draft, found := p.table.Selected()
	if !found || p.frame.Do(action, p.table, &p.pager) {
		return found
	}
	if action == keys.Browse || action == keys.Copy {
		var it forge.Item
		p.host.SaveThen(func(ctx context.Context) (err error) {
			it, _, err = p.engine.Item(ctx, draft.Ref)
			return err
		}, func(err error) {
			if p.host.Fail(err); err == nil {
				p.acts.Do(action, "", queue.Item{URL: it.URL})
			}
		})
		return true
	}
	var chosen []desk.Target
	for _, d := range p.table.Chosen() {
		chosen = append(chosen, desk.TargetOf(d))
	}
	return p.desk.Do(action, desk.TargetOf(draft), chosen, func() { p.table.Unmark() })
}

// Mouse implements [pane.Pane].
func (p *Pane) Mouse(m pane.Mouse) { p.frame.Mouse(m.From(0, 1), p.table, &p.pager) }
