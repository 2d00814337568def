package diffview

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/term"
	"gh-prgenie/tui/badge"
	"gh-prgenie/tui/layout"
)

const (
	// sidebarFrom is the least width at which the file list stays on screen.
	sidebarFrom = 140
	// gutter is the cells before the code: cursor, two line numbers and the mark.
	gutter = 14
	// longestLine is the bytes of a line that are shown. Minified files have megabytes.
	longestLine = 2000
)

// Draw returns a header that names the current file, then the diff. The cursor
// shows only when focused. remark goes at the right of the header.
func (v *View) Draw(width, height int, focused bool, remark string) []string {
	th := v.host.Theme
	if v.sideWidth = 0; width >= sidebarFrom {
		v.sideWidth = width / 5
		width -= v.sideWidth + 2
	}
	if noteWidth := min(100, width-gutter-1); noteWidth != v.noteWidth {
		v.noteWidth = noteWidth
		v.layOut()
	}
	file := v.current().file
	header := th.Dim.Render(fmt.Sprintf("file %d of %d  ", file+1, len(v.files))) + v.fileTitle(file)
	lines := append([]string{layout.Spread(header, remark, width)}, v.window.Draw(height-1, func(i int) string {
		return v.drawRow(v.rows[i], width, focused && i == v.window.Cursor)
	})...)
	if v.sideWidth == 0 {
		return lines
	}
	return layout.Beside(v.drawSidebar(file, height), v.sideWidth, th.Rule.Render("│ "), lines)
}

func (v *View) drawSidebar(current, height int) []string {
	th := v.host.Theme
	v.sidebar.MoveTo(current)
	return append([]string{th.Dim.Render("files")}, v.sidebar.Draw(height-1, func(i int) string {
		name := term.Line(v.files[i].Path)
		line := path.Base(name) + " " + th.Dim.Render(strings.TrimSuffix(name, path.Base(name)))
		if v.sensitive(v.files[i].Path) {
			line = th.Bad.Render("▲ ") + line
		} else {
			line = "  " + line
		}
		if i == current {
			return th.Selected.Render(layout.Fit(th.Accent.Render("▸")+line, v.sideWidth))
		}
		return " " + line
	})...)
}

func (v *View) fileTitle(index int) string {
	th, file := v.host.Theme, v.files[index]
	title := th.Bold.Render(term.Line(file.Path)) + "  " + badge.Size(th, file.Additions, file.Deletions)
	if v.sensitive(file.Path) {
		title += th.Bad.Render("  ▲ sensitive")
	}
	switch {
	case file.Status == diff.TakenBack:
		title += th.Warn.Render("  " + string(file.Status))
	case file.OldPath != "":
		title += th.Dim.Render("  was " + term.Line(file.OldPath))
	case file.Status == forge.Added, file.Status == forge.Deleted:
		title += th.Dim.Render("  " + string(file.Status))
	}
	return title
}

func (v *View) drawRow(r row, width int, cursor bool) string {
	th := v.host.Theme
	lead, line := " ", ""
	fill := func(s string) string { return s }
	indent := strings.Repeat(" ", gutter-3)
	switch r.kind {
	case gapRow:
	case fileRow:
		line = th.Rule.Render("━━ ") + v.fileTitle(r.file) + " "
		line += th.Rule.Render(strings.Repeat("━", max(0, width-1-layout.Width(line))))
	case hunkRow:
		line = indent + th.Accent.Render(term.Line(r.text))
	case remarkRow:
		line = indent + th.Dim.Render(r.text)
	case noteRow, noteBodyRow:
		bar := th.Special
		if r.finding {
			bar = th.Warn
		}
		if line = indent + bar.Render("┃ "); r.kind == noteRow {
			line += th.Bold.Render(bar.Render(r.text))
		} else {
			line += r.text
		}
	case codeRow:
		line, fill = v.drawCode(r)
		if v.inRange(r.spot) {
			lead, fill = th.Accent.Render("▌"), th.Selected.Render
		}
	}
	if cursor {
		lead, fill = th.Accent.Render("▸"), th.Selected.Render
	}
	return fill(layout.Fit(lead+line, width))
}

// drawCode returns a line of code with its numbers, and its background.
func (v *View) drawCode(r row) (string, func(string) string) {
	th, line := v.host.Theme, v.line(r.spot)
	text := shown(line.Text)
	if v.matches(r) {
		// Lowering can change a rare letter's length, and then offsets do not carry over.
		if lower := strings.ToLower(text); len(lower) == len(text) && strings.Contains(lower, v.query) {
			from := strings.Index(lower, v.query)
			to := from + len(v.query)
			text = text[:from] + th.Match.Render(text[from:to]) + text[to:]
		}
	} else if coloured, ok := v.colours.line(r.spot); ok {
		text = coloured
	}
	if v.pan > 0 {
		text = layout.From(text, v.pan)
	}
	numbers := th.Dim.Render(fmt.Sprintf("%5s%5s ", number(line.Old), number(line.New)))
	switch line.Kind {
	case diff.Added:
		return numbers + th.Good.Render("+ ") + text, th.Added.Render
	case diff.Deleted:
		return numbers + th.Bad.Render("- ") + text, th.Removed.Render
	default:
		return numbers + "  " + text, func(s string) string { return s }
	}
}

func (v *View) inRange(at spot) bool {
	to := v.current().spot
	return v.from != nil && at.file == v.from.file && at.hunk == v.from.hunk && to.file == at.file && to.hunk == at.hunk &&
		at.line >= min(v.from.line, to.line) && at.line <= max(v.from.line, to.line)
}

// shown makes a line of code fit for the terminal.
func shown(code string) string {
	if len(code) > longestLine {
		code = strings.ToValidUTF8(code[:longestLine], "") + "…"
	}
	return layout.ExpandTabs(term.Clean(code))
}

func number(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}
