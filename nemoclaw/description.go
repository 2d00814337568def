package nemoclaw

import (
	"slices"
	"strings"

	"gh-prgenie/internal/marker"
)

const (
	maxTitle = 250
	// minSection is the least room in which a section is still worth reading.
	minSection = 200
)

func (r renderer) description(p *Post) {
	p.Title = strings.TrimSpace(cut(r.line(p.Title), maxTitle))
	if p.Title == r.Title || p.Description.MadeOn != r.Title {
		p.Title = ""
	}
	p.Description.Sections = slices.Clone(p.Description.Sections)
	for i, s := range p.Description.Sections {
		p.Description.Sections[i].Text = r.redact(s.Text)
	}

	// Only generated text is ever shortened, and the longest sections first.
	var tried []marker.Section
	for room := maxBody; room >= minSection; room = room * 3 / 4 {
		sections := slices.Clone(p.Description.Sections)
		for i, s := range sections {
			sections[i].Heading, sections[i].Text = r.line(s.Heading), r.fit(s.Text, room)
		}
		// Filling parses the author's text, which an author can make slow.
		if p.Body != "" && slices.Equal(sections, tried) {
			continue
		}
		tried, p.Body = sections, marker.Fill(r.Body, sections, p.Description.SlotsOnly, Disclosure)
		if len(p.Body) <= maxBody || len(marker.AuthorText(r.Body)) > maxBody {
			break
		}
	}

	switch {
	case r.State == "":
		p.refuse("the author's description has not been fetched")
	case len(p.Body) > maxBody:
		p.refuse("the description has no room left: set describe.as_comment")
	case p.Body == marker.AuthorText(p.Body):
		p.Body, p.Title = "", ""
		p.skip("the description has no marker to fill")
	case p.Title == "" && bodyDigest(p.Body) == bodyDigest(r.Body):
		p.skip("the description is up to date")
	}
}

func divider(s marker.Section) string { return "<!-- section: " + s.Name + " -->" }

// joinSections makes one text of the sections, for a person to edit.
func joinSections(sections []marker.Section) string {
	var parts []string
	for _, s := range sections {
		parts = append(parts, divider(s), s.Text)
	}
	return paragraphs(parts...)
}

// splitSections undoes joinSections. Text above the first divider joins the
// first section, and a section whose divider was deleted is empty.
func splitSections(text string, old []marker.Section) []marker.Section {
	if len(old) == 0 {
		return nil
	}
	lines := make([][]string, len(old))
	current := 0
	for line := range strings.Lines(text) {
		if i := slices.IndexFunc(old, func(s marker.Section) bool { return divider(s) == strings.TrimSpace(line) }); i >= 0 {
			current = i
		} else {
			lines[current] = append(lines[current], line)
		}
	}
	sections := slices.Clone(old)
	for i := range sections {
		sections[i].Text = strings.Trim(strings.Join(lines[i], ""), "\r\n")
	}
	return sections
}
