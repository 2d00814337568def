// Package persona learns how a maintainer reviews from their past reviews, so
// that triage and review can speak in their voice. What the maintainer changes
// by hand is kept apart, as [Edits], and so outlives every refresh.
package persona

import (
	"fmt"
	"strings"
	"time"

	"gh-prgenie/internal/config"
)

// lifetime is how long a persona is used before it is extracted again.
const lifetime = 7 * 24 * time.Hour

// Persona is a maintainer's way of reviewing.
type Persona struct {
	Login string   `json:"login"`
	Focus []string `json:"focus"`
	// Strictness runs from 0, lenient, to 1.
	Strictness float64   `json:"strictness"`
	Tone       string    `json:"tone"`
	Phrases    []Phrase  `json:"common_phrases"`
	Tolerance  Tolerance `json:"tolerance"`
	// AvgComments is counted: inline comments for each pull request reviewed.
	AvgComments float64 `json:"avg_comments_per_pr"`

	// Reviews counts the reviews that the model read. With none, the persona is
	// the policy's.
	Reviews     int       `json:"reviews"`
	ExtractedAt time.Time `json:"extracted_at,omitzero"`
	// Edited names the fields that [Persona.With] replaced.
	Edited []string `json:"edited,omitempty"`
}

// Phrase is something that the maintainer wrote, word for word.
type Phrase struct {
	Text string `json:"text"`
	// URL and Number locate the review. A phrase added by hand has neither.
	URL    string `json:"url,omitempty"`
	Number int    `json:"number,omitempty"`
}

// Level is how much of a shortcoming a maintainer lets pass.
type Level string

// The levels of tolerance.
const (
	Low    Level = "low"
	Medium Level = "medium"
	High   Level = "high"
)

// Tolerance holds a level for each kind of shortcoming.
type Tolerance struct {
	MissingTests Level `json:"missing_tests" yaml:"missing_tests" jsonschema:"enum=low,enum=medium,enum=high"`
	StyleIssues  Level `json:"style_issues" yaml:"style_issues" jsonschema:"enum=low,enum=medium,enum=high"`
	Performance  Level `json:"performance" yaml:"performance" jsonschema:"enum=low,enum=medium,enum=high"`
	Docs         Level `json:"docs" yaml:"docs" jsonschema:"enum=low,enum=medium,enum=high"`
}

type namedLevel struct {
	name  string
	level *Level
}

func (t *Tolerance) levels() []namedLevel {
	return []namedLevel{
		{"missing_tests", &t.MissingTests},
		{"style_issues", &t.StyleIssues},
		{"performance", &t.Performance},
		{"docs", &t.Docs},
	}
}

// tidy lowers the case of the levels that are set, and refuses unknown ones.
func (t *Tolerance) tidy() error {
	for _, field := range t.levels() {
		switch *field.level = Level(strings.ToLower(string(*field.level))); *field.level {
		case Low, Medium, High, "":
		default:
			return fmt.Errorf("tolerance.%s is %q and must be low, medium or high", field.name, *field.level)
		}
	}
	return nil
}

// FromPolicy returns the persona of a maintainer with no reviews to learn from.
func FromPolicy(login string, policy config.Persona) Persona {
	return Persona{
		Login:      login,
		Focus:      append([]string{}, policy.Focus...),
		Strictness: policy.Strictness,
		Tone:       policy.Tone,
		Phrases:    []Phrase{},
		Tolerance:  Tolerance{Medium, Medium, Medium, Medium},
	}
}

// Stale reports whether the persona is due to be extracted again.
func (p Persona) Stale(now time.Time) bool { return now.Sub(p.ExtractedAt) >= lifetime }

// ForTriage returns what the triage prompt says of the maintainer.
func (p Persona) ForTriage() string {
	return fmt.Sprintf("Focus: %s.\nTone: %s.\nStrictness: %.1f, where 0 is lenient and 1 is exacting.",
		strings.Join(p.Focus, ", "), strings.TrimSuffix(p.Tone, "."), p.Strictness)
}

// ForReview returns what the review prompt says of the maintainer.
func (p Persona) ForReview() string {
	var levels []string
	for _, field := range p.Tolerance.levels() {
		levels = append(levels, fmt.Sprintf("%s %s", strings.ReplaceAll(field.name, "_", " "), *field.level))
	}
	text := p.ForTriage() + "\nTolerance: " + strings.Join(levels, ", ") + "."
	if len(p.Phrases) > 0 {
		text += fmt.Sprintf("\nPhrases that they use, to borrow only where one fits: %q", p.phraseTexts())
	}
	return text
}

func (p Persona) phraseTexts() []string {
	texts := make([]string, len(p.Phrases))
	for i, phrase := range p.Phrases {
		texts[i] = phrase.Text
	}
	return texts
}
