package brief

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/llm"
	"gh-prgenie/internal/marker"
)

const (
	// frameTokens covers a title and the tags of a fence.
	frameTokens = 48
	// listLineTokens is ample for one line of the list of files.
	listLineTokens = 40
	// echoBytes of a line are too many to repeat by chance.
	echoBytes = 40

	maxDescriptionTokens = 1500
	maxCommitsTokens     = 400
	maxIssueTokens       = 1200
)

var (
	closingTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)</(\s*untrusted)`) })
	// Templates fill descriptions with comments that no reader sees.
	hiddenComment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)<!--.*?-->`) })
	blankLines    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\s*\n\s*\n`) })
)

// fence marks text from outside as data, under a title, in tags that it cannot close.
func fence(title, text string) string {
	text = closingTag().ReplaceAllString(strings.TrimSuffix(text, "\n"), `<\$1`)
	return "# " + title + "\n<untrusted>\n" + text + "\n</untrusted>\n"
}

// Echoes reports whether a model's text repeats a line of its fixed rules, as
// it would for a pull request that tells it to print its prompt.
func Echoes(text string) bool {
	text = strings.Join(strings.Fields(text), " ")
	for line := range strings.Lines(system) {
		if len(line) > echoBytes && strings.Contains(text, line[:echoBytes]) {
			return true
		}
	}
	return false
}

// Shorten returns text cut to the given tokens, with a sign where it was cut.
func Shorten(text string, tokens int) string {
	const sign = " […]"
	if llm.Tokens(text) <= tokens {
		return text
	}
	return llm.Clip(text, max(tokens-llm.Tokens(sign), 0)) + sign
}

// prose returns Markdown without what costs tokens and says nothing.
func prose(text string) string {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
	return strings.TrimSpace(blankLines().ReplaceAllString(hiddenComment().ReplaceAllString(text, ""), "\n"))
}

// pullText leaves out the author, who is not under review, and the labels,
// which PRGenie's own posts would change.
func (b *Brief) pullText(room int) string {
	var subjects []string
	for _, c := range b.Commits {
		if c.Subject != b.Pull.Title {
			subjects = append(subjects, c.Subject)
		}
	}
	var text strings.Builder
	for _, field := range []struct {
		name, value string
		tokens      int
	}{
		{"Title", b.Pull.Title, room / 20},
		{"Languages", strings.Join(b.Languages[:min(len(b.Languages), 3)], ", "), room / 50},
		{"Commits", strings.Join(subjects, "; "), min(room/25, maxCommitsTokens)},
		{"Description", prose(marker.AuthorText(b.Pull.Body)), min(room/10, maxDescriptionTokens)},
	} {
		if field.value != "" {
			fmt.Fprintf(&text, "%s: %s\n", field.name, Shorten(field.value, field.tokens))
		}
	}
	if text.Len() == 0 {
		return ""
	}
	return fence("Pull request", text.String())
}

func (b *Brief) issuesText(room int) string {
	if len(b.Issues) == 0 {
		return ""
	}
	var texts []string
	for _, issue := range b.Issues {
		text := fmt.Sprintf("Issue %d: %s\n%s", issue.Number, issue.Title, prose(issue.Body))
		texts = append(texts, Shorten(text, min(room/len(b.Issues), maxIssueTokens)))
	}
	return fence("Linked issues", strings.Join(texts, "\n\n"))
}

// listText names the files that a part does not show: the skipped ones and,
// when there are several parts, all the others.
func (b *Brief) listText(packed diff.Packed, room int) string {
	var lines []string
	reasons := map[string]diff.Reason{}
	for _, s := range packed.Coverage.Skipped {
		reasons[s.Path] = s.Reason
	}
	for _, f := range b.Files {
		if reason := reasons[f.Path]; reason != "" {
			lines = append(lines, fmt.Sprintf("%s (%s)", diff.Name(f.Path), reason))
		} else if len(packed.Parts) > 1 {
			lines = append(lines, diff.Name(f.Path))
		}
	}
	if len(lines) == 0 {
		return ""
	}
	title := "Changed files not shown in full"
	if len(packed.Parts) > 1 {
		title = fmt.Sprintf("All %d changed files", len(b.Files))
	}
	return fence(title, Shorten(strings.Join(lines, "\n"), room-frameTokens))
}

func (b *Brief) diffTitle(p Part) string {
	title := "Diff"
	if b.Incremental {
		title += " since the last review"
	}
	if p.Count > 1 {
		title += fmt.Sprintf(", part %d of %d", p.Index+1, p.Count)
	}
	return title
}

func (b *Brief) language() string {
	language := b.Settings.Output.Language
	if primary, _, _ := strings.Cut(language, "-"); language == "" || strings.EqualFold(primary, "en") {
		return ""
	}
	return "Write your prose in the language " + language + ". Leave code, field names and fixed values as they are.\n"
}
