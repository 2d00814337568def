// Package markdown tells which bytes of a Markdown text are code, as a forge
// would render it, and writes spans, blocks and tables that their text cannot leave.
package markdown

import (
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
)

// Kind is what a byte of the text belongs to.
type Kind uint8

// The kinds of byte. The backticks around code are prose.
const (
	Prose Kind = iota
	// Span is the content of inline code.
	Span
	// Block is the content of a fenced or indented code block.
	Block
	// HTML is a raw tag or a block that the forge passes on without reading it as Markdown.
	HTML
	// CellTag is a raw tag in a table's cell, which cannot close an element outside the cell.
	CellTag
)

// Document has the kind of each byte of a text.
type Document []Kind

// IsCode reports whether the byte at offset is shown as code.
func (d Document) IsCode(offset int) bool { return d[offset] == Span || d[offset] == Block }

// Run returns the bounds of the bytes around offset that are of its kind.
func (d Document) Run(offset int) (start, stop int) {
	start, stop = offset, offset
	for start > 0 && d[start-1] == d[offset] {
		start--
	}
	for stop < len(d) && d[stop] == d[offset] {
		stop++
	}
	return start, stop
}

// Scan classifies the bytes of source.
func Scan(source string) Document {
	doc := make(Document, len(source))
	mark := func(kind Kind, segments ...text.Segment) {
		for _, s := range segments {
			for i := s.Start; i < min(s.Stop, len(doc)); i++ {
				doc[i] = kind
			}
		}
	}
	all := func(s *text.Segments) []text.Segment { return s.Sliced(0, s.Len()) }
	_ = ast.Walk(parse(source), func(node ast.Node, entering bool) (ast.WalkStatus, error) { // the visitor never fails
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := node.(type) {
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			mark(Block, all(n.Lines())...)
		case *ast.HTMLBlock:
			mark(HTML, all(n.Lines())...)
			if n.HasClosure() {
				mark(HTML, n.ClosureLine)
			}
		case *ast.RawHTML:
			mark(tagKind(n), all(n.Segments)...)
		case *ast.Text:
			if n.Parent().Kind() == ast.KindCodeSpan {
				mark(Span, n.Segment)
			}
		}
		return ast.WalkContinue, nil
	})
	return doc
}

func tagKind(node ast.Node) Kind {
	for ; node != nil; node = node.Parent() {
		if node.Kind() == extast.KindTableCell {
			return CellTag
		}
	}
	return HTML
}

// Unfinished reports whether source ends inside a fence or an HTML block that
// an empty line does not end.
func Unfinished(source string) bool {
	doc := Scan(strings.TrimRight(source, "\r\n") + "\n\nx")
	return doc[len(doc)-1] != Prose
}

func parse(source string) ast.Node {
	parser := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Linkify, extension.Footnote)).Parser()
	return parser.Parse(text.NewReader([]byte(source)))
}
