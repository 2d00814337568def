package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"gh-prgenie/internal/config/document"
	"gh-prgenie/internal/markdown"
	"gh-prgenie/internal/term"
)

// Value is one setting in force, with where it came from.
type Value struct {
	Key    string          `json:"key"`
	Value  json.RawMessage `json:"value"`
	Origin Origin          `json:"origin"`
}

// Text returns the value as it is written in a policy, on one line that is safe for a terminal.
func (v Value) Text() string { return term.Line(string(v.Value)) }

// Values lists every setting, with one row for each forbidden action.
func (r Resolved) Values() []Value {
	origin := func(key string) Origin { return cmp.Or(r.Origins[key], Origin{Source: FromDefaults}) }
	var values []Value
	for _, field := range document.Fields(&r.Settings) {
		if field.Name != "forbidden" {
			values = append(values, Value{field.Name, encode(field.Value), origin(field.Name)})
		}
	}
	for _, action := range r.Settings.AllForbidden() {
		values = append(values, Value{"forbidden", encode(reflect.ValueOf(action)), origin("forbidden." + string(action))})
	}
	return values
}

// Footer returns the Markdown that ends a post of the tool whose section is
// given, such as "describe". It is empty unless output.relevant_configurations
// is on. Posts are public, so it names no key on trust, and no path or address
// of the operator's.
func (r Resolved) Footer(section string) string {
	if !r.Settings.Output.RelevantConfigurations {
		return ""
	}
	var footer strings.Builder
	for _, value := range r.Values() {
		in, _, _ := strings.Cut(value.Key, ".")
		if in == "trust" || !slices.Contains([]string{section, "context", "output", "model"}, in) {
			continue
		}
		from := string(value.Origin.Source)
		if value.Origin.Source == FromRepository {
			from = value.Origin.String()
		}
		fmt.Fprintf(&footer, "%s: %.200s  # %s\n", value.Key, value.Text(), from)
	}
	return markdown.Details("Settings in force", markdown.Fenced("yaml", footer.String()))
}

// Default returns the key's default as JSON, which is also YAML.
func (k Key) Default() json.RawMessage { return encode(k.Value) }

// Filled returns the settings with an empty list or table in place of each nil one, which JSON writes as null.
func (s Settings) Filled() Settings {
	for _, field := range document.Fields(&s) {
		field.Value.Set(filled(field.Value))
	}
	return s
}

func filled(value reflect.Value) reflect.Value {
	switch {
	case value.Kind() == reflect.Slice && value.IsNil():
		return reflect.MakeSlice(value.Type(), 0, 0)
	case value.Kind() == reflect.Map && value.IsNil():
		return reflect.MakeMap(value.Type())
	}
	return value
}

func encode(value reflect.Value) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(filled(value).Interface()) // settings hold only texts, switches and finite numbers
	return bytes.TrimSpace(out.Bytes())
}

// Template returns a policy file that shows every key with its default. The
// keys are commented out, so that the file overrides no layer beneath it.
func Template() string {
	var file strings.Builder
	file.WriteString("# PRGenie's policy for this repository, read from the default branch.\n" +
		"# Each key is shown with its default: remove the \"# \" before one to change it.\n" +
		"# Check this file with: gh prgenie policy check FILE\n")
	var current string
	for _, key := range Keys() {
		section, name, nested := strings.Cut(key.Name, ".")
		if !nested {
			fmt.Fprintf(&file, "\n## %s\n## Any of: %s\n# %s: %s\n", key.Doc(), strings.Join(texts(writes()...), ", "), key.Name, key.Default())
			continue
		}
		if section != current {
			current = section
			fmt.Fprintf(&file, "\n%s:\n", section)
		}
		fmt.Fprintf(&file, "  ## %s\n  # %s: %s\n", key.Doc(), name, key.Default())
	}
	return file.String()
}
