package nemoclaw

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"gh-prgenie/internal/forge/sample"
)

const heldSecret = "sample-secret-0123"

func testCleaner() cleaner {
	c := newCleaner([]string{heldSecret, "none", "-----BEGIN KEY-----\nfirstline\nsecondline\n-----END KEY-----"})
	c.mentions = []string{"Lin"}
	return c
}

func TestCleanDefuses(t *testing.T) {
	// "·" stands for the zero-width space.
	for in, want := range map[string]string{
		"cc @ada, _@org/team_ and @lin.":      "cc @·ada, _@·org/team_ and @lin.",
		"@lin-x @lin/team @lin&#97;":          "@·lin-x @·lin/team @·lina",
		`&#64;ada &commat;ada \@ada`:          `@·ada @·ada \@·ada`,
		"https://example.org/@scope/x":        "https://example.org/%40scope/x",
		"<div>\n`@ada`":                       "&lt;div>\n`@·ada`",
		"|a|b|\n|-|-|\n|`x|@ada`|":            "|a|b|\n|-|-|\n|`x|@·ada`|",
		"Fixes #1, **closes**: a/b#2":         "F·ixes #1, **c·loses**: a/b#2",
		"fix https://h.test/a/b/issues/3":     "f·ix https://h.test/a/b/issues/3",
		"&#70;ixed&nbsp;GH-4":                 "F·ixed&nbsp;GH-4",
		"/lgtm\n  /approve\r/hold\nbors r+":   "·/lgtm\n  ·/approve\n·/hold\n·bors r+",
		"```\n/lgtm\n\tx\n```":                " ```\n /lgtm\n \tx\n```",
		"![x](https://h.test/p.png)":          "!·[x](https://h.test/p.png)",
		`a <img src="https://h.test/p">`:      `a &lt;img src="https://h.test/p">`,
		`<b style="display:none">x</b>`:       `&lt;b style="display:none">x&lt;/b>`,
		"```mermaid\nA@{ img: \"u\" }\n```":   "```text\nA@{ img: \"u\" }\n```",
		"<!-- prgenie:triage -->":             "&lt;!-- prgenie:triage -->",
		"text <!-- open":                      "text &lt;!-- open",
		"<details>\n\nhidden":                 "&lt;details>\n\nhidden",
		"@<table>ada</table>":                 "@·<table>ada</table>",
		"fi<td></td>xes #1":                   "fi&lt;td>&lt;/td>xes #1",
		"<details>\n\n|a|\n|-|\n|</details>|": "&lt;details>\n\n|a|\n|-|\n|&lt;/details>|",
		"</details>":                          "&lt;/details>",
		"````go\ncode\n```":                   "````go\ncode\n```\n````",
		`Vec<T> and \<T>`:                     "Vec&lt;T> and &lt;T>",
		"`" + heldSecret + "` secondline":     "`[redacted]` [redacted]",
		"sample-&#115;ecret-0123":             "[redacted]",
		"\x1b[2J\u202e":                       "␛[2J�",
	} {
		if got := strings.ReplaceAll(testCleaner().clean(in), breaker, "·"); got != want {
			t.Errorf("clean(%q)\n got %q\nwant %q", in, got, want)
		}
	}
}

func TestCleanLeavesAlone(t *testing.T) {
	for _, text := range []string{
		"Write to dev@example.org about #12: none of a < b && c > d. It fixes the bug; prefixes #1.",
		"Use `@Override`, `vec![1]` and ``<img> ` fixes #1``.",
		"```suggestion\n\t@cache // fixes #1 <!-- ![x](y) &#64;\n// comment\n/usr/bin/env\n```",
		"```mermaid\nflowchart LR\n  A[\"a<br>b\"] --> B\n```",
		"<details open><summary><b>Files</b></summary>\n\n| a | b |\n|---|---|\n| <code>a\\|b</code> | <details><summary>s</summary>y<br>z</details> |\n\n</details>",
		`<table><tr><td align="right"><a href="https://example.org/a?b=1">x</a></td></tr></table>`,
		"[text](https://example.org) <https://example.org> &lt;b&gt;\n\n- [ ] item\n\n> [!NOTE]\n> 日本語",
	} {
		if got := testCleaner().clean(text); got != text {
			t.Errorf("clean changed %q\n           to %q", text, got)
		}
	}
}

