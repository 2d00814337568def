package nemoclaw

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/marker"
)

// Disclosure is the visible line of every post. It stands above the text, where
// nothing in the text can hide it.
const Disclosure = "<sub>🤖 PRGenie · AI-assisted</sub>"

const (
	// maxBody stays clear of the 65,536 characters that forges accept.
	maxBody       = 60_000
	maxCheckTitle = 140
	// checkSuffix has no robot because a commit status refuses emoji.
	checkSuffix = " · AI-assisted"
)

// Preview gives a proposal its final form and checks it against the facts. It
// uses neither the network nor the store: [Gate.Merge] and [Gate.Save] add what
// the person did before.
func (g *Gate) Preview(p Proposal, f Facts) Draft {
	d := Draft{
		ID: DraftID(p.Ref, p.Tool), Ref: p.Ref, Tool: p.Tool, Title: p.Title, HeadSHA: p.HeadSHA,
		Posts: slices.Clone(p.Posts), Basis: newBasis(f, p.Posts),
	}
	for i := range d.Posts {
		post := &d.Posts[i]
		post.Key = markerName(cmp.Or(post.Key, p.Tool))
		post.ProposedLabels = post.Labels
		if post.Kind == KindReply && (!f.Capabilities.Replies || post.ReplyTo == 0) {
			post.Kind, post.ReplyTo, post.Once = KindComment, 0, true
		}
		if post.Kind == KindDescription {
			post.Description.MadeOn = cmp.Or(post.Description.MadeOn, d.Basis.Title)
			post.Text = joinSections(post.Description.Sections)
		}
		post.Origin = post.origin()
	}
	return g.render(d)
}

// render works out everything in a draft that follows from its sources and its
// basis. Previews, edits and the last check before sending all go through it.
func (g *Gate) render(d Draft) Draft {
	r := renderer{cleaner: newCleaner(g.deps.Secrets()), Basis: d.Basis, tool: d.Tool, head: d.HeadSHA}
	d.Posts = slices.Clone(d.Posts)
	for i, p := range d.Posts {
		if p.Progress != Sent {
			d.Posts[i] = r.post(p)
		}
	}
	d.Stale = d.HeadSHA != "" && r.HeadSHA != "" && d.HeadSHA != r.HeadSHA
	d.Edited = slices.ContainsFunc(d.Posts, Post.personal)
	d.Hash = d.hash()
	d.UpdatedAt = g.deps.Now()
	return d
}

// renderer gives the posts of one draft their final form.
type renderer struct {
	cleaner
	Basis
	tool string
	// head is the commit that the draft was made for.
	head string
}

func (r renderer) post(p Post) Post {
	p.Payload = Payload{Title: p.Title, Labels: []string{}, Comments: []forge.InlineComment{}}
	p.Allowed, p.Reason, p.Unchanged, p.CommentID = true, "", false, 0
	p.Text = r.redact(p.Text)
	r.mentions = p.Mentions
	if p.Superseded {
		p.note("your edit is kept in place of a newer text: drop the draft to get that")
	}

	switch p.Kind {
	case KindComment, KindReply:
		r.comment(&p)
	case KindLabels:
		r.labels(&p)
	case KindReview:
		r.review(&p)
	case KindCheck:
		r.check(&p)
	case KindDescription:
		r.description(&p)
	case KindCommit:
		r.commit(&p)
	default:
		p.refuse(fmt.Sprintf("PRGenie makes no write of the kind %q", p.Kind))
	}

	switch {
	case r.PolicyError != "":
		p.refuse("the policy cannot be read: " + r.PolicyError)
	case slices.Contains(r.Forbidden, p.Kind.action()):
		p.refuse(fmt.Sprintf("the policy forbids %s", p.Kind.action()))
	}
	return p
}

// sign returns the body of a post: the marker, the disclosure, and as much of
// the cleaned text as fits.
func (r renderer) sign(m marker.Marker, text string) string {
	top := m.String() + "\n\n" + Disclosure
	return paragraphs(top, r.fit(text, maxBody-len(top)-len("\n\n")))
}

func (r renderer) comment(p *Post) {
	p.Body = r.sign(marker.Marker{Key: p.Key, Head: markerName(r.head)}, p.Text)

	earlier := r.earlier(*p)
	for _, e := range earlier {
		if e.Own {
			p.CommentID = e.ID
		}
	}
	_, posted := r.find(*p)
	switch {
	case strings.TrimSpace(p.Text) == "":
		p.skip("there is nothing to say")
	case posted, len(earlier) > 0 && (p.Once || p.Kind == KindReply), p.Once && slices.Contains(r.Once, p.Key):
		p.skip("already posted")
	case p.CommentID == 0 && slices.ContainsFunc(earlier, r.isForHead):
		p.skip("already posted under another account")
	}
}

func (r renderer) isForHead(e Earlier) bool { return e.Head == markerName(r.head) }

func (r renderer) check(p *Post) {
	title := r.line(strings.Map(withoutEmoji, strings.TrimSuffix(p.Title, checkSuffix)))
	p.Title = cmp.Or(strings.TrimSpace(cut(title, maxCheckTitle-len(checkSuffix))), forge.CheckName) + checkSuffix
	if r.CheckRuns {
		p.Body = r.sign(marker.Marker{Key: p.Key}, p.Text)
	}
	switch {
	case r.head == "":
		p.refuse("a check needs a commit")
	case r.HeadSHA == r.head && r.Check == p.Title:
		p.skip("already posted")
	}
}

func withoutEmoji(r rune) rune {
	if r > 0xFFFF {
		return -1
	}
	return r
}

// markerName returns s, or its hash if a marker cannot hold s.
func markerName(s string) string {
	if s == "" || (marker.ValidName(s) && len(s) <= 64) {
		return s
	}
	return digest(s)
}
