package demo

import (
	"fmt"
	"slices"

	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/marker"
)

// item is an issue or a pull request. What a reader gets is derived from it afresh.
type item struct {
	forge.Pull
	// base is where a pull request's branch starts. It and head are nil for an issue.
	base, head *commit
	patches    []forge.Patch
	reactions  int

	comments    []forge.Comment
	reviews     []forge.Review
	threads     []thread
	pushes      []forge.Event
	labelEvents []forge.LabelEvent
}

type thread struct {
	forge.Thread
	// review is the one that started the thread, and code what it was about.
	review forge.Review
	code   string
}

func (it *item) isPull() bool { return it.head != nil }

func (it *item) touch(by act) {
	if by.at.After(it.UpdatedAt) {
		it.UpdatedAt = by.at
	}
}

func (f *Forge) newItem(by act, route, title, body string) *item {
	f.lastNumber++
	it := &item{}
	it.Item = forge.Item{
		Number: f.lastNumber, Title: title, Body: body, URL: fmt.Sprintf("%s/%s/%d", f.url(), route, f.lastNumber),
		Author: by.actor, State: forge.Open, CreatedAt: by.at, UpdatedAt: by.at,
	}
	f.items[it.Number] = it
	return it
}

func (f *Forge) newComment(it *item, by act, body string) forge.Comment {
	f.lastID++
	it.touch(by)
	return forge.Comment{ID: f.lastID, Author: by.actor, Body: body, URL: fmt.Sprintf("%s#comment-%d", it.URL, f.lastID), At: by.at}
}

func (f *Forge) addComment(it *item, by act, body string) forge.Comment {
	comment := f.newComment(it, by, body)
	it.comments = append(it.comments, comment)
	return comment
}

func (f *Forge) addReply(it *item, by act, id int64, body string) (forge.Comment, error) {
	i := slices.IndexFunc(it.threads, func(t thread) bool { return t.Comments[0].ID == id })
	if i < 0 {
		return forge.Comment{}, fmt.Errorf("review thread %d: %w", id, forge.ErrNotFound)
	}
	reply := f.newComment(it, by, body)
	it.threads[i].Comments = append(it.threads[i].Comments, reply)
	return reply, nil
}

// addReview adds all of a review or, if one anchor is wrong, none of it.
func (f *Forge) addReview(it *item, by act, verdict forge.Verdict, r forge.NewReview) (forge.Review, error) {
	on := it.head
	if r.SHA != "" {
		on = f.commits[r.SHA]
	}
	if on == nil {
		return forge.Review{}, fmt.Errorf("%w: there is no commit %s", forge.ErrRejected, r.SHA)
	}
	files := diff.Parse(patches(it.base, on))
	for _, c := range r.Comments {
		if !diff.Valid(files, c.Anchor) || c.StartLine != 0 && !f.capabilities.Ranges {
			return forge.Review{}, fmt.Errorf("%w: a comment cannot be placed at %s:%d", forge.ErrRejected, c.Path, c.Line)
		}
	}
	review := forge.Review{Comment: f.newComment(it, by, r.Body), Verdict: verdict, SHA: on.SHA}
	it.reviews = append(it.reviews, review)
	for _, c := range r.Comments {
		code, _ := diff.Quote(files, c.Anchor)
		started := forge.Thread{Anchor: c.Anchor, Comments: []forge.Comment{f.newComment(it, by, c.Body)}}
		it.threads = append(it.threads, thread{Thread: started, review: review, code: code})
	}
	it.Requested = slices.DeleteFunc(it.Requested, func(login string) bool { return login == by.actor.Login })
	return review, nil
}

// comment returns a comment in the conversation or in a thread, to be changed in place.
func (it *item) comment(id int64, inline bool) (*forge.Comment, error) {
	lists := [][]forge.Comment{it.comments}
	if inline {
		lists = nil
		for _, t := range it.threads {
			lists = append(lists, t.Comments)
		}
	}
	for _, list := range lists {
		if i := slices.IndexFunc(list, func(c forge.Comment) bool { return c.ID == id }); i >= 0 {
			return &list[i], nil
		}
	}
	return nil, fmt.Errorf("comment %d: %w", id, forge.ErrNotFound)
}

