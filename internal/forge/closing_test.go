package forge

import (
	"slices"
	"testing"
)

func TestClosing(t *testing.T) {
	for body, want := range map[string][]int{
		"Fixes #1, closes #22\r\nRESOLVED: #3 and fix #1": {1, 22, 3},
		"See #4, prefix #5, fixes other/repo#6":           nil,
		"Fixes #0, fixes #7a, fixes #12345678901":         nil,
	} {
		if got := Closing(body); !slices.Equal(got, want) {
			t.Errorf("Closing(%q) = %v, want %v", body, got, want)
		}
	}
}
