// Package pulls is the pane of the queue: open pull requests by whose turn it
// is, and the preview of the selected one.
package pulls

import (
	"context"
	"fmt"
	"time"

	"gh-prgenie/agents/trust"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/queue"
	"gh-prgenie/nemoclaw"
	"gh-prgenie/tui/desk"
	"gh-prgenie/tui/item"
	"gh-prgenie/tui/keys"
	"gh-prgenie/tui/layout"
	"gh-prgenie/tui/list"
	"gh-prgenie/tui/pane"
	"gh-prgenie/tui/review"
	"gh-prgenie/tui/talk"
)

// Engine is what the pane needs.
type Engine interface {
	review.Engine
	talk.Engine
	Queue(context.Context, ...forge.Repo) ([]queue.Row, error)
	Item(context.Context, forge.Ref) (forge.Item, bool, error)
	Focus(...forge.Ref)
	Triaging(forge.Ref) engine.Triaging
	Run(context.Context, engine.Job) (engine.Result, error)
	Draft(ctx context.Context, id string) (nemoclaw.Draft, error)
	Last(context.Context, forge.Ref, engine.Tool) (engine.Result, bool, error)
	Snooze(ctx context.Context, ref forge.Ref, until time.Time) error
	Wake(context.Context, forge.Ref) error
	MarkRead(ctx context.Context, ref forge.Ref, read bool) error
	SetBand(ctx context.Context, repo forge.Repo, login string, level trust.Level) error
}

// Deps is what the pane works with.
type Deps struct {
	item.Acts
	Engine Engine
	Desk   *desk.Desk
	Repos  []forge.Repo
	User   config.User
	// Unsynced says why there is no data yet, or returns "".
	Unsynced func() string
}

// Pane is the queue.
type Pane struct {
	Deps
	rows     pane.Value[struct{}, []queue.Row]
	loads    int // of rows, when the sections were filled
	sections []section
	section  int
	tabs     layout.Tabs
	filter   item.Filter
	table    *list.Table[*queue.Row]
	frame    list.Frame
	preview  *preview
	// read is the row that was last marked read for being opened.
	read string
}

// New returns the pane. It fails on a section of the user's whose filter is wrong.
func New(d Deps) (*Pane, error) {
	sections, err := newSections(d.User.Sections)
	if err != nil {
		return nil, err
	}
	p := &Pane{Deps: d, sections: sections, table: list.NewTable(func(r *queue.Row) string { return r.URL }), preview: newPreview(d)}
	p.rows.Topic = engine.TopicRows
	return p, nil
}

// Count returns the number of open pull requests, once it is known.
func (p *Pane) Count() (int, bool) {
	p.rows.Want(p.Host, struct{}{}, func(ctx context.Context) ([]queue.Row, error) { return p.Engine.Queue(ctx, p.Repos...) })
	return len(p.rows.Data), p.rows.Ready
}

// Scopes implements [pane.Pane].
func (p *Pane) Scopes() []keys.Scope {
	scopes := []keys.Scope{keys.Custom}
	if scope := p.preview.tab.scope; p.frame.Opened && scope != "" {
		scopes = append(scopes, scope)
	}
	return append(scopes, keys.Pulls, keys.Items, keys.Drafting, keys.Browsing)
}

