package dashboard_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"

	"gh-prgenie/internal/forge"
	"gh-prgenie/nemoclaw"
	"gh-prgenie/webhookrelay/dashboard"
)

func TestHandlerServesOnlyThePage(t *testing.T) {
	for path, want := range map[string]string{
		"/":                "text/html",
		"/assets/main.js":  "javascript",
		"/assets/base.css": "text/css",
		"/assets/":         "",
		"/assets/none.js":  "",
		"/tsconfig.json":   "",
	} {
		w := httptest.NewRecorder()
		dashboard.Handler().ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
		policy := w.Header().Get("Content-Security-Policy")
		switch {
		case want == "" && w.Code != http.StatusNotFound:
			t.Errorf("%s: status %d, want 404", path, w.Code)
		case want == "":
		case w.Code != http.StatusOK || !strings.Contains(w.Header().Get("Content-Type"), want):
			t.Errorf("%s: status %d, header %v, want %s", path, w.Code, w.Header(), want)
		case !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe"):
			t.Errorf("%s: the policy is %q", path, policy)
		}
	}
}

func render(text string) string {
	return strings.TrimSpace(dashboard.Writes([]nemoclaw.Post{{Body: text}})[0].HTML)
}

var renderings = map[string]string{
	"**bold** and `<b>`":                            "<p><strong>bold</strong> and <code>&lt;b&gt;</code></p>",
	"&lt;img src=x>":                                "<p>&lt;img src=x&gt;</p>",
	"<!-- marker -->\n" + nemoclaw.Disclosure:       "<p>" + nemoclaw.Disclosure + "</p>",
	"[a](https://example.org)":                      `<p><a href="https://example.org" rel="noreferrer noopener" target="_blank">a</a></p>`,
	"[a](javascript:alert(1)) [b](#token=x)":        "<p>a b</p>",
	"![a](https://example.org/a.png)":               "<p></p>",
	"<script>alert(1)</script>":                     "",
	`<p id="token" class="primary" onclick=a>x</p>`: "<p>x</p>",
	"<form><button>Approve</button></form>":         "Approve",
	"- [x] done":                                    "<ul>\n" + `<li><input checked="" disabled="" type="checkbox"> done</li>` + "\n</ul>",
	"```suggestion\na < b\n```":                     `<pre><code class="language-suggestion">a &lt; b` + "\n</code></pre>",
}

func TestRender(t *testing.T) {
	for text, want := range renderings {
		if got := render(text); got != want {
			t.Errorf("render(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzRender(f *testing.F) {
	for text := range renderings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		page, err := html.Parse(strings.NewReader(render(text)))
		if err != nil {
			t.Skip("nested more deeply than the parser allows")
		}
		for node := range page.Descendants() {
			if node.Type == html.ElementNode && slices.Contains([]string{"script", "style", "img", "svg", "iframe", "form", "button"}, node.Data) {
				t.Errorf("%q gives a %s", text, node.Data)
			}
			for _, a := range node.Attr {
				web := a.Key == "href" && strings.HasPrefix(a.Val, "http")
				if !web && !slices.Contains([]string{"rel", "target", "start", "class", "type", "checked", "disabled"}, a.Key) {
					t.Errorf("%q gives %s=%q", text, a.Key, a.Val)
				}
			}
		}
	})
}

func TestWritesShowAllThatIsSent(t *testing.T) {
	anchor := forge.Anchor{Path: "a.go", Line: 3}
	posts := []nemoclaw.Post{
		{Kind: nemoclaw.KindReview, Allowed: true, Body: "Opening", Comments: []forge.InlineComment{{Anchor: anchor, Body: "*Why?*"}}},
		{Kind: nemoclaw.KindCommit, Text: "Entry", Reason: "forbidden", Body: "Message"},
	}
	want := []dashboard.Write{
		{Pending: true, Allowed: true, HTML: "<p>Opening</p>\n", Inline: []dashboard.Comment{{Anchor: anchor, HTML: "<p><em>Why?</em></p>\n"}}},
		{Reason: "forbidden", HTML: "<p>Message</p>\n<p>Entry</p>\n", Inline: []dashboard.Comment{}},
	}
	for i, post := range posts {
		want[i].Kind, want[i].Summary, want[i].Raw = post.Kind, post.Summary(), post.Raw()
	}
	if diff := cmp.Diff(want, dashboard.Writes(posts)); diff != "" {
		t.Error(diff)
	}
}
