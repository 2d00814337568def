package nemoclaw_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/marker"
	"gh-prgenie/nemoclaw"
)

func finding(id string, line int) nemoclaw.Finding {
	return nemoclaw.Finding{ID: id, Path: "a.go", Line: line, Side: forge.Right, Body: "about " + id}
}

func review(findings ...nemoclaw.Finding) nemoclaw.Post {
	return nemoclaw.Post{Kind: nemoclaw.KindReview, Text: "Overall", Findings: findings}
}

// wantInline checks the lines and words of the last review's inline comments.
func (w *world) wantInline(want ...string) {
	w.t.Helper()
	var got []string
	for _, c := range w.reviews[len(w.reviews)-1].Comments {
		words, signed := strings.CutPrefix(marker.Strip(c.Body), nemoclaw.Disclosure+"\n\n")
		if !signed || !marker.Has(c.Body) {
			w.t.Errorf("not signed: %q", c.Body)
		}
		got = append(got, fmt.Sprint(c.Line, " ", words))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		w.t.Errorf("inline comments (-want +got):\n%s", diff)
	}
}

func TestNoFindingIsPostedTwice(t *testing.T) {
	w := newWorld(t)
	w.run("review", review(finding("f1", 3), finding("f1", 4), finding("nowhere", 0)))
	w.wantInline("3 about f1")
	w.push("bbb")
	w.run("review", review(finding("f1", 9), finding("nowhere", 0)))
	w.wrote("review")
	w.run("review", review(finding("f1", 9), finding("f2", 5)))
	w.wantInline("5 about f2")
}

func TestOverflowGoesIntoTheBody(t *testing.T) {
	findings := []nemoclaw.Finding{finding("nowhere", 0)}
	for line := 1; line <= 31; line++ {
		findings = append(findings, finding(fmt.Sprint("f", line), line))
	}
	got, _ := newWorld(t).preview("review", review(findings...)).Review()
	const want = "Overall\n\n### Further findings\n\n`a.go`\n\nabout nowhere\n\n---\n\n`a.go:31`\n\nabout f31"
	if len(got.Comments) != 30 || !strings.HasSuffix(got.Body, want) {
		t.Errorf("%d inline, and the body %q", len(got.Comments), got.Body)
	}
}

func TestSuggestionsFitTheForge(t *testing.T) {
	const block, plain = "````suggestion\n\t@new ```\n````", "````diff\n-old\n+\t@new ```\n````"
	all := forge.Capabilities{Ranges: true, Suggestions: true}
	for name, tt := range map[string]struct {
		can              forge.Capabilities
		side             forge.Side
		start, wantStart int
		want             string
	}{
		"range":          {all, forge.Right, 2, 2, block},
		"range of one":   {all, forge.Right, 3, 0, block},
		"deleted lines":  {all, forge.Left, 2, 2, plain},
		"no ranges":      {forge.Capabilities{Suggestions: true}, forge.Right, 2, 0, plain},
		"no suggestions": {forge.Capabilities{}, forge.Right, 0, 0, plain},
	} {
		w, f := newWorld(t), finding("f1", 3)
		w.Facts.Capabilities = tt.can
		f.StartLine, f.Side, f.Quote, f.Suggestion, f.Body = tt.start, tt.side, "old", "\t@new ```", "```\nleft open"
		got := w.preview("review", review(f)).Posts[0].Comments[0]
		if got.StartLine != tt.wantStart || !strings.HasSuffix(got.Body, "left open\n```\n\n"+tt.want) {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestVerdict(t *testing.T) {
	for name, tt := range map[string]struct{ own, previewed, policy, want bool }{
		"previewed":         {previewed: true, want: true},
		"unseen":            {},
		"unseen, by policy": {policy: true, want: true},
		"own pull request":  {own: true, previewed: true, policy: true},
	} {
		w, post := newWorld(t), review(finding("f1", 3))
		post.RequestChanges, w.Settings.Review.RequestChanges = true, tt.policy
		if tt.own {
			w.item().Pull.Author.Login = viewer
		}
		d := w.save("review", post)
		_, err := w.gate.Send(t.Context(), nemoclaw.Approval{ID: d.ID, Hash: d.Hash, Previewed: tt.previewed})
		if err != nil || w.reviews[0].RequestChanges != tt.want {
			t.Errorf("%s: sent %+v, %v", name, w.reviews, err)
		}
	}
}

func TestThePersonsWorkOutlivesANewProposal(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	proposal := review(finding("f1", 1), finding("f2", 2), finding("f3", 3))
	id := w.save("review", proposal).ID
	w.must(w.gate.EditFinding(ctx, id, "f1", "my words", ""))
	w.must(w.gate.DropFinding(ctx, id, "f2", true))
	w.must(w.gate.DropFinding(ctx, id, "f3", true))
	w.must(w.gate.DropFinding(ctx, id, "f3", false))
	w.must(w.gate.AddFinding(ctx, id, finding("mine", 4)))
	w.must(w.gate.SetVerdict(ctx, id, true))

	w.restart()
	proposal.Text = "A newer opening"
	w.run("review", proposal)
	w.wantInline("1 my words", "3 about f3", "4 about mine")
	if sent := w.reviews[0]; !sent.RequestChanges || !strings.HasSuffix(sent.Body, proposal.Text) {
		t.Errorf("sent %+v", sent)
	}
	w.run("review", proposal)
	w.wrote("review")
}

func TestAForcePushInTheMiddleOfADraft(t *testing.T) {
	w := newWorld(t)
	d := w.save("review", review(finding("moved", 1), finding("gone", 2)))
	w.push("bbb")
	wantErr(t, w.send(d), nemoclaw.ErrStale)
	moved := w.must(w.gate.Reanchor(t.Context(), d.ID, "bbb", func(f nemoclaw.Finding) (forge.Anchor, bool) {
		f.Line += 10
		return f.Anchor, f.ID == "moved"
	}))
	wantErr(t, w.send(d), nemoclaw.ErrStale)
	w.must(moved, w.send(moved))
	w.wantInline("11 about moved")
	if sent := w.reviews[0]; moved.Stale || sent.SHA != "bbb" || !strings.Contains(sent.Body, "about gone") {
		t.Errorf("sent %+v", sent)
	}
}

func TestAnOwnFindingIsNeverLeftOnAnOldLine(t *testing.T) {
	w := newWorld(t)
	w.must(w.gate.AddFinding(t.Context(), w.save("review", review()).ID, finding("mine", 4)))
	w.push("bbb")
	got, _ := w.save("review", review()).Review()
	if len(got.Comments) != 0 || !strings.Contains(got.Body, "about mine") {
		t.Errorf("got %+v", got)
	}
}

func TestARejectedAnchorKeepsTheReview(t *testing.T) {
	w := newWorld(t)
	w.refuse["review"] = fmt.Errorf("%w: Line could not be resolved", forge.ErrRejected)
	d := w.save("review", review(finding("f1", 3)))
	wantErr(t, w.send(d), forge.ErrRejected)
	if kept := w.stored(d); !kept.Pending() || !strings.Contains(kept.Error, "not in the diff") {
		t.Errorf("kept %+v", kept)
	}
}
