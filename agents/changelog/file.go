package changelog

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const (
	byteOrderMark = "\uFEFF"
	maxSections   = 12
)

type patterns struct{ hashes, underline, bullet, version, unreleased *regexp.Regexp }

var syntax = sync.OnceValue(func() patterns {
	return patterns{
		hashes:    regexp.MustCompile(`^(#{1,6})[ \t]+(.*\S)`),
		underline: regexp.MustCompile(`^(={3,}|-{3,}|~{3,}|\^{3,})\s*$`),
		bullet:    regexp.MustCompile(`^ {0,3}[-*+] +`),
		version:   regexp.MustCompile(`\d\.\d|\d{4}-\d\d|^\[?v\d`),
		unreleased: regexp.MustCompile(`(?i)unreleased|not (yet )?released|upcoming|in development|\d[-.](dev|snapshot)|` +
			`^\W*(v?next( release| version)?|main|master|head|dev(elopment)?)\W*$`),
	}
})

// File is a changelog in Markdown, or with underlined headings as in reStructuredText.
type File struct {
	bom, eol string
	// lines keep their own endings, so that an entry changes no other byte.
	lines    []string
	headings []heading
	// bullets are the indexes of the lines that start a list item.
	bullets []int
}

type heading struct {
	title string
	// start is the index of its first line, and body that of the line after it.
	start, body int
	level       int
	// rule is the character that underlines it, and empty for a "#" heading.
	rule string
}

// Parse reads a changelog. Any text is one, the empty text too.
func Parse(text string) File {
	f := File{eol: "\n"}
	if rest, found := strings.CutPrefix(text, byteOrderMark); found {
		f.bom, text = byteOrderMark, rest
	}
	if strings.Contains(text, "\r\n") {
		f.eol = "\r\n"
	}
	f.lines = slices.Collect(strings.Lines(text))
	var closer string // ends the code block or comment that the line is in
	for i, line := range f.lines {
		switch trimmed := strings.TrimSpace(line); {
		case closer != "":
			if strings.Contains(line, closer) {
				closer = ""
			}
		case strings.HasPrefix(trimmed, "```") && strings.Count(trimmed, "```") == 1:
			closer = "```"
		case strings.HasPrefix(trimmed, "<!--") && !strings.Contains(trimmed, "-->"):
			closer = "-->"
		default:
			f.scan(i)
		}
	}
	return f
}

func (f *File) scan(i int) {
	line := f.lines[i]
	if match := syntax().hashes.FindStringSubmatch(line); match != nil {
		f.headings = append(f.headings, heading{title: match[2], start: i, body: i + 1, level: len(match[1])})
		return
	}
	switch {
	case syntax().bullet.MatchString(line):
		f.bullets = append(f.bullets, i)
	case !f.blank(i) && line[0] != ' ' && i+1 < len(f.lines) && syntax().underline.MatchString(f.lines[i+1]):
		rule := f.lines[i+1][:1]
		f.headings = append(f.headings, heading{title: strings.TrimSpace(line), start: i, body: i + 2, level: strings.Index("=-~^", rule) + 1, rule: rule})
	}
}

// blank is also true past either end of the file.
func (f File) blank(i int) bool {
	return i < 0 || i >= len(f.lines) || strings.TrimSpace(f.lines[i]) == ""
}

// Has reports whether the file holds an entry already.
func (f File) Has(entry string) bool {
	return strings.Contains(strings.Join(f.lines, ""), strings.ReplaceAll(entry, "\n", f.eol))
}

// lists reports whether one of the file's items starts with the given one.
func (f File) lists(item string) bool {
	return slices.ContainsFunc(f.bullets, func(at int) bool {
		return strings.HasPrefix(syntax().bullet.ReplaceAllString(f.lines[at], ""), item)
	})
}

// Links reports whether the file links to a pull request, and not just to one whose number starts alike.
func (f File) Links(url string) bool {
	return url != "" && slices.ContainsFunc(f.lines, regexp.MustCompile(regexp.QuoteMeta(url)+`\b`).MatchString)
}

// Sections returns the headings, such as "Fixed", by which the file groups a
// release's entries. A file that follows Keep a Changelog has all of its six.
func (f File) Sections() []string {
	standard := []string{"Added", "Changed", "Deprecated", "Removed", "Fixed", "Security"}
	var titles, sections []string
	for _, h := range f.groups() {
		titles = append(titles, h.title)
	}
	if slices.ContainsFunc(titles, func(t string) bool { return slices.Contains(standard, t) }) {
		titles = append(titles, standard...)
	}
	for _, title := range titles {
		if len(sections) < maxSections && words(title) != "" && !slices.ContainsFunc(sections, func(s string) bool { return words(s) == words(title) }) {
			sections = append(sections, title)
		}
	}
	return sections
}

// latest returns the first heading of a release, published or not.
func (f File) latest() (heading, bool) {
	i := slices.IndexFunc(f.headings, heading.isRelease)
	if i < 0 {
		return heading{}, false
	}
	return f.headings[i], true
}

// groups returns the headings beneath those of releases.
func (f File) groups() []heading {
	latest, found := f.latest()
	return slices.DeleteFunc(slices.Clone(f.headings), func(h heading) bool {
		return !found || h.start < latest.start || h.level <= latest.level || h.isRelease()
	})
}

// sample returns the file from its latest release on, without any preamble.
func (f File) sample() string {
	const maxLines = 60
	latest, _ := f.latest()
	lines := f.lines[latest.start:]
	return strings.TrimSpace(strings.ReplaceAll(strings.Join(lines[:min(len(lines), maxLines)], ""), "\r\n", "\n"))
}

// bullet returns how the newest entry starts.
func (f File) bullet() string {
	latest, _ := f.latest()
	if i := slices.IndexFunc(f.bullets, func(at int) bool { return at >= latest.start }); i >= 0 {
		return syntax().bullet.FindString(f.lines[f.bullets[i]])
	}
	return "- "
}

func (h heading) isRelease() bool { return h.isUnreleased() || syntax().version.MatchString(h.title) }

func (h heading) isUnreleased() bool { return syntax().unreleased.MatchString(h.title) }

// like returns another heading of the same form.
func (h heading) like(title string) string {
	if h.rule != "" {
		return title + "\n" + strings.Repeat(h.rule, max(utf8.RuneCountInString(title), 3))
	}
	return strings.Repeat("#", h.level) + " " + title
}

// words returns a title without case, emoji and punctuation, for comparing.
func words(title string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) }), " ")
}
