package pulls

import (
	"context"
	"errors"
	"slices"
	"strings"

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

// tab is one tab of the preview.
type tab struct {
	title string
	// tool is the one whose draft is sent, edited or discarded from this tab.
	tool engine.Tool
	// start is the action that runs the tool and shows this tab.
	start keys.Action
	// doing names a run of the tool.
	doing string
	scope keys.Scope
	// optional tabs show only once their tool has run.
	optional bool
}

const (
	whyTitle  = "Why"
	talkTitle = "Conversation"
)

func tabs() []tab {
	return []tab{
		{title: "Triage", tool: engine.Triage, start: keys.Triage, doing: "Triaging"},
		{title: whyTitle, tool: engine.Triage},
		{title: "Diff", tool: engine.Review, scope: keys.Diff},
		{title: "Findings", tool: engine.Review, start: keys.Review, doing: "Reviewing", scope: keys.Findings},
		{title: talkTitle, tool: engine.Triage},
		{title: "Description", tool: engine.Describe, start: keys.Describe, doing: "Describing", optional: true},
		{title: "Suggestions", tool: engine.Improve, start: keys.Improve, doing: "Improving", optional: true},
		{title: "Answer", tool: engine.Ask, start: keys.Ask, doing: "Asking about", optional: true},
		{title: "Changelog", tool: engine.Changelog, start: keys.Changelog, doing: "Writing the entry for", optional: true},
	}
}

func findTab(fits func(tab) bool) (tab, bool) {
	all := tabs()
	i := slices.IndexFunc(all, fits)
	return all[max(0, i)], i >= 0
}

// work is what the tools have made for one pull request.
type work struct {
	body   string
	drafts map[engine.Tool]nemoclaw.Draft
	last   map[engine.Tool]engine.Result
}

// preview shows the selected pull request.
type preview struct {
	Deps
	row  *queue.Row
	work pane.Value[forge.Ref, work]
	runs map[desk.Target]*run

	tab      tab
	bar      layout.Tabs
	pager    list.Pager
	talk     *talk.View
	diff     *review.Diff
	findings *review.Findings
}

func newPreview(d Deps) *preview {
	conversation := talk.New(d.Host, d.Engine)
	v := &preview{
		Deps: d, runs: map[desk.Target]*run{}, tab: tabs()[0], talk: conversation,
		diff: review.NewDiff(d.Host, d.Desktop, d.Engine, conversation), findings: review.NewFindings(d.Host, d.Desktop, d.Engine),
	}
	v.work.Topic = engine.TopicDrafts
	return v
}

// follow turns every tab to a row. An optional tab stays behind with its own row.
func (v *preview) follow(row *queue.Row) {
	if v.tab.optional && row.URL != v.row.URL {
		v.tab = tabs()[0]
	}
	v.row = row
	v.work.Want(v.Host, row.Ref(), func(ctx context.Context) (work, error) { return v.load(ctx, row.Ref()) })
	v.diff.Follow(row)
	v.findings.Follow(v.work.Data.drafts[engine.Review])
}

func (v *preview) load(ctx context.Context, ref forge.Ref) (work, error) {
	it, _, err := v.Engine.Item(ctx, ref)
	w := work{it.Body, map[engine.Tool]nemoclaw.Draft{}, map[engine.Tool]engine.Result{}}
	for _, t := range tabs() {
		if t.start == "" || err != nil {
			continue
		}
		draft, draftErr := v.Engine.Draft(ctx, t.tool.DraftID(ref))
		if errors.Is(draftErr, nemoclaw.ErrNoDraft) {
			draftErr = nil
		} else {
			w.drafts[t.tool] = draft
		}
		last, found, lastErr := v.Engine.Last(ctx, ref, t.tool)
		if found {
			w.last[t.tool] = last
		}
		err = errors.Join(draftErr, lastErr)
	}
	return w, err
}

func (v *preview) shownTabs() []tab {
	return slices.DeleteFunc(tabs(), func(t tab) bool {
		_, drafted := v.work.Data.drafts[t.tool]
		_, ran := v.work.Data.last[t.tool]
		return t.optional && t != v.tab && !drafted && !ran && v.run(t.tool) == nil
	})
}

func (v *preview) step(forward bool) {
	shown, by := v.shownTabs(), -1
	if forward {
		by = 1
	}
	v.tab = shown[layout.Cycle(slices.Index(shown, v.tab), by, len(shown))]
}

// top is the lines above a tab's content: the heading and the tabs.
const top = 2

func (v *preview) draw(row *queue.Row, width, height int, opened bool) []string {
	th := v.Host.Theme
	v.follow(row)
	shown := v.shownTabs()
	titles := make([]string, len(shown))
	for i, t := range shown {
		titles[i] = t.title
	}
	lines := []string{item.Heading(th, v.Repos, row.Item), strings.TrimPrefix(v.bar.Draw(th, titles, slices.Index(shown, v.tab), width), " ")}

	var foot []string
	if draft, found := v.work.Data.drafts[v.tab.tool]; found {
		foot = []string{v.Desk.Outlook(draft, width)}
	}
	height -= top + len(foot)
	return slices.Concat(lines, layout.Tall(v.content(width, height, opened), height), foot)
}

func (v *preview) content(width, height int, opened bool) []string {
	draft, drafted := v.work.Data.drafts[v.tab.tool]
	var lines []string
	switch {
	case v.tab.scope == keys.Diff:
		return v.diff.Draw(v.row, draft, width, height, opened)
	case v.tab.scope == keys.Findings && drafted:
		lines = v.state(width)
		return append(lines, v.findings.Draw(v.work.Data.last[engine.Review].Dropped, width, height-len(lines))...)
	case v.tab.title == whyTitle:
		lines = why(v.Host, v.row, width)
	case v.tab.title == talkTitle:
		lines = v.talk.Lines(talk.Subject{Ref: v.row.Ref(), UpdatedAt: v.row.UpdatedAt}, width)
	default:
		lines = v.output(width)
	}
	v.pager.About(v.row.URL + v.tab.title)
	return v.pager.Draw(v.Host.Theme, lines, height)
}

func (v *preview) part() list.Part {
	_, drafted := v.work.Data.drafts[v.tab.tool]
	switch {
	case v.tab.scope == keys.Diff:
		return v.diff
	case v.tab.scope == keys.Findings && drafted:
		return v.findings
	}
	return &v.pager
}

// Do implements [list.Part].
func (v *preview) Do(action keys.Action) bool {
	if anchor, ok := v.findings.Anchor(); ok && action == keys.Enter && v.tab.scope == keys.Findings {
		v.diff.Show(anchor)
		v.tab, _ = findTab(func(t tab) bool { return t.scope == keys.Diff })
		return true
	}
	return v.part().Do(action)
}

// Mouse implements [list.Part].
func (v *preview) Mouse(m pane.Mouse) {
	if m.Y >= top || m.Wheel != 0 {
		v.part().Mouse(m.From(0, top))
	} else if i, ok := v.bar.At(m.X); ok && m.Y == top-1 && i < len(v.shownTabs()) {
		v.tab = v.shownTabs()[i]
	}
}
