package nemoclaw

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"time"

	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
)

// Proposal is what one run of a tool would like to post on one item.
type Proposal struct {
	Ref forge.Ref
	// Tool names the run, such as "triage". An item has one draft for each tool.
	// Labels other than levels are allowed from "describe", "review" and "triage".
	Tool string
	// Title is the item's, for lists.
	Title string
	// HeadSHA is the commit that was read, and empty for an issue.
	HeadSHA string
	Posts   []Post
}

// Draft is a proposal in its final form, waiting for approval.
type Draft struct {
	ID      string    `json:"id"`
	Ref     forge.Ref `json:"ref"`
	Tool    string    `json:"tool"`
	Title   string    `json:"title"`
	HeadSHA string    `json:"head_sha,omitempty"`
	// Hash covers the target, the head commit and every write. An approval names it.
	Hash  string `json:"hash"`
	Posts []Post `json:"posts"`
	// Stale reports that the pull request has moved on from HeadSHA.
	Stale bool `json:"stale"`
	// Edited reports that the draft holds a person's work.
	Edited bool `json:"edited"`
	// ApprovedBy names who approved the last send that began a write.
	ApprovedBy string `json:"approved_by,omitempty"`
	// Error says why the last send did not finish.
	Error     string    `json:"error,omitempty"`
	UpdatedAt time.Time `json:"updated_at"`
	Basis     Basis     `json:"basis"`
}

// DraftID returns the ID of the draft that a tool makes for an item.
func DraftID(ref forge.Ref, tool string) string { return digest(ref.Key(), tool)[:10] }

// Pending reports whether sending the draft would write anything.
func (d Draft) Pending() bool { return slices.ContainsFunc(d.Posts, Post.Pending) }

// Review returns the draft's review, if it has one.
func (d Draft) Review() (Post, bool) {
	if i := d.reviewIndex(); i >= 0 {
		return d.Posts[i], true
	}
	return Post{}, false
}

func (d Draft) reviewIndex() int {
	return slices.IndexFunc(d.Posts, func(p Post) bool { return p.Kind == KindReview })
}

func (d Draft) key() string { return d.Ref.Key() + d.ID }

// hash leaves out progress, so that one approval also covers a retry.
func (d Draft) hash() string {
	parts := []string{d.Ref.Key(), d.HeadSHA, string(d.Basis.State)}
	for _, p := range d.Posts {
		parts = append(parts, p.hash(), strconv.FormatBool(p.Allowed && !p.Unchanged))
	}
	return digest(parts...)
}

// hash covers all that the forge gets of the post.
func (p Post) hash() string {
	parts := []string{
		string(p.Kind), p.Body, p.Title, digest(p.Add...), digest(p.Remove...),
		fmt.Sprint(p.ReplyTo, p.RequestChanges),
		p.Commit.Branch, p.Commit.Path, p.Commit.BlobSHA, p.Commit.Content,
	}
	for _, c := range p.Comments {
		parts = append(parts, diff.Place(c.Anchor), string(c.Side), c.Body)
	}
	return digest(parts...)
}

// personal reports whether the post holds a person's work.
func (p Post) personal() bool { return p.Edited || slices.ContainsFunc(p.Findings, Finding.personal) }

func (f Finding) personal() bool { return f.Own || f.Edited || f.Dropped }

func digest(parts ...string) string {
	h := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(h, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}
