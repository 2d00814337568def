package document

import (
	"errors"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// ParseTOML reads a TOML document. The tables of an array of tables are merged.
func ParseTOML(content string) (Node, error) {
	text, err := Plain(content)
	if err != nil {
		return Node{}, err
	}
	// Only the low-level parser knows lines, and only Unmarshal checks the whole
	// grammar. The parser goes first because the limits are applied there.
	reader := tomlReader{text: text, line: 1}
	root, err := reader.read()
	if err != nil {
		return Node{}, err
	}
	if err := toml.Unmarshal([]byte(text), new(map[string]any)); err != nil {
		var line int
		if at, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = at.Position()
		}
		return Node{}, syntaxError("TOML", text, line, strings.TrimPrefix(err.Error(), "toml: "))
	}
	return root, nil
}

type tomlReader struct {
	budget
	text string
	// line is the line that offset is on. Keys arrive in order, so both only grow.
	offset, line int
}

func (r *tomlReader) read() (Node, error) {
	var parser unstable.Parser
	parser.Reset([]byte(r.text))
	root := Node{Kind: Table}
	table, depth := &root, 0
	for parser.NextExpression() {
		var err error
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			err = r.set(table, expression, depth)
		} else {
			table, depth, err = r.descend(&root, expression.Key(), 0)
		}
		if err != nil {
			return Node{}, err
		}
	}
	return root, nil
}

// descend follows a dotted key from a table, adding the tables that are missing.
func (r *tomlReader) descend(table *Node, key unstable.Iterator, depth int) (*Node, int, error) {
	for key.Next() {
		name, at := string(key.Node().Data), max(r.offset, int(key.Node().Raw.Offset))
		r.line += strings.Count(r.text[r.offset:at], "\n")
		r.offset = at
		depth++
		if err := r.spend(r.line, depth); err != nil {
			return nil, 0, err
		}
		i := slices.IndexFunc(table.Items, func(member Node) bool { return member.Key == name })
		if i < 0 {
			i = len(table.Items)
			table.Items = append(table.Items, Node{Kind: Table, Key: name, Line: r.line})
		}
		table = &table.Items[i]
	}
	return table, depth, nil
}

func (r *tomlReader) set(table *Node, keyValue *unstable.Node, depth int) error {
	member, depth, err := r.descend(table, keyValue.Key(), depth)
	if err != nil {
		return err
	}
	return r.fill(member, keyValue.Value(), depth)
}

func (r *tomlReader) fill(node *Node, value *unstable.Node, depth int) error {
	switch value.Kind {
	case unstable.InlineTable:
		node.Kind = Table
		for members := value.Children(); members.Next(); {
			if err := r.set(node, members.Node(), depth); err != nil {
				return err
			}
		}
	case unstable.Array:
		node.Kind = List
		for elements := value.Children(); elements.Next(); {
			item := Node{Line: node.Line}
			if err := r.spend(r.line, depth+1); err != nil {
				return err
			}
			if err := r.fill(&item, elements.Node(), depth+1); err != nil {
				return err
			}
			node.Items = append(node.Items, item)
		}
	default:
		node.Kind, node.Text = Scalar, string(value.Data)
	}
	return nil
}
