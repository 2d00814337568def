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

// Tokens estimates from above how many tokens a model makes of s. The estimate
// of a text is never more than the sum of its parts'.
func Tokens(s string) int {
	hundredths := 0
	for i := range len(s) {
		hundredths += cost(s[i])
	}
	return max((hundredths+99)/100, (len(s)+2)/3)
}

// cost is what a byte adds to a text, in hundredths of a token. A flat three
// bytes a token is too few for tables of constants: most tokenizers give each
// digit a token of its own.
func cost(b byte) int {
	switch {
	case b >= 'a' && b <= 'z':
		return 22
	case b == ' ':
		return 20
	case b >= 'A' && b <= 'Z':
		return 55
	case b >= '0' && b <= '9':
		return 125
	case b == '\n':
		return 100
	default:
		return 80
	}
}

// Clip returns the longest start of s that has at most the given tokens.
func Clip(s string, tokens int) string {
	n := sort.Search(min(len(s), 3*tokens), func(i int) bool { return Tokens(s[:i+1]) > tokens })
	for n > 0 && n < len(s) && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:max(n, 0)]
}
