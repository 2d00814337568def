package nemoclaw

import (
	"regexp"
	"strings"

	"gh-prgenie/internal/markdown"
)

var (
	markupStart = regexp.MustCompile(`<[a-zA-Z/!?]|!\[`)
	// safeTag matches the elements that can neither load nor hide anything once they are closed.
	safeTag = regexp.MustCompile(`(?i)^<(/?)(details|summary|table|thead|tbody|tr|td|th|ul|ol|li|p|blockquote|h[1-6]|` +
		`a|b|strong|i|em|del|code|pre|kbd|sub|sup|br|hr)` +
		`(?: (?:open|href="https?://[^\s"<>]*"|href='https?://[^\s'<>]*'|(?:align|colspan|rowspan)=(?:"\w+"|\w+)))* ?/?>`)
	autolink = regexp.MustCompile(`^<https?://[^\s<>]+>`)

	fenceLine     = regexp.MustCompile("(?m)^ {0,3}(`{3,}|~{3,})")
	commandInCode = regexp.MustCompile(`(?mi)^/[a-z][\w-]*(?:[ \t]|$)`)
	mermaidFence  = regexp.MustCompile("(?i)(?:```|~~~)[ \t]*(mermaid)")
	mermaidImage  = regexp.MustCompile(`(?i)<im|img["']?\s*:|url\(|@import`)
)

// defuseMarkup turns images into links, and into plain text every comment and
// every tag that is not safe or has no partner.
func defuseMarkup(text string, doc markdown.Document) []edit {
	type element struct {
		name string
		at   int
	}
	var (
		edits  []edit
		open   []element
		tables int
	)
	for _, match := range markupStart.FindAllStringIndex(text, -1) {
		at := match[0]
		tag := safeTag.FindStringSubmatch(text[at:])
		switch {
		case doc.IsCode(at), doc[at] == markdown.Prose && autolink.MatchString(text[at:]):
		case text[at] == '!':
			edits = append(edits, insert(at+1, breaker))
		case tag == nil || doc[at] == markdown.Prose:
			edits = append(edits, escapeTag(text, at))
		case strings.EqualFold(tag[2], "br"), strings.EqualFold(tag[2], "hr"):
		case tag[1] == "" && vanishes(text[:at], tag[2], tables > 0):
			edits = append(edits, escapeTag(text, at))
		case tag[1] == "":
			tables += strings.Count(strings.ToLower(tag[2]), "table")
			open = append(open, element{tag[2], at})
		case len(open) > 0 && strings.EqualFold(open[len(open)-1].name, tag[2]) && sameCell(text, doc, open[len(open)-1].at, at):
			tables -= strings.Count(strings.ToLower(tag[2]), "table")
			open = open[:len(open)-1]
		default:
			edits = append(edits, escapeTag(text, at))
		}
	}
	for _, e := range open {
		edits = append(edits, escapeTag(text, e.at))
	}
	return edits
}

// sameCell reports whether two tags are in one cell of a Markdown table, or both in none.
func sameCell(text string, doc markdown.Document, first, second int) bool {
	if doc[first] != markdown.CellTag && doc[second] != markdown.CellTag {
		return true
	}
	return !strings.ContainsAny(strings.ReplaceAll(text[first:second], `\|`, ""), "|\n")
}

// vanishes reports whether a browser would drop or move an opening tag, which
// could join the text on both sides of it into a trigger.
func vanishes(before, name string, inTable bool) bool {
	switch strings.ToLower(name) {
	case "thead", "tbody", "tr", "td", "th":
		return !inTable
	case "table":
		return endsInLetterOrDigit(before)
	}
	return false
}

// escapeTag also takes a backslash that escaped the bracket, or it would escape the ampersand.
func escapeTag(text string, at int) edit {
	backslashes := at - len(strings.TrimRight(text[:at], `\`))
	return edit{at - backslashes%2, at + 1, "&lt;"}
}

// defuseCode deals with the two ways in which a code block acts. A diagram that
// names an image is shown as text. A line that a bot would read as a command is
// indented along with its fence, which leaves the code as it was.
func defuseCode(text string, doc markdown.Document) []edit {
	var edits []edit
	fences := mermaidFence.FindAllStringSubmatchIndex(text, -1)
	if fences != nil && imageInCode(text, doc) {
		for _, at := range fences {
			if !doc.IsCode(at[2]) {
				edits = append(edits, edit{at[2], at[3], "text"})
			}
		}
	}

	done := 0
	for _, at := range commandInCode.FindAllStringIndex(text, -1) {
		if at[0] < done || doc[at[0]] != markdown.Block {
			continue
		}
		start, stop := doc.Run(at[0])
		opener := strings.LastIndexByte(text[:max(0, start-1)], '\n') + 1
		if text[opener] != '`' && text[opener] != '~' || doc.IsCode(opener) {
			edits = append(edits, insert(at[0], " "))
			continue
		}
		for line := range strings.Lines(text[opener:stop]) {
			edits = append(edits, insert(opener, " "))
			opener += len(line)
		}
		done = stop
	}
	return edits
}

func imageInCode(text string, doc markdown.Document) bool {
	for _, at := range mermaidImage.FindAllStringIndex(text, -1) {
		if doc[at[0]] == markdown.Block {
			return true
		}
	}
	return false
}

// closeFence ends a code block that would otherwise take in whatever follows the text.
func closeFence(text string, doc markdown.Document) []edit {
	var last string
	for _, at := range fenceLine.FindAllStringSubmatchIndex(text, -1) {
		if !doc.IsCode(at[2]) {
			last = text[at[2]:at[3]]
		}
	}
	if last == "" || !markdown.Unfinished(text) {
		return nil
	}
	return []edit{insert(len(text), "\n"+last)}
}
