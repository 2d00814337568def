package config_test

import (
	"encoding/json"
	"strings"
	"testing"

	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
)

func TestPRAgentKeysAreMapped(t *testing.T) {
	got := resolve(t, prAgent(`[CONFIG]
response_language = "ja-JP"
restricted_mode = true
[pr_code_suggestions]
commitable_code_suggestions = "True"
[custom_labels."Needs QA"]
description = "Touches checkout"
[custom_labels."v1.x"]
description = "For the old branch"
[github_app]
handle_push_trigger = false
push_commands = ["/review"]
pr_commands = ["/describe", "/review", "/improve"]
[github_action_config]
auto_improve = false
`))
	same(t, changes(got), []string{
		`describe.custom_labels={"Needs QA":"Touches checkout","v1.x":"For the old branch"} (.pr_agent.toml:6)`,
		"improve.committable=true (.pr_agent.toml:5)",
		`automation.on_open=["describe","triage"] (.pr_agent.toml:15)`,
		"automation.on_push=[] (.pr_agent.toml:11)",
		"automation.bare_commands=true (.pr_agent.toml)",
		`output.language="ja-JP" (.pr_agent.toml:2)`,
		`forbidden="push_changelog" (.pr_agent.toml:3)`,
	})
	same(t, warnings(got), nil)
}

func TestBareCommandsCanBeSwitchedOff(t *testing.T) {
	same(t, resolve(t, prAgent("")).Settings.Automation.BareCommands, true)
	same(t, resolve(t, prAgent(""), policy("automation: {bare_commands: false}")).Settings.Automation.BareCommands, false)
}

func TestPRAgentWarnings(t *testing.T) {
	for text, want := range map[string]string{
		"[config]\nignore.glob = ['a']":                           `.pr_agent.toml:2: "config.ignore.glob" has no effect in PRGenie: did you mean ignore.glob?`,
		"pr_reviewer.response_language = 'de'":                    "did you mean config.response_language?",
		"pr_reviewer.num_max_finding = 1":                         "did you mean pr_reviewer.num_max_findings?",
		"pr_code_suggestions.committable_code_suggestions = true": "did you mean pr_code_suggestions.commitable_code_suggestions?",
		"pr_reviewer.num_max_findings = -1":                       "must be at least 1",
		"config.model = 'large'":                                  "come from the operator's",
		"skills.paths = ['/home']":                                "come from the operator's",
		"pr_description.include_generated_by_header = false":      "every post says that it is AI-assisted",
		"github_app.pr_commands = ['/add_docs']":                  `"/add_docs" cannot run unasked`,
		"github_app.pr_commands = ['/review --a.b=c']":            "the flags of /review have no effect",
		"ignore.regex = ['(?!src)', 'gen/']":                      `cannot be used, "(?!src)"`,
	} {
		if got := warnings(resolve(t, prAgent(text))); len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("%q warned %q, want one with %q", text, got, want)
		}
	}
}

func TestUnknownValuesAreNeverKept(t *testing.T) {
	layer := prAgent("[openai]\nkey = 'sample-secret'")
	stored, err := json.Marshal([]any{layer, resolve(t, layer), args(config.FromFlags, "--github.user_token=sample-secret")})
	if err != nil || strings.Contains(string(stored), "sample-secret") {
		t.Errorf("stored %s, %v", stored, err)
	}
}

func TestIgnoredFiles(t *testing.T) {
	ignored := resolve(t,
		prAgent("[ignore]\nglob = ['docs/*.png']\nregex = ['(?!src)', 'gen/|out/']"),
		policy("ignore: {files: [fixtures/]}"),
	).Settings.Ignore.FileMatcher()
	for path, want := range map[string]bool{
		"docs/a/b.png": true, "x/docs/b.png": false, "out/a.go": true, "x/out/a.go": false,
		"x/fixtures/a.json": true, "main.go": false,
	} {
		if got := ignored(path); got != want {
			t.Errorf("%s ignored = %t, want %t", path, got, want)
		}
	}
}

func TestIgnoredPulls(t *testing.T) {
	rules := config.Ignore{
		Titles: []string{`^\[Auto\]`}, SourceBranches: []string{"^release/"}, TargetBranches: []string{"^old$"},
		Authors: []string{"renovate[bot]"}, Labels: []string{"skip"},
	}
	for want, pull := range map[string]forge.Pull{
		`ignore.titles has "^\\[Auto\\]"`:        {Item: forge.Item{Title: "[Auto] Bump"}},
		`ignore.source_branches has "^release/"`: {HeadRef: "release/2"},
		`ignore.target_branches has "^old$"`:     {BaseRef: "old"},
		`ignore.authors has "renovate[bot]"`:     {Item: forge.Item{Author: forge.Actor{Login: "Renovate[bot]"}}},
		`ignore.labels has "skip"`:               {Item: forge.Item{Labels: []string{"bug", "Skip"}}},
		"":                                       {Item: forge.Item{Title: "Undo [Auto]", Labels: []string{"skipped"}}, BaseRef: "older"},
	} {
		reason, ignored := rules.Pull(pull)
		same(t, reason, want)
		same(t, ignored, want != "")
	}
}
