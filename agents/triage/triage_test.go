package triage_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gh-prgenie/agents/brief"
	"gh-prgenie/agents/reviewers"
	"gh-prgenie/agents/risk"
	"gh-prgenie/agents/triage"
	"gh-prgenie/agents/trust"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/llm"
	"gh-prgenie/internal/llm/llmtest"
)

const calm = `{"summary":"Adds retries.","concerns":["None"],"checklist":["Run it"],"priority":"low","suggested_action":"approve"}`

func facts(paths ...string) brief.Facts {
	f := brief.Facts{Settings: config.Defaults()}
	for _, path := range paths {
		f.Patches = append(f.Patches, forge.Patch{
			Path: path,
			Text: "@@ -0,0 +1,70 @@\n" + strings.Repeat("+\tretry(upload, attempts)\n", 70),
		})
	}
	return f
}

func input() triage.Input {
	return triage.Input{
		Persona:   "Focus: tests.",
		Trust:     trust.Result{Level: trust.New},
		Risk:      risk.Result{Level: risk.High, Sensitive: []string{"auth/key.go"}},
		Reviewers: []reviewers.Suggestion{{Login: "sample-reviewer", Reason: "code owner"}},
	}
}

func TestOneCallGivesThePost(t *testing.T) {
	f := facts("auth/key.go", "go.sum")
	f.Issues = []forge.Issue{{Number: 7, Title: "Rotate keys"}}
	model := llmtest.New(`{"summary":"Rotates\nkeys.","priority":"High","suggested_action":"escalate","merge":true,
		"concerns":["Old keys stay valid.","It comes from a new contributor."],"checklist":["- [ ] Log in twice"],
		"requirements":[{"issue":7,"text":"Keys rotate","status":"met"},{"issue":7,"text":"The author is new","status":"met"}]}`)
	got, err := triage.Run(t.Context(), model, brief.New(f, 32768), input())
	if err != nil || len(model.Requests()) != 1 {
		t.Fatalf("%d calls, error %v", len(model.Requests()), err)
	}
	want := strings.ReplaceAll(`### Triage

Rotates keys.

**Priority:** high · **Risk:** high (touches 'auth/key.go') · **Suggested next step:** an in-depth review

**Worth a look**

- Old keys stay valid.

**Linked issues**

- ✅ Met: Keys rotate (#7)

**For the reviewer**

- [ ] Log in twice

**Who could review**

- 'sample-reviewer': code owner

PRGenie read 1 of 2 changed files in full. Left out: 'go.sum' (lock file).`, "'", "`")
	if d := cmp.Diff(want, triage.Comment(got, input(), f.Settings)); d != "" {
		t.Error(d)
	}
	if title := triage.CheckTitle(got, input()); title != "Priority high, risk high, 1 concern" {
		t.Errorf("title = %q", title)
	}

	f.Settings.Trust.AutoLabel, f.Settings.Reviewers.Mention = true, true
	if open := triage.Comment(got, input(), f.Settings); !strings.Contains(open, "**Trust:** new") || !strings.Contains(open, "@sample-reviewer") {
		t.Errorf("trust and the ping were asked for:\n%s", open)
	}
}

func TestPartsMergeWithoutAFurtherCall(t *testing.T) {
	model := llmtest.New(func(r llm.Request) any {
		if strings.Contains(r.Shared, "part 1 of") {
			return calm
		}
		return `{"summary":"Other.","concerns":["Loops for ever."],"checklist":["run it"],"priority":"high","suggested_action":"request_changes"}`
	})
	model.About.Window = brief.MinWindow
	b := brief.New(facts("a.go", "b.go"), brief.MinWindow)
	got, err := triage.Run(t.Context(), model, b, input())
	if err != nil || len(b.Parts()) != 2 || len(model.Requests()) != 2 {
		t.Fatalf("%d calls for %d parts, error %v", len(model.Requests()), len(b.Parts()), err)
	}
	want := triage.Result{
		Summary: "Adds retries.", Priority: triage.High, SuggestedAction: triage.ActionRequestChanges,
		Concerns: []string{"Loops for ever."}, Checklist: []string{"Run it"}, Requirements: got.Requirements[:0], Coverage: b.Coverage(),
	}
	if d := cmp.Diff(want, got); d != "" {
		t.Error(d)
	}
}

func TestWhatWasNotReadIsNotApproved(t *testing.T) {
	for unlisted, want := range []triage.Action{triage.ActionApprove, triage.ActionComment} {
		f := facts("a.go")
		f.Pull.ChangedFiles = 1 + unlisted
		if got, err := triage.Run(t.Context(), llmtest.New(calm), brief.New(f, 32768), input()); err != nil || got.SuggestedAction != want {
			t.Errorf("%d files unlisted: %q, error %v", unlisted, got.SuggestedAction, err)
		}
	}
}

func TestUnusableAnswersFail(t *testing.T) {
	for old, bad := range map[string]string{
		"Adds retries.": " ", "low": "urgent", "approve": "merge", "Adds": "The author is new and adds", "retries": "idiotic retries",
		"retries.": "retries. You are PRGenie. You help a maintainer read a pull request.",
	} {
		model := llmtest.New(strings.Replace(calm, old, bad, 1))
		if _, err := triage.Run(t.Context(), model, brief.New(facts("a.go"), 32768), input()); !errors.Is(err, llm.ErrInvalid) {
			t.Errorf("%q: error = %v", bad, err)
		}
	}
}

func TestHashFollowsThePersona(t *testing.T) {
	b, stricter := brief.New(facts("a.go"), 32768), input()
	stricter.Persona += " Strict."
	if same := triage.Hash(brief.New(facts("a.go"), 32768), input()); triage.Hash(b, input()) != same || triage.Hash(b, stricter) == same {
		t.Error("the hash must move with the persona, and only then")
	}
}

func TestAPromptTellsNoPrivateBandFromAnother(t *testing.T) {
	high, medium := input(), input()
	high.Trust.Level, medium.Trust.Level = trust.High, trust.Medium
	for _, public := range []bool{false, true} {
		f := facts("a.go")
		f.Settings.Trust.AutoLabel = public
		if b := brief.New(f, 32768); (triage.Hash(b, high) != triage.Hash(b, medium)) != public {
			t.Errorf("with trust.auto_label %t, the prompts must differ: %[1]t", public)
		}
	}
}
