package nemoclaw

import (
	"html"
	"regexp"
	"strings"

	"gh-prgenie/internal/markdown"
)

// breaker is a zero-width space. It parts a trigger from its word and cannot be seen.
const breaker = "\u200b"

var (
	characterReference = regexp.MustCompile(`&(?:#[0-9]{1,8}|#[xX][0-9a-fA-F]{1,8}|[a-zA-Z]{2,8});`)
	// needsNoEscape matches the characters that a reference can only be hiding.
	needsNoEscape = regexp.MustCompile(`^[a-zA-Z0-9@/:]+$`)
	mention       = regexp.MustCompile(`@([a-zA-Z0-9][\w./&<\\-]*|[_&<\\])`)
	closingWord   = regexp.MustCompile(`(?i)(?:^|[^a-z0-9])(clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|reopen(?:s|ed)?)` +
		`(?:[^\pL\pN]|&#?\w+;|<[^<>]*>)*?(?:(?:[\w.-]+/[\w.-]+)?(?:[#!]|&num;|&#x?\w+;)\d|gh-\d|https?://\S+/(?:issues|pulls?)/\d)`)
	command = regexp.MustCompile(`(?mi)^[ \t]*(/[a-z]|bors\b)`)
)

// defuseWords finds the prose that would ping someone, close an issue or
// command a bot, also where it is spelled with character references.
func (c cleaner) defuseWords(text string, doc markdown.Document) []edit {
	var edits []edit
	for _, at := range characterReference.FindAllStringIndex(text, -1) {
		if plain := html.UnescapeString(text[at[0]:at[1]]); !doc.IsCode(at[0]) && needsNoEscape.MatchString(plain) {
			edits = append(edits, edit{at[0], at[1], plain})
		}
	}
	for _, at := range closingWord.FindAllStringSubmatchIndex(text, -1) {
		if !doc.IsCode(at[2]) {
			edits = append(edits, insert(at[2]+1, breaker))
		}
	}
	for _, at := range command.FindAllStringSubmatchIndex(text, -1) {
		if doc[at[2]] != markdown.Block {
			edits = append(edits, insert(at[2], breaker))
		}
	}
	return append(edits, c.defuseMentions(text, doc)...)
}

func (c cleaner) defuseMentions(text string, doc markdown.Document) []edit {
	var edits []edit
	for _, at := range mention.FindAllStringSubmatchIndex(text, -1) {
		before := text[max(0, at[0]-maxTitle):at[0]]
		word := before[strings.LastIndexAny(before, " \t\n")+1:]
		switch {
		case doc.IsCode(at[0]), endsInLetterOrDigit(word), containsFold(c.mentions, strings.TrimRight(text[at[2]:at[3]], ".")):
		case strings.HasSuffix(word, "/") && strings.Contains(word, "://"):
			edits = append(edits, edit{at[0], at[2], "%40"})
		default:
			edits = append(edits, insert(at[2], breaker))
		}
	}
	return edits
}

// endsInLetterOrDigit tells the "@" of an address from that of a mention.
func endsInLetterOrDigit(s string) bool {
	if s == "" {
		return false
	}
	last := s[len(s)-1]
	return (last >= '0' && last <= '9') || (last >= 'a' && last <= 'z') || (last >= 'A' && last <= 'Z')
}
