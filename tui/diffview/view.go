// Package diffview shows a diff with findings and threads in place, and lets
// the person move through it, search it and select lines.
package diffview

import (
	"errors"
	"slices"
	"strings"

	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
	"gh-prgenie/tui/dialog"
	"gh-prgenie/tui/keys"
	"gh-prgenie/tui/list"
	"gh-prgenie/tui/pane"
)

// panStep is how many cells one key scrolls sideways.
const panStep = 16

// View is the state of one diff on screen.
type View struct {
	host      *pane.Host
	files     []diff.File
	sensitive func(path string) bool
	notes     []Note

	rows      []row
	noteWidth int // that rows were laid out for
	window    list.Window
	sidebar   list.Window
	sideWidth int
	pan       int
	// from is the other end of the selected range, if there is one.
	from    *spot
	query   string
	colours *highlighter
}

// New returns a view of files, at the top.
func New(host *pane.Host, files []diff.File, sensitive func(path string) bool) *View {
	v := &View{host: host, files: files, sensitive: sensitive, noteWidth: 60, colours: newHighlighter(host, files)}
	v.sidebar.SetLen(len(files))
	v.layOut()
	return v
}

// SetNotes replaces the notes. The cursor stays on its line.
func (v *View) SetNotes(notes []Note) {
	if !slices.Equal(notes, v.notes) {
		v.notes = notes
		v.layOut()
	}
}

func (v *View) layOut() {
	was := v.current()
	v.rows = layOut(v.files, v.notes, v.noteWidth)
	v.window.SetLen(max(len(v.rows), v.window.Cursor+1))
	at := slices.Index(v.rows, was)
	if at < 0 {
		at = slices.IndexFunc(v.rows, func(r row) bool { return r.spot == was.spot })
	}
	v.window.Follow(at)
	v.window.SetLen(len(v.rows))
}

func (v *View) current() row {
	if len(v.rows) == 0 {
		return row{spot: spot{0, -1, -1}}
	}
	return v.rows[v.window.Cursor]
}

func (v *View) line(at spot) diff.Line { return v.files[at.file].Hunks[at.hunk].Lines[at.line] }

// Show moves to the line of an anchor or, failing that, to its file.
func (v *View) Show(a forge.Anchor) {
	found := -1
	for i, r := range v.rows {
		switch {
		case v.files[r.file].Path != a.Path, v.files[r.file].Status == diff.TakenBack:
		case r.kind == fileRow:
			found = i
		case r.kind == codeRow:
			if side, number := position(v.line(r.spot)); side == a.Side && number == a.Line {
				found = i
			}
		}
	}
	if found >= 0 {
		v.window.Reveal(found)
	}
}

// Ranged reports whether a range of lines is being selected.
func (v *View) Ranged() bool { return v.from != nil }

// Deselect ends the selection of a range.
func (v *View) Deselect() { v.from = nil }

// Selection returns the anchor and the code of the selected range, or else of
// the line under the cursor. Of a range with both sides, the new one is taken.
func (v *View) Selection() (forge.Anchor, string, error) {
	to := v.current().spot
	from := to
	if v.from != nil {
		from = *v.from
	}
	if to.line < 0 {
		return forge.Anchor{}, "", errors.New("move to a line of code first")
	}
	if from.file != to.file || from.hunk != to.hunk {
		return forge.Anchor{}, "", errors.New("a range must lie within one hunk: select fewer lines")
	}
	if v.files[to.file].Status == diff.TakenBack {
		return forge.Anchor{}, "", errors.New("these lines are no longer in the pull request: choose a line that is")
	}
	lines := v.files[to.file].Hunks[to.hunk].Lines[min(from.line, to.line) : max(from.line, to.line)+1]
	if kept := slices.DeleteFunc(slices.Clone(lines), func(l diff.Line) bool { return l.Kind == diff.Deleted }); len(kept) > 0 {
		lines = kept
	}
	a := forge.Anchor{Path: v.files[to.file].Path}
	a.Side, a.Line = position(lines[len(lines)-1])
	if len(lines) > 1 {
		_, a.StartLine = position(lines[0])
	}
	code, _ := diff.Quote(v.files[to.file:to.file+1], a)
	return a, code, nil
}

// Do performs an action that moves, searches or selects.
func (v *View) Do(action keys.Action) bool {
	is := func(k kind) func(row) bool { return func(r row) bool { return r.kind == k } }
	switch action {
	case keys.NextFile, keys.PrevFile:
		v.jump(action == keys.NextFile, "file", is(fileRow))
	case keys.NextHunk, keys.PrevHunk:
		v.jump(action == keys.NextHunk, "hunk", is(hunkRow))
	case keys.NextNote, keys.PrevNote:
		v.jump(action == keys.NextNote, "finding or thread", is(noteRow))
	case keys.NextMatch, keys.PrevMatch:
		v.jump(action == keys.NextMatch, "match", v.matches)
	case keys.Search:
		v.search()
	case keys.Files:
		v.pickFile()
	case keys.Left:
		v.pan = max(0, v.pan-panStep)
	case keys.Right:
		v.pan += panStep
	case keys.Select:
		if at := v.current().spot; v.from == nil && at.line >= 0 {
			v.from = &at
		} else {
			v.from = nil
		}
	case keys.Back:
		had := v.from != nil || v.query != ""
		v.from, v.query = nil, ""
		return had
	default:
		return v.window.Do(action)
	}
	return true
}

// Mouse picks a file or a line, or scrolls.
func (v *View) Mouse(m pane.Mouse) {
	if m.X < v.sideWidth {
		v.sidebar.Mouse(m.From(0, 1))
		v.showFile(v.sidebar.Cursor)
		return
	}
	m.Wheel *= 3
	v.window.Mouse(m.From(0, 1))
}

// jump moves to the next or previous row that fits, wrapping round at the ends.
func (v *View) jump(forward bool, noun string, fits func(row) bool) {
	if !v.seek(forward, fits) {
		v.host.Say("There is no " + noun + " in this diff.")
	}
}

func (v *View) seek(forward bool, fits func(row) bool) bool {
	step := 1
	if !forward {
		step = len(v.rows) - 1
	}
	at := v.window.Cursor
	for range v.rows {
		if at = (at + step) % len(v.rows); fits(v.rows[at]) {
			v.window.Reveal(at)
			return true
		}
	}
	return false
}

func (v *View) matches(r row) bool {
	text := r.text
	if r.kind == fileRow {
		text = v.files[r.file].Path
	}
	return v.query != "" && strings.Contains(strings.ToLower(text), v.query)
}

func (v *View) search() {
	start := v.window
	find := func(query string) error {
		v.query, v.window = strings.ToLower(query), start
		v.window.SetLen(len(v.rows))
		if query != "" && !v.matches(v.current()) && !v.seek(true, v.matches) {
			return errors.New("no match")
		}
		return nil
	}
	dialog.Prompt(v.host, dialog.Line{Label: "Search:", Changed: find, Accept: find})
}

func (v *View) showFile(index int) {
	v.window.Reveal(slices.IndexFunc(v.rows, func(r row) bool { return r.kind == fileRow && r.file == index }))
}

func (v *View) pickFile() {
	options := make([]dialog.Option, len(v.files))
	for i := range v.files {
		options[i] = dialog.Option{Label: v.fileTitle(i), Choose: func() { v.showFile(i) }}
	}
	dialog.Menu(v.host, "Files", options...)
}
