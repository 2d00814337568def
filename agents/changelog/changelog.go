// Package changelog writes a pull request's entry for a changelog, in the
// file's own style, and finds its place there.
package changelog

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gh-prgenie/agents/brief"
	"gh-prgenie/agents/finding"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/llm"
	"gh-prgenie/internal/markdown"
)

//go:embed prompt.md
var prompt string

const (
	maxItems     = 3
	answerTokens = 400
	// sampleTokens of a changelog's top are enough to show its style.
	sampleTokens = 500
)

// Result is what the model wrote.
type Result struct {
	// Items are single lines without a bullet.
	Items []string `json:"items"`
	// Section is one of [File.Sections], or empty.
	Section  string        `json:"section,omitempty"`
	Coverage diff.Coverage `json:"coverage"`
}

type answer struct {
	Items   []string `json:"items" jsonschema:"minItems=1,maxItems=3"`
	Section string   `json:"section"`
}

// Validate tidies the items, and refuses an answer without any.
func (a *answer) Validate() error {
	if a.Items = finding.Remarks(a.Items, maxItems); len(a.Items) == 0 {
		return errors.New("items is empty")
	}
	return nil
}

// Run writes the entry in one call or, for several parts, one for each and one more.
func Run(ctx context.Context, model llm.Model, b *brief.Brief, log File) (Result, error) {
	question := task(b, log)
	a, _, err := b.Combine(ctx, func(ctx context.Context, part brief.Part) (answer, error) {
		return llm.Ask[answer](ctx, model, part.Request(question), "submit_changelog")
	}, func(a answer) string { return strings.Join(a.Items, " ") })
	if err != nil {
		return Result{}, fmt.Errorf("write the changelog entry: %w", err)
	}
	r := Result{Items: slices.DeleteFunc(a.Items, log.lists), Coverage: b.Coverage()}
	if len(r.Items) == 0 {
		return Result{}, fmt.Errorf("%w, as it only repeats entries of the changelog: try again, or use a stronger model", llm.ErrInvalid)
	}
	// Only the entry is cleaned before a commit, so a heading is never the model's own text.
	sections := log.Sections()
	if i := slices.IndexFunc(sections, func(s string) bool { return words(s) == words(a.Section) }); i >= 0 {
		r.Section = sections[i]
	}
	return r, nil
}

// Hash identifies all that a result depends on, except the model.
func Hash(b *brief.Brief, log File) string { return b.Hash(task(b, log)) }

func task(b *brief.Brief, log File) brief.Task {
	t := brief.Task{
		Agent: "update-changelog", Class: llm.ClassFinal, Light: b.Settings.Model.Light,
		Text: prompt, Extra: b.Settings.Changelog.ExtraInstructions, MaxTokens: answerTokens,
	}
	if sections := log.Sections(); len(sections) > 0 {
		t.Data = "Sections: " + strings.Join(sections, "; ") + "\n"
	}
	if sample := log.sample(); sample != "" {
		t.Data += "Entries of other changes, to show the style:\n" + brief.Shorten(sample, sampleTokens) + "\n"
	}
	// A small model writes about whatever it read last.
	t.Data += "This change: " + b.Pull.Title
	return t
}

// Entry returns the lines to add, with the file's own bullet and, if the settings say so, a link.
func Entry(r Result, log File, pull forge.Pull, settings config.Changelog) string {
	var link string
	switch {
	case !settings.Link:
	case strings.HasSuffix(strings.ToLower(settings.File), ".md"):
		link = fmt.Sprintf(" ([#%d](%s))", pull.Number, pull.URL)
	default:
		link = " (" + pull.URL + ")"
	}
	bullet := log.bullet()
	return bullet + strings.Join(r.Items, link+"\n"+bullet) + link
}

// Comment returns the Markdown of a comment that offers the entry.
func Comment(r Result, entry string, settings config.Changelog) string {
	text := "### Changelog entry\n\nFor " + markdown.Code(settings.File)
	if r.Section != "" {
		text += ", under " + markdown.Code(r.Section)
	}
	text += ":\n\n" + markdown.Fenced("markdown", entry)
	return text + r.Coverage.Caveat()
}
