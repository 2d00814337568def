package cmd_test

import (
	"encoding/json"
	"errors"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"gh-prgenie/cache"
	"gh-prgenie/internal/app"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/demo"
	"gh-prgenie/tui/layout"
)

func TestEachCommandAnswersInTextAndInJSON(t *testing.T) {
	w := newWorld(t, nil)
	null := regexp.MustCompile(`^null|":null`)
	for _, tc := range []struct{ line, text string }{
		{"sync", "acme/widgets: "},
		{"queue --filter author:ada", "412\tneeds-me\tnew\thigh"},
		{"why https://demo.invalid/acme/widgets/pull/412/files", "touches sensitive paths"},
		{"diff acme/widgets#412", "+++ b/auth/login.py"},
		{"conversation -R acme/widgets #403", "My first contribution"},
		{"snooze 403 --until 2030-01-31", "is snoozed"},
		{"wake 403", "is awake"},
		{"read 403", "marked as read"},
		{"vouch sam", "sam\thigh"},
		{"band acme/widgets sam medium", "sam\tmedium"},
		{"triage-pr acme/widgets 412 --dry-run", "[2] labels: add risk:high"},
		{"review 412 --dry-run", "auth/session.py:10"},
		{"describe 412 --dry-run", "[1] description"},
		{"improve 412 --dry-run", "[1] comment"},
		{"update-changelog 403 --dry-run", "CSV"},
		{"ask 412 What could break?", "Replaces the static session key"},
		{"demand 301 --dry-run", "demand:high"},
		{"issues --filter demand:high", "301\thigh"},
		{"clusters", "Uploads time out"},
		{"repo-pulse --limit 2", "Backlog by age"},
		{"persona", "maya: learned from"},
		{"backtest", "top-1"},
		{"calls", "triage"},
		{"drafts", ""},
		{"log", ""},
		{"policy show", "risk.auto_label\ttrue\tdefault"},
		{"policy openshell", "/repos/acme/widgets"},
		{"doctor", "0 of 2000000 tokens"},
	} {
		w.run(0, tc.line, tc.text)
		if out := w.run(0, tc.line+" --json"); !json.Valid([]byte(out)) || null.MatchString(strings.ReplaceAll(out, `"cached_tokens":null`, "")) {
			t.Errorf("%s --json printed %q", tc.line, out)
		}
	}
	w.wrote(0)
}

func TestHelpNeedsNothingAndHasExamples(t *testing.T) {
	w := machine(t)
	w.file("prgenie.yml", "broken: [")
	w.sys.NewApp = func(config.Env, app.Options) (*app.App, error) { return nil, errors.New("help opened the app") }
	w.prints("--version", "gh prgenie version 1.2.3")
	w.run(0, "completion bash", "gh-prgenie")
	for _, name := range regexp.MustCompile(`(?m)^  ([a-z][a-z-]+) +[A-Z]`).FindAllStringSubmatch(w.run(0, "--help"), -1) {
		if name[1] != "help" && name[1] != "completion" {
			w.run(0, name[1]+" --help", "Examples:", "--json", "--jq", "--demo")
		}
	}
}

func TestBadInputIsRefusedBeforeAnyRequest(t *testing.T) {
	w := newWorld(t, nil)
	for line, message := range map[string]string{
		"":                                   "needs a terminal",
		"queu":                               "Did you mean",
		"queue --nope":                       "queue --help",
		"queue nonsense":                     "names no repository",
		"queue --filter risk:purple":         "--filter",
		"queue --offline":                    "not in the cache yet",
		"triage-pr 412":                      "pass --yes",
		"triage-pr acme/widgets --yes":       "a number is missing",
		"triage-pr 0 --yes":                  "not a number",
		"triage-pr 412 403 --yes":            `unexpected "403"`,
		"triage-pr 412 --yes --jq .[":        "--jq",
		"triage-pr 412 -y --risk.lable=true": "risk.lable",
		"triage-pr a/b 412 -R c/d -y":        "takes one repository",
		"improve 412 -y --threshold 11":      "score_threshold",
		"ask 412 why --lines a.go:9-3":       "--lines",
		"ask 412 why --yes":                  "--send",
		"review 412 --diff -":                "give no number",
		"log --limit 0":                      "--limit",
		"log --relay":                        "PRGENIE_RELAY_URL",
		"drafts show":                        "name a draft",
		"drafts send 412 --yes":              "no such draft",
		"band sam purple":                    "not a trust band",
		"policy nope":                        "unknown command",
	} {
		w.run(1, line, message)
	}
	if reads := w.forge.Reads(); len(reads) > 0 {
		t.Errorf("the forge was asked: %v", reads)
	}
}

