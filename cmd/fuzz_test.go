package cmd

import (
	"strings"
	"testing"
)

func FuzzParseLines(f *testing.F) {
	for _, text := range []string{"a.go", "a.go:3", "c:/a b.go:10-20", "a:0", "a:5-2", ":7"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		at, err := parseLines(text)
		isRange := at.StartLine != 0
		if err == nil && (!strings.HasPrefix(text, at.Path) || at.Line < 0 || isRange && (at.StartLine < 1 || at.StartLine >= at.Line)) {
			t.Errorf("%q gave %+v", text, at)
		}
	})
}
