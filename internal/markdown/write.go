package markdown

import (
	"regexp"
	"strings"
	"sync"
)

var anyCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?s)```.*?```|`[^`\n]*`") })

// WithoutCode returns Markdown with its code spans and fenced blocks blanked out.
func WithoutCode(text string) string { return anyCode().ReplaceAllString(text, " ") }

// Code returns text, such as a path, as a Markdown code span that it cannot leave.
func Code(text string) string {
	text = strings.NewReplacer("\n", " ", "\r", " ").Replace(text)
	if !strings.Contains(text, "`") {
		return "`" + text + "`"
	}
	ticks := ticksFor(text, 2)
	return ticks + " " + text + " " + ticks
}

// Fenced returns text as a fenced Markdown block that it cannot leave.
func Fenced(language, text string) string {
	ticks := ticksFor(text, 3)
	if text != "" {
		text = strings.TrimSuffix(text, "\n") + "\n"
	}
	return ticks + language + "\n" + text + ticks
}

// Replacement returns a fenced diff block in which code gives way to other code.
func Replacement(code, other string) string {
	var lines strings.Builder
	for line := range strings.Lines(code) {
		lines.WriteString("-" + strings.TrimSuffix(line, "\n") + "\n")
	}
	for line := range strings.Lines(other) {
		lines.WriteString("+" + line)
	}
	return Fenced("diff", lines.String())
}

// Row returns one line of a Markdown table, whose cells no text can leave.
func Row(cells ...string) string {
	var row strings.Builder
	for _, cell := range cells {
		row.WriteString("| " + strings.ReplaceAll(strings.Join(strings.Fields(cell), " "), "|", `\|`) + " ")
	}
	return row.String() + "|\n"
}

// Details returns Markdown folded away under a summary, which is HTML.
func Details(summary, text string) string {
	return "<details><summary>" + summary + "</summary>\n\n" + strings.TrimSuffix(text, "\n") + "\n\n</details>"
}

// List returns a titled Markdown list, or nothing if there are no items.
func List(title, bullet string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "**" + title + "**\n\n" + bullet + strings.Join(items, "\n"+bullet) + "\n\n"
}

// ticksFor returns a run of backticks longer than any in text.
func ticksFor(text string, atLeast int) string {
	run := 0
	for _, b := range []byte(text) {
		if run++; b != '`' {
			run = 0
		}
		atLeast = max(atLeast, run+1)
	}
	return strings.Repeat("`", atLeast)
}
