package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"gh-prgenie/internal/app/apptest"
	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/demo"
)

// Sample answers. They show the plumbing, and nothing of a model's judgement.
const (
	descriptionAnswer = `{"summary":["Retries failed uploads."],"types":["enhancement"],"title":" Retry failed uploads\n",
		"files":[{"path":"retry.go","change":"Loops | waits"},{"path":"invented.go","change":"Nothing"}],
		"edges":[{"from":"retry","to":"wait","label":"calls"}],"labels":["network","invented"]}`
	suggestionsAnswer = `{"suggestions":[{"path":"retry.go","quote":"\tfor !ok() {","line":99,"problem":"Bound the loop.","severity":"major","suggestion":"\tfor i := 0; i < 3 && !ok(); i++ {"}]}`
	changelogAnswer   = `{"items":["- Failed uploads are retried."],"section":"fixed"}`
	askAnswer         = "It waits between tries."
)

// toolWorld is a world with a policy and files on its default branch, and a model that answers every tool.
func toolWorld(t *testing.T, policy string, base demo.Files, pull demo.NewPull) *world {
	t.Helper()
	f := demo.New(forge.Repo{Host: "demo.invalid", Owner: "acme", Name: "tools"}, "maya", apptest.Now)
	f.As("maya").Commit("Start", demo.Files{".github/prgenie.yml": policy + "\n"})
	if base != nil {
		f.As("maya").Commit("Add files", base)
	}
	if pull.Title = "Retry uploads"; pull.Files == nil {
		pull.Files = demo.Files{"retry.go": retrySource}
	}
	w := worldOn(t, f, f.As("ada").OpenPull(pull))
	w.model.On("submit_description", descriptionAnswer).On("submit_suggestions", suggestionsAnswer).On("submit_changelog", changelogAnswer).On("ask", askAnswer)
	return w
}

// largeChange is too much for one call to a model with the test's window.
func largeChange() demo.Files {
	files := demo.Files{}
	for i := range 8 {
		files[fmt.Sprintf("part%d.go", i)] = strings.Repeat(fmt.Sprintf("var value%d = compute(first, second, third)\n", i), 500)
	}
	return files
}

func (w *world) detail() forge.Detail {
	w.t.Helper()
	detail, err := w.forge.Detail(w.t.Context(), w.ref)
	w.ok(err)
	return detail
}

