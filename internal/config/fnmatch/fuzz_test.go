package fnmatch_test

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"gh-prgenie/internal/config/fnmatch"
)

func FuzzExpression(f *testing.F) {
	f.Add("**/a+(b)?.*")
	f.Add("[!a-c]x[")
	f.Fuzz(func(t *testing.T, pattern string) {
		re, err := regexp.Compile(fnmatch.Expression(pattern))
		// Only a set can be malformed, or fail to match its own text.
		if utf8.ValidString(pattern) && !strings.Contains(pattern, "]") && (err != nil || !re.MatchString(pattern)) {
			t.Errorf("%q gave %v, %v", pattern, re, err)
		}
	})
}
