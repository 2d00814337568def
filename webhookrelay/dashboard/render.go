package dashboard

import (
	"bytes"
	"html"
	"regexp"
	"sync"

	"github.com/microcosm-cc/bluemonday"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markup "github.com/yuin/goldmark/renderer/html"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/markdown"
	"gh-prgenie/nemoclaw"
)

// Write is one post as the page shows it. Only the HTML fields are markup.
type Write struct {
	Kind    nemoclaw.Kind `json:"kind"`
	Summary string        `json:"summary"`
	// Pending reports that approving the draft makes this write.
	Pending bool      `json:"pending"`
	Allowed bool      `json:"allowed"`
	Reason  string    `json:"reason"`
	HTML    string    `json:"html"`
	Inline  []Comment `json:"inline"`
	// Raw is all the text as the forge gets it.
	Raw string `json:"raw"`
}

// Comment is a review's comment on some lines.
type Comment struct {
	forge.Anchor
	HTML string `json:"html"`
}

// Writes renders posts for the page.
func Writes(posts []nemoclaw.Post) []Write {
	writes := make([]Write, len(posts))
	for i, post := range posts {
		text := post.Body
		if post.Kind == nemoclaw.KindCommit {
			text += "\n\n" + post.Text
		}
		writes[i] = Write{
			Kind: post.Kind, Summary: post.Summary(), Pending: post.Pending(), Allowed: post.Allowed, Reason: post.Reason,
			HTML: render(text), Inline: []Comment{}, Raw: post.Raw(),
		}
		for _, comment := range post.Comments {
			writes[i].Inline = append(writes[i].Inline, Comment{Anchor: comment.Anchor, HTML: render(comment.Body)})
		}
	}
	return writes
}

// render turns Markdown into HTML that is safe in the page. The gate has made
// text of a model's tags by now, but a description also holds its author's.
func render(text string) string {
	var page bytes.Buffer
	if markdown.Tangled(text) || converter().Convert([]byte(text), &page) != nil {
		return html.EscapeString(text)
	}
	return sanitizer().Sanitize(page.String())
}

var converter = sync.OnceValue(func() goldmark.Markdown {
	return goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(markup.WithUnsafe(), markup.WithHardWraps()))
})

// sanitizer allows nothing that loads, runs, or could pass for one of the page's own controls.
var sanitizer = sync.OnceValue(func() *bluemonday.Policy {
	p := bluemonday.NewPolicy()
	p.AllowElements("h1", "h2", "h3", "h4", "h5", "h6", "p", "br", "hr", "blockquote", "ul", "ol", "li", "details", "summary",
		"table", "thead", "tbody", "tr", "th", "td", "pre", "code", "b", "strong", "i", "em", "del", "sub", "sup")
	p.AllowAttrs("start").Matching(bluemonday.Integer).OnElements("ol")
	p.AllowAttrs("class").Matching(regexp.MustCompile(`^language-suggestion$`)).OnElements("code")
	p.AllowAttrs("type").Matching(regexp.MustCompile(`^checkbox$`)).OnElements("input")
	p.AllowAttrs("checked", "disabled").OnElements("input")
	p.AllowAttrs("href").OnElements("a")
	return p.AllowURLSchemes("http", "https").RequireNoReferrerOnLinks(true).AddTargetBlankToFullyQualifiedLinks(true)
})
