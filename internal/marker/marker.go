// Package marker writes and reads the hidden comments by which PRGenie knows
// its own posts, and the generated regions of a pull request's description.
//
// Anyone can type a marker, so callers also look at who wrote the post.
package marker

import (
	"regexp"
	"strings"
)

// Marker is the hidden comment that opens each of PRGenie's posts.
type Marker struct {
	// Key is the stable name of the post, such as "triage".
	Key string
	// Head is the commit that the post was made for, if any.
	Head string
	// Findings are the fingerprints of the findings in the post.
	Findings []string
}

const name = `[\w.:-]+`

var (
	wholeName = regexp.MustCompile(`^` + name + `$`)
	opening   = regexp.MustCompile(`^<!-- prgenie:(` + name + `)(?: head=(` + name + `))?(?: findings=([\w.:,-]+))? -->`)
)

// ValidName reports whether s can be a marker's key, head or fingerprint:
// ASCII letters, digits and "_.:-".
func ValidName(s string) bool { return wholeName.MatchString(s) }

// String returns the marker as it stands at the very start of a post.
func (m Marker) String() string {
	s := "<!-- prgenie:" + m.Key
	if m.Head != "" {
		s += " head=" + m.Head
	}
	if len(m.Findings) > 0 {
		s += " findings=" + strings.Join(m.Findings, ",")
	}
	return s + " -->"
}

// Has reports whether body opens with a marker. One further down, as in a
// quotation, does not count.
func Has(body string) bool { return opening.MatchString(body) }

// Parse returns the marker that body opens with.
func Parse(body string) (Marker, bool) {
	match := opening.FindStringSubmatch(body)
	if match == nil {
		return Marker{}, false
	}
	m := Marker{Key: match[1], Head: match[2]}
	if match[3] != "" {
		m.Findings = strings.Split(match[3], ",")
	}
	return m, true
}

// Strip returns body without the marker that it opens with.
func Strip(body string) string {
	if at := opening.FindStringIndex(body); at != nil {
		return strings.TrimLeft(body[at[1]:], "\r\n")
	}
	return body
}
