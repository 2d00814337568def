package markdown

import (
	"regexp"
	"strings"
	"sync"
)

// MaxPerLine is the most quotes and lists that one line may open, and the most links that it may have.
const MaxPerLine = 500

var opening = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[ \t]*(?:>|(?:[-+*]|\d+[.)])[ \t])`) })

// Tangled reports whether a line of source is past [MaxPerLine]. The parser's
// time grows with the square of both counts, so such text is not for parsing.
func Tangled(source string) bool {
	for line := range strings.Lines(source) {
		if strings.Count(line, "](") > MaxPerLine {
			return true
		}
		for depth := 0; opening().MatchString(line); depth++ {
			if depth == MaxPerLine {
				return true
			}
			line = line[len(opening().FindString(line)):]
		}
	}
	return false
}
