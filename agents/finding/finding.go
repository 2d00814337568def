// Package finding turns what a model claims about lines of a diff into
// findings that are safe to post: anchored by the code they quote, sifted, and
// scored in a second look.
package finding

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"

	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
)

// Severity says how much a finding matters.
type Severity string

// The severities, from the least.
const (
	Nit      Severity = "nit"
	Minor    Severity = "minor"
	Major    Severity = "major"
	Critical Severity = "critical"
)

// Rank orders severities from 0 up, and is -1 for a word that is none.
func (s Severity) Rank() int { return slices.Index([]Severity{Nit, Minor, Major, Critical}, s) }

// Claim is a finding as a model states it. Nothing in it is checked.
type Claim struct {
	Path  string `json:"path"`
	Quote string `json:"quote"`
	// Line only chooses between several places that have the quoted code.
	Line       int      `json:"line"`
	Body       string   `json:"problem"`
	Severity   Severity `json:"severity" jsonschema:"enum=nit,enum=minor,enum=major,enum=critical"`
	Suggestion string   `json:"suggestion"`
}

// Finding is a remark on some code.
type Finding struct {
	// ID is a fingerprint of the path and the code, so it outlives rewording and moved lines.
	ID   string `json:"id"`
	Path string `json:"path"`
	// Anchor is valid in the diff, or nil when the quoted code is not in it.
	Anchor *forge.Anchor `json:"anchor,omitempty"`
	// Quote is the code at the anchor or, without one, what the model quoted.
	Quote    string   `json:"quote,omitempty"`
	Severity Severity `json:"severity"`
	Body     string   `json:"body"`
	// Suggestion replaces exactly the lines of the anchor.
	Suggestion string `json:"suggestion,omitempty"`
	// Score, from 0 to 10, and the reason for it are set by [Reflect].
	Score       int    `json:"score,omitempty"`
	ScoreReason string `json:"score_reason,omitempty"`
}

// Dropped is a finding that will not be posted.
type Dropped struct {
	Finding
	Reason string `json:"reason"`
}

// Place looks for a claim's code in the diff. The suggestion survives only if
// the code that it means to replace is exactly what the anchor holds.
func Place(files []diff.File, c Claim) Finding {
	f := Finding{Path: Resolve(files, c.Path), Quote: trimCode(c.Quote), Severity: c.Severity, Body: strings.TrimSpace(c.Body)}
	if f.Severity = Severity(strings.ToLower(string(f.Severity))); f.Severity.Rank() < 0 {
		f.Severity = Minor
	}
	if anchor, ok := diff.Locate(files, f.Path, f.Quote, c.Line); ok {
		code, _ := diff.Quote(files, anchor)
		if suggestion := trimCode(c.Suggestion); anchor.Side == forge.Right && trimCode(code) == f.Quote && suggestion != f.Quote {
			f.Suggestion = suggestion
		}
		f.Anchor, f.Quote = &anchor, code
	}
	f.ID = fingerprint(f.Path, cmp.Or(f.Quote, f.Body))
	return f
}

func fingerprint(path, code string) string {
	sum := sha256.Sum256([]byte(path + "\x00" + strings.Join(strings.Fields(code), " ")))
	return hex.EncodeToString(sum[:6])
}

// maxSpan is twice the lines that a model is asked to quote.
const maxSpan = 10

// Recall returns what known says, by ID, of the finding or of one whose lines
// overlap it: asked again, a model seldom quotes the very same lines.
func (f Finding) Recall(files []diff.File, known map[string]string) string {
	if known[f.ID] != "" || f.Anchor == nil || len(known) == 0 {
		return known[f.ID]
	}
	for _, code := range diff.Overlapping(files, *f.Anchor, maxSpan) {
		// A brace or a blank line is in too many places to stand for one finding.
		if said := known[fingerprint(f.Path, code)]; said != "" && strings.ContainsFunc(code, unicode.IsLetter) {
			return said
		}
	}
	return ""
}

// Resolve returns the changed file that a model means, if only one can be meant.
func Resolve(files []diff.File, name string) string {
	name = strings.Trim(name, " `\"")
	var near []string
	for _, f := range files {
		if f.Path == name {
			return name
		}
		if f.OldPath == name && name != "" || strings.HasSuffix(f.Path, "/"+name) || strings.HasPrefix(name, f.Path+" (") ||
			slices.Contains([]string{"a/", "b/", "./", "/", "=== "}, strings.TrimSuffix(name, f.Path)) {
			near = append(near, f.Path)
		}
	}
	if len(near) == 1 {
		return near[0]
	}
	return name
}

// trimCode removes a Markdown fence, blank lines and trailing space around code, but not its indentation.
func trimCode(code string) string {
	lines := strings.Split(strings.TrimRight(code, " \t\r\n"), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " \t\r")
	}
	if n := len(lines); n > 2 && strings.HasPrefix(lines[0], "```") && lines[n-1] == "```" {
		lines = lines[1 : n-1]
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}
