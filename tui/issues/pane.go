// Package issues is the pane of open issues by demand, with those about one
// thing folded into a cluster.
package issues

import (
	"context"
	"fmt"

	"gh-prgenie/agents/cluster"
	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/figure"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/queue"
	"gh-prgenie/internal/term"
	"gh-prgenie/tui/desk"
	"gh-prgenie/tui/dialog"
	"gh-prgenie/tui/item"
	"gh-prgenie/tui/keys"
	"gh-prgenie/tui/layout"
	"gh-prgenie/tui/list"
	"gh-prgenie/tui/pane"
	"gh-prgenie/tui/talk"
)

// Engine is what the pane needs.
type Engine interface {
	talk.Engine
	Issues(context.Context, ...forge.Repo) ([]queue.IssueRow, error)
	CountIssues(context.Context, ...forge.Repo) (int, error)
	Item(context.Context, forge.Ref) (forge.Item, bool, error)
	Clusters(context.Context, forge.Repo) ([]cluster.Cluster, error)
	SplitCluster(ctx context.Context, repo forge.Repo, id int, numbers ...int) error
	DismissCluster(ctx context.Context, repo forge.Repo, id int) error
}

// Deps is what the pane works with.
type Deps struct {
	item.Acts
	Engine Engine
	Desk   *desk.Desk
	Repos  []forge.Repo
	// Unsynced says why there is no data yet, or returns "".
	Unsynced func() string
}

// Pane is the list of issues.
type Pane struct {
	Deps
	count    pane.Value[struct{}, int]
	data     pane.Value[struct{}, listing]
	loads    int // of data, when the table was filled
	unfolded map[string]bool
	filter   item.Filter
	table    *list.Table[entry]
	frame    list.Frame
	preview  *preview
}

// New returns the pane.
func New(d Deps) *Pane {
	p := &Pane{Deps: d, unfolded: map[string]bool{}, table: list.NewTable(entry.id), preview: &preview{Deps: d, talk: talk.New(d.Host, d.Engine)}}
	p.count.Topic, p.data.Topic, p.preview.body.Topic = engine.TopicRows, engine.TopicRows, engine.TopicRows
	return p
}

// Count returns the number of open issues, once it is known. The list is loaded
// once ahead of time, and after that only while it is on screen.
func (p *Pane) Count() (int, bool) {
	if !p.data.Ready {
		p.data.Want(p.Host, struct{}{}, p.load)
	}
	p.count.Want(p.Host, struct{}{}, func(ctx context.Context) (int, error) { return p.Engine.CountIssues(ctx, p.Repos...) })
	return p.count.Data, p.count.Ready
}

// Scopes implements [pane.Pane].
func (p *Pane) Scopes() []keys.Scope {
	return []keys.Scope{keys.Issues, keys.Items, keys.Drafting, keys.Browsing}
}

// Hints implements [pane.Pane].
func (p *Pane) Hints() []keys.Hint {
	hints := p.frame.Hints()
	if e, _ := p.table.Selected(); e.group != nil {
		hints = append(hints, keys.For("fold", keys.Fold), keys.For("split", keys.Split), keys.For("dismiss", keys.Dismiss))
	}
	return append(hints, keys.For("filter", keys.Filter), keys.For("send demand", keys.Send), keys.For("tab", keys.PrevTab, keys.NextTab),
		keys.For("mark", keys.Mark), keys.For("browser", keys.Browse))
}

