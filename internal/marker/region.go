package marker

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The sections of a description that an author can place with a slot, such as
// "prgenie:summary" or "pr_agent:summary".
const (
	Type        = "type"
	Summary     = "summary"
	Walkthrough = "walkthrough"
	Diagram     = "diagram"
)

const (
	disclosureName = "disclosure"
	gap            = "\n\n"
)

// Section is one generated part of a description.
type Section struct {
	// Name is [Type], [Summary], [Walkthrough], [Diagram] or another lower-case word.
	Name string `json:"name"`
	// Heading, if any, goes above a section that has no slot. An author who
	// places a slot writes their own.
	Heading string `json:"heading,omitempty"`
	Text    string `json:"text"`
}

var regionStart = regexp.MustCompile(`<!-- prgenie-begin:([a-z]+)(?: slot=(pr_agent|prgenie))? sum=([0-9a-f]{12}) -->`)

// AuthorText returns a description as its author wrote it: generated regions
// are gone, and the slots that they filled are back.
func AuthorText(body string) string {
	text, _ := restore(body, false)
	return text
}

// Slots returns the names of the sections that the author has placed, filled
// or not, each once. A slot in code or in an HTML comment does not count.
func Slots(body string) []string {
	var names []string
	for _, s := range findSlots(AuthorText(body)) {
		if !slices.Contains(names, s.name) {
			names = append(names, s.name)
		}
	}
	return names
}

// Fill returns body with the sections in regions that a later Fill refreshes.
// A section goes where its slot is and otherwise, unless slotsOnly is set, at
// the end. The disclosure follows if anything was generated. The author's text
// is kept byte for byte, and so is a region that a person has edited.
func Fill(body string, sections []Section, slotsOnly bool, disclosure string) string {
	text, edited := restore(body, true)
	placed := slices.Clone(edited)
	var filled strings.Builder
	done := 0
	for _, slot := range findSlots(text) {
		i := slices.IndexFunc(sections, func(s Section) bool { return s.Name == slot.name })
		if i < 0 || sections[i].Text == "" {
			continue
		}
		filled.WriteString(text[done:slot.start] + region(slot.name, slot.prefix, sections[i].Text))
		done, placed = slot.stop, append(placed, slot.name)
	}
	text = filled.String() + text[done:]

	var rest []string
	for _, s := range sections {
		if slotsOnly || s.Text == "" || slices.Contains(placed, s.Name) {
			continue
		}
		if s.Heading != "" {
			s.Text = "### " + s.Heading + gap + s.Text
		}
		rest = append(rest, region(s.Name, "", s.Text))
	}
	if len(placed)+len(rest) == 0 {
		return text
	}
	generated := strings.Join(append(rest, region(disclosureName, "", disclosure)), gap)
	switch {
	case text == "":
		return generated
	case swallowsWhatFollows(text):
		return generated + gap + text
	}
	return text + gap + generated
}

// region wraps text. The end marker repeats a hash of the text, so the text
// cannot end its own region, and an edit to it shows.
func region(name, slotPrefix, text string) string {
	if slotPrefix != "" {
		name += " slot=" + slotPrefix
	}
	sum := checksum(text)
	return fmt.Sprintf("<!-- prgenie-begin:%s sum=%s -->%s%s%s%s", name, sum, gap, text, gap, regionEnd(sum))
}

func regionEnd(sum string) string { return "<!-- prgenie-end:" + sum + " -->" }

// checksum ignores white space, which a forge's editor rewrites.
func checksum(text string) string {
	sum := sha256.Sum256([]byte(strings.Join(strings.Fields(text), " ")))
	return hex.EncodeToString(sum[:6])
}

// restore undoes Fill. With keepEdited it leaves the regions that a person has
// edited, and returns their names. A region that lost its end is the author's.
func restore(body string, keepEdited bool) (text string, edited []string) {
	for {
		at := regionStart.FindStringSubmatchIndex(body)
		if at == nil {
			return text + body, edited
		}
		name, sum := body[at[2]:at[3]], body[at[6]:at[7]]
		before := body[:at[0]]
		inner, after, closed := strings.Cut(body[at[1]:], regionEnd(sum))
		switch {
		case !closed, strings.Contains(inner, "sum="+sum): // the end is that of a later region with the same text
			before, after = body[:at[1]], body[at[1]:]
		case keepEdited && checksum(inner) != sum:
			before = body[:len(body)-len(after)]
			edited = append(edited, name)
		case at[4] >= 0:
			before += body[at[4]:at[5]] + ":" + name
		case text == "" && before == "":
			after = trimGap(after, strings.CutPrefix)
		default:
			before = trimGap(before, strings.CutSuffix)
		}
		text, body = text+before, after
	}
}

// trimGap removes the empty line that Fill put beside a region.
func trimGap(s string, cut func(s, gap string) (string, bool)) string {
	if rest, ok := cut(s, gap); ok {
		return rest
	}
	rest, _ := cut(s, "\r\n\r\n")
	return rest
}
