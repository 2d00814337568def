package issues

import (
	"context"
	"fmt"
	"strings"

	"gh-prgenie/internal/forge"
	"gh-prgenie/tui/badge"
	"gh-prgenie/tui/item"
	"gh-prgenie/tui/layout"
	"gh-prgenie/tui/list"
	"gh-prgenie/tui/pane"
	"gh-prgenie/tui/talk"
)

// preview shows the selected issue: on its first tab the demand and the text,
// on its second the conversation.
type preview struct {
	Deps
	list.Pager
	tab  int
	bar  layout.Tabs
	body pane.Value[forge.Ref, string]
	talk *talk.View
}

func (v *preview) draw(e entry, width, height int) []string {
	th := v.Host.Theme
	var lines []string
	if v.tab == 0 {
		lines = v.demand(e, width)
	} else {
		lines = v.talk.Lines(talk.Subject{Ref: e.row.Ref(), UpdatedAt: e.row.UpdatedAt}, width)
	}
	v.About(fmt.Sprint(e.id(), v.tab))
	head := []string{item.Heading(th, v.Repos, e.row.Item), strings.TrimPrefix(v.bar.Draw(th, []string{"Demand", "Conversation"}, v.tab, width), " ")}
	return append(head, v.Draw(th, lines, height-len(head))...)
}

func (v *preview) demand(e entry, width int) []string {
	th, ref, demand := v.Host.Theme, e.row.Ref(), e.row.Demand
	heading := th.Bold.Render("Demand  ") + badge.Demand(th, demand) + th.Dim.Render(fmt.Sprintf("  priority %.1f", demand.Priority))
	lines := item.Reasons(th, heading, demand.Reasons, width)
	if len(e.row.Pulls) > 0 {
		lines = append(lines, th.Bold.Render("Would be closed by ")+numbers(e.row.Pulls), "")
	}
	if e.head {
		var members []string
		for _, row := range e.group.members {
			members = append(members, fmt.Sprintf("#%d %s", row.Number, row.Title))
		}
		heading = th.Bold.Render("Cluster ") + fmt.Sprintf("led by #%d", ref.Number)
		if !e.group.Confirmed {
			heading += th.Dim.Render("  alike in their words; no model has confirmed it")
		}
		lines = append(lines, item.Reasons(th, heading, members, width)...)
	}
	v.body.Want(v.Host, ref, func(ctx context.Context) (string, error) {
		it, _, err := v.Engine.Item(ctx, ref)
		return it.Body, err
	})
	if v.body.Err != nil {
		return append(lines, v.Host.Problem(v.body.Err, width)...)
	}
	body, _ := v.Host.Render(v.body.Data, width)
	return append(lines, body...)
}

// Mouse implements [list.Part].
func (v *preview) Mouse(m pane.Mouse) {
	if i, ok := v.bar.At(m.X); ok && m.Y == 1 && m.Wheel == 0 {
		v.tab = i
	}
	v.Pager.Mouse(m)
}
