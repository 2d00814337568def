package fnmatch_test

import (
	"regexp"
	"testing"

	"gh-prgenie/internal/config/fnmatch"
)

func TestExpression(t *testing.T) {
	for _, tc := range []struct {
		glob, path string
		want       bool
	}{
		{"*.md", "docs/deep/a.md", true},
		{"*.md", "a.mdx", false},
		{"go.sum", "go.sum", true},
		{"go.sum", "sub/go.sum", false},
		{"go.sum", "goxsum", false},
		{"vendor/**", "vendor/a/b.go", true},
		{"vendor/**", "x/vendor/b.go", false},
		{"**/gen/**", "gen/a.go", true},
		{"**/gen/**", "x/y/gen/a.go", true},
		{"**/gen/**", "oxygen/a.go", false},
		{"v?.txt", "vé.txt", true},
		{"v[0-9].txt", "v7.txt", true},
		{"v[!0-9].txt", "v7.txt", false},
		{"v[^a].txt", "vb.txt", false},
		{"a[b", "a[b", true},
	} {
		if got := regexp.MustCompile(fnmatch.Expression(tc.glob)).MatchString(tc.path); got != tc.want {
			t.Errorf("%q on %q = %t, want %t", tc.glob, tc.path, got, tc.want)
		}
	}
}
