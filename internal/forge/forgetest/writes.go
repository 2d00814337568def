package forgetest

import (
	"slices"
	"testing"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/marker"
)

// post has what a forge might be tempted to change: markup, wide characters and a marker.
func post(text string) string {
	return marker.Marker{Key: "contract"}.String() + "\n" + text + " <b>&amp;</b> 界 🤖\n\n```go\n\tx := \"\\n\"\n```"
}

func (s *suite) checkComment(t *testing.T) {
	for _, number := range []int{s.pull.Number, s.issues[0].Number} {
		ref, before := s.Repo.Item(number), s.detail(t, number)
		url := try(s.Writer.Comment(t.Context(), ref, post("first"))).in(t)
		d := s.detail(t, number)
		made := find(t, "new comment", d.Comments, func(c forge.Comment) bool { return c.URL == url })
		same(t, "the comment", []string{made.Author.Login, made.Body}, []string{s.overview.Viewer, post("first")})
		holds(t, !d.Pull.UpdatedAt.Before(made.At), "a comment did not move the time of #%d", number)
		find(t, "marked event", d.Pull.Events, func(e forge.Event) bool { return e.Kind == forge.Commented && e.Marked })

		ok(t, s.Writer.Acknowledge(t.Context(), ref, made.ID, false))
		ok(t, s.Writer.Acknowledge(t.Context(), ref, made.ID, false))
		same(t, "the edited comment's URL", try(s.Writer.EditComment(t.Context(), ref, made.ID, post("second"))).in(t), url)
		after := s.detail(t, number).Comments
		same(t, "comments", len(after), len(before.Comments)+1)
		same(t, "the edited comment", after[len(after)-1].Body, post("second"))
	}
}

func (s *suite) checkLabels(t *testing.T) {
	const kept, removed = "contract:kept", "contract: a/b?"
	for range 2 {
		ok(t, s.Writer.AddLabels(t.Context(), s.ref(), []string{kept, removed}))
	}
	for range 2 {
		ok(t, s.Writer.RemoveLabel(t.Context(), s.ref(), removed))
	}
	d := s.detail(t, s.pull.Number)
	same(t, "labels", slices.Sorted(slices.Values(d.Pull.Labels)), slices.Sorted(slices.Values(append([]string{kept}, s.pull.Labels...))))
	var history []bool
	for _, e := range d.LabelEvents {
		if e.Label == removed && e.Actor.Login == s.overview.Viewer {
			history = append(history, e.Added)
		}
	}
	same(t, "whether each of the label's events added it", history, []bool{true, false})
}

func (s *suite) checkReview(t *testing.T) {
	can, anchor := s.Reader.Capabilities(), s.added
	if !can.Ranges {
		anchor.StartLine = 0
	}
	url := try(s.Writer.Review(t.Context(), s.ref(), forge.NewReview{
		SHA: s.pull.HeadSHA, Body: post("review"), Comments: []forge.InlineComment{{Anchor: anchor, Body: "inline"}},
	})).in(t)
	try(s.Writer.Review(t.Context(), s.ref(), forge.NewReview{SHA: s.pull.HeadSHA, Body: post("changes"), RequestChanges: true})).in(t)

	d := s.detail(t, s.pull.Number)
	for body, verdict := range map[string]forge.Verdict{post("review"): forge.VerdictComment, post("changes"): forge.VerdictChanges} {
		r := find(t, "review", d.Reviews, func(r forge.Review) bool { return r.Body == body })
		same(t, "the review", []string{r.Author.Login, r.SHA, string(r.Verdict)}, []string{s.overview.Viewer, s.pull.HeadSHA, string(verdict)})
		holds(t, (r.URL == url) == (verdict == forge.VerdictComment), "a review is at %s, and the first was posted at %s", r.URL, url)
	}
	find(t, "marked inline event", d.Pull.Events, func(e forge.Event) bool { return e.Kind == forge.LineCommented && e.Marked })

	isOurs := func(th forge.Thread) bool { return th.Comments[0].Body == "inline" }
	thread := find(t, "thread", d.Threads, isOurs)
	same(t, "the thread", thread, forge.Thread{Anchor: anchor, Comments: thread.Comments[:1]})

	_, err := s.Writer.Reply(t.Context(), s.ref(), thread.Comments[0].ID, "answer")
	if !can.Replies {
		fails(t, "a reply that the forge cannot make", err, forge.ErrRejected)
		return
	}
	ok(t, err)
	comments := find(t, "thread", s.detail(t, s.pull.Number).Threads, isOurs).Comments
	same(t, "the thread's last comment", comments[len(comments)-1].Body, "answer")
}

func (s *suite) checkCheck(t *testing.T) {
	for _, title := range []string{"first", "second"} {
		ok(t, s.Writer.Check(t.Context(), s.Repo, forge.NewCheck{SHA: s.pull.HeadSHA, Title: title, Summary: "summary"}))
	}
	var own []forge.Check
	for _, c := range s.detail(t, s.pull.Number).Pull.Checks {
		if c.URL = ""; c.Name == forge.CheckName {
			own = append(own, c)
		}
	}
	same(t, "checks", own, []forge.Check{{Name: forge.CheckName, State: forge.CheckPassed, Title: "second"}})
}

func (s *suite) checkDescribe(t *testing.T) {
	labels := s.detail(t, s.pull.Number).Pull.Labels
	for _, c := range []struct{ title, body, wantTitle string }{
		{"", post("body"), s.pull.Title},
		{"A new title", "A new body", "A new title"},
	} {
		ok(t, s.Writer.Describe(t.Context(), s.ref(), c.title, c.body))
		p := s.detail(t, s.pull.Number).Pull
		same(t, "the pull request", []string{p.Title, p.Body, string(p.State)}, []string{c.wantTitle, c.body, string(forge.Open)})
		same(t, "its labels", p.Labels, labels)
	}
}

func (s *suite) checkCommitFile(t *testing.T) {
	if s.pull.FromFork {
		t.Skip("every open pull request comes from a fork")
	}
	const path = "contract/a file.md"
	read := func() forge.File {
		return try(s.Reader.Files(t.Context(), s.Repo, s.pull.HeadRef, []string{path})).in(t)[path]
	}
	commit := func(content, blob string) result[string] {
		c := forge.NewCommit{Branch: s.pull.HeadRef, Path: path, Content: content, Message: "Write a file", BlobSHA: blob}
		return try(s.Writer.CommitFile(t.Context(), s.Repo, c))
	}
	commit("first 界\n", "").in(t)
	first := read()
	same(t, "the new file", first.Text, "first 界\n")
	commit("second\n", first.BlobSHA).in(t)
	fails(t, "a commit over a stale blob", commit("third\n", first.BlobSHA).err, forge.ErrRejected)
	fails(t, "a new file where there is one", commit("fourth\n", "").err, forge.ErrRejected)
	nowhere := forge.NewCommit{Path: path, Content: "fifth\n", Message: "Write a file"}
	fails(t, "a commit that names no branch", try(s.Writer.CommitFile(t.Context(), s.Repo, nowhere)).err, forge.ErrRejected)
	same(t, "the file", read().Text, "second\n")
}