func TestIndentedCommandRendersAsTheSameCode(t *testing.T) {
	const block = "```suggestion\n/build\n\ttabbed\n\n  spaced\n```"
	if got, want := toHTML(testCleaner().clean(block)), toHTML(block); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFitClosesWhatItCuts(t *testing.T) {
	text := "<details><summary>s</summary>\n\n```\n" + strings.Repeat("語", 1000) + "\n```\n\n</details>"
	got := testCleaner().fit(text, 500)
	if len(got) > 500 || !utf8.ValidString(got) || !strings.HasSuffix(got, "語\n```\n\n"+shortened) || fault(got) != "" {
		t.Errorf("got %d bytes: %q", len(got), got)
	}
}

func toHTML(text string) string {
	var out bytes.Buffer
	md := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldhtml.WithUnsafe()))
	if err := md.Convert([]byte(text), &out); err != nil {
		return err.Error()
	}
	return out.String()
}

var (
	liveWords   = regexp.MustCompile(`(?i)(^|[^a-z0-9])(@[a-km-z]|(fixes|closes):?\s+#\d)`)
	liveCommand = regexp.MustCompile(`(?m)^/lgtm( |$)`)
)

// fault reads text as a browser would, with a last line after it, and names the
// first thing in it that cleaning should have stopped.
func fault(text string) string {
	if strings.Contains(text, heldSecret) || liveCommand.MatchString(text) {
		return "a secret or a command"
	}
	page, err := html.Parse(strings.NewReader(toHTML(text + "\n\nLAST")))
	if err != nil {
		return err.Error()
	}
	last := false
	for node := range page.Descendants() {
		var within []string
		for up := range node.Ancestors() {
			within = append(within, up.Data)
		}
		isText := node.Type == html.TextNode
		switch {
		case node.Type == html.CommentNode, !isText && (node.Data == "img" || node.Data == "script"):
			return "hidden or loading markup"
		case isText && !slices.Contains(within, "code") && liveWords.MatchString(node.Data):
			return fmt.Sprintf("live words in %q", node.Data)
		case isText && node.Data == "LAST":
			last = !slices.Contains(within, "details") && !slices.Contains(within, "pre")
		}
	}
	if !last {
		return "a swallowed last line"
	}
	return ""
}

func checkClean(t interface{ Fatalf(string, ...any) }, text string) {
	c := testCleaner()
	c.mentions = nil
	once := c.clean(text)
	if twice := c.clean(once); twice != once {
		t.Fatalf("%q is cleaned to %q, and then to %q", text, once, twice)
	}
	if found := fault(once); found != "" {
		t.Fatalf("%q is cleaned to %q, which has %s", text, once, found)
	}
	if line := c.line(text); c.line(line) != line || liveWords.MatchString(line) {
		t.Fatalf("%q becomes the line %q", text, line)
	}
}

func TestCleanProperties(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"@ada", "@", "ada", "&#64;", "&#97;", "&", "fixes", "closes", " #1", "/lgtm", "![x](https://h.test/p)", "!", "[", "]", "](u)",
		"<img src=u>", "<", ">", "<!--", "-->", "<details>", "</details>", "<table>", "</table>", "<td>", "</td>", "<pre>", "</pre>",
		"<b>", "</b>", "<script>", "`", "``", "```", "~~~", "\n", "\n", "\n\n", "\r", " ", "    ", "\t", "> ", "- ", "\\", "*", "_",
		"|a|b|\n|-|-|\n", "|", "https://h.test/", "[r]: u \"", "\"", heldSecret,
	})
	sample.Check(t, func(t *rapid.T) { checkClean(t, strings.Join(rapid.SliceOfN(pieces, 1, 24).Draw(t, "pieces"), "")) })
}

func FuzzClean(f *testing.F) {
	f.Add("<details>\n\n```\n/lgtm\n@ada fixes #1 ![x](u) <!--")
	f.Add("|a|\n|-|\n|`@ada` &#64;ada <b>x</b>|")
	f.Fuzz(func(t *testing.T, text string) { checkClean(t, text) })
}

func BenchmarkClean(b *testing.B) {
	for name, piece := range map[string]string{
		"review": "A remark on `code` for @ada.\n\n```go\nx := 1\n```\n\n", "quotes": ">", "brackets": "[a](",
		"tags": "<b>", "keywords": "fix<", "commands": "```\n/a\n```\n",
	} {
		b.Run(name, func(b *testing.B) {
			text := strings.Repeat(piece, maxBody/len(piece))
			for b.Loop() {
				testCleaner().fit(text, maxBody)
			}
		})
	}
}