func (it *item) setLabel(by act, label string, added bool) {
	if slices.Contains(it.Labels, label) == added {
		return
	}
	if it.Labels = slices.DeleteFunc(it.Labels, func(l string) bool { return l == label }); added {
		it.Labels = append(it.Labels, label)
	}
	it.labelEvents = append(it.labelEvents, forge.LabelEvent{Label: label, Added: added, Actor: by.actor, At: by.at})
	it.touch(by)
}

// moveHead points a pull request's branch at a commit.
func (f *Forge) moveHead(it *item, by act, kind forge.EventKind, head *commit) {
	it.head, f.branches[it.HeadRef] = head, head
	it.patches = patches(it.base, head)
	it.pushes = append(it.pushes, forge.Event{Kind: kind, Actor: by.actor, At: by.at})
	it.touch(by)
}

func (it *item) events() []forge.Event {
	events := slices.Clone(it.pushes)
	add := func(kind forge.EventKind, c forge.Comment) *forge.Event {
		events = append(events, forge.Event{Kind: kind, Actor: c.Author, At: c.At, Marked: marker.Has(c.Body)})
		return &events[len(events)-1]
	}
	for _, c := range it.comments {
		add(forge.Commented, c)
	}
	for _, r := range it.reviews {
		e := add(forge.Reviewed, r.Comment)
		e.Verdict, e.SHA = r.Verdict, r.SHA
	}
	for _, t := range it.threads {
		for i, c := range t.Comments {
			e := add(forge.LineCommented, c)
			e.Marked = e.Marked || i == 0 && marker.Has(t.review.Body)
		}
	}
	slices.SortStableFunc(events, func(a, b forge.Event) int { return a.At.Compare(b.At) })
	return events
}

func (it *item) asIssue() forge.Issue {
	issue := forge.Issue{Item: it.Item, Reactions: it.reactions}
	issue.Labels, issue.Events = append([]string(nil), it.Labels...), it.events()
	return issue
}

func (f *Forge) asPull(it *item) forge.Pull {
	p := it.Pull
	p.Item = it.asIssue().Item
	if !it.isPull() {
		return p
	}
	p.AuthorSince, p.Requested, p.Closes = f.joined[p.Author.Login], append([]string(nil), it.Requested...), forge.Closing(p.Body)
	p.BaseSHA, p.HeadSHA, p.ChangedFiles, p.Health = it.base.SHA, it.head.SHA, len(it.patches), f.health(it)
	for _, patch := range it.patches {
		p.Files = append(p.Files, patch.FileChange)
		p.Additions += patch.Additions
		p.Deletions += patch.Deletions
	}
	return p
}

// health finds a conflict wherever both branches changed one file differently.
func (f *Forge) health(it *item) forge.Health {
	health := forge.Health{Checks: slices.Clone(it.head.checks)}
	if it.State != forge.Open {
		return health
	}
	health.Mergeable = forge.MergeClean
	main := f.branches[DefaultBranch]
	for _, p := range it.patches {
		if main.differs(it.base, p.Path) && main.differs(it.head, p.Path) {
			health.Mergeable = forge.MergeConflict
		}
	}
	return health
}

func (f *Forge) asDetail(it *item) forge.Detail {
	d := forge.Detail{
		Pull: f.asPull(it), IsPull: it.isPull(),
		Comments: slices.Clone(it.comments), Reviews: slices.Clone(it.reviews), LabelEvents: slices.Clone(it.labelEvents),
	}
	files := diff.Parse(it.patches)
	for _, t := range it.threads {
		code, ok := diff.Quote(files, t.Anchor)
		t.Outdated, t.Comments = !ok || code != t.code, slices.Clone(t.Comments)
		d.Threads = append(d.Threads, t.Thread)
	}
	for c := it.head; c != it.base; c = c.parent {
		d.Commits = append(d.Commits, c.Commit)
	}
	slices.Reverse(d.Commits)
	return d
}
