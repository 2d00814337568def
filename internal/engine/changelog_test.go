package engine_test

import (
	"errors"
	"strings"
	"testing"

	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/demo"
)

const oldLog = "\uFEFF# Changelog\r\n\r\n## Unreleased\r\n\r\n### Fixed\r\n\r\n* An old fault.\r\n"

func TestTheCommitAddsOneCleanEntry(t *testing.T) {
	w := toolWorld(t, "changelog: {push: true}", demo.Files{"CHANGELOG.md": oldLog}, demo.NewPull{})
	w.model.On("submit_changelog", `{"items":["Retries, says @maya."],"section":"fixed"}`)
	w.post(engine.Changelog)
	entry := "* Retries, says @\u200bmaya. ([#1](" + w.detail().Pull.URL + "))\r\n"
	w.equal(w.forge.Writes()[0].Body, strings.Replace(oldLog, "* An", entry+"* An", 1))
	w.holds(w.model.Requests()[0].Task, "<untrusted>\nSections: Fixed;", "An old fault.\nThis change: Retry uploads\n</untrusted>")
}

func TestAnImpossiblePushBecomesAComment(t *testing.T) {
	for why, w := range map[string]*world{
		"the branch is in a fork":           toolWorld(t, "changelog: {push: true}", nil, demo.NewPull{FromFork: true}),
		"the policy forbids push_changelog": toolWorld(t, "changelog: {push: true}\nforbidden: [push_changelog]", nil, demo.NewPull{}),
	} {
		result := w.post(engine.Changelog)
		w.holds(result.Posts[0].Body, "- Failed uploads are retried. ([#1](", why)
		w.holds(result.Notes[0], why)
		w.equal(w.writes(), []string{"Comment"})
	}
}

func TestAnOldEntryIsNotOfferedAsNew(t *testing.T) {
	w := toolWorld(t, "", demo.Files{"CHANGELOG.md": oldLog}, demo.NewPull{})
	w.model.On("submit_changelog", `{"items":["An old fault."],"section":""}`)
	w.holds(w.failure(engine.Job{Tool: engine.Changelog}).Error(), "only repeats")
}

func TestAFailedReadIsNoEmptyChangelog(t *testing.T) {
	w := toolWorld(t, "changelog: {push: true}", demo.Files{"CHANGELOG.md": oldLog}, demo.NewPull{})
	w.run(engine.Triage) // so that the changelog is the next file to be read
	w.forge.Fail(demo.Fault{Method: "Files", Err: forge.ErrUnreachable})
	err := w.failure(engine.Job{Tool: engine.Changelog})
	w.holds(err.Error(), "read CHANGELOG.md")
	w.equal([]any{errors.Is(err, forge.ErrUnreachable), w.asked()}, []any{true, []string{"triage"}})
}
