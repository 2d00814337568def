package document

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Decode sets the fields that a document gives in the struct that target points to.
func Decode(root Node, target any) error {
	return Field{Value: reflect.ValueOf(target).Elem()}.Set(root)
}

// Set checks a node against the field's type and tags, and stores it. A list or
// a map is replaced whole, and a struct keeps the members that the node leaves
// out. Any error is an [*Error].
func (f Field) Set(node Node) error {
	switch f.Value.Kind() {
	case reflect.Struct:
		return f.setStruct(node)
	case reflect.Slice:
		return f.setList(node)
	case reflect.Map:
		return f.setMap(node)
	case reflect.Pointer:
		value, err := f.element(node)
		if err == nil {
			f.Value.Set(value.Addr())
		}
		return err
	default:
		if node.Kind == List || node.Kind == Table {
			return f.refuse(node, "takes a single value, not a list or a table")
		}
		if err := f.setScalar(node.Text); err != nil {
			return f.refuse(node, "%v", err)
		}
		return nil
	}
}

func (f Field) refuse(node Node, format string, args ...any) error {
	return errorAt(node.Line, "%s %s", cmp.Or(f.Name, "the file"), fmt.Sprintf(format, args...))
}

// element decodes a node into a new element of the field's list, map or pointer.
func (f Field) element(node Node) (reflect.Value, error) {
	f.Value = reflect.New(f.Value.Type().Elem()).Elem()
	return f.Value, f.Set(node)
}

func (f Field) setStruct(node Node) error {
	if node.Kind != Table && node.Kind != Empty {
		return f.refuse(node, `must hold "key: value" lines`)
	}
	members := f.members()
	names := make([]string, len(members))
	for i, member := range members {
		names[i] = member.Name
	}
	for _, item := range node.Items {
		name := Join(f.Name, Canonical(item.Key))
		i := slices.Index(names, name)
		if i < 0 {
			return errorAt(item.Line, "unknown key %.100q: the nearest known key is %s", name, Nearest(name, names))
		}
		if err := members[i].Set(item); err != nil {
			return err
		}
	}
	for _, member := range members {
		if member.Tag.Get("required") != "" && member.Value.IsZero() {
			return member.refuse(node, "is missing")
		}
	}
	return nil
}

func (f Field) setList(node Node) error {
	items := node.Items
	switch {
	case node.Kind == Table, node.Kind == Scalar && strings.ContainsAny(strings.TrimSpace(node.Text), ", \n"):
		return f.refuse(node, `takes a list, such as ["a", "b"]`)
	case node.Kind == Scalar:
		items = []Node{node}
	}
	list := reflect.Zero(f.Value.Type())
	for _, item := range items {
		// An empty pattern would match everything.
		blank := item.Kind == Empty || item.Kind == Scalar && strings.TrimSpace(item.Text) == ""
		if blank && f.Tag.Get("format") != "exact" {
			continue
		}
		value, err := f.element(item)
		if err != nil {
			return err
		}
		if f.Tag.Get("pairs") != "" && value.Kind() == reflect.Slice && value.Len() != 2 {
			return f.refuse(item, "takes pairs, such as [[a, b], [c, d]]")
		}
		list = reflect.Append(list, value)
	}
	f.Value.Set(list)
	return nil
}

func (f Field) setMap(node Node) error {
	if node.Kind != Table && node.Kind != Empty {
		return f.refuse(node, `must hold "name: value" lines`)
	}
	table := reflect.Zero(f.Value.Type())
	if len(node.Items) > 0 {
		table = reflect.MakeMap(f.Value.Type())
	}
	for _, item := range node.Items {
		value, err := f.element(item)
		if err != nil {
			return err
		}
		table.SetMapIndex(reflect.ValueOf(item.Key), value)
	}
	f.Value.Set(table)
	return nil
}
