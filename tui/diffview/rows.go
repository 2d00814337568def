package diffview

import (
	"strings"

	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/term"
	"gh-prgenie/tui/layout"
)

// Note is a finding or a thread, shown under the line that it is about.
type Note struct {
	forge.Anchor
	// Finding tells a drafted finding from a thread that is on the forge.
	Finding bool
	Title   string
	Body    string
}

type kind uint8

const (
	gapRow kind = iota
	fileRow
	hunkRow
	codeRow
	remarkRow // why a file has no lines
	noteRow
	noteBodyRow
)

// row is one line of the screen. Code rows point into the diff and are
// formatted only when drawn.
type row struct {
	kind kind
	spot
	text    string
	finding bool
}

// spot is a place in the diff, as indexes. A header has -1 for what lies below it.
type spot struct{ file, hunk, line int }

type noteKey struct {
	path string
	side forge.Side
	line int
}

// layOut flattens files and notes into rows. A note whose line is not in the
// diff goes under its file's header.
func layOut(files []diff.File, notes []Note, noteWidth int) []row {
	byPath := map[string][]Note{}
	for _, n := range notes {
		byPath[n.Path] = append(byPath[n.Path], n)
	}
	size := 0
	for _, file := range files {
		for _, hunk := range file.Hunks {
			size += len(hunk.Lines) + 3
		}
	}
	rows := make([]row, 0, size+8*len(notes))
	for f, file := range files {
		if f > 0 {
			rows = append(rows, row{kind: gapRow, spot: spot{f, -2, -1}})
		}
		top := spot{f, -1, -1}
		rows = append(rows, row{kind: fileRow, spot: top})
		if len(file.Hunks) == 0 {
			rows = append(rows, row{kind: remarkRow, spot: top, text: whyEmpty(file)})
		}
		if file.Status == diff.TakenBack {
			delete(byPath, file.Path) // The notes are on lines that the pull request still has.
		}
		placed := map[noteKey][]Note{}
		for _, n := range byPath[file.Path] {
			if diff.Valid(files[f:f+1], forge.Anchor{Path: n.Path, Line: n.Line, Side: n.Side}) {
				key := noteKey{n.Path, n.Side, n.Line}
				placed[key] = append(placed[key], n)
			} else {
				rows = appendNotes(rows, top, noteWidth, n)
			}
		}
		for h, hunk := range file.Hunks {
			rows = append(rows, row{kind: hunkRow, spot: spot{f, h, -1}, text: hunk.Header})
			for l, line := range hunk.Lines {
				rows = append(rows, row{kind: codeRow, spot: spot{f, h, l}, text: line.Text})
				if len(placed) > 0 {
					side, number := position(line)
					rows = appendNotes(rows, spot{f, h, l}, noteWidth, placed[noteKey{file.Path, side, number}]...)
				}
			}
		}
	}
	return rows
}

func appendNotes(rows []row, at spot, width int, notes ...Note) []row {
	for _, n := range notes {
		rows = append(rows, row{noteRow, at, term.Line(n.Title), n.Finding})
		if body := strings.TrimSpace(term.Clean(n.Body)); body != "" {
			for _, line := range layout.Wrap(body, width) {
				rows = append(rows, row{noteBodyRow, at, line, n.Finding})
			}
		}
	}
	return rows
}

// position returns where a comment on the line would go.
func position(line diff.Line) (forge.Side, int) {
	if line.Kind == diff.Deleted {
		return forge.Left, line.Old
	}
	return forge.Right, line.New
}

func whyEmpty(file diff.File) string {
	switch {
	case file.Binary:
		return "A binary file."
	case file.Withheld:
		return "The forge left this file's diff out, as it does for a big one."
	case file.Text != "":
		return "This file's diff is damaged."
	default:
		return "No lines changed."
	}
}
