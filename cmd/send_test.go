package cmd_test

import (
	"strings"
	"testing"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/demo"
	"gh-prgenie/internal/llm"
	"gh-prgenie/internal/llm/llmtest"
)

func TestOnlyYesSendsAndOnlyOnce(t *testing.T) {
	w := newWorld(t, nil)
	for _, answer := range []string{"\n", "", "n\n", "yellow\n"} {
		w.typing(strings.NewReader(answer)).run(2, "triage-pr 412", "  - labels: add risk:high", "[y/N]", "The draft is kept")
	}
	w.wrote(0)
	body := strings.TrimSpace(w.run(0, "drafts show 412 --jq .[0].posts[0].body"))
	w.typing(strings.NewReader("Y\r\n")).run(0, "drafts send acme/widgets 412", "sent: comment")
	if got := w.forge.Writes()[0].Body; got != body {
		t.Errorf("sent %q, previewed %q", got, body)
	}
	w.prints("triage-pr 412 --yes --jq .metrics.calls", "[]")
	w.wrote(3)
	w.prints("drafts --json", "[]")
	w.prints("log --jq map(.outcome)", `["sent","sent","sent"]`)
}

func TestAReviewRequestsChangesOnlyOnceSeen(t *testing.T) {
	w := newWorld(t, nil)
	w.run(0, "review 412 --yes")
	w.prints("conversation 412 --jq .reviews[-1].verdict", string(forge.VerdictComment))

	w.run(0, "findings add 403 --lines "+strings.TrimSpace(w.run(0, "diff 403 --jq .files[0].path"))+":5 --body Mine", "yours")
	id := strings.TrimSpace(w.run(0, "findings 403 --jq .findings[0].id"))
	w.run(0, "findings drop 403 "+id, "dropped")
	w.run(1, "findings keep 403 "+id+" nope", `no finding "nope"`)
	w.run(0, "findings keep 403 "+id, "yours")
	w.run(0, "findings edit 403 "+id+" --body Reworded", "Reworded")
	hash := strings.TrimSpace(w.run(0, "findings verdict 403 request-changes --jq .hash"))
	w.run(1, "drafts send 403 --yes --hash other", "no longer has that hash")
	w.run(0, "drafts send 403 --yes --hash "+hash)
	w.prints("conversation 403 --jq .reviews[-1].verdict", string(forge.VerdictChanges))
}

func TestAStaleDraftIsShownAgainAndNotSent(t *testing.T) {
	w := newWorld(t, nil)
	w.typing(strings.NewReader("")).run(2, "triage-pr 412")
	w.run(0, "drafts edit 412 --file "+w.file("mine.md", "\ufeffMy own words.\r\n"), "edited")
	w.forge.As("ada").Push(412, demo.Files{"a.txt": "a\n"})
	w.run(1, "drafts send 412 --yes", "got new commits", "needs a new approval", "The draft is kept")
	w.forge.As("ada").Push(412, demo.Files{"a.txt": "b\n"})
	w.typing(strings.NewReader("y\nn\n")).run(2, "drafts send 412", "got new commits")
	w.wrote(0)
	w.run(0, "drafts send 412 --yes")
	if got := w.forge.Writes()[0].Body; !strings.HasSuffix(got, "\nMy own words.") {
		t.Errorf("sent %q, without the edit", got)
	}
}

func TestAFailedSendKeepsItsDraftAndStopsNoOther(t *testing.T) {
	w := newWorld(t, nil)
	w.forge.Fail(demo.Fault{Method: "Comment", Err: forge.ErrForbidden})
	w.run(1, "triage-pr 412 --yes", "permission denied", "The draft is kept")
	w.typing(strings.NewReader("")).run(2, "ask 412 Why? --send")
	w.typing(strings.NewReader("")).run(2, "triage-pr 403")
	w.run(1, "drafts send 412 999 403 --yes", "choose with --tool", "no such draft", "#403 sent: comment")
	w.run(0, "drafts send 412 --tool triage-pr --yes", "#412 sent: comment")
	w.run(0, "drafts drop "+w.run(0, "drafts --jq .[].id"), "Dropped the ask draft")
	w.prints("drafts --json", "[]")
}

func TestTheLineThatSendsLaterRepeatsTheRunsSwitches(t *testing.T) {
	w := newWorld(t, nil)
	w.typing(strings.NewReader("n\n")).run(2, "describe 412 --labels --instructions brief", " --describe.labels=true\n")
}

func TestDemandCountsReactionsThatMovedNoTime(t *testing.T) {
	w := newWorld(t, nil)
	w.run(0, "sync")
	w.forge.SetReactions(301, 777)
	w.run(0, "demand 301 --dry-run", "777 reactions")
}

func TestABrokenPolicyStopsAllPosts(t *testing.T) {
	w := newWorld(t, nil)
	w.forge.As("maya").Commit("Break the policy", demo.Files{".github/prgenie.yml": "risk:\n  auto_lable: true\n"})
	w.run(1, "triage-pr 412 --yes", "prgenie.yml:2", "The draft is kept")
	w.run(1, "describe 412 --dry-run", "until its policy is mended: ", "prgenie.yml:2")
	if got := w.run(1, "triage-pr 412 --dry-run --jq .error"); !strings.Contains(got, "prgenie.yml:2") {
		t.Errorf("the JSON's error is %q", got)
	}
	w.run(1, "drafts send 412 --dry-run", "prgenie.yml:2")
	w.run(1, "describe 403 --markers --yes", "prgenie.yml:2")
	w.run(0, "ask 412 Why?", "Warning: ", "prgenie.yml:2")
	w.run(1, "policy show", "prgenie.yml:2")
	w.run(1, "doctor", "policy check")
	w.wrote(0)
}

func TestWithoutAModelTheScoresRemain(t *testing.T) {
	w := newWorld(t, llmtest.New(llm.ErrUnavailable))
	w.run(1, "triage-pr 412 --yes", "Risk: high", llm.ErrUnavailable.Error())
	if got := w.run(1, "triage-pr 412 --dry-run --jq .risk.level,.triage"); strings.TrimSpace(got) != "high" {
		t.Errorf("got %q, want the risk and no triage", got)
	}
	w.run(0, "repo-pulse", "unconfirmed", "Backlog by age")
	w.run(0, "persona", "the policy's persona")
	w.run(1, "persona --refresh")
	w.wrote(0)
}
