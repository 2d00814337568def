// Package report lays out the commands' answers as text. On a terminal that is
// aligned, coloured and rendered; elsewhere it is plain, with tabs between columns.
package report

import (
	"fmt"
	"strings"
	"time"

	"gh-prgenie/internal/term"
	"gh-prgenie/tui/layout"
	"gh-prgenie/tui/mdview"
	"gh-prgenie/tui/theme"
)

// Page collects one answer. All text from a forge or a model is cleaned on its way in.
type Page struct {
	th       *theme.Theme
	terminal bool
	width    int
	now      time.Time
	text     strings.Builder
}

// NewPage returns an empty page. Width counts only on a terminal.
func NewPage(th *theme.Theme, terminal bool, width int, now time.Time) *Page {
	return &Page{th: th, terminal: terminal, width: width, now: now}
}

// String returns all that is on the page.
func (p *Page) String() string { return p.text.String() }

// Linef adds a line.
func (p *Page) Linef(format string, args ...any) { p.add(term.Line(fmt.Sprintf(format, args...))) }

// Text adds text as it is, unwrapped and unrendered.
func (p *Page) Text(text string) { p.add(strings.TrimRight(term.Clean(text), "\n")) }

// add takes lines that are clean already, and may be styled.
func (p *Page) add(lines ...string) {
	for _, line := range lines {
		p.text.WriteString(line)
		p.text.WriteByte('\n')
	}
}

// gap parts what follows from what came before, if anything did.
func (p *Page) gap() {
	if p.text.Len() > 0 {
		p.add("")
	}
}

func (p *Page) heading(format string, args ...any) {
	p.gap()
	p.add(p.th.Bold.Render(term.Line(fmt.Sprintf(format, args...))))
}

// hang adds text after a styled prefix, wrapped on a terminal.
func (p *Page) hang(prefix, text string) {
	if text = term.Line(text); p.terminal {
		p.add(layout.Hang(prefix, text, p.width)...)
	} else {
		p.add(prefix + text)
	}
}

func (p *Page) bullets(items ...string) {
	for _, item := range items {
		p.hang("  - ", item)
	}
}

// markdown adds Markdown: rendered on a terminal, and as it is elsewhere.
func (p *Page) markdown(source string) {
	switch {
	case strings.TrimSpace(source) == "":
	case p.terminal:
		p.add(mdview.New(p.th.Dark, p.th.Profile).Render(source, min(p.width, 100))...)
	default:
		p.Text(source)
	}
}

// when writes a time: its age for a person, and in full for a script.
func (p *Page) when(t time.Time) string {
	if p.terminal {
		return layout.Age(p.now.Sub(t))
	}
	return t.UTC().Format(time.RFC3339)
}

// badge chooses between a badge for a person and its bare word for a script.
func (p *Page) badge(drawn, word string) string {
	if p.terminal {
		return drawn
	}
	return word
}