// holds checks that text has each of the parts, and lacks those that start with "!".
func (w *world) holds(text string, parts ...string) {
	w.t.Helper()
	for _, part := range parts {
		if bare, lacks := strings.CutPrefix(part, "!"); strings.Contains(text, bare) == lacks {
			w.t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func TestARerunMakesNoCallAndNoWrite(t *testing.T) {
	for _, c := range []struct {
		tool   engine.Tool
		policy string
		writes []string
	}{
		{engine.Describe, "", []string{"Describe"}},
		{engine.Describe, "describe: {title: true, labels: true}", []string{"Describe", "AddLabels"}},
		{engine.Describe, "describe: {as_comment: true}", []string{"Comment"}},
		{engine.Improve, "", []string{"Comment"}},
		{engine.Improve, "improve: {committable: true}", []string{"Review"}},
		{engine.Changelog, "", []string{"Comment"}},
		{engine.Changelog, "changelog: {push: true}", []string{"CommitFile"}},
		{engine.Changelog, "changelog: {push: true, link: false}", []string{"CommitFile"}},
	} {
		t.Run(string(c.tool)+" "+c.policy, func(t *testing.T) {
			w := toolWorld(t, c.policy, nil, demo.NewPull{Body: "Mine.\r\n"})
			w.post(c.tool)
			again := w.run(c.tool)
			w.equal([]any{again.DraftID, len(again.Metrics.Calls), w.writes()}, []any{"", 0, c.writes})
		})
	}
}

func TestSuggestionsThatAreAllPostedMakeNoEmptyReview(t *testing.T) {
	w := toolWorld(t, "improve: {committable: true}", nil, demo.NewPull{})
	w.model.On("submit_review", strings.Replace(suggestionsAnswer, `"suggestions"`, `"verdict":"COMMENT","effort":1,"findings"`, 1))
	w.post(engine.Review)
	w.equal(len(w.run(engine.Improve).Posts), 0)
}

func TestNoSuggestionsAreOneCommentThroughPushes(t *testing.T) {
	w := toolWorld(t, "improve: {committable: true}", nil, demo.NewPull{})
	w.model.On("submit_suggestions", `{"suggestions":[]}`)
	w.post(engine.Improve)
	w.forge.As("ada").Push(w.ref.Number, demo.Files{"more.go": "package up\n"})
	w.post(engine.Improve)
	w.equal(w.writes(), []string{"Comment", "EditComment"})
}

func TestAllToolsShareOnePrefix(t *testing.T) {
	w := toolWorld(t, "output: {relevant_configurations: true}", nil, demo.NewPull{Body: "Mine."})
	for _, tool := range []engine.Tool{engine.Describe, engine.Review, engine.Improve, engine.Changelog} {
		w.holds(w.post(tool).Posts[0].Body, "output.language")
	}
	w.ask(engine.Question{Text: "Why?"})
	var light []string
	for _, req := range w.model.Requests() {
		w.equal(req.System+req.Shared, w.model.Requests()[0].System+w.model.Requests()[0].Shared)
		if req.Light {
			light = append(light, req.Agent)
		}
	}
	w.equal(light, []string{"describe", "update-changelog", "ask"})
}

func TestLocalChangesNeedNoForge(t *testing.T) {
	w := toolWorld(t, "", nil, demo.NewPull{})
	local := &engine.LocalChange{Diff: "--- /dev/null\n+++ b/retry.go\n@@ -0,0 +1,2 @@\n+\tfor !ok() {\n+\t}\n"}
	for tool, want := range map[engine.Tool]string{engine.Review: "never gives up", engine.Describe: "Retries failed uploads.", engine.Improve: "+\tfor i := 0"} {
		result, err := w.Run(t.Context(), engine.Job{Tool: tool, Local: local})
		w.ok(err)
		w.holds(result.Posts[0].Raw(), want)
	}
	w.equal(w.forge.Reads(), []string{})
	w.equal(len(w.drafts()), 0)
}

func TestDescribeKeepsTheAuthorsText(t *testing.T) {
	w := toolWorld(t, "describe: {labels: true, custom_labels: {Network: It touches sockets.}}", nil, demo.NewPull{Body: "Mine."})
	w.post(engine.Describe)
	pull := w.detail().Pull
	w.holds(pull.Body, "Mine.", "Enhancement", "- Retries failed uploads.", "```mermaid\nflowchart LR", "| `retry.go` | Loops \\| waits | +7/-0 |", "!invented")
	w.equal([]any{pull.Title, pull.Labels}, []any{"Retry uploads", []string{"Enhancement", "Network"}})
}

func TestMarkerModeFillsOnlyMarkers(t *testing.T) {
	w := toolWorld(t, "describe: {markers: true}", nil, demo.NewPull{Body: "Mine."})
	w.equal([]int{len(w.run(engine.Describe).Posts), len(w.asked())}, []int{0, 0})

	w.forge.As("ada").Edit(w.ref.Number, "Retry uploads", "Mine.\n\npr_agent:summary\n\nThe end.")
	w.post(engine.Describe)
	w.holds(w.detail().Pull.Body, "Retries failed uploads.", "The end.", "!mermaid", "!Enhancement")
}

func TestATangledDescriptionIsLeftAlone(t *testing.T) {
	w := toolWorld(t, "", nil, demo.NewPull{Body: strings.Repeat("- ", 30_000) + "prgenie:summary"})
	result := w.run(engine.Describe)
	w.equal([]int{len(result.Posts), len(w.asked())}, []int{0, 0})
	w.holds(result.Reason, "over 500 links or nested quotes and lists", "describe.as_comment")
}

func TestImproveEditsItsTableInPlace(t *testing.T) {
	w := toolWorld(t, "", nil, demo.NewPull{})
	w.holds(w.post(engine.Improve).Posts[0].Body, "| 1 | `retry.go:4` | Bound the loop. | High (8/10) |", "<details><summary>", "```diff\n-\tfor !ok() {\n+\tfor i")

	w.forge.As("ada").Push(w.ref.Number, demo.Files{"retry.go": "package up\n"})
	result := w.post(engine.Improve)
	w.holds(result.Posts[0].Body, "No suggestions")
	w.equal([]any{result.Dropped[0].Reason, w.writes()}, []any{"its code is not in the diff", []string{"Comment", "EditComment"}})
}

func TestImproveDropsWhatScoresLow(t *testing.T) {
	w := toolWorld(t, "improve: {score_threshold: 9}", nil, demo.NewPull{})
	result := w.run(engine.Improve)
	w.equal([]any{len(result.Improve.Suggestions), result.Dropped[0].Reason}, []any{0, "weak: scored 8 of 10. It can hang."})
}
