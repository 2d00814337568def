package diffview

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"
	"github.com/muesli/termenv"

	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
	"gh-prgenie/tui/keys"
	"gh-prgenie/tui/pane"
	"gh-prgenie/tui/theme"
)

func open(t *testing.T, texts ...string) *View {
	var patches []forge.Patch
	for i, text := range texts {
		patches = append(patches, forge.Patch{Path: fmt.Sprintf("f%d.go", i), Text: text, Binary: text == ""})
	}
	host := pane.NewHost(t.Context(), theme.New(true, termenv.Ascii), nil, time.Now)
	return New(host, diff.Parse(patches), func(path string) bool { return path == "f0.go" })
}

const twoHunks = "@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n@@ -9 +9 @@\n-x\n+y\n"

func TestSelection(t *testing.T) {
	down := keys.Down
	for name, tt := range map[string]struct {
		actions    []keys.Action
		want       forge.Anchor
		code, fail string
	}{
		"a header":       {fail: "move to a line"},
		"a deleted line": {actions: []keys.Action{down, down, down}, want: forge.Anchor{Path: "f0.go", Line: 2, Side: forge.Left}, code: "b"},
		"both sides, upwards": {
			actions: []keys.Action{down, down, down, down, keys.Select, keys.Up, keys.Up},
			want:    forge.Anchor{Path: "f0.go", StartLine: 1, Line: 2, Side: forge.Right}, code: "a\nB",
		},
		"two hunks": {actions: []keys.Action{down, down, keys.Select, keys.NextHunk, down}, fail: "one hunk"},
	} {
		v := open(t, twoHunks)
		for _, action := range tt.actions {
			v.Do(action)
		}
		got, code, err := v.Selection()
		if got != tt.want || code != tt.code || (err != nil) != (tt.fail != "") || !strings.Contains(fmt.Sprint(err), tt.fail) {
			t.Errorf("%s: got %+v, %q, %v", name, got, code, err)
		}
	}
}

func TestDraw(t *testing.T) {
	v := open(t, "@@ -1 +1 @@\n-old\n+\tnew\x1b[8m\n", "")
	v.SetNotes([]Note{
		{Path: "f0.go", Line: 1, Side: forge.Left, Title: "on the old line", Body: "why?"},
		{Path: "f0.go", Line: 77, Side: forge.Right, Title: "outside the diff"},
	})
	v.Do(keys.NextNote)
	var got []string
	for _, line := range v.Draw(50, 11, true, "") {
		got = append(got, strings.TrimRight(ansi.Strip(line), " ━"))
	}
	want := []string{
		"file 1 of 2  f0.go  +0 −0  ▲ sensitive",
		" ━━ f0.go  +0 −0  ▲ sensitive",
		"▸           ┃ outside the diff",
		"            @@ -1,1 +1,1 @@",
		"     1      - old",
		"            ┃ on the old line",
		"            ┃ why?",
		"          1 +     new␛[8m",
		"",
		" ━━ f1.go  +0 −0",
		"            A binary file.",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestHighlightKeepsTheText(t *testing.T) {
	lines := []diff.Line{{Text: "func f() { /* open"}, {Text: ""}, {Text: "shut */ return `日本"}}
	got := highlight(theme.New(true, termenv.ANSI256), "dir/a.go", lines)
	for i, line := range lines {
		if ansi.Strip(got[i]) != line.Text {
			t.Errorf("line %d became %q", i, got[i])
		}
	}
	if got[0] == lines[0].Text {
		t.Error("Go code got no colour")
	}
}
