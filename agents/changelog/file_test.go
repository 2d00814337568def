package changelog_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"gh-prgenie/agents/changelog"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/sample"
)

func add(text, section string) string {
	log := changelog.Parse(text)
	return log.With(changelog.Entry(changelog.Result{Items: []string{"NEW"}}, log, forge.Pull{}, config.Changelog{}), section)
}

func TestTheEntryFindsItsPlace(t *testing.T) {
	for name, c := range map[string]struct{ before, section, after string }{
		"no file": {"", "", "# Changelog\n\n## Unreleased\n\n- NEW\n"},
		"its section": {
			"# Log\n\n## [Unreleased]\n\n### Added\n\n* a\n\n### Fixed\n\n* b\n", "Fixed",
			"# Log\n\n## [Unreleased]\n\n### Added\n\n* a\n\n### Fixed\n\n* NEW\n* b\n",
		},
		"a section that only a release has": {
			"## Unreleased\n\n### Added\n- a\n\n## 1.0\n\n### Fixed\n- b\n", "Fixed",
			"## Unreleased\n\n### Added\n- a\n\n### Fixed\n- NEW\n\n## 1.0\n\n### Fixed\n- b\n",
		},
		"never into a release": {
			"# Log\n\n## [1.0.0] - 2026-01-01\n\n### Fixed\n\n- b\n", "Added",
			"# Log\n\n## [Unreleased]\n\n### Added\n\n- NEW\n\n## [1.0.0] - 2026-01-01\n\n### Fixed\n\n- b\n",
		},
		"an empty heading": {"## UNRELEASED\n\n## 1.0\n\n- b\n", "", "## UNRELEASED\n\n- NEW\n\n## 1.0\n\n- b\n"},
		"above the links": {
			"## [Unreleased]\n\n### Added\n\n- a\n\n[Unreleased]: https://example.com\n", "Fixed",
			"## [Unreleased]\n\n### Added\n\n- a\n\n### Fixed\n\n- NEW\n\n[Unreleased]: https://example.com\n",
		},
		"underlined": {"News\n====\n\n2.1\n---\n\n*   b\n", "", "News\n====\n\nUnreleased\n----------\n\n*   NEW\n\n2.1\n---\n\n*   b\n"},
		"a template in a comment": {
			"<!--\n## Unreleased\n+ how\n-->\n## Next\n- a\n", "", "<!--\n## Unreleased\n+ how\n-->\n## Next\n- NEW\n- a\n",
		},
		"a bare list":      {"# Log\n\n- a\n", "", "# Log\n\n- NEW\n- a\n"},
		"no final newline": {"# Log", "", "# Log\n\n- NEW\n"},
	} {
		t.Run(name, func(t *testing.T) {
			if d := cmp.Diff(c.after, add(c.before, c.section)); d != "" {
				t.Error(d)
			}
			windows := func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }
			if d := cmp.Diff(windows(c.after), add(windows(c.before), c.section)); d != "" && strings.Contains(c.before, "\n") {
				t.Error("with CRLF and a BOM:", d)
			}
		})
	}
}

func TestLinksNeedsTheWholeNumber(t *testing.T) {
	log := changelog.Parse("- a ([#12](https://example.com/pull/12))\n")
	if !log.Links("https://example.com/pull/12") || log.Links("https://example.com/pull/1") {
		t.Error("only pull request 12 is linked")
	}
}

// checkInsertion fails unless the entry is added once and the text survives whole around it.
func checkInsertion(t interface{ Fatalf(string, ...any) }, before string) {
	after := add(before, "Fixed")
	kept := 0
	for kept < len(before) && before[kept] == after[kept] {
		kept++
	}
	if !strings.HasSuffix(after, before[kept:]) || !strings.Contains(after, "NEW") {
		t.Fatalf("%q became %q", before, after)
	}
}

func TestAnEntryOnlyEverAdds(t *testing.T) {
	line := rapid.SampledFrom([]string{"", "# Log", "## Unreleased", "## 1.0", "### Fixed", "### Added", "- a", "---", "===", "Next", "```", "[a]: b", "[1.0]: b", "<!--", "text\r"})
	sample.Check(t, func(t *rapid.T) { checkInsertion(t, strings.Join(rapid.SliceOf(line).Draw(t, "lines"), "\n")) })
}

func FuzzWith(f *testing.F) {
	f.Add("\uFEFF# Log\r\n\r\n## Unreleased\r\n### Added\r\n- a\r\n\r\n1.0\r\n---")
	f.Fuzz(func(t *testing.T, text string) { checkInsertion(t, text) })
}
