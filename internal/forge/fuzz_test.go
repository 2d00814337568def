package forge_test

import (
	"fmt"
	"strings"
	"testing"

	"gh-prgenie/internal/forge"
)

func FuzzClosing(f *testing.F) {
	f.Add("Fixes #1, closes: #22 and resolved #1; see #3, fix #99999999999")
	f.Fuzz(func(t *testing.T, body string) {
		seen := map[int]bool{}
		for _, number := range forge.Closing(body) {
			if number < 1 || seen[number] || !strings.Contains(body, fmt.Sprint("#", number)) {
				t.Errorf("%q closes %d", body, number)
			}
			seen[number] = true
		}
	})
}
