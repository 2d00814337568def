// Package voice is the Persona pane: how the maintainer reviews, as learned
// from their reviews and changed by hand.
package voice

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gh-prgenie/agents/persona"
	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/figure"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/term"
	"gh-prgenie/tui/desktop"
	"gh-prgenie/tui/dialog"
	"gh-prgenie/tui/keys"
	"gh-prgenie/tui/layout"
	"gh-prgenie/tui/list"
	"gh-prgenie/tui/pane"
)

// Engine is what the pane needs. An empty login is the signed-in user's.
type Engine interface {
	Persona(ctx context.Context, repo forge.Repo, login string) (persona.Persona, error)
	RefreshPersona(ctx context.Context, repo forge.Repo, login string, force bool) (persona.Persona, error)
	PersonaText(ctx context.Context, repo forge.Repo, login string) (string, error)
	EditPersona(ctx context.Context, repo forge.Repo, login, text string) (persona.Persona, error)
}

// Pane shows the user's persona in one repository at a time.
type Pane struct {
	host    *pane.Host
	desktop *desktop.Desktop
	engine  Engine
	repos   []forge.Repo

	repo    int
	tabs    layout.Tabs
	persona pane.Value[int, persona.Persona]
	pager   list.Pager
}

// New returns the pane.
func New(host *pane.Host, desktop *desktop.Desktop, e Engine, repos []forge.Repo) *Pane {
	p := &Pane{host: host, desktop: desktop, engine: e, repos: repos}
	p.persona.Topic = engine.TopicPersona
	return p
}

// Scopes implements [pane.Pane].
func (p *Pane) Scopes() []keys.Scope { return []keys.Scope{keys.Persona, keys.Browsing} }

// Hints implements [pane.Pane].
func (p *Pane) Hints() []keys.Hint {
	hints := []keys.Hint{keys.For("edit", keys.EditVoice), keys.For("learn again", keys.LearnVoice), keys.For("open a phrase's review", keys.Browse)}
	if len(p.repos) > 1 {
		hints = append(hints, keys.For("repository", keys.Left, keys.Right))
	}
	return hints
}

// Draw implements [pane.Pane].
func (p *Pane) Draw(width, height int) []string {
	th, repo := p.host.Theme, p.repos[p.repo]
	p.persona.Want(p.host, p.repo, func(ctx context.Context) (persona.Persona, error) { return p.engine.Persona(ctx, repo, "") })
	names := make([]string, len(p.repos))
	for i, r := range p.repos {
		names[i] = term.Line(r.String())
	}
	var lines []string
	if p.persona.Err != nil {
		lines = p.host.Problem(p.persona.Err, width-2)
	} else if p.persona.Ready {
		lines = p.describe(p.persona.Data, min(width-2, pane.Measure))
	}
	return append([]string{p.tabs.Draw(th, names, p.repo, width), ""}, layout.Prefix(" ", p.pager.Draw(th, lines, height-2))...)
}

func (p *Pane) describe(v persona.Persona, width int) []string {
	th := p.host.Theme
	source := "No reviews have been read yet, so this is the policy's persona. Press " + p.host.Keys.Key(keys.LearnVoice) + " to learn yours."
	if v.Reviews > 0 {
		source = fmt.Sprintf("Learned from %s by %s, %s. Triage and review speak in this voice, signed as PRGenie.",
			figure.Count(v.Reviews, "review"), term.Line(v.Login), layout.Ago(p.host.Now(), v.ExtractedAt))
	}
	lines := append(layout.Wrap(source, width), "")
	field := func(key, name, value string) {
		if slices.Contains(v.Edited, key) {
			value += th.Accent.Render("  (your edit)")
		}
		lines = append(lines, layout.Hang(th.Bold.Render(layout.Fit(name, 18)), value, width)...)
	}
	filled := min(10, max(0, int(v.Strictness*10+0.5)))
	field("focus", "Focus", term.Line(strings.Join(v.Focus, ", ")))
	field("tone", "Tone", term.Line(v.Tone))
	field("strictness", "Strictness", th.Accent.Render(strings.Repeat("■", filled))+th.Rule.Render(strings.Repeat("□", 10-filled))+fmt.Sprintf(" %.1f", v.Strictness))
	field("", "Inline comments", fmt.Sprintf("%.1f for each pull request", v.AvgComments))
	lines = append(lines, "", th.Dim.Render("Tolerance for"))
	field("tolerance.missing_tests", "Missing tests", term.Line(string(v.Tolerance.MissingTests)))
	field("tolerance.style_issues", "Style issues", term.Line(string(v.Tolerance.StyleIssues)))
	field("tolerance.performance", "Performance", term.Line(string(v.Tolerance.Performance)))
	field("tolerance.docs", "Missing docs", term.Line(string(v.Tolerance.Docs)))
	if len(v.Phrases) > 0 {
		lines = append(lines, "", th.Dim.Render("Your phrases, and the reviews behind them"))
	}
	for _, phrase := range v.Phrases {
		lines = append(lines, layout.Hang(th.Accent.Render(layout.Fit(origin(phrase), 8)), "“"+term.Line(phrase.Text)+"”", width)...)
	}
	return lines
}

func origin(phrase persona.Phrase) string {
	if phrase.URL == "" {
		return "added"
	}
	return fmt.Sprintf("#%d", phrase.Number)
}

// Do implements [pane.Pane].
func (p *Pane) Do(action keys.Action) bool {
	switch repo := p.repos[p.repo]; action {
	case keys.Left:
		p.repo = layout.Cycle(p.repo, -1, len(p.repos))
	case keys.Right:
		p.repo = layout.Cycle(p.repo, 1, len(p.repos))
	case keys.LearnVoice:
		p.host.Start("Reading your reviews", func(ctx context.Context, _ func(string)) error {
			_, err := p.engine.RefreshPersona(ctx, repo, "", true)
			return err
		}, func(err error) {
			p.host.Say("The persona is up to date. Your edits are kept.")
			p.host.Fail(err)
		})
	case keys.EditVoice:
		p.edit(repo)
	case keys.Browse:
		p.browse()
	default:
		return p.pager.Do(action)
	}
	return true
}

func (p *Pane) edit(repo forge.Repo) {
	var text string
	p.host.SaveThen(func(ctx context.Context) (err error) {
		text, err = p.engine.PersonaText(ctx, repo, "")
		return err
	}, func(err error) {
		if p.host.Fail(err); err == nil {
			p.desktop.Edit(".yml", text, func(ctx context.Context, edited string) error {
				_, err := p.engine.EditPersona(ctx, repo, "", edited)
				return err
			})
		}
	})
}

func (p *Pane) browse() {
	var options []dialog.Option
	for _, phrase := range p.persona.Data.Phrases {
		if phrase.URL != "" {
			options = append(options, dialog.Option{Label: origin(phrase) + " " + term.Line(phrase.Text), Choose: func() { p.desktop.Browse(phrase.URL) }})
		}
	}
	if options == nil {
		p.host.Say("No phrase comes from a review.")
		return
	}
	dialog.Menu(p.host, "Open the review behind", options...)
}

// Mouse implements [pane.Pane].
func (p *Pane) Mouse(m pane.Mouse) {
	if i, ok := p.tabs.At(m.X); ok && m.Y == 0 && m.Wheel == 0 {
		p.repo = i
	}
	p.pager.Mouse(m)
}
