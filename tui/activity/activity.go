// Package activity is the pane of what PRGenie did: the audit log of its posts,
// and its model calls with what they cost.
package activity

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/term"
	"gh-prgenie/nemoclaw"
	"gh-prgenie/tui/badge"
	"gh-prgenie/tui/desktop"
	"gh-prgenie/tui/keys"
	"gh-prgenie/tui/layout"
	"gh-prgenie/tui/list"
	"gh-prgenie/tui/pane"
)

// limit is how many of the newest entries and calls are shown.
const limit = 500

// Engine is what the pane needs.
type Engine interface {
	Log(context.Context, nemoclaw.LogQuery) ([]nemoclaw.Entry, error)
	Calls(ctx context.Context, limit int) ([]engine.Call, error)
	Usage(context.Context) (engine.Usage, error)
}

type record struct {
	entries []nemoclaw.Entry
	calls   []engine.Call
	usage   engine.Usage
}

// The pane's two sections.
const (
	posts = iota
	calls
)

// Pane is the activity.
type Pane struct {
	host    *pane.Host
	desktop *desktop.Desktop
	engine  Engine
	repos   []forge.Repo

	record  pane.Value[struct{}, record]
	section int
	tabs    layout.Tabs
	entries *list.Table[nemoclaw.Entry]
	calls   *list.Table[engine.Call]
	frame   list.Frame
	pager   list.Pager
}

// New returns the pane.
func New(host *pane.Host, desktop *desktop.Desktop, e Engine, repos []forge.Repo) *Pane {
	p := &Pane{
		host: host, desktop: desktop, engine: e, repos: repos,
		entries: list.NewTable(func(e nemoclaw.Entry) string { return e.ID }),
		calls:   list.NewTable(func(c engine.Call) string { return fmt.Sprint(c.At.UnixNano(), c.Agent, c.Ref.Number) }),
	}
	p.record.Topic = engine.TopicActivity
	p.entries.Settle()
	return p
}

func (p *Pane) load(ctx context.Context) (r record, err error) {
	for _, repo := range p.repos {
		entries, err := p.engine.Log(ctx, nemoclaw.LogQuery{Repo: repo, Limit: limit})
		if err != nil {
			return r, err
		}
		r.entries = append(r.entries, entries...)
	}
	slices.SortFunc(r.entries, func(a, b nemoclaw.Entry) int { return strings.Compare(b.ID, a.ID) })
	var usageErr error
	r.usage, usageErr = p.engine.Usage(ctx)
	r.calls, err = p.engine.Calls(ctx, limit)
	return r, errors.Join(err, usageErr)
}

// Scopes implements [pane.Pane].
func (p *Pane) Scopes() []keys.Scope { return []keys.Scope{keys.Browsing} }

// Hints implements [pane.Pane].
func (p *Pane) Hints() []keys.Hint {
	return append(p.frame.Hints(), keys.For("section", keys.Left, keys.Right), keys.For("browser", keys.Browse))
}

// Draw implements [pane.Pane].
func (p *Pane) Draw(width, height int) []string {
	th := p.host.Theme
	p.record.Want(p.host, struct{}{}, p.load)
	r := p.record.Data
	p.entries.Set(r.entries)
	p.calls.Set(r.calls)
	titles := []string{fmt.Sprintf("Posts %d", len(r.entries)), fmt.Sprintf("Model calls %d", len(r.calls))}
	budget := fmt.Sprintf("unasked today: %s of %s tokens ", badge.Short(r.usage.Tokens), badge.Short(r.usage.Limit))
	lines := []string{layout.Spread(p.tabs.Draw(th, titles, p.section, width), th.Dim.Render(budget), width)}
	height--
	entry, found := p.entries.Selected()
	switch {
	case !p.record.Ready:
		return nil
	case p.record.Err != nil:
		return append(lines, layout.Centre(term.Clean(p.record.Err.Error()), width, height)...)
	case p.section == calls && len(r.calls) == 0:
		return append(lines, layout.Centre("No model call in the past week.", width, height)...)
	case p.section == calls:
		return append(lines, p.calls.Draw(th, p.callColumns(), width, height)...)
	case !found:
		return append(lines, layout.Centre("Nothing has been posted. All that is sent, refused or discarded is recorded here.", width, height)...)
	}
	return append(lines, p.frame.Draw(th, width, height,
		func(width, height int) []string { return p.entries.Draw(th, p.entryColumns(), width, height) },
		func(width, height int) []string {
			p.pager.About(entry.ID)
			return p.pager.Draw(th, p.describe(entry, width), height)
		})...)
}

// Do implements [pane.Pane].
func (p *Pane) Do(action keys.Action) bool {
	entry, found := p.entries.Selected()
	switch {
	case action == keys.Left, action == keys.Right:
		p.section, p.frame.Opened = 1-p.section, false
	case p.section == calls:
		return p.calls.Do(action)
	case !found:
		return false
	case action != keys.Browse && action != keys.Copy:
		return p.frame.Do(action, p.entries, &p.pager)
	case entry.URL == "":
		p.host.Say("This entry has no page on the forge.")
	case action == keys.Browse:
		p.desktop.Browse(entry.URL)
	default:
		p.desktop.Copy(entry.URL)
	}
	return true
}

// Mouse implements [pane.Pane].
func (p *Pane) Mouse(m pane.Mouse) {
	switch i, onTab := p.tabs.At(m.X); {
	case m.Y == 0 && m.Wheel == 0 && onTab:
		p.section = i
	case p.section == calls:
		p.calls.Mouse(m.From(0, 1))
	default:
		p.frame.Mouse(m.From(0, 1), p.entries, &p.pager)
	}
}
