package nemoclaw_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"gh-prgenie/cache"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
	"gh-prgenie/nemoclaw"
)

const (
	viewer     = "me"
	maintainer = "teammate"
	outsider   = "outsider"
	secret     = "sample-secret-0123"
)

var sampleRef = forge.Repo{Host: "github.com", Owner: "acme", Name: "widgets"}.Item(7)

// world is a gate and a forge with one pull request. It is the gate's Reader
// and Writer, and relies on the gate's lock to be safe for concurrent sends.
type world struct {
	forge.Reader
	t     *testing.T
	store *cache.Store
	gate  *nemoclaw.Gate

	nemoclaw.Facts
	file    string
	reviews []forge.NewReview
	writes  []string
	// refuse fails a write, and lose applies it and loses the answer, by name.
	refuse map[string]error
	lose   map[string]bool
	// afterWrite runs when a write has been applied.
	afterWrite func()
	beforeLook func()
	detailErr  error
	now        func() time.Time
	// late, if set, takes the next write in place of the forge, and its sender gets no answer.
	late func(apply func())
}

func newWorld(t *testing.T) *world {
	w := &world{t: t, store: cache.Memory(), refuse: map[string]error{}, lose: map[string]bool{}, afterWrite: func() {}, beforeLook: func() {}}
	w.now = func() time.Time { return time.Unix(1_800_000_000, 0) }
	w.Facts = nemoclaw.Facts{
		Settings: config.Defaults(), Viewer: viewer, Maintainers: []string{viewer, maintainer}, DefaultBranch: "main",
		Capabilities: forge.Capabilities{Ranges: true, Suggestions: true, Replies: true},
	}
	w.Facts.Detail.Pull = forge.Pull{
		Number: 7, Title: "Retry uploads", Body: "Mine. Fixes #1, cc @ada", State: forge.Open, Author: forge.Actor{Login: outsider},
		HeadRef: "retry", HeadSHA: "aaa",
	}
	w.restart()
	return w
}

// restart stands for another process on the same store.
func (w *world) restart() {
	w.gate = nemoclaw.New(nemoclaw.Deps{
		Store:   w.store,
		Forge:   func(forge.Repo) (forge.Reader, forge.Writer, error) { return w, w, nil },
		Policy:  func(context.Context, forge.Repo) (config.Settings, error) { return w.Settings, w.PolicyError },
		Trusted: func(context.Context, forge.Repo) (string, []string, error) { return w.Viewer, w.Maintainers, nil },
		Secrets: func() []string { return []string{secret} },
		Now:     func() time.Time { return w.now() },
	})
}

func (w *world) item() *forge.Detail { return &w.Facts.Detail }

func (w *world) preview(tool string, posts ...nemoclaw.Post) nemoclaw.Draft {
	return w.gate.Preview(nemoclaw.Proposal{Ref: sampleRef, Tool: tool, HeadSHA: w.item().Pull.HeadSHA, Posts: posts}, w.Facts)
}

func (w *world) must(d nemoclaw.Draft, err error) nemoclaw.Draft {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
	return d
}

func (w *world) save(tool string, posts ...nemoclaw.Post) nemoclaw.Draft {
	w.t.Helper()
	return w.must(w.gate.Save(w.t.Context(), w.preview(tool, posts...)))
}

func (w *world) stored(d nemoclaw.Draft) nemoclaw.Draft {
	w.t.Helper()
	return w.must(w.gate.Draft(w.t.Context(), d.ID))
}

func (w *world) send(d nemoclaw.Draft) error {
	_, err := w.gate.Send(w.t.Context(), nemoclaw.Approval{ID: d.ID, Hash: d.Hash, By: viewer, Previewed: true})
	return err
}

// run saves a proposal and sends whatever is pending.
func (w *world) run(tool string, posts ...nemoclaw.Post) nemoclaw.Draft {
	w.t.Helper()
	d := w.save(tool, posts...)
	if d.Pending() {
		w.must(d, w.send(d))
	}
	return d
}

// wrote checks the writes that were applied since the last check.
func (w *world) wrote(want ...string) {
	w.t.Helper()
	if diff := cmp.Diff(want, w.writes); diff != "" {
		w.t.Errorf("writes (-want +got):\n%s", diff)
	}
	w.writes = nil
}

// logged checks the whole audit log, oldest first.
func (w *world) logged(want ...string) {
	w.t.Helper()
	entries, err := w.gate.Log(w.t.Context(), nemoclaw.LogQuery{})
	var got []string
	for _, e := range slices.Backward(entries) {
		got = append(got, fmt.Sprint(e.Kind, " ", e.Outcome))
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		w.t.Errorf("log (-want +got):\n%s%v", diff, err)
	}
}

