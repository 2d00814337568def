package diffview

import (
	"context"
	"path"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/muesli/termenv"

	"gh-prgenie/internal/diff"
	"gh-prgenie/tui/pane"
	"gh-prgenie/tui/theme"
)

const (
	// blockLines is how many lines of a hunk are coloured together.
	blockLines = 120
	// maxBlocks bounds the coloured text that is kept.
	maxBlocks = 400
)

// highlighter colours the blocks of lines that come on screen, one at a time
// and in the background. Until then they are drawn plain.
type highlighter struct {
	host   *pane.Host
	files  []diff.File
	blocks map[spot][]string
	busy   bool
}

func newHighlighter(host *pane.Host, files []diff.File) *highlighter {
	return &highlighter{host: host, files: files, blocks: map[spot][]string{}}
}

func (h *highlighter) line(at spot) (string, bool) {
	offset := at.line % blockLines
	at.line -= offset
	if block, ok := h.blocks[at]; ok {
		return block[offset], true
	}
	if !h.busy && h.host.Theme.Profile != termenv.Ascii {
		h.busy = true
		file := h.files[at.file]
		lines := file.Hunks[at.hunk].Lines[at.line:]
		h.host.Go(func(context.Context) func() {
			block := highlight(h.host.Theme, file.Path, lines[:min(len(lines), blockLines)])
			return func() {
				if len(h.blocks) >= maxBlocks {
					clear(h.blocks)
				}
				h.blocks[at], h.busy = block, false
			}
		})
	}
	return "", false
}

func highlight(th *theme.Theme, name string, lines []diff.Line) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		out[i] = shown(line.Text)
	}
	lexer := lexers.Match(path.Base(name))
	if lexer == nil {
		return out
	}
	tokens, err := chroma.Tokenise(chroma.Coalesce(lexer), nil, strings.Join(out, "\n")+"\n")
	if err != nil {
		return out
	}
	for i, line := range chroma.SplitTokensIntoLines(tokens) {
		var plain, coloured strings.Builder
		for _, token := range line {
			text := strings.TrimSuffix(token.Value, "\n")
			plain.WriteString(text)
			coloured.WriteString(styleOf(th, token.Type).Render(text))
		}
		// A reviewer must see the code as it is, whatever a lexer makes of it.
		if i < len(out) && plain.String() == out[i] {
			out[i] = coloured.String()
		}
	}
	return out
}

func styleOf(th *theme.Theme, t chroma.TokenType) theme.Style {
	switch {
	case t.InCategory(chroma.Keyword), t.InSubCategory(chroma.CommentPreproc):
		return th.Keyword
	case t.InCategory(chroma.Comment):
		return th.Dim
	case t.InCategory(chroma.Literal):
		return th.Literal
	case t == chroma.NameFunction, t == chroma.NameClass, t == chroma.NameBuiltin, t == chroma.NameTag:
		return th.Name
	default:
		return theme.Style{}
	}
}