// Hints implements [pane.Pane].
func (p *Pane) Hints() []keys.Hint {
	tab, send := keys.For("tab", keys.PrevTab, keys.NextTab), keys.For("send", keys.Send)
	back := keys.For("back", keys.Back)
	switch {
	case !p.frame.Opened:
		return []keys.Hint{
			keys.For("move", keys.Down, keys.Up), keys.For("section", keys.Left, keys.Right), tab, keys.For("read", keys.Enter),
			keys.For("review", keys.Review), send, keys.For("filter", keys.Filter), keys.For("edit", keys.Edit), keys.For("snooze", keys.Snooze),
			keys.For("mark", keys.Mark), keys.For("ask", keys.Ask), keys.For("browser", keys.Browse), keys.For("scroll", keys.ScrollDown, keys.ScrollUp),
		}
	case p.preview.tab.scope == keys.Diff:
		return []keys.Hint{
			back, tab, keys.For("write", keys.Write), keys.For("suggest", keys.Suggest), keys.For("range", keys.Select),
			keys.For("file", keys.PrevFile, keys.NextFile), keys.For("finding", keys.PrevNote, keys.NextNote), send,
			keys.For("search", keys.Search), keys.For("hunk", keys.PrevHunk, keys.NextHunk), keys.For("since my review", keys.SinceMine), keys.For("ask", keys.Ask),
		}
	case p.preview.tab.scope == keys.Findings:
		return []keys.Hint{
			back, tab, keys.For("drop/keep", keys.Keep), keys.For("edit", keys.Reword), keys.For("verdict", keys.Verdict), send,
			keys.For("show in diff", keys.Enter), keys.For("review", keys.Review),
		}
	}
	return []keys.Hint{
		back, tab, keys.For("scroll", keys.Down, keys.Up), keys.For("next/previous", keys.NextItem, keys.PrevItem), send,
		keys.For("edit", keys.Edit), keys.For("review", keys.Review), keys.For("ask", keys.Ask), keys.For("snooze", keys.Snooze),
	}
}

// Draw implements [pane.Pane].
func (p *Pane) Draw(width, height int) []string {
	th := p.Host.Theme
	if p.Count(); p.loads != p.rows.Loads {
		p.fill(p.table.Set)
	}
	if p.rows.Current() && p.Unsynced() == "" {
		p.table.Settle()
	}
	var near []forge.Ref
	for _, row := range p.table.Near() {
		near = append(near, row.Ref())
	}
	p.Engine.Focus(near...)

	row, found := p.table.Selected()
	p.frame.Opened = p.frame.Opened && found
	var lines []string
	if !p.frame.Opened {
		titles := make([]string, len(p.sections))
		for i, s := range p.sections {
			titles[i] = fmt.Sprintf("%s %d", s.title, len(s.rows))
		}
		state := p.filter.State(th, len(p.table.Marked()))
		lines = []string{layout.Spread(p.tabs.Draw(th, titles, p.section, width-layout.Width(state)-1), state, width)}
	}
	if height -= len(lines); !found {
		return append(lines, layout.Centre(p.empty(), width, height)...)
	}
	return append(lines, p.frame.Draw(th, width, height,
		func(width, height int) []string { return p.table.Draw(th, p.columns(), width, height) },
		func(width, height int) []string { return p.preview.draw(row, width, height, p.frame.Opened) })...)
}

// Do implements [pane.Pane].
func (p *Pane) Do(action keys.Action) bool {
	row, found := p.table.Selected()
	if found {
		p.table.Settle()
		p.preview.follow(row)
	}
	wasOpened := p.frame.Opened
	if found && p.frame.Do(action, p.table, p.preview) {
		if p.frame.Opened {
			p.markOpenedRead()
		} else if wasOpened {
			p.fill(p.table.Set)
		}
		return true
	}
	switch {
	case wasOpened:
	case action == keys.Left:
		p.show(layout.Cycle(p.section, -1, len(p.sections)))
		return true
	case action == keys.Right:
		p.show(layout.Cycle(p.section, 1, len(p.sections)))
		return true
	case action == keys.Filter:
		p.filter.Edit(p.Host, "text author:ada label:bug risk:high path:auth/ -is:draft", func() { p.fill(p.table.Restart) })
		return true
	case action == keys.Back && p.filter.Clear():
		p.fill(p.table.Set)
		return true
	}
	return found && p.act(action, row)
}

// Mouse implements [pane.Pane].
func (p *Pane) Mouse(m pane.Mouse) {
	switch {
	case p.frame.Opened:
		p.frame.Mouse(m, p.table, p.preview)
	case m.Y > 0:
		p.frame.Mouse(m.From(0, 1), p.table, p.preview)
	case m.Wheel == 0:
		if i, ok := p.tabs.At(m.X); ok {
			p.show(i)
		}
	}
}

func (p *Pane) show(section int) {
	p.section = section
	p.table.Restart(p.sections[section].rows)
}
