package main

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/invopop/jsonschema"

	"gh-prgenie/internal/config"
)

func schema() ([]byte, error) {
	reflector := jsonschema.Reflector{Anonymous: true, DoNotReference: true, RequiredFromJSONSchemaTags: true}
	root := reflector.Reflect(config.Settings{})
	root.Title = "PRGenie policy"
	for _, key := range config.Keys() {
		property := root
		for name := range strings.SplitSeq(key.Name, ".") {
			property = property.Properties.Value(name)
		}
		annotate(property, key)
	}
	for name, doc := range sectionDocs() {
		section := root.Properties.Value(name)
		section.Description = doc
		if section.Type == "object" {
			// A section whose keys are all commented out reads as null.
			section.Type, section.Extras = "", map[string]any{"type": []string{"object", "null"}}
		}
	}
	text, err := json.MarshalIndent(root, "", "  ")
	return append(text, '\n'), err
}

func annotate(property *jsonschema.Schema, key config.Key) {
	property.Description, property.Default = key.Doc(), key.Default()
	property.Minimum, property.Maximum = json.Number(key.Tag.Get("min")), json.Number(key.Tag.Get("max"))
	for _, choice := range key.Choices() {
		property.Items.Enum = append(property.Items.Enum, choice)
	}
	if key.Tag.Get("pairs") != "" {
		property.Items.MinItems, property.Items.MaxItems = new(uint64(2)), new(uint64(2))
	}
}

func sectionDocs() map[string]string {
	docs := map[string]string{}
	for field := range reflect.TypeFor[config.Settings]().Fields() {
		docs[field.Tag.Get("json")] = field.Tag.Get("doc")
	}
	return docs
}
