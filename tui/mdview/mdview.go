// Package mdview renders untrusted Markdown for a terminal.
package mdview

import (
	"regexp"
	"strings"
	"sync"

	"github.com/charmbracelet/glamour"
	glamouransi "github.com/charmbracelet/glamour/ansi"
	"github.com/charmbracelet/glamour/styles"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"gh-prgenie/internal/markdown"
	"gh-prgenie/internal/term"
	"gh-prgenie/tui/layout"
)

// Text past these limits is shown plain: glamour's time grows exponentially
// with nesting, and it cannot be interrupted.
const (
	maxBytes = 64 << 10
	maxDepth = 20
)

// maxCached bounds the rendered bytes that a Renderer keeps.
const maxCached = 4 << 20

// Renderer renders and remembers. It is safe for concurrent use.
type Renderer struct {
	style   glamouransi.StyleConfig
	profile termenv.Profile

	mu     sync.Mutex
	cache  map[request][]string
	cached int
}

type request struct {
	source string
	width  int
}

// New returns a renderer for a dark or a light background. With
// [termenv.Ascii] its output has no escape sequences.
func New(dark bool, profile termenv.Profile) *Renderer {
	style, code, span := styles.LightStyleConfig, "github", "24"
	if dark {
		style, code, span = styles.DarkStyleConfig, "github-dark", "153"
	}
	// The terminal's own text colour reads best, and spares a sequence per word.
	style.Document = glamouransi.StyleBlock{}
	style.CodeBlock.Chroma, style.CodeBlock.Theme, style.CodeBlock.Color = nil, code, nil
	style.Code = glamouransi.StyleBlock{Color: &span}
	style.Link.Color, style.LinkText.Color = &span, &span
	style.H1, style.H2, style.H3, style.H4 = style.Heading, style.Heading, style.Heading, style.Heading
	if profile == termenv.Ascii {
		style = colourless()
	}
	return &Renderer{style: style, profile: profile, cache: map[request][]string{}}
}

func colourless() glamouransi.StyleConfig {
	style := styles.ASCIIStyleConfig
	style.Document = glamouransi.StyleBlock{}
	return style
}

// Render returns source as lines of at most width cells. It can take a third
// of a second, so the console calls it in the background.
func (r *Renderer) Render(source string, width int) []string {
	if lines, ok := r.Cached(source, width); ok {
		return lines
	}
	lines := r.render(layout.ExpandTabs(term.Clean(source)), max(width, 1))

	r.mu.Lock()
	defer r.mu.Unlock()
	if r.cached > maxCached {
		clear(r.cache)
		r.cached = 0
	}
	r.cache[request{source, width}] = lines
	r.cached += len(source)
	for _, line := range lines {
		r.cached += len(line)
	}
	return lines
}

// Cached returns what Render returned before, if it is still known.
func (r *Renderer) Cached(source string, width int) ([]string, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	lines, ok := r.cache[request{source, width}]
	return lines, ok
}

// padding is the styled blanks with which glamour fills each line.
var padding = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:\x1b\[[0-9;]*m| )+$`) })

func (r *Renderer) render(source string, width int) []string {
	if len(source) > maxBytes || tooDeep(source) || spellsControl(source, width) {
		return layout.Wrap(source, width)
	}
	out, err := draw(source, width, r.style, r.profile)
	if err != nil {
		return layout.Wrap(source, width)
	}

	var lines []string
	blank := true
	for line := range strings.SplitSeq(out, "\n") {
		line = padding().ReplaceAllString(line, "")
		if line == "" && blank {
			continue
		}
		blank = line == ""
		// Unspaced CJK and long URLs overflow glamour's word wrap.
		for _, part := range layout.Break(line, width) {
			if strings.Contains(part, "\x1b") {
				part += ansi.ResetStyle
			}
			lines = append(lines, part)
		}
	}
	if blank && len(lines) > 0 {
		lines = lines[:len(lines)-1]
	}
	return lines
}

func draw(source string, width int, style glamouransi.StyleConfig, profile termenv.Profile) (string, error) {
	g, err := glamour.NewTermRenderer(glamour.WithStyles(style), glamour.WithColorProfile(profile),
		glamour.WithWordWrap(width), glamour.WithPreservedNewLines(), glamour.WithEmoji())
	if err != nil {
		return "", err
	}
	return g.Render(source)
}

// spellsControl reports whether glamour decodes a control character that
// [term.Clean] could not see, as it does for an entity that markup splits. Only
// without colour can such a character be told from glamour's own sequences.
func spellsControl(source string, width int) bool {
	if !strings.Contains(source, "&") {
		return false
	}
	out, err := draw(source, width, colourless(), termenv.Ascii)
	return err != nil || strings.ContainsFunc(out, func(r rune) bool { return r == '\t' || term.Visible(r) != r })
}

func tooDeep(source string) bool {
	return markdown.Tangled(source) || deeperThan(goldmark.DefaultParser().Parse(text.NewReader([]byte(source))), maxDepth)
}

func deeperThan(node ast.Node, depth int) bool {
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		if depth == 0 || deeperThan(child, depth-1) {
			return true
		}
	}
	return false
}
