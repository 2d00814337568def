// Package document reads YAML and TOML into one kind of tree, within limits,
// and decodes that tree strictly into tagged structs. Every error has a line.
package document

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits of a document.
const (
	MaxSize  = 1 << 20
	maxDepth = 16
	maxNodes = 10_000
)

// ErrTooLarge reports a document over [MaxSize].
var ErrTooLarge = errors.New("the file is larger than 1 MB")

// Kind is the shape of a node.
type Kind int

// The shapes of a node.
const (
	Empty Kind = iota
	Scalar
	List
	Table
)

// Node is a value. A scalar stays text until the type of its field is known.
type Node struct {
	Kind Kind `json:"kind,omitempty"`
	// Key is the node's name in the table that holds it.
	Key string `json:"key,omitempty"`
	// Line counts from 1, and is 0 for a value that is not from a file.
	Line int    `json:"line,omitempty"`
	Text string `json:"text,omitempty"`
	// Items are the elements of a list or the members of a table, in order.
	Items []Node `json:"items,omitempty"`
}

// Text returns a scalar.
func Text(text string) Node { return Node{Kind: Scalar, Text: text} }

// Texts returns a list of scalars.
func Texts[T ~string](texts []T) Node {
	list := Node{Kind: List}
	for _, text := range texts {
		list.Items = append(list.Items, Text(string(text)))
	}
	return list
}

// Error is a fault in a document.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Message)
}

func errorAt(line int, format string, args ...any) error {
	return &Error{Line: line, Message: fmt.Sprintf(format, args...)}
}

// syntaxError reports a parser's complaint, or what pasting from a web page left
// behind to cause it: the parsers' words for those two do not point at them.
func syntaxError(language, text string, line int, complaint string) error {
	number := 0
	for content := range strings.Lines(text) {
		number++
		switch {
		case number == line && strings.HasPrefix(content, "```"):
			return errorAt(number, "not valid %s: remove the lines that start with ```", language)
		case (number == line || number == line-1) && strings.Contains(content, "\u00a0"):
			return errorAt(number, "not valid %s: replace the no-break space (U+00A0) with a plain one", language)
		}
	}
	return errorAt(line, "not valid %s: %.200s", language, complaint)
}

// Canonical returns the spelling of a key by which it is looked up.
func Canonical(key string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(key)), "-", "_")
}

// Plain returns a file's content as UTF-8 with "\n" line ends and no byte order mark.
func Plain(content string) (string, error) {
	if len(content) > MaxSize {
		return "", ErrTooLarge
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), content)
	if err != nil || !utf8.ValidString(text) {
		return "", errors.New("the file is not UTF-8 text: save it as UTF-8")
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), nil
}

// budget counts the nodes of a document, with its aliases expanded.
type budget struct{ nodes int }

func (b *budget) spend(line, depth int) error {
	b.nodes++
	switch {
	case depth > maxDepth:
		return errorAt(line, "values are nested more than %d deep", maxDepth)
	case b.nodes > maxNodes:
		return errorAt(line, "the file has more than %d values", maxNodes)
	}
	return nil
}
