package codeowners_test

import (
	"strings"
	"testing"

	"gh-prgenie/internal/codeowners"
)

func TestOwnersOfUnusualPaths(t *testing.T) {
	owners := codeowners.Parse(codeowners.Source{Text: "* @all\n/café/ @fr\n文档/*.md @zh # 注\n  app/[id]/ @web\nmy\\ été/ @spaced\nc++/ @cpp\n!x @nobody\ndocs/* @top\n"})
	for path, want := range map[string]string{
		"café/a.go": "fr", "cafe/a.go": "all", "文档/a.md": "zh", "app/[id]/page.js": "web", "app/i/page.js": "all",
		"my été/a": "spaced", "src/c++/a.cc": "cpp", "x": "all", "docs/a.md": "top", "docs/deep/a.md": "all",
	} {
		if got := strings.Join(owners.Of([]string{path}), " "); got != want {
			t.Errorf("%s is owned by %q, want %q", path, got, want)
		}
	}
}

func TestUsersComeFromValidLinesOnly(t *testing.T) {
	owners := codeowners.Parse(codeowners.Source{Text: "\ufeff* @ada @acme/net a@example.com # not @lin\r\nAsk @eve before you edit this\n/net/ @bob\n"})
	if got := strings.Join(owners.Users(), " "); got != "ada bob" {
		t.Errorf("the users are %q, want ada and bob", got)
	}
}

func TestEveryMatchingRegexpCounts(t *testing.T) {
	owners := codeowners.Parse(codeowners.Source{Regexps: true, Text: `.*\\.go @go # the code
!docs/.* @acme/core
my\ notes/\#.* @notes
( @invalid
README @readme
.*
`})
	for path, want := range map[string]string{
		"net/a.go": "acme/core go", "docs/a.go": "go", "docs/ago": "", "my notes/#1": "notes acme/core", "README.md": "acme/core",
	} {
		if got := strings.Join(owners.Of([]string{path}), " "); got != want {
			t.Errorf("%s is owned by %q, want %q", path, got, want)
		}
	}
}
