package tui

import (
	"fmt"
	"strings"

	"gh-prgenie/tui/layout"
)

// The least widths at which the header has the views' full titles, the
// repository, and the views' counts.
const (
	fullTitlesFrom = 150
	subjectFrom    = 110
	countsFrom     = 90
)

// header returns the top line: the product, what is simulated, the repositories,
// the views and the state of the sync.
func (m *model) header() string {
	th := m.host.Theme
	var left string
	if m.mock != "" {
		left = " " + th.Warn.Render(th.Match.Render(" "+strings.ToUpper(m.mock)+" "))
	}
	if m.mock == "" || m.width >= subjectFrom {
		left = " " + th.Bold.Render(th.Special.Render("PRGenie")) + left
	}
	if m.width >= subjectFrom {
		left += " " + layout.Tail(m.subject, m.width-subjectFrom+14) + " "
	}
	titles := make([]string, len(m.views))
	for i, v := range m.views {
		if titles[i] = v.short; m.width >= fullTitlesFrom {
			titles[i] = v.title
		}
		titles[i] = m.host.Keys.Key(v.action) + " " + titles[i]
		if v.count != nil && m.width >= countsFrom && m.warm() {
			if n, known := v.count(); known {
				titles[i] += fmt.Sprintf(" %d", n)
			}
		}
	}
	m.tabsAt = layout.Width(left)
	state := m.feed.state(false) + " "
	left += m.tabs.Draw(th, titles, m.active, m.width-m.tabsAt-layout.Width(state)-1)
	if roomy := m.feed.state(true) + " "; layout.Width(left+roomy) < m.width {
		state = roomy
	}
	return layout.Spread(left, state, m.width)
}
