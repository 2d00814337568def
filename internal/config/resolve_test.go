package config_test

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gh-prgenie/internal/config"
)

func policy(text string) config.Layer {
	return config.File(config.FromRepository, ".github/prgenie.yml", text)
}

func prAgent(text string) config.Layer {
	return config.File(config.FromRepository, config.PRAgentFile, text)
}

func args(source config.Source, args ...string) config.Layer {
	layer, _ := config.ParseArgs(source, args)
	return layer
}

func resolve(t *testing.T, layers ...config.Layer) config.Resolved {
	t.Helper()
	resolved, err := config.Resolve(layers...)
	if err != nil {
		t.Fatal(err)
	}
	return resolved
}

// changes returns "key=value (origin)" for each value that a layer set.
func changes(resolved config.Resolved) []string {
	var lines []string
	for _, value := range resolved.Values() {
		if value.Origin.Source != config.FromDefaults {
			lines = append(lines, value.Key+"="+value.Text()+" ("+value.Origin.String()+")")
		}
	}
	return lines
}

func warnings(resolved config.Resolved) []string {
	var lines []string
	for _, warning := range resolved.Warnings {
		lines = append(lines, warning.String())
	}
	return lines
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestFilesThatChangeNothing(t *testing.T) {
	uncommented := regexp.MustCompile(`(?m)^( *)# (\w+: )`).ReplaceAllString(config.Template(), "$1$2")
	for _, text := range []string{"", "# nothing\n", "---\n", "{}", "trust:\n", config.Template(), uncommented} {
		same(t, resolve(t, policy(text)).Settings, config.Defaults())
	}
	same(t, len(resolve(t, policy(config.Template())).Origins), 0)
	same(t, len(resolve(t, policy(uncommented)).Origins), len(config.Keys()))
}

func TestLayersMergeByKey(t *testing.T) {
	got := resolve(t,
		config.File(config.FromOwner, "acme/.github/prgenie.yml", "forbidden: [add_label]\ntrust: {vouched: [ada], cache_hours: 2}"),
		policy("trust:\n  vouched: ['@lin']\nForbidden: [Post-Check, add_label]\nreviewers.conflicts: [[ada, lin]]"),
		args(config.FromFlags, "--forbidden=[]", "--review.max_findings=4", "--risk.escalate_on=[db/, '*.sql']"),
		args(config.FromComment, "--pr_reviewer.num_max_findings=2", "--ask.extra_instructions=[be] brief: # really"),
	)
	same(t, changes(got), []string{
		"trust.cache_hours=2 (acme/.github/prgenie.yml:2)",
		`trust.vouched=["lin"] (.github/prgenie.yml:2)`,
		`risk.escalate_on=["db/","*.sql"] (--risk.escalate_on)`,
		`reviewers.conflicts=[["ada","lin"]] (.github/prgenie.yml:4)`,
		"review.max_findings=2 (--pr_reviewer.num_max_findings)",
		`ask.extra_instructions="[be] brief: # really" (--ask.extra_instructions)`,
		`forbidden="add_label" (acme/.github/prgenie.yml:1)`,
		`forbidden="post_check" (.github/prgenie.yml:3)`,
	})
	same(t, got.Settings.Forbids(config.PostComment), false)
}

func TestInvalidSettings(t *testing.T) {
	for want, layer := range map[string]config.Layer{
		`.github/prgenie.yml:2: unknown key "trust.auto_lable": the nearest known key is trust.auto_label`: policy("trust:\n  auto_lable: true"),
		`:1: unknown key "auto_post": the nearest known key is relay.auto_post`:                            policy("auto_post: true"),
		`:1: unknown key "trsut"`: policy("trsut:"),
		`:3: forbidden cannot be "post_coment": the nearest known value is post_comment`: policy("forbidden:\n- add_label\n- post_coment"),
		"write review.max_findings here":                                                policy("pr_reviewer: {num_max_findings: 2}"),
		"trust.high_threshold must be at most 1, not 75":                                policy("trust: {high_threshold: 75}"),
		"reviewers.conflicts takes pairs":                                               policy("reviewers: {conflicts: [ada, lin]}"),
		"trust.vouched takes logins":                                                    policy("trust: {vouched: ['ada lin']}"),
		`automation.on_open cannot be "review"`:                                         policy("automation: {on_open: [review]}"),
		"changelog.file must be a path inside the repository":                           policy("changelog: {file: ../../NEWS}"),
		"ignore.titles has a pattern that cannot be used":                               policy("ignore: {titles: ['(']}"),
		`relay must hold "key: value" lines`:                                            policy("relay: true"),
		`the file must hold "key: value" lines`:                                         policy("- trust"),
		".pr_agent.toml:1: not valid TOML":                                              prAgent("[config"),
		`.pr_agent.toml:1: forbidden cannot be "labels"`:                                prAgent("forbidden = ['labels']"),
		"--review.effort: needs a value":                                                args(config.FromFlags, "--review.effort"),
		"the nearest known key is review.effort":                                        args(config.FromFlags, "--review.efort=no"),
		"--pr_reviewer.num_max_findings: pr_reviewer.num_max_findings must be a number": args(config.FromFlags, "--pr_reviewer.num_max_findings=many"),
		"a comment may change wording and presentation only":                            args(config.FromComment, "--pr_update_changelog.push_changelog_changes=true"),
		"wiki.enabled can be set only in the repository's own settings":                 config.File(config.FromOwner, "prgenie.yml", "wiki: {enabled: true}"),
	} {
		_, err := config.Resolve(layer)
		if _, ok := errors.AsType[*config.InvalidError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an InvalidError with %q", err, want)
		}
	}
}

func TestTooManyKeys(t *testing.T) {
	var file strings.Builder
	for i := range 1001 {
		fmt.Fprintf(&file, "key%d = 1\n", i)
	}
	_, err := config.Check(config.PRAgentFile, file.String())
	same(t, fmt.Sprint(err), ".pr_agent.toml: the file has more than 1000 keys")
}

func TestWikiCannotStopPosts(t *testing.T) {
	for _, text := range []string{"[broken", "forbidden = ['post_comment']", "[config]\npublish_output = false", "[relay]\nauto_post = true"} {
		got := resolve(t, config.File(config.FromWiki, "wiki/.pr_agent.toml", text))
		same(t, got.Settings, config.Defaults())
		same(t, len(got.Warnings), 1)
	}
}

func TestParseArgsLeavesTheRest(t *testing.T) {
	layer, rest := config.ParseArgs(config.FromFlags, []string{"ask", "--lines=a.go:1-2", "--output.language=de", "why --a.b=c?", "--", "--ask.history=no"})
	same(t, rest, []string{"ask", "--lines=a.go:1-2", "why --a.b=c?", "--", "--ask.history=no"})
	same(t, changes(resolve(t, layer)), []string{`output.language="de" (--output.language)`})
}

func TestFooter(t *testing.T) {
	same(t, resolve(t).Footer("ask"), "")
	footer := resolve(t,
		config.File(config.FromExtra, "/etc/private/extra.yml", "model: {max_calls: 2}"),
		policy("output: {relevant_configurations: true}\ntrust: {vouched: [ada]}\nask: {extra_instructions: \"a\\n```\\nb\"}"),
	).Footer("ask")
	for text, want := range map[string]int{
		"model.max_calls: 2  # extra config\n": 1, "ask.history: true  # default\n": 1, "# .github/prgenie.yml:3\n": 1,
		"\n```": 2, "ada": 0, "/etc/private": 0, "describe.": 0,
	} {
		if got := strings.Count(footer, text); got != want {
			t.Errorf("%q appears %d times, want %d, in\n%s", text, got, want, footer)
		}
	}
}
