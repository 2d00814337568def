package nemoclaw_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/marker"
	"gh-prgenie/nemoclaw"
)

func comment(text string) nemoclaw.Post { return nemoclaw.Post{Kind: nemoclaw.KindComment, Text: text} }

func labels(names ...string) nemoclaw.Post {
	return nemoclaw.Post{Kind: nemoclaw.KindLabels, Labels: names}
}

func check(title string) nemoclaw.Post {
	return nemoclaw.Post{Kind: nemoclaw.KindCheck, Title: title}
}

func triage() []nemoclaw.Post {
	return []nemoclaw.Post{comment("Summary\n\n- [ ] tests"), labels("risk:high"), check("Risk high")}
}

func wantErr(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got error %v, want %v", got, want)
	}
}

func TestTriageIsSentOnceAndThenEditedInPlace(t *testing.T) {
	w := newWorld(t)
	d := w.run("triage", triage()...)
	w.wrote("comment", "+risk:high", "check")
	w.logged("comment sent", "labels sent", "check sent")
	want := "<!-- prgenie:triage head=aaa -->\n\n" + nemoclaw.Disclosure + "\n\nSummary\n\n- [ ] tests"
	if got := w.item().Comments[0].Body; got != want || d.Posts[0].Body != want {
		t.Errorf("previewed %q and sent %q, want %q", d.Posts[0].Body, got, want)
	}

	// A person ticks a box in the forge's editor.
	w.item().Comments[0].Body = strings.NewReplacer("[ ]", "[x]", "\n", "\r\n").Replace(want)
	w.run("triage", triage()...)
	w.wrote()
	_, err := w.gate.Draft(t.Context(), d.ID)
	wantErr(t, err, nemoclaw.ErrNoDraft)

	w.push("bbb")
	w.run("triage", triage()...)
	w.wrote("edit 1", "check")
}

func TestWhoseMarkerCounts(t *testing.T) {
	for _, tt := range []struct {
		login, head string
		want        []string
	}{
		{outsider, "aaa", []string{"comment"}},
		{maintainer, "aaa", nil},
		{"other-app[bot]", "aaa", nil},
		{maintainer, "old", []string{"comment"}},
		{"ME", "aaa", []string{"edit 1"}},
	} {
		t.Run(tt.login+" "+tt.head, func(t *testing.T) {
			w := newWorld(t)
			d := w.save("triage", comment("new"))
			w.say(tt.login, marker.Marker{Key: "triage", Head: tt.head}.String()+"\nold")
			w.must(d, w.send(d))
			w.wrote(tt.want...)
		})
	}
}

func TestOnceIsNeverEditedOrRepeated(t *testing.T) {
	w := newWorld(t)
	once := func(text string) { w.run("demand", nemoclaw.Post{Kind: nemoclaw.KindComment, Once: true, Text: text}) }
	once("first")
	once("second")
	w.item().Comments = nil
	once("after a person deleted it")
	w.wrote("comment")
}

func TestReply(t *testing.T) {
	for replies, want := range map[bool]string{true: "reply", false: "comment"} {
		w := newWorld(t)
		w.Facts.Capabilities.Replies = replies
		for _, text := range []string{"an answer", "the same, reworded"} {
			w.run("ask", nemoclaw.Post{Kind: nemoclaw.KindReply, Key: "why is this?", ReplyTo: 9, Text: text})
		}
		w.wrote(want)
	}
}

func TestNothingIsSentAndTheDraftIsKept(t *testing.T) {
	broken := errors.New(`prgenie.yml:3: unknown key "denied"`)
	for name, tt := range map[string]struct {
		meanwhile func(*world, *nemoclaw.Approval)
		want      error
	}{
		"push":             {func(w *world, _ *nemoclaw.Approval) { w.push("bbb") }, nemoclaw.ErrStale},
		"merge":            {func(w *world, _ *nemoclaw.Approval) { w.item().Pull.State = forge.Merged }, nemoclaw.ErrStale},
		"newer proposal":   {func(w *world, _ *nemoclaw.Approval) { w.save("triage", comment("other")) }, nemoclaw.ErrStale},
		"no hash":          {func(_ *world, a *nemoclaw.Approval) { a.Hash = "" }, nemoclaw.ErrStale},
		"broken policy":    {func(w *world, _ *nemoclaw.Approval) { w.PolicyError = broken }, broken},
		"stricter policy":  {func(w *world, _ *nemoclaw.Approval) { w.Settings.Forbidden = []config.Action{config.PostComment} }, nemoclaw.ErrRefused},
		"auto_post is off": {func(_ *world, a *nemoclaw.Approval) { a.Auto = true }, nemoclaw.ErrRefused},
		"partial answer":   {func(w *world, _ *nemoclaw.Approval) { w.detailErr = forge.ErrPartial }, forge.ErrPartial},
		"signed out":       {func(w *world, _ *nemoclaw.Approval) { w.refuse["comment"] = forge.ErrSignIn }, forge.ErrSignIn},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			d := w.save("triage", comment("text"))
			a := nemoclaw.Approval{ID: d.ID, Hash: d.Hash}
			tt.meanwhile(w, &a)
			receipt, err := w.gate.Send(t.Context(), a)
			wantErr(t, err, tt.want)
			w.wrote()
			if kept := w.stored(d); kept.Error == "" || kept.Stale != (name == "push") || receipt.Kept.Hash != kept.Hash {
				t.Errorf("kept %+v", kept)
			}
			if len(receipt.Results) != 1 || receipt.Results[0].Reason == "" || receipt.Sent() != 0 {
				t.Errorf("results: %+v", receipt.Results)
			}
		})
	}
}

