package nemoclaw_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
	"gh-prgenie/nemoclaw"
)

func TestAnEditIsSignedKeptAndNotUndone(t *testing.T) {
	w := newWorld(t)
	d := w.save("triage", comment("proposed"))
	edited := w.must(w.gate.Edit(t.Context(), d.ID, 0, "\ufeffmine\r\nfor @ada\r\n"))
	want := nemoclaw.Disclosure + "\n\nmine\nfor @\u200bada"
	if !edited.Edited || edited.Hash == d.Hash || !strings.HasSuffix(edited.Posts[0].Body, want) {
		t.Fatalf("edited to %+v", edited)
	}
	if newer := w.run("triage", comment("newer")); newer.Hash != edited.Hash || !strings.Contains(newer.Posts[0].Reason, "your edit is kept") {
		t.Errorf("saved as %+v", newer)
	}
	w.run("triage", comment("newer"))
	w.wrote("comment")
	w.run("triage", comment("after more changes"))
	w.wrote("edit 1")
}

func TestABadChangeLosesNothing(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	w.item().Pull.Author.Login = viewer
	d := w.save("review", comment("text"), labels("risk:low"), review(finding("f1", 1)))
	for name, change := range map[string]func() (nemoclaw.Draft, error){
		"empty text":      func() (nemoclaw.Draft, error) { return w.gate.Edit(ctx, d.ID, 0, " \n") },
		"labels":          func() (nemoclaw.Draft, error) { return w.gate.Edit(ctx, d.ID, 1, "x") },
		"no such post":    func() (nemoclaw.Draft, error) { return w.gate.Edit(ctx, d.ID, 3, "x") },
		"no such draft":   func() (nemoclaw.Draft, error) { return w.gate.Edit(ctx, "", 0, "x") },
		"no such finding": func() (nemoclaw.Draft, error) { return w.gate.DropFinding(ctx, d.ID, "f9", true) },
		"empty finding":   func() (nemoclaw.Draft, error) { return w.gate.EditFinding(ctx, d.ID, "f1", "", "") },
		"own verdict":     func() (nemoclaw.Draft, error) { return w.gate.SetVerdict(ctx, d.ID, true) },
	} {
		if _, err := change(); err == nil || w.stored(d).Hash != d.Hash {
			t.Errorf("%s: error %v", name, err)
		}
	}
}

func TestMergeStoresNothing(t *testing.T) {
	w := newWorld(t)
	d := w.must(w.gate.Merge(t.Context(), w.preview("triage", triage()...)))
	wantErr(t, w.send(d), nemoclaw.ErrNoDraft)
	w.logged()
}

func TestSummariesNameEveryWrite(t *testing.T) {
	w := newWorld(t)
	w.label(viewer, "risk:low", true)
	var got []string
	for _, p := range w.preview("triage", append(triage(), review(finding("f1", 1)), description("x", "T"), commit("- x"))...).Posts {
		got = append(got, p.Summary())
	}
	want := []string{
		"comment", "labels: add risk:high; remove risk:low", "check: Risk high · AI-assisted",
		"review that comments (inline comments: 1)", "description, and the title: T", "commit of CHANGELOG.md to retry",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestDraftsAndLogByRepository(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	other := forge.Repo{Host: "github.com", Owner: "acme", Name: "widgets-site"}
	var ids []string
	for i, ref := range []forge.Ref{sampleRef, other.Item(1), sampleRef.Repo.Item(2)} {
		proposal := nemoclaw.Proposal{Ref: ref, Tool: "ask", Posts: []nemoclaw.Post{comment(string(rune('a' + i)))}}
		ids = append(ids, w.must(w.gate.Save(ctx, w.gate.Preview(proposal, w.Facts))).ID)
	}
	for repo, want := range map[forge.Repo]int{{}: 3, sampleRef.Repo: 2} {
		if got, err := w.gate.Drafts(ctx, repo); len(got) != want {
			t.Errorf("%v has %d drafts, want %d: %v", repo, len(got), want, err)
		}
	}
	for _, id := range ids {
		w.must(nemoclaw.Draft{}, w.gate.Drop(ctx, id, viewer))
	}
	w.logged("comment dropped", "comment dropped", "comment dropped")

	for repo, want := range map[forge.Repo]string{{}: "cba", sampleRef.Repo: "ca"} {
		got, query := "", nemoclaw.LogQuery{Repo: repo, Limit: 1}
		for range 4 {
			page, err := w.gate.Log(ctx, query)
			w.must(nemoclaw.Draft{}, err)
			for _, e := range page {
				got, query.Before = got+e.Body[len(e.Body)-1:], e.ID
			}
		}
		if got != want {
			t.Errorf("the log of %v pages as %q, want %q", repo, got, want)
		}
	}
}

func TestAcknowledgeObeysThePolicy(t *testing.T) {
	w := newWorld(t)
	acknowledge := func() error { return w.gate.Acknowledge(t.Context(), sampleRef, 1, false, maintainer) }
	wantErr(t, acknowledge(), nil)
	w.refuse["eyes"] = forge.ErrForbidden
	wantErr(t, acknowledge(), forge.ErrForbidden)
	w.Settings.Forbidden = []config.Action{config.PostComment}
	wantErr(t, acknowledge(), nemoclaw.ErrRefused)
	w.Settings.Forbidden, w.PolicyError = nil, errors.New("unknown key")
	wantErr(t, acknowledge(), nemoclaw.ErrRefused)
	w.wrote("eyes")
	w.logged("reaction sent", "reaction failed", "reaction refused", "reaction refused")
}

func TestWordsTakenOutOfACommentLeaveItsCheckToo(t *testing.T) {
	w := newWorld(t)
	w.Facts.Capabilities.CheckRuns = true
	run := check("Risk high")
	run.Text = "tactless"
	d := w.save("triage", comment(run.Text), run)
	for _, p := range w.must(w.gate.Edit(t.Context(), d.ID, 0, "kind")).Posts {
		if !strings.HasSuffix(p.Body, "kind") {
			t.Errorf("the %s says %q", p.Kind, p.Body)
		}
	}
}

func TestNoPostsMakeNoDraftUnderABrokenPolicy(t *testing.T) {
	w := newWorld(t)
	w.PolicyError = forge.ErrUnreachable
	_, err := w.gate.Draft(t.Context(), w.save("describe").ID)
	wantErr(t, err, nemoclaw.ErrNoDraft)
}
