package diff

import (
	"regexp"
	"strings"
	"sync"
)

var markdownCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?s)```.*?```|`[^`\n]*`") })

// WithoutCode returns Markdown with its code spans and fenced blocks blanked out.
func WithoutCode(text string) string { return markdownCode().ReplaceAllString(text, " ") }

// Code returns text, such as a path, as a Markdown code span that it cannot leave.
func Code(text string) string {
	text = strings.NewReplacer("\n", " ", "\r", " ").Replace(text)
	if !strings.Contains(text, "`") {
		return "`" + text + "`"
	}
	ticks := ticksFor(text, 2)
	return ticks + " " + text + " " + ticks
}

// Block returns text as a fenced Markdown block that it cannot leave.
func Block(language, text string) string {
	ticks := ticksFor(text, 3)
	if text != "" {
		text = strings.TrimSuffix(text, "\n") + "\n"
	}
	return ticks + language + "\n" + text + ticks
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
