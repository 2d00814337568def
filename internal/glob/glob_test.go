package glob

import (
	"strings"
	"testing"
)

func TestMatch(t *testing.T) {
	for _, tt := range []struct {
		patterns, path string
		want           bool
	}{
		{"", "a.go", false},
		{"auth/", "src/auth/x.go", true},
		{"auth/", "oauth/x.go", false},
		{"auth/", "auth", false},
		{"/docs", "docs/a.md", true},
		{"/docs", "src/docs/a.md", false},
		{"*.sql", "db/up.sql", true},
		{"a/*.go", "a/b/c.go", false},
		{"a/**/*.go", "a/b/c.go", true},
		{"*.go !main.go", "cmd/main.go", false},
		{"[ *.go", "a.go", true},
		{"ключ/", "src/ключ/a.go", true},
	} {
		if got := New(strings.Fields(tt.patterns)).Match(tt.path); got != tt.want {
			t.Errorf("%q matching %q = %v, want %v", tt.patterns, tt.path, got, tt.want)
		}
	}
}
