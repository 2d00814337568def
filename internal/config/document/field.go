package document

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Field is a place that a node can be decoded into. These tags govern it:
//
//	json      its key
//	min, max  the bounds of a number
//	format    what a text must be: login, path, regex, glob, url or language;
//	          or exact, to keep the space around it
//	pairs     each element of the list is a list of two
//	required  it must be given
//
// The tags of a list or a map apply to its elements.
type Field struct {
	// Name is the dotted key, such as "trust.vouched".
	Name  string
	Value reflect.Value
	Tag   reflect.StructTag
}

// Enum is a text type with a fixed set of values.
type Enum interface{ Choices() []string }

// Fields lists the fields of the struct that target points to, and in place of
// a field that is a struct, that struct's fields.
func Fields(target any) []Field { return leaves(Field{Value: reflect.ValueOf(target).Elem()}) }

func leaves(parent Field) []Field {
	if parent.Value.Kind() != reflect.Struct {
		return []Field{parent}
	}
	var all []Field
	for _, member := range parent.members() {
		all = append(all, leaves(member)...)
	}
	return all
}

func (f Field) members() []Field {
	var members []Field
	for info, value := range f.Value.Fields() {
		if info.IsExported() {
			members = append(members, Field{Name: Join(f.Name, info.Tag.Get("json")), Value: value, Tag: info.Tag})
		}
	}
	return members
}

// Blank returns a field of the same type and tags that belongs to no struct.
func (f Field) Blank() Field {
	f.Value = reflect.New(f.Value.Type()).Elem()
	return f
}

// Choices returns the values that the field or its elements may take, or nil if any will do.
func (f Field) Choices() []string {
	t := f.Value.Type()
	if t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if enum, ok := reflect.TypeAssert[Enum](reflect.Zero(t)); ok {
		return enum.Choices()
	}
	return nil
}

// Join returns the dotted key of a table's member.
func Join(table, key string) string {
	if table == "" {
		return key
	}
	return table + "." + key
}

// Nearest returns the known key that a misspelt or misplaced one most likely meant.
func Nearest(key string, known []string) string {
	key = key[:min(len(key), 100)]
	last := func(key string) string { return key[strings.LastIndex(key, ".")+1:] }
	distance := func(candidate string) int {
		// A name that is right but for its section counts as two slips.
		return min(levenshtein.ComputeDistance(key, candidate), 2+levenshtein.ComputeDistance(last(key), last(candidate)))
	}
	return slices.MinFunc(known, func(a, b string) int {
		return cmp.Or(distance(a)-distance(b), levenshtein.ComputeDistance(key, a)-levenshtein.ComputeDistance(key, b))
	})
}
