package describe

import (
	"fmt"
	"strings"

	"gh-prgenie/internal/config"
	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/markdown"
	"gh-prgenie/internal/marker"
)

// maxUnfolded is the most files in a walkthrough that is not folded away.
const maxUnfolded = 6

// Sections returns the parts of the description that the settings show.
func Sections(r Result, settings config.Describe) []marker.Section {
	var sections []marker.Section
	add := func(shown bool, name, heading, text string) {
		if shown {
			sections = append(sections, marker.Section{Name: name, Heading: heading, Text: text})
		}
	}
	summary := "- " + strings.Join(r.Summary, "\n- ") + r.Coverage.Caveat()
	chart := mermaid(r.Edges)
	add(settings.Type, marker.Type, "Type", strings.Join(r.Types, ", "))
	add(true, marker.Summary, "Summary", summary)
	add(chart != "", marker.Diagram, "Diagram", markdown.Fenced("mermaid", chart))
	add(settings.Walkthrough && len(r.Files) > 0, marker.Walkthrough, "Walkthrough", table(r))
	return sections
}

// Comment returns the description as the Markdown of a comment.
func Comment(r Result, settings config.Describe) string {
	var parts []string
	if r.Title != "" {
		parts = append(parts, "**Suggested title:** "+r.Title)
	}
	for _, s := range Sections(r, settings) {
		parts = append(parts, "### "+s.Heading, s.Text)
	}
	return strings.Join(parts, "\n\n")
}

func table(r Result) string {
	skipped := map[string]diff.Reason{}
	for _, s := range r.Coverage.Skipped {
		skipped[s.Path] = s.Reason
	}
	var rows strings.Builder
	rows.WriteString(markdown.Row("File", "Change", "Lines") + markdown.Row("---", "---", "--:"))
	for _, f := range r.Files {
		change := f.Change
		if reason := skipped[f.Path]; reason != "" {
			change += fmt.Sprintf(" *(%s)*", reason)
		} else if change == "" {
			change = fmt.Sprintf("*(%s)*", f.Status)
		}
		name := markdown.Code(f.Path)
		if f.Status == forge.Renamed {
			name = markdown.Code(f.OldPath) + " → " + name
		}
		rows.WriteString(markdown.Row(name, change, fmt.Sprintf("+%d/-%d", f.Additions, f.Deletions)))
	}
	if len(r.Files) <= maxUnfolded {
		return strings.TrimSuffix(rows.String(), "\n")
	}
	return markdown.Details(fmt.Sprintf("%d files", len(r.Files)), rows.String())
}
