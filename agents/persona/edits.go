package persona

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

const maxEditBytes = 64 << 10

// Edits are the fields that a maintainer set by hand. The rest are nil or empty.
type Edits struct {
	Focus      *[]string `json:"focus,omitempty" yaml:"focus"`
	Strictness *float64  `json:"strictness,omitempty" yaml:"strictness"`
	Tone       *string   `json:"tone,omitempty" yaml:"tone"`
	Phrases    *[]string `json:"common_phrases,omitempty" yaml:"common_phrases"`
	Tolerance  Tolerance `json:"tolerance,omitzero" yaml:"tolerance"`
}

// With returns the persona with the edits laid over it.
func (p Persona) With(edits Edits) Persona {
	p.Edited = nil
	if edits.Focus != nil {
		p.Focus, p.Edited = *edits.Focus, append(p.Edited, "focus")
	}
	if edits.Strictness != nil {
		p.Strictness, p.Edited = *edits.Strictness, append(p.Edited, "strictness")
	}
	if edits.Tone != nil {
		p.Tone, p.Edited = *edits.Tone, append(p.Edited, "tone")
	}
	if edits.Phrases != nil {
		p.Phrases, p.Edited = p.linked(*edits.Phrases), append(p.Edited, "common_phrases")
	}
	for i, field := range edits.Tolerance.levels() {
		if *field.level != "" {
			*p.Tolerance.levels()[i].level, p.Edited = *field.level, append(p.Edited, "tolerance."+field.name)
		}
	}
	return p
}

// linked returns the texts as phrases, with the links that p has for them.
func (p Persona) linked(texts []string) []Phrase {
	phrases := make([]Phrase, len(texts))
	for i, text := range texts {
		phrases[i].Text = text
		if known := slices.Index(p.phraseTexts(), text); known >= 0 {
			phrases[i] = p.Phrases[known]
		}
	}
	return phrases
}

// EditText returns the extracted persona with its edits, as YAML for an editor.
func EditText(extracted Persona, edits Edits) (string, error) {
	p := extracted.With(edits)
	var doc yaml.Node
	if err := doc.Encode(Edits{&p.Focus, &p.Strictness, &p.Tone, new(p.phraseTexts()), p.Tolerance}); err != nil {
		return "", fmt.Errorf("writing the persona: %w", err)
	}
	help := []string{
		"What reviews look at first.",
		"From 0, lenient, to 1, exacting.",
		"How reviews sound.",
		"Wording that reviews may borrow.",
		"How readily each is let pass: low, medium or high.",
	}
	for i, text := range help {
		doc.Content[2*i].HeadComment = text
	}
	body, err := yaml.Marshal(&doc)
	if err != nil {
		return "", fmt.Errorf("writing the persona: %w", err)
	}
	return "# A field that you change stays as you set it through every refresh.\n" +
		"# Delete a field to have it follow your reviews again.\n\n" + string(body), nil
}

// ParseEdits reads what came back from the editor. A field is an edit if it
// differs from the extracted persona, or was one before and is unchanged.
func ParseEdits(text string, extracted Persona, before Edits) (Edits, error) {
	edits, err := decodeEdits(text)
	if err != nil {
		return Edits{}, fmt.Errorf("the persona was not changed: %w", err)
	}
	edits.Focus = pinned(edits.Focus, before.Focus, extracted.Focus, tidyList, slices.Equal)
	edits.Phrases = pinned(edits.Phrases, before.Phrases, extracted.phraseTexts(), tidyList, slices.Equal)
	edits.Tone = pinned(edits.Tone, before.Tone, extracted.Tone, tidyText, equal)
	edits.Strictness = pinned(edits.Strictness, before.Strictness, extracted.Strictness, func(v float64) float64 { return v }, equal)
	for i, field := range edits.Tolerance.levels() {
		if *field.level == *extracted.Tolerance.levels()[i].level && *field.level != *before.Tolerance.levels()[i].level {
			*field.level = ""
		}
	}
	return edits, nil
}

func decodeEdits(text string) (Edits, error) {
	if len(text) > maxEditBytes {
		return Edits{}, fmt.Errorf("the text is over %d KB", maxEditBytes>>10)
	}
	var edits Edits
	decoder := yaml.NewDecoder(strings.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&edits); err != nil && !errors.Is(err, io.EOF) {
		return Edits{}, fmt.Errorf("%w (the fields are focus, strictness, tone, common_phrases and tolerance)", err)
	}
	for _, list := range []*[]string{edits.Focus, edits.Phrases} {
		if list != nil && len(*list) > maxItems {
			return Edits{}, fmt.Errorf("a list has %d items and may have %d", len(*list), maxItems)
		}
	}
	err := errors.Join(checkStrictness(*cmp.Or(edits.Strictness, new(0.0))), edits.Tolerance.tidy())
	return edits, err
}

// pinned returns the tidied value if it is an edit, and otherwise nil.
func pinned[T any](value, before *T, extracted T, tidy func(T) T, same func(a, b T) bool) *T {
	if value == nil {
		return nil
	}
	got := tidy(*value)
	if same(got, tidy(extracted)) && (before == nil || !same(got, *before)) {
		return nil
	}
	return &got
}

func equal[T comparable](a, b T) bool { return a == b }