func TestTheCacheStandsInForAForgeOutOfReach(t *testing.T) {
	w := newWorld(t, nil)
	want := w.run(0, "queue")
	w.forge.Fail(demo.Fault{Err: forge.ErrUnreachable, Always: true})
	if got := w.run(0, "queue", "cached copy of acme/widgets, synced just now"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	w.run(1, "sync", "cannot reach")
	w.forge.Mend()
	w.forge.Fail(demo.Fault{Err: cache.ErrDiskFull, Always: true})
	w.run(0, "queue", "the disk is full", "cached copy")
	w.forge.Mend()
	w.forge.Fail(demo.Fault{Err: forge.ErrSignIn, Always: true})
	w.run(4, "queue")
	w.run(4, "doctor", "gh auth login")
	w.run(0, "queue --offline", "Rotate session keys")
}

func TestTitlesStayTextAndTablesFit(t *testing.T) {
	w := newWorld(t, nil)
	w.forge.As("sam").OpenPull(demo.NewPull{Title: "evil\x1b]0;x\a\u009b2J\u202e", Files: demo.Files{"a.txt": "a\n"}})
	person := w.typing(strings.NewReader(""))
	for _, out := range []string{w.run(0, "queue", "evil"), person.run(0, "queue --jq .[].title", "evil"), person.run(0, "queue --json", "evil")} {
		if strings.ContainsAny(out, "\x1b\a\u009b\u202e") {
			t.Errorf("a control character got through: %q", out)
		}
	}
	for _, person.sys.Terminal.Width = range []int{5, 20, 80} {
		for line := range strings.SplitSeq(person.run(0, "queue"), "\n") {
			if layout.Width(line) > person.sys.Terminal.Width {
				t.Errorf("%q is wider than %d", line, person.sys.Terminal.Width)
			}
		}
	}
}

func TestTheDemoIsMarkedAndObeysFlags(t *testing.T) {
	w := machine(t)
	w.run(0, "--demo describe 412 --dry-run --comment", "[demo]", "[1] comment")
	w.prints("--demo triage-pr 412 --dry-run --risk.auto_label=false --jq [.posts[].kind]", `["comment","check"]`)
	w.run(0, "queue --offline --env-file "+w.file("env", "GITHUB_MOCK_MODE=true\n"), "[mock forge]", "412")
}

func (w *world) git(args ...string) {
	w.Helper()
	git := exec.Command("git", append([]string{"-c", "user.name=Sample", "-c", "user.email=sample@example.org"}, args...)...)
	git.Dir, git.Env = w.sys.Dir, w.sys.Environ
	if out, err := git.CombinedOutput(); err != nil {
		w.Fatalf("git %v: %v: %s", args, err, out)
	}
}

func TestTheRepositoryComesFromTheCheckoutOrTheConfigFile(t *testing.T) {
	w := machine(t)
	w.run(1, "policy openshell", "no repository")
	w.file("prgenie.yml", "repos: [from/config]\nhosts: [{url: 'https://git.example.org:3000', kind: gitea}]\n")
	w.git("init", "-q")
	w.git("remote", "add", "upstream", "https://unknown.example.org/not/known.git")
	w.run(0, "policy openshell", "/from/config/")
	w.git("remote", "add", "mirror", "git@git.example.org:on/gitea.git")
	w.run(0, "policy openshell", "/api/v1/repos/on/gitea/")
	w.git("remote", "add", "origin", "git@github.com:my/fork.git")
	w.run(0, "policy openshell", "/my/fork/")
	w.git("config", "remote.origin.gh-resolved", "the/parent")
	w.run(0, "policy openshell", "/the/parent/")
}

func TestTheOnlyHostIsTheDefault(t *testing.T) {
	w := machine(t)
	w.sys.Environ = append(w.sys.Environ, "GITEA_URL=https://git.example.org")
	w.run(1, "queue a/b --offline", "sync git.example.org/a/b")
	w.sys.Environ = append(w.sys.Environ, "GH_TOKEN=sample")
	w.run(1, "queue a/b --offline", "sync github.com/a/b")
}

func TestLocalChangesNeedNoForge(t *testing.T) {
	w := newWorld(t, nil)
	w.git("init", "-q", "-b", "main")
	w.file("a.py", "x = 1\n")
	w.git("add", ".")
	w.git("commit", "-qm", "Start")
	w.run(1, "review --base main", "the diff is empty")
	w.file("a.py", "x = 2\n")
	w.prints("describe --base main --jq .coverage.files_read", "1")
	w.run(1, "review --base=--output=x", "find where this checkout left")
	w.sys.In = strings.NewReader("--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-x = 1\n+x = 2\n")
	w.run(0, "review --diff -", "### Review")
	w.sys.In = strings.NewReader(strings.Repeat("x", 16<<20+1))
	w.run(1, "review --diff -", "limit of 16 MB")
	w.run(0, "describe --base main --extra-config-url "+w.file("extra.yml", "output: {language: de-DE, relevant_configurations: true}"), `"de-DE"  # extra config`)
	w.run(1, "describe --base main --env-file "+w.file("env", "PRGENIE__DESCRIBE__DIAGRAM=maybe"), "PRGENIE__DESCRIBE__DIAGRAM")
	w.file(".pr_agent.toml", "[broken")
	w.run(1, "improve --base main", ".pr_agent.toml")
	if reads := w.forge.Reads(); len(reads) > 0 {
		t.Errorf("the forge was asked: %v", reads)
	}
}

func TestPolicyFilesAreWrittenOnceAndChecked(t *testing.T) {
	w := machine(t)
	w.run(0, "policy init", "Wrote")
	w.run(1, "policy init", "exists already")
	w.run(0, "policy check", "is valid")
	w.run(1, "policy check "+w.file("bad.yml", "risk:\n  auto_lable: true\n"), "bad.yml:2", "auto_label")
}

func TestABackupRestoresTheUsersMarks(t *testing.T) {
	w := machine(t)
	backup := w.sys.Dir + "/backup"
	w.run(0, "vouch a/b sam")
	w.run(0, "store backup "+backup)
	w.run(1, "store backup "+backup, "exists already")
	w.run(0, "band a/b sam flagged")
	w.run(1, "store restore "+backup, "--yes")
	w.run(0, "store restore --yes "+backup)
	w.prints("band a/b --json", `{"sam":"high"}`)
}
