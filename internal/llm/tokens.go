package llm

import (
	"sort"
	"unicode/utf8"
)

// Margin is the part of a window to leave free beside the prompt and the
// answer, for the chat template, the schema and a request to repair.
const Margin = 512

// Room returns how many tokens can be added to the request within a window.
func (r Request) Room(window int) int {
	return window - Tokens(r.System) - Tokens(r.Prompt()) - r.MaxTokens - Margin
}

// Tokens estimates how many tokens a model makes of s, erring high. The estimate
// of a text is never more than the sum of its parts'.
func Tokens(s string) int {
	hundredths, before := 0, space
	for i := range len(s) {
		kind := kindOf(s[i])
		hundredths += cost(before, kind)
		before = kind
	}
	return max((hundredths+99)/100, (len(s)+2)/3)
}

// byteKind is the class of a byte by which tokenizers split text.
type byteKind int

const (
	sign byteKind = iota
	lower
	upper
	digit
	space
	// other is a line's end, or part of a character beyond ASCII.
	other
)

func kindOf(b byte) byteKind {
	switch {
	case b >= 'a' && b <= 'z':
		return lower
	case b == ' ' || b == '\t':
		return space
	case b >= 'A' && b <= 'Z':
		return upper
	case b >= '0' && b <= '9':
		return digit
	case b == '\n' || b >= utf8.RuneSelf:
		return other
	}
	return sign
}

// cost is what a byte adds, in hundredths of a token: a whole one unless it
// continues a run. A flat three bytes a token would be less than half the truth
// for a table of constants, since many tokenizers give each digit its own.
func cost(before, kind byteKind) int {
	switch {
	case kind == lower && (before == lower || before == upper):
		return 12
	case kind == space && before == space:
		return 15
	case kind == space:
		return 0
	case kind == digit && before == space:
		return 200
	case kind == upper && before == upper:
		return 45
	case kind == sign && before == sign:
		return 70
	}
	return 100
}

// Clip returns the longest start of s that has at most the given tokens.
func Clip(s string, tokens int) string {
	n := sort.Search(min(len(s), 3*tokens), func(i int) bool { return Tokens(s[:i+1]) > tokens })
	for n > 0 && n < len(s) && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:max(n, 0)]
}
