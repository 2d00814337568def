package nemoclaw

import (
	"cmp"
	"slices"
	"strings"

	"gh-prgenie/internal/markdown"
	"gh-prgenie/internal/term"
)

const (
	// minSecret keeps a dummy key such as "none" from being redacted everywhere.
	minSecret = 8
	redacted  = "[redacted]"
	// maxRounds bounds the cleaning of text in which each repair uncovers another fault.
	maxRounds = 8
	shortened = "*(Shortened to fit.)*"
)

// cleaner makes untrusted text safe to post.
type cleaner struct {
	secrets []string
	// mentions may be pinged.
	mentions []string
}

func newCleaner(secrets []string) cleaner {
	var c cleaner
	for _, secret := range secrets {
		// A key of several lines can leak one line at a time.
		for line := range strings.Lines(secret) {
			if line = strings.TrimSpace(line); len(line) >= minSecret && !strings.HasPrefix(line, "-----") {
				c.secrets = append(c.secrets, line)
			}
		}
	}
	slices.SortFunc(c.secrets, func(a, b string) int { return len(b) - len(a) })
	return c
}

// Redact returns text without the secrets, and without any one line of them.
func Redact(text string, secrets []string) string { return newCleaner(secrets).redact(text) }

func (c cleaner) redact(text string) string {
	for _, secret := range c.secrets {
		text = strings.ReplaceAll(text, secret, redacted)
	}
	return text
}

// clean is the one function that text passes before a post carries it. Prose
// loses its powers and keeps its look. Code keeps its bytes, short of secrets
// and control characters. Cleaning twice changes nothing.
func (c cleaner) clean(text string) string {
	text = strings.Map(term.Visible, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
	text, settled := c.settle(text)
	if !settled {
		text, _ = c.settle(markdown.Fenced("", text))
	}
	return text
}

// line is clean for a title, a label or a commit message, where nothing is code.
func (c cleaner) line(text string) string {
	text = strings.Map(term.Visible, strings.Join(strings.Fields(text), " "))
	for range maxRounds {
		text = c.redact(text)
		edits := c.defuseWords(text, make(markdown.Document, len(text)))
		if edits == nil {
			break
		}
		text = apply(text, edits)
	}
	return text
}

// settle repairs text until nothing is left to repair. One pass is not enough,
// because escaping a tag can change what counts as code.
func (c cleaner) settle(text string) (string, bool) {
	for range maxRounds {
		text = strings.TrimRight(strings.TrimLeft(c.redact(text), "\n"), " \t\n")
		doc := markdown.Scan(text)
		edits := slices.Concat(c.defuseWords(text, doc), defuseMarkup(text, doc), defuseCode(text, doc))
		if edits == nil {
			edits = closeFence(text, doc)
		}
		if edits == nil {
			return text, true
		}
		text = apply(text, edits)
	}
	return text, false
}

// fit cleans text and, if it must, shortens it to limit bytes. The cut comes
// first, so that whatever it leaves open is closed again.
func (c cleaner) fit(text string, limit int) string {
	text = c.redact(text)
	if len(text) <= limit {
		if whole := c.clean(text); len(whole) <= limit {
			return whole
		}
	}
	for room := min(len(text), limit-2*len(shortened)); room > 0; room = room * 7 / 8 {
		if short := paragraphs(c.clean(cut(text, room)), shortened); len(short) <= limit {
			return short
		}
	}
	return ""
}

// cut returns at most limit bytes of s, in whole characters.
func cut(s string, limit int) string { return strings.ToValidUTF8(s[:min(len(s), limit)], "") }

// edit replaces the bytes from start to stop.
type edit struct {
	start, stop int
	text        string
}

func insert(at int, text string) edit { return edit{at, at, text} }

// apply makes the edits. One that overlaps another waits for the next round.
func apply(text string, edits []edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(a.start-b.start, a.stop-b.stop) })
	var out strings.Builder
	done := 0
	for _, e := range edits {
		if e.start >= done {
			out.WriteString(text[done:e.start])
			out.WriteString(e.text)
			done = e.stop
		}
	}
	return out.String() + text[done:]
}