func TestAMendedPolicyNeedsANewPreview(t *testing.T) {
	w := newWorld(t)
	w.PolicyError = errors.New("unknown key")
	d := w.save("triage", comment("text"))
	wantErr(t, w.send(d), nemoclaw.ErrRefused)
	w.PolicyError = nil
	wantErr(t, w.send(d), nemoclaw.ErrStale)
	w.wrote()
	w.must(d, w.send(w.stored(d)))
	w.wrote("comment")
}

func TestAutoPostLeavesAnEditedDraft(t *testing.T) {
	w := newWorld(t)
	w.Settings.Relay.AutoPost = true
	auto := func(d nemoclaw.Draft) error {
		_, err := w.gate.Send(t.Context(), nemoclaw.Approval{ID: d.ID, Hash: d.Hash, Auto: true})
		return err
	}
	d := w.save("triage", comment("text"))
	wantErr(t, auto(w.must(w.gate.Edit(t.Context(), d.ID, 0, "half written"))), nemoclaw.ErrRefused)
	w.must(d, auto(w.save("improve", comment("text"))))
	w.wrote("comment")
}

func TestOneFailureNeitherStopsNorRepeatsTheOthers(t *testing.T) {
	w := newWorld(t)
	w.refuse["+risk:high"] = errors.Join(forge.ErrForbidden, errors.New(secret))
	d := w.save("triage", triage()...)
	wantErr(t, w.send(d), forge.ErrForbidden)
	w.wrote("comment", "check")
	if got := w.stored(d).Error; !strings.Contains(got, "read-only") || strings.Contains(got, secret) {
		t.Errorf("the draft says %q", got)
	}
	clear(w.refuse)
	w.must(d, w.send(d))
	w.wrote("+risk:high")
	w.logged("comment sent", "labels failed", "check sent", "labels sent")
}

// everyKind has a post of each kind by the name of its write.
func everyKind() map[string]nemoclaw.Post {
	return map[string]nemoclaw.Post{
		"comment": comment("text"), "+risk:high": labels("risk:high"), "check": check("Risk high"),
		"reply":  {Kind: nemoclaw.KindReply, ReplyTo: 9, Text: "text"},
		"review": review(finding("f1", 3)), "describe": description("text", "A title"), "commit": commit("- Retry uploads"),
	}
}

func TestALostAnswerMakesOnePost(t *testing.T) {
	for name, post := range everyKind() {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.lose[name] = true
			w.run("triage", post)
			w.wrote(name)
			w.logged(string(post.Kind) + " sent")
		})
	}
}

func (w *world) crashWhileSending(d nemoclaw.Draft) {
	w.afterWrite = func() { panic("crash") }
	defer func() {
		_ = recover()
		w.afterWrite = func() {}
		w.restart()
	}()
	w.t.Error("the send went on:", w.send(d))
}

func TestARerunAfterACrashLogsWhatWasSent(t *testing.T) {
	w := newWorld(t)
	w.crashWhileSending(w.save("triage", triage()...))
	w.run("triage", triage()...)
	w.wrote("comment", "+risk:high", "check")
	w.logged("comment sent", "labels sent", "check sent")
}

func TestACrashAfterTheWriteMakesOnePost(t *testing.T) {
	for name, post := range everyKind() {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			d := w.save("triage", post)
			w.crashWhileSending(d)
			w.must(d, w.send(d))
			w.wrote(name)
			w.logged(string(post.Kind) + " sent")
		})
	}
}

func TestALostWriteIsMadeOnTheNextSend(t *testing.T) {
	for name, post := range everyKind() {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.refuse[name] = forge.ErrUncertain
			d := w.save("triage", post)
			wantErr(t, w.send(d), forge.ErrUncertain)
			clear(w.refuse)
			w.must(d, w.send(d))
			w.wrote(name)
		})
	}
}

func TestCancellingStopsAfterTheCurrentWrite(t *testing.T) {
	w := newWorld(t)
	d := w.save("triage", triage()...)
	ctx, cancel := context.WithCancel(t.Context())
	w.afterWrite = cancel
	_, err := w.gate.Send(ctx, nemoclaw.Approval{ID: d.ID, Hash: d.Hash})
	wantErr(t, err, context.Canceled)
	w.wrote("comment")
	w.must(d, w.send(d))
	w.wrote("+risk:high", "check")
}

func TestConcurrentSendsMakeOnePost(t *testing.T) {
	w := newWorld(t)
	d := w.save("triage", comment("text"))
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if err := w.send(d); err != nil && !errors.Is(err, nemoclaw.ErrNoDraft) {
				t.Error(err)
			}
		})
	}
	group.Wait()
	w.wrote("comment")
}
