package changelog

import (
	"slices"
	"strings"
)

// With returns the file's text with an entry at the top of its section among
// the unreleased changes. Headings that are missing are made like the file's own.
func (f File) With(entry, section string) string {
	latest, found := f.latest()
	switch {
	case !found && len(f.bullets) > 0:
		return f.insert(f.bullets[0], entry+"\n")
	case !found && strings.TrimSpace(strings.Join(f.lines, "")) == "":
		return f.insert(0, "# Changelog\n\n## Unreleased\n\n"+entry+"\n")
	case !found:
		return f.paragraph(len(f.lines), entry)
	}

	groups, block := f.groups(), entry
	if section != "" && len(groups) > 0 {
		block = f.titled(groups[0], section, entry)
	}
	if !latest.isUnreleased() {
		title := "Unreleased"
		if strings.HasPrefix(latest.title, "[") {
			title = "[Unreleased]"
		}
		return f.paragraph(latest.start, f.titled(latest, title, block))
	}
	if block == entry {
		return f.under(latest, entry)
	}
	end := f.endOf(latest)
	if i := slices.IndexFunc(groups, func(h heading) bool { return h.start < end && words(h.title) == words(section) }); i >= 0 {
		return f.under(groups[i], entry)
	}
	return f.paragraph(end, block)
}

// endOf returns the index of the line that follows a release: the next one's
// heading or, after the last, any link definitions that end the file.
func (f File) endOf(release heading) int {
	for _, h := range f.headings {
		if h.start > release.start && (h.level <= release.level || h.isRelease()) {
			return h.start
		}
	}
	end := len(f.lines)
	for f.blank(end-1) || strings.HasPrefix(f.lines[end-1], "[") && strings.Contains(f.lines[end-1], "]: ") {
		end--
	}
	return end
}

// titled puts text under a new heading, with the form and the spacing of a model.
func (f File) titled(model heading, title, text string) string {
	if f.blank(model.body) {
		text = "\n" + text
	}
	return model.like(title) + "\n" + text
}

// under adds an entry to the first list beneath a heading, or starts one there.
func (f File) under(h heading, entry string) string {
	end := f.endOf(h)
	if i := slices.IndexFunc(f.headings, func(next heading) bool { return next.start > h.start }); i >= 0 {
		end = f.headings[i].start
	}
	if i := slices.IndexFunc(f.bullets, func(at int) bool { return at >= h.body && at < end }); i >= 0 {
		return f.insert(f.bullets[i], entry+"\n")
	}
	return f.paragraph(h.body, entry)
}

// paragraph inserts text with a blank line on each side.
func (f File) paragraph(at int, text string) string {
	if !f.blank(at - 1) {
		text = "\n" + text
	}
	if !f.blank(at) {
		text += "\n"
	}
	return f.insert(at, text+"\n")
}

func (f File) insert(at int, text string) string {
	before := strings.Join(f.lines[:at], "")
	if before != "" && !strings.HasSuffix(before, "\n") {
		text = "\n" + text
	}
	return f.bom + before + strings.ReplaceAll(text, "\n", f.eol) + strings.Join(f.lines[at:], "")
}