// Draw implements [pane.Pane].
func (p *Pane) Draw(width, height int) []string {
	th := p.Host.Theme
	if p.data.Want(p.Host, struct{}{}, p.load); p.loads != p.data.Loads {
		p.loads = p.data.Loads
		p.table.Set(p.entries())
	}
	if p.data.Current() && p.Unsynced() == "" {
		p.table.Settle()
	}
	summary := fmt.Sprintf(" %s, the most wanted first · %s", figure.Count(p.data.Data.issues, "open issue"), figure.Count(p.data.Data.clusters, "cluster"))
	lines := []string{layout.Spread(th.Dim.Render(summary), p.filter.State(th, len(p.table.Marked())), width)}
	e, found := p.table.Selected()
	if !found {
		p.frame.Opened = false
		return append(lines, layout.Centre(p.empty(), width, height-1)...)
	}
	return append(lines, p.frame.Draw(th, width, height-1,
		func(width, height int) []string { return p.table.Draw(th, p.columns(), width, height) },
		func(width, height int) []string { return p.preview.draw(e, width, height) })...)
}

func (p *Pane) empty() string {
	switch {
	case p.data.Err != nil:
		return term.Clean(p.data.Err.Error())
	case !p.data.Ready:
		return ""
	case p.data.Data.issues > 0:
		return p.filter.Empty(p.Host)
	case p.Unsynced() != "":
		return p.Unsynced()
	}
	return "No open issues."
}

// Do implements [pane.Pane].
func (p *Pane) Do(action keys.Action) bool {
	e, found := p.table.Selected()
	if found {
		p.table.Settle()
	}
	switch {
	case found && p.frame.Do(action, p.table, p.preview):
	case action == keys.Filter:
		p.filter.Edit(p.Host, "text author:ada label:bug demand:high", func() { p.table.Restart(p.entries()) })
	case action == keys.Back && p.filter.Clear():
		p.table.Set(p.entries())
	case !found:
		return false
	case action == keys.NextTab, action == keys.PrevTab:
		p.preview.tab = 1 - p.preview.tab
	case action == keys.Fold, action == keys.Left, action == keys.Right, action == keys.Split, action == keys.Dismiss:
		p.onCluster(action, e)
	default:
		target := func(e entry) desk.Target { return desk.Target{Ref: e.row.Ref(), Tool: engine.Demand} }
		var chosen []desk.Target
		seen := map[*queue.IssueRow]bool{} // A cluster's head stands for its lead, which may be marked too.
		for _, c := range p.table.Chosen() {
			if !seen[c.row] {
				chosen, seen[c.row] = append(chosen, target(c)), true
			}
		}
		return p.Desk.Do(action, target(e), chosen, func() { p.table.Unmark() }) || p.Acts.Do(action, "issue", e.row.Item)
	}
	return true
}

func (p *Pane) onCluster(action keys.Action, e entry) {
	g, ref := e.group, e.row.Ref()
	switch {
	case g == nil:
		p.Host.Say(fmt.Sprintf("#%d is in no cluster.", ref.Number))
	case action == keys.Split && e.head:
		p.Host.Say("Unfold the cluster and select the issue to take out.")
	case action == keys.Split:
		p.confirm(fmt.Sprintf("Take #%d out of its cluster?", ref.Number), "split", "It never joins these issues again.",
			func(ctx context.Context) error { return p.Engine.SplitCluster(ctx, ref.Repo, g.ID, ref.Number) })
	case action == keys.Dismiss:
		p.confirm("Dismiss the cluster "+g.Name+"?", "dismiss", "Its issues stay open, and are never grouped like this again.",
			func(ctx context.Context) error { return p.Engine.DismissCluster(ctx, ref.Repo, g.ID) })
	default:
		p.table.Select(entry{group: g, head: true}.id())
		p.unfolded[g.key] = action == keys.Right || action == keys.Fold && !p.unfolded[g.key]
		p.table.Set(p.entries())
	}
}

func (p *Pane) confirm(title, verb, consequence string, change func(context.Context) error) {
	dialog.Confirm(p.Host, dialog.Question{Title: title, Verb: verb, Body: dialog.Plain(consequence), Yes: func() { p.Host.Save("Done.", change) }})
}

// Mouse implements [pane.Pane].
func (p *Pane) Mouse(m pane.Mouse) { p.frame.Mouse(m.From(0, 1), p.table, p.preview) }
