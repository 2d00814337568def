package review

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"gh-prgenie/agents/finding"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/markdown"
	"gh-prgenie/internal/term"
	"gh-prgenie/nemoclaw"
	"gh-prgenie/tui/desktop"
	"gh-prgenie/tui/keys"
	"gh-prgenie/tui/layout"
	"gh-prgenie/tui/list"
	"gh-prgenie/tui/pane"
	"gh-prgenie/tui/talk"
)

// Findings is the Findings tab: the review's opening and its findings, with the
// selected one in full below them.
type Findings struct {
	host    *pane.Host
	desktop *desktop.Desktop
	engine  Engine

	draftID string
	post    nemoclaw.Post
	// table's first row, the zero finding, stands for the opening.
	table  *list.Table[nemoclaw.Finding]
	detail list.Pager
	split  int // the line at which the detail starts
}

// NewFindings returns the tab.
func NewFindings(host *pane.Host, desktop *desktop.Desktop, engine Engine) *Findings {
	return &Findings{host: host, desktop: desktop, engine: engine, table: list.NewTable(func(f nemoclaw.Finding) string { return f.ID })}
}

// Follow turns the tab to a draft, which is empty where there is none.
func (f *Findings) Follow(draft nemoclaw.Draft) {
	f.post, _ = draft.Review()
	rows := append([]nemoclaw.Finding{{}}, f.post.Findings...)
	if draft.ID != f.draftID {
		f.draftID = draft.ID
		f.table.Restart(rows)
	}
	f.table.Set(rows)
}

// Anchor returns the place of the selected finding.
func (f *Findings) Anchor() (forge.Anchor, bool) {
	selected, _ := f.table.Selected()
	return selected.Anchor, selected.Path != ""
}

// Draw draws the review. sifted are the findings that the checks left out.
func (f *Findings) Draw(sifted []finding.Dropped, width, height int) []string {
	th := f.host.Theme
	f.split = min(f.table.Len()+1, max(3, height/2)) + 1
	lines := append(f.table.Draw(th, f.columns(width), width, f.split-1), th.Rule.Render(strings.Repeat("┄", width)))

	selected, _ := f.table.Selected()
	text := explain(selected)
	if selected.ID == "" {
		text = opening(f.post, sifted)
	}
	rendered, _ := f.host.Render(text, width)
	f.detail.About(f.draftID + selected.ID)
	return append(lines, f.detail.Draw(th, rendered, height-f.split)...)
}

func (f *Findings) columns(width int) []list.Column[nemoclaw.Finding] {
	th, placeWidth := f.host.Theme, min(36, width/4)
	return []list.Column[nemoclaw.Finding]{
		{Width: 9, Cell: func(n nemoclaw.Finding) string {
			switch {
			case n.ID == "":
				return th.Bold.Render("verdict")
			case n.Posted:
				return th.Dim.Render("= posted")
			case n.Dropped:
				return th.Bad.Render("✗ dropped")
			}
			return th.Good.Render("✓ keep")
		}},
		{Title: "kind", Width: 16, Cell: func(n nemoclaw.Finding) string {
			switch {
			case n.ID != "":
				return term.Line(label(n))
			case f.post.RequestChanges:
				return th.Bad.Render("request changes")
			}
			return "comment"
		}},
		{Title: "where", Width: placeWidth, From: 70, Cell: func(n nemoclaw.Finding) string {
			return th.Accent.Render(layout.Tail(talk.Place(n.Anchor), placeWidth))
		}},
		{Title: "finding", Cell: func(n nemoclaw.Finding) string {
			if n.ID == "" {
				return th.Dim.Render("the review's opening")
			}
			text := term.Line(cmp.Or(n.Body, "a suggested change"))
			if n.Dropped {
				return th.Dim.Render(text)
			}
			return text
		}},
	}
}

func label(f nemoclaw.Finding) string {
	switch {
	case f.Own:
		return "yours"
	case f.Edited:
		return f.Severity + ", edited"
	}
	return f.Severity
}

// explain writes a finding in full, as Markdown.
func explain(f nemoclaw.Finding) string {
	parts := []string{f.Body}
	if f.Line == 0 {
		parts = append(parts, "*It fits no line of the diff, so it goes into the review's body.*")
	}
	switch {
	case f.Suggestion != "":
		parts = append(parts, markdown.Replacement(f.Quote, f.Suggestion))
	case f.Quote != "":
		parts = append(parts, markdown.Fenced("text", f.Quote))
	}
	return strings.Join(parts, "\n\n")
}

func opening(post nemoclaw.Post, sifted []finding.Dropped) string {
	lines := []string{cmp.Or(post.Text, "*The review has no opening words.*")}
	if len(sifted) > 0 {
		lines = append(lines, "\n---\n\n**Left out by the checks, and not posted**\n")
	}
	for _, d := range sifted {
		lines = append(lines, fmt.Sprintf("- %s %s *(%s)*", markdown.Code(d.Path), term.Line(d.Body), term.Line(d.Reason)))
	}
	return strings.Join(lines, "\n")
}

// Do performs an action on the review or on the selected finding. It leaves
// the editing of the opening to the desk.
func (f *Findings) Do(action keys.Action) bool {
	selected, _ := f.table.Selected()
	id := f.draftID
	switch {
	case id == "", action == keys.Mark, action == keys.MarkAll:
		return false
	case action == keys.ScrollDown, action == keys.ScrollUp:
		return f.detail.Do(action)
	case action == keys.Verdict, action == keys.Keep && selected.ID == "":
		request := !f.post.RequestChanges
		f.host.Save("", func(ctx context.Context) error {
			_, err := f.engine.SetVerdict(ctx, id, request)
			return err
		})
	case action == keys.Keep:
		f.host.Save("", func(ctx context.Context) error {
			_, err := f.engine.DropFinding(ctx, id, selected.ID, !selected.Dropped)
			return err
		})
	case action == keys.Reword && selected.ID != "":
		f.desktop.Edit(".md", join(selected.Body, selected.Suggestion), func(ctx context.Context, text string) error {
			body, suggestion, err := split(text, selected.Quote)
			if err == nil {
				_, err = f.engine.EditFinding(ctx, id, selected.ID, body, suggestion)
			}
			return err
		})
	default:
		return f.table.Do(action)
	}
	return true
}

// Mouse selects a finding, or scrolls its text.
func (f *Findings) Mouse(m pane.Mouse) {
	if m.Y < f.split-1 {
		f.table.Mouse(m)
	} else {
		f.detail.Mouse(m)
	}
}
