// Package describe writes a pull request's description: its kind, a summary, a
// diagram and a walkthrough of its files.
package describe

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gh-prgenie/agents/brief"
	"gh-prgenie/agents/finding"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/llm"
)

//go:embed prompt.md
var prompt string

const (
	filesPrompt  = "- files: at most %d of the files in the diff, the most important first, each with its `path` and its `change` in at most 12 words\n"
	edgesPrompt  = "- edges: at most 8 arrows of a diagram of how the changed parts work together, each with `from` and `to`, names from the diff of 1 to 4 words, and a `label` of at most 3; [] for a simple change\n"
	labelsPrompt = "- labels: the names of the labels above that clearly apply\n"

	maxPoints = 4
	// maxFiles is the schema's bound on the files of one answer.
	maxFiles = 60
	// An answer needs baseTokens, and fileTokens more for each file.
	baseTokens = 550
	fileTokens = 45
)

// otherType says too little to be a label.
const otherType = "Other"

// Result is a description. What the settings do not ask for is empty.
type Result struct {
	Types   []string `json:"types"`
	Title   string   `json:"title,omitempty"`
	Summary []string `json:"summary"`
	// Files has every changed file, also those that the model did not read.
	Files    []File        `json:"files"`
	Edges    []Edge        `json:"edges,omitempty"`
	Labels   []string      `json:"labels,omitempty"`
	Coverage diff.Coverage `json:"coverage"`
}

// File is one row of the walkthrough.
type File struct {
	forge.FileChange
	// Change is empty where the model said nothing of the file.
	Change string `json:"change,omitempty"`
}

type fileNote struct {
	Path   string `json:"path"`
	Change string `json:"change"`
}

type answer struct {
	Summary []string   `json:"summary" jsonschema:"minItems=1,maxItems=4"`
	Types   []string   `json:"types" jsonschema:"maxItems=3,enum=Bug fix,enum=Enhancement,enum=Refactoring,enum=Tests,enum=Documentation,enum=Other"`
	Title   string     `json:"title"`
	Files   []fileNote `json:"files" jsonschema:"maxItems=60"`
	Edges   []Edge     `json:"edges" jsonschema:"maxItems=8"`
	Labels  []string   `json:"labels" jsonschema:"maxItems=5"`
}

// Validate tidies the summary, and refuses an answer without one.
func (a *answer) Validate() error {
	if a.Summary = finding.Remarks(a.Summary, maxPoints); len(a.Summary) == 0 {
		return errors.New("summary is empty")
	}
	return nil
}

// Run describes a brief in one call or, for several parts, one for each and one more.
func Run(ctx context.Context, model llm.Model, b *brief.Brief) (Result, error) {
	whole, parts, err := b.Combine(ctx, func(ctx context.Context, part brief.Part) (answer, error) {
		return llm.Ask[answer](ctx, model, request(b, part), "submit_description")
	}, func(a answer) string { return strings.Join(a.Summary, " ") })
	if err != nil {
		return Result{}, fmt.Errorf("describe: %w", err)
	}

	settings := b.Settings.Describe
	r := Result{Summary: whole.Summary, Files: walkthrough(b.Files, parts), Coverage: b.Coverage()}
	r.Types = among(whole.Types, []string{"Bug fix", "Enhancement", "Refactoring", "Tests", "Documentation"})
	if settings.Labels {
		r.Labels = slices.Concat(r.Types, among(whole.Labels, slices.Collect(maps.Keys(settings.CustomLabels))))
	}
	if len(r.Types) == 0 {
		r.Types = []string{otherType}
	}
	if settings.Title {
		r.Title = strings.Join(strings.Fields(whole.Title), " ")
	}
	if settings.Diagram {
		r.Edges = whole.Edges
	}
	return r, nil
}

// Hash identifies all that a result depends on, except the model.
func Hash(b *brief.Brief) string {
	settings := b.Settings.Describe
	if settings.Title {
		// The title may be an earlier result, which must not raise a new question.
		b = b.With(func(f *brief.Facts) { f.Pull.Title = "" })
	}
	return fmt.Sprint(b.Hash(task(b, maxFiles, true)), settings.Title, settings.Labels)
}

// request asks about no more files than the answer has room for.
func request(b *brief.Brief, part brief.Part) llm.Request {
	files, whole := min(len(b.Files), maxFiles), part.Count == 1
	if part.Notes {
		files = 0
	}
	files = min(files, (part.Request(task(b, files, whole)).MaxTokens-baseTokens)/fileTokens)
	return part.Request(task(b, files, whole))
}

// task asks for a diagram and labels only of an answer that covers the whole change.
func task(b *brief.Brief, files int, whole bool) brief.Task {
	settings := b.Settings.Describe
	t := brief.Task{
		Agent: "describe", Class: llm.ClassFinal, Light: b.Settings.Model.Light,
		Text: prompt, Extra: settings.ExtraInstructions, MaxTokens: baseTokens + files*fileTokens,
	}
	field := func(wanted bool, name, text string) {
		if !wanted {
			text = "- " + name + ": []\n"
		}
		t.Text += text
	}
	if whole {
		t.Data = customLabels(settings)
	}
	field(settings.Walkthrough && files > 0, "files", fmt.Sprintf(filesPrompt, files))
	field(settings.Diagram && whole, "edges", edgesPrompt)
	field(t.Data != "", "labels", labelsPrompt)
	return t
}

func customLabels(settings config.Describe) string {
	if !settings.Labels {
		return ""
	}
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(settings.CustomLabels)) {
		fmt.Fprintf(&text, "Label %q: %s\n", name, settings.CustomLabels[name])
	}
	return text.String()
}

// among returns the choices that were named, each once and in its own spelling.
func among(named, choices []string) (found []string) {
	for _, name := range named {
		i := slices.IndexFunc(choices, func(c string) bool { return strings.EqualFold(c, strings.TrimSpace(name)) })
		if i >= 0 && !slices.Contains(found, choices[i]) {
			found = append(found, choices[i])
		}
	}
	return found
}

// walkthrough takes its rows from the diff, so the model can neither lose a file nor invent one.
func walkthrough(files []diff.File, parts []answer) []File {
	changes := map[string]string{}
	for _, part := range parts {
		for _, note := range part.Files {
			path := finding.Resolve(files, note.Path)
			if changes[path] == "" {
				changes[path] = strings.Join(finding.Remarks([]string{note.Change}, 1), "")
			}
		}
	}
	rows := make([]File, len(files))
	for i, f := range files {
		rows[i] = File{FileChange: f.FileChange, Change: changes[f.Path]}
	}
	return rows
}
