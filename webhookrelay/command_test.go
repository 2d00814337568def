package webhookrelay_test

import (
	"context"
	"strings"
	"testing"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/demo"
)

func TestCommands(t *testing.T) {
	const reply = "Acknowledge Comment"
	for _, c := range []struct{ policy, author, text, writes, says string }{
		{"", "maya", "/prgenie review", "Acknowledge Review", "AI-assisted"},
		{"", "maya", "/prgenie triage", "Acknowledge " + triagePosts, ""},
		{"", "maya", "/prgenie describe", "Acknowledge Describe", ""},
		{"", "maya", "/prgenie ask why?", reply, "why?"},
		{"", "maya", "/prgenie help", reply, "update-changelog"},
		{"", "maya", "/prgenie merge", reply, "no such command"},
		{"", "maya", "/prgenie review --relay.auto_post=true", reply, "wording and presentation only"},
		{"", "maya", "/prgenie review --output.relevant_configurations=true --review.max_findings=3", "Acknowledge Review", "max_findings"},
		{"forbidden: [submit_review]", "maya", "/prgenie review", reply, "forbids submit_review"},
		{"describe: {markers: true}", "maya", "/prgenie describe", reply, "has no marker"},
		{"automation: {bare_commands: true}", "maya", "/review", "Acknowledge Review", ""},
		{"", "maya", "/review", "", ""},
		{"", "maya", "> /prgenie review", "", ""},
		{"", "ada", "/prgenie review", "", ""},
		{"", "helper[bot]", "/prgenie review", "", ""},
		{"no_such_key: 1", "maya", "/prgenie review", "", ""},
	} {
		t.Run(c.author+" "+c.text, func(t *testing.T) {
			inWorld(t, c.policy, func(w *world) {
				w.forge.SetRole("helper[bot]", true)
				n := w.forge.As("ada").OpenPull(samplePull("Retry"))
				w.start()
				d := commented(n, w.forge.As(c.author).Comment(n, c.text), c.author, c.text)
				w.deliver(d)
				w.equal(w.news(soon), c.writes)
				if c.says != "" {
					w.contains(w.lastWrite(), c.says)
				}
				if c.writes == "" {
					w.equal(w.model.count("review").Load(), int64(0))
				}
				w.start()
				w.deliver(d)
				w.equal(w.news(later), "")
			})
		})
	}
}

func TestACommandWhoseResultStandsGetsOnlyTheReaction(t *testing.T) {
	for _, tool := range []string{"triage", "review", "describe", "improve", "update-changelog"} {
		inWorld(t, "", func(w *world) {
			n, text := w.forge.As("ada").OpenPull(samplePull("Retry")), "/prgenie "+tool
			w.start()
			w.deliver(commented(n, w.forge.As("maya").Comment(n, text), "maya", text))
			w.contains(w.news(soon), "Acknowledge ")
			w.deliver(commented(n, w.forge.As("maya").Comment(n, text), "maya", text))
			w.equal(tool+": "+w.news(soon), tool+": Acknowledge")
		})
	}
}

func TestAnotherBotsCommandIsNotObeyedLater(t *testing.T) {
	inWorld(t, "", func(w *world) {
		n, maya := w.forge.As("ada").OpenPull(samplePull("Retry")), w.forge.As("maya")
		w.start()
		w.deliver(commented(n, maya.Comment(n, "/describe"), "maya", "/describe"))
		w.news(soon)
		maya.Commit("Opt in", demo.Files{".github/prgenie.yml": "automation: {bare_commands: true}"})
		w.askReview(n)
		w.equal(w.news(later), "Acknowledge Review")
	})
}

// edited shows every comment as edited.
type edited struct{ *demo.Forge }

func (e edited) Detail(ctx context.Context, ref forge.Ref) (forge.Detail, error) {
	detail, err := e.Forge.Detail(ctx, ref)
	for i := range detail.Comments {
		detail.Comments[i].Edited = true
	}
	return detail, err
}

func TestAnEditedCommentIsNoCommand(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.seen = edited{w.forge}
		n := w.forge.As("ada").OpenPull(samplePull("Retry"))
		w.start()
		w.askReview(n)
		w.equal(w.news(later), "")
	})
}

func TestTheForgeDecidesWhatWasSaidAndWhoMay(t *testing.T) {
	inWorld(t, "", func(w *world) {
		n := w.forge.As("ada").OpenPull(samplePull("Retry"))
		w.start()
		w.deliver(commented(n, w.forge.As("maya").Comment(n, "Thanks"), "maya", "/prgenie review"))
		w.equal(w.news(soon), "")

		w.forge.SetRole("maya", false)
		w.askReview(n)
		w.equal(w.news(later), "")
	})
}

func TestAQuestionInAThreadIsAnsweredThere(t *testing.T) {
	inWorld(t, "", func(w *world) {
		n := w.forge.As("ada").OpenPull(samplePull("Retry"))
		w.start()
		line := forge.Anchor{Path: "retry.go", Line: 3, Side: forge.Right}
		w.forge.As("maya").Review(n, forge.VerdictComment, "", forge.InlineComment{Anchor: line, Body: "/prgenie ask why this line?"})
		w.equal(w.news(later), "Acknowledge Reply")
	})
}

func TestAReasonKeepsTheOperatorsAddressesPrivate(t *testing.T) {
	inWorld(t, "", func(w *world) {
		n := w.forge.As("ada").OpenPull(samplePull("Retry"))
		w.model.down.Store(true)
		w.start()
		w.askReview(n)
		w.equal(w.news(later), "Acknowledge Comment")
		w.contains(w.lastWrite(), "No model is available")
		w.equal(strings.Contains(w.lastWrite(), "private.invalid"), false)
	})
}

func TestAnInterruptedReviewIsSentOnAndNotWrittenAgain(t *testing.T) {
	inWorld(t, "", func(w *world) {
		n := w.forge.As("ada").OpenPull(samplePull("Retry"))
		w.start()
		w.forge.Fail(demo.Fault{Method: "Review", Err: forge.ErrUnreachable})
		w.askReview(n)
		w.equal(w.news(soon), "Acknowledge")
		calls := w.model.count("review").Load()
		w.start()
		w.equal(w.news(later), "Review")
		w.equal(w.model.count("review").Load(), calls)
	})
}