func (w *world) write(name string, apply func()) (string, error) {
	if err := w.refuse[name]; err != nil {
		return "", err
	}
	if late := w.late; late != nil {
		w.late = nil
		late(func() { apply(); w.writes = append(w.writes, name) })
		return "", forge.ErrUncertain
	}
	apply()
	w.writes = append(w.writes, name)
	w.afterWrite()
	if w.lose[name] {
		return "", forge.ErrUncertain
	}
	return "https://example.org/" + name, nil
}

func (w *world) do(name string, apply func()) error {
	_, err := w.write(name, apply)
	return err
}

func (w *world) post(login, body string) forge.Comment {
	author := forge.Actor{Login: login, Bot: strings.HasSuffix(login, "[bot]")}
	return forge.Comment{ID: int64(len(w.item().Comments) + 1), Author: author, Body: body}
}

func (w *world) say(login, body string) {
	w.item().Comments = append(w.item().Comments, w.post(login, body))
}

func (w *world) label(login, label string, added bool) {
	d := w.item()
	d.Pull.Labels = slices.DeleteFunc(d.Pull.Labels, func(l string) bool { return l == label })
	if added {
		d.Pull.Labels = append(d.Pull.Labels, label)
	}
	d.LabelEvents = append(d.LabelEvents, forge.LabelEvent{Label: label, Added: added, Actor: w.post(login, "").Author})
}

func (w *world) thread(body string) {
	w.item().Threads = append(w.item().Threads, forge.Thread{Comments: []forge.Comment{w.post(w.Viewer, body)}})
}

func (w *world) Capabilities() forge.Capabilities { return w.Facts.Capabilities }

func (w *world) Detail(context.Context, forge.Ref) (forge.Detail, error) {
	w.beforeLook()
	return *w.item(), w.detailErr
}

func (w *world) Overview(context.Context, forge.Repo) (forge.Overview, error) {
	return forge.Overview{DefaultBranch: w.DefaultBranch}, nil
}

func (w *world) Files(_ context.Context, _ forge.Repo, _ string, paths []string) (map[string]forge.File, error) {
	return map[string]forge.File{paths[0]: {Text: w.file}}, nil
}

func (w *world) Comment(_ context.Context, _ forge.Ref, body string) (string, error) {
	return w.write("comment", func() { w.say(w.Viewer, body) })
}

func (w *world) EditComment(_ context.Context, _ forge.Ref, id int64, body string) (string, error) {
	return w.write(fmt.Sprint("edit ", id), func() { w.item().Comments[id-1].Body = body })
}

func (w *world) Reply(_ context.Context, _ forge.Ref, _ int64, body string) (string, error) {
	return w.write("reply", func() { w.thread(body) })
}

func (w *world) Acknowledge(context.Context, forge.Ref, int64, bool) error {
	return w.do("eyes", func() {})
}

func (w *world) AddLabels(_ context.Context, _ forge.Ref, labels []string) error {
	return w.do("+"+strings.Join(labels, ","), func() {
		for _, label := range labels {
			w.label(w.Viewer, label, true)
		}
	})
}

func (w *world) RemoveLabel(_ context.Context, _ forge.Ref, label string) error {
	return w.do("-"+label, func() { w.label(w.Viewer, label, false) })
}

func (w *world) Review(_ context.Context, _ forge.Ref, r forge.NewReview) (string, error) {
	return w.write("review", func() {
		w.reviews = append(w.reviews, r)
		w.item().Reviews = append(w.item().Reviews, forge.Review{Comment: w.post(w.Viewer, r.Body)})
		for _, c := range r.Comments {
			w.thread(c.Body)
		}
	})
}

func (w *world) Check(_ context.Context, _ forge.Repo, c forge.NewCheck) error {
	return w.do("check", func() { w.item().Pull.Checks = []forge.Check{{Name: forge.CheckName, Title: c.Title}} })
}

func (w *world) Describe(_ context.Context, _ forge.Ref, title, body string) error {
	return w.do("describe", func() {
		w.item().Pull.Body = body
		if title != "" {
			w.item().Pull.Title = title
		}
	})
}

func (w *world) CommitFile(_ context.Context, _ forge.Repo, c forge.NewCommit) (string, error) {
	return w.write("commit", func() { w.file = c.Content; w.push("ccc") })
}

func (w *world) push(head string) { w.item().Pull.HeadSHA, w.item().Pull.Checks = head, nil }
