package document

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"gopkg.in/yaml.v3"
)

// ParseYAML reads one YAML document.
func ParseYAML(content string) (Node, error) {
	text, err := Plain(content)
	if err != nil {
		return Node{}, err
	}
	var root Node
	var spent budget
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var doc yaml.Node
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return Node{}, yamlError(text, err)
		}
		node, err := spent.fromYAML(doc.Content[0], 0)
		switch {
		case err != nil:
			return Node{}, err
		case root.Kind == Empty:
			root = node
		case node.Kind != Empty:
			return Node{}, errorAt(node.Line, "a second document starts here: remove the --- above it")
		}
	}
}

// yamlError takes the line out of the library's message, the only place that has it.
func yamlError(text string, err error) error {
	line := 1 // which the library does not name
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if _, err := fmt.Sscanf(message, "line %d:", &line); err == nil {
		_, message, _ = strings.Cut(message, ": ")
	}
	switch {
	case strings.Contains(message, "cannot start any token"):
		message += " (indent with spaces, not tabs, and quote a value that starts with @ or %)"
	case strings.Contains(message, "alphabetic or numeric"), strings.Contains(message, "unknown anchor"):
		message += " (quote a value that starts with *)"
	case strings.Contains(message, "did not find expected"):
		message += " (check the indentation, brackets and quotes from this line on)"
	}
	return syntaxError("YAML", text, line, message)
}

func (b *budget) fromYAML(from *yaml.Node, depth int) (Node, error) {
	if err := b.spend(from.Line, depth); err != nil {
		return Node{}, err
	}
	node := Node{Line: from.Line}
	switch {
	case from.Kind == yaml.AliasNode:
		return b.fromYAML(from.Alias, depth+1)
	case strings.HasPrefix(from.Tag, "!") && !strings.HasPrefix(from.Tag, "!!"):
		// An unquoted "!docs/" is a tag, and would silently read as nothing.
		return Node{}, errorAt(from.Line, "%.60q reads as a YAML tag: put it in quotes", from.Tag)
	case from.Kind == yaml.MappingNode:
		return b.fromMapping(from, depth)
	case from.Kind == yaml.SequenceNode:
		node.Kind = List
		for _, element := range from.Content {
			item, err := b.fromYAML(element, depth+1)
			if err != nil {
				return Node{}, err
			}
			node.Items = append(node.Items, item)
		}
	case from.Tag != "!!null":
		node.Kind, node.Text = Scalar, from.Value
	}
	return node, nil
}

func (b *budget) fromMapping(from *yaml.Node, depth int) (Node, error) {
	table := Node{Kind: Table, Line: from.Line}
	lines := map[string]int{}
	for i := 0; i+1 < len(from.Content); i += 2 {
		key := from.Content[i]
		if first, seen := lines[Canonical(key.Value)]; seen {
			return Node{}, errorAt(key.Line, "%.60q is already set on line %d: keep one", key.Value, first)
		}
		lines[Canonical(key.Value)] = key.Line
		member, err := b.fromYAML(from.Content[i+1], depth+1)
		if err != nil {
			return Node{}, err
		}
		member.Key, member.Line = key.Value, key.Line
		table.Items = append(table.Items, member)
	}
	return table, nil
}
