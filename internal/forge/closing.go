package forge

import (
	"regexp"
	"slices"
	"strconv"
)

// Closing returns the numbers that a description closes with a keyword, as in
// "Fixes #12". It fills [Pull.Closes] on a forge that does not report them.
func Closing(body string) []int {
	var numbers []int
	for _, match := range closingKeyword.FindAllStringSubmatch(body, -1) {
		if number, _ := strconv.Atoi(match[1]); !slices.Contains(numbers, number) {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

var closingKeyword = regexp.MustCompile(`(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?[ \t]+#([1-9]\d{0,8})\b`)
