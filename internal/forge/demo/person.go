package demo

import (
	"fmt"
	"slices"
	"time"

	"gh-prgenie/internal/forge"
)

// Person acts on a forge as someone does on its web pages. The acts set a
// scene: none counts as a write or can be refused, and one that makes no sense,
// such as a comment on a number that does not exist, panics.
type Person struct {
	f     *Forge
	login string
	at    time.Time
}

// As returns the account with a login. One that ends in "[bot]" is a bot.
func (f *Forge) As(login string) Person { return Person{f: f, login: login} }

// At returns the same person, whose acts are dated t.
func (p Person) At(t time.Time) Person {
	p.at = t
	return p
}

// begin locks the forge for one act.
func (p Person) begin() (by act, unlock func()) {
	unlock = p.f.lock()
	if p.at.IsZero() {
		return p.f.actNow(p.login), unlock
	}
	return act{actor: actor(p.login), at: p.at.UTC()}, unlock
}

// Join records that the account was made at this time.
func (p Person) Join() {
	by, unlock := p.begin()
	defer unlock()
	p.f.joined[p.login] = by.at
}

// Commit commits to the default branch and returns the commit.
func (p Person) Commit(subject string, files Files) string {
	by, unlock := p.begin()
	defer unlock()
	return p.f.land(by, subject, files).SHA
}

// NewPull is a pull request to open.
type NewPull struct {
	Title, Body     string
	Files           Files
	Draft, FromFork bool
	// Requested are the logins asked for a review.
	Requested []string
}

// OpenPull opens a pull request against the default branch and returns its number.
func (p Person) OpenPull(pull NewPull) int {
	by, unlock := p.begin()
	defer unlock()
	it := p.f.newItem(by, "pull", pull.Title, pull.Body)
	it.Draft, it.FromFork, it.Requested = pull.Draft, pull.FromFork, slices.Clone(pull.Requested)
	it.BaseRef, it.HeadRef, it.base = DefaultBranch, fmt.Sprintf("patch-%d", it.Number), p.f.branches[DefaultBranch]
	p.f.moveHead(it, by, forge.Pushed, p.f.commit(it.base, by, pull.Title, pull.Files))
	return it.Number
}

// OpenIssue opens an issue and returns its number.
func (p Person) OpenIssue(title, body string, labels ...string) int {
	by, unlock := p.begin()
	defer unlock()
	it := p.f.newItem(by, "issues", title, body)
	for _, label := range labels {
		it.setLabel(by, label, true)
	}
	return it.Number
}

// Push adds a commit to a pull request and returns it.
func (p Person) Push(number int, files Files) (sha string) {
	p.on(number, func(it *item, by act) {
		p.f.moveHead(it, by, forge.Pushed, p.f.commit(it.head, by, "Address the review", files))
		sha = it.head.SHA
	})
	return sha
}

// ForcePush replaces a pull request's commits with one on the default branch as
// it is now, and returns it.
func (p Person) ForcePush(number int, files Files) (sha string) {
	p.on(number, func(it *item, by act) {
		it.base = p.f.branches[DefaultBranch]
		p.f.moveHead(it, by, forge.ForcePushed, p.f.commit(it.base, by, it.Title, files))
		sha = it.head.SHA
	})
	return sha
}

// Edit replaces an item's title and body.
func (p Person) Edit(number int, title, body string) {
	p.on(number, func(it *item, _ act) { it.Title, it.Body = title, body })
}

// Comment comments in the conversation and returns the comment's ID.
func (p Person) Comment(number int, body string) (id int64) {
	p.on(number, func(it *item, by act) { id = p.f.addComment(it, by, body).ID })
	return id
}

// Review reviews a pull request's head and returns the IDs of the inline comments.
func (p Person) Review(number int, verdict forge.Verdict, body string, inline ...forge.InlineComment) (ids []int64) {
	p.on(number, func(it *item, by act) {
		if _, err := p.f.addReview(it, by, verdict, forge.NewReview{Body: body, Comments: inline}); err != nil {
			panic(err)
		}
		for _, t := range it.threads[len(it.threads)-len(inline):] {
			ids = append(ids, t.Comments[0].ID)
		}
	})
	return ids
}

// Reply answers the thread that starts with a comment and returns the answer's ID.
func (p Person) Reply(number int, thread int64, body string) (id int64) {
	p.on(number, func(it *item, by act) {
		reply, err := p.f.addReply(it, by, thread, body)
		if err != nil {
			panic(err)
		}
		id = reply.ID
	})
	return id
}

// Resolve resolves the thread that starts with a comment.
func (p Person) Resolve(number int, id int64) {
	p.on(number, func(it *item, _ act) {
		it.threads[slices.IndexFunc(it.threads, func(t thread) bool { return t.Comments[0].ID == id })].Resolved = true
	})
}

// Label adds a label.
func (p Person) Label(number int, label string) {
	p.on(number, func(it *item, by act) { it.setLabel(by, label, true) })
}

// Close closes an item.
func (p Person) Close(number int) {
	p.on(number, func(it *item, by act) { it.State, it.ClosedAt = forge.Closed, by.at })
}

// Merge squashes a pull request onto the default branch.
func (p Person) Merge(number int) {
	p.on(number, func(it *item, by act) {
		p.f.land(act{actor: it.Author, at: by.at}, it.Title, it.head.changesSince(it.base))
		it.State, it.ClosedAt, it.MergedBy = forge.Merged, by.at, by.actor
	})
}

func (p Person) on(number int, change func(*item, act)) {
	by, unlock := p.begin()
	defer unlock()
	it := p.f.must(number)
	change(it, by)
	it.touch(by)
}

func (f *Forge) land(by act, subject string, files Files) *commit {
	f.branches[DefaultBranch] = f.commit(f.branches[DefaultBranch], by, subject, files)
	return f.branches[DefaultBranch]
}
