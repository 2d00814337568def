//go:build gitea

// Package e2e_test runs the built program against a real Gitea and a scripted
// model, and checks what it did through Gitea's own API.
package e2e_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sdk "gitea.dev/sdk"
	"github.com/google/go-cmp/cmp"

	"gh-prgenie/internal/forge/gitea/giteatest"
	"gh-prgenie/internal/llm/llmtest"
)

// The accounts of the sample project. Only the first two may write.
const (
	owner    = "maintainer"
	writer   = "writer"
	regular  = "regular"
	outsider = "outsider"
)

const (
	retryPath = "upload/retry.go"
	before    = `package upload

// Send uploads a file.
func Send(put func() error) error {
	audit("upload")
	return put()
}
`
	after = `package upload

import "time"

// Send uploads a file, and tries again if that fails.
func Send(put func() error) error {
	for put() != nil {
		time.Sleep(time.Second)
	}
	return nil
}
`
	changelog = "# Changelog\n\n## Unreleased\n\n### Added\n\n- Upload files.\n"
)

func scriptedModel() *llmtest.Model {
	const loop = `"path": "upload/retry.go", "line": 7, "quote": "\tfor put() != nil {\n\t\ttime.Sleep(time.Second)\n\t}", "severity": "major",
		"problem": "This loop never ends while the server is down, so Send cannot report a failure.",
		"suggestion": "\tfor try := 1; put() != nil; try++ {\n\t\tif try == 3 {\n\t\t\treturn ErrGaveUp\n\t\t}\n\t\ttime.Sleep(time.Second)\n\t}"`
	return llmtest.New("It waits one second between tries.").
		On("submit_triage", `{"summary": "Uploads are retried when they fail. The audit call is gone.", "priority": "medium", "suggested_action": "request_changes",
			"concerns": ["The retries have no limit."], "checklist": ["Try an upload while the server is down."]}`).
		On("submit_review", `{"verdict": "COMMENT", "effort": 2, "findings": [{`+loop+`},
			{"path": "upload/retry.go", "line": 5, "quote": "\taudit(\"upload\")", "severity": "minor", "problem": "Uploads no longer reach the audit log."}]}`).
		On("submit_suggestions", `{"suggestions": [{`+loop+`}]}`).
		On("submit_scores", `{"scores": [{"finding": 1, "score": 9, "reason": "It can hang."}]}`).
		On("submit_description", `{"summary": ["Retry a failed upload each second."], "types": ["Enhancement"], "title": "Retry uploads",
			"files": [{"path": "upload/retry.go", "change": "Loops until the upload succeeds."}],
			"edges": [{"from": "Send", "to": "put", "label": "calls"}, {"from": "put", "to": "Sleep", "label": "on failure"}]}`).
		On("submit_changelog", `{"items": ["Retry failed uploads."], "section": "Added"}`).
		On("submit_persona", `{"focus": ["tests"], "strictness": 0.5, "tone": "brief"}`).
		On("submit_clusters", `{"clusters": []}`)
}

// world is a Gitea, a model and the program, with the owner's token.
type world struct {
	*giteatest.Server
	program string
	env     []string
	model   *llmtest.Model
}

func newWorld(t *testing.T) *world {
	home := t.TempDir()
	w := &world{program: filepath.Join(home, "gh-prgenie"), model: scriptedModel()}
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", w.program, "gh-prgenie/cmd/gh-prgenie").CombinedOutput(); err != nil {
		t.Fatalf("build the program: %v\n%s", err, out)
	}
	w.Server = giteatest.Start(t)
	w.Token(t, owner)
	// These are the scopes that docs/gitea.md asks for.
	token := w.NewToken(t, owner, "write:repository", "write:issue", "read:user", "read:organization")
	w.env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "VLLM_BASE_URL=" + llmtest.Serve(t, w.model),
		"GITEA_URL=" + w.URL, "GITEA_TOKEN=" + token,
	}
	return w
}

// project is a repository, and the owner's clone of it, in which the program runs.
type project struct {
	*world
	*giteatest.Repo
	dir string
}

func (w *world) newProject(t *testing.T, name, policy string) project {
	repo := w.NewRepo(t, owner, name, nil)
	repo.AddWriter(writer)
	clone := repo.Clone(owner)
	clone.Push("Upload files", giteatest.Files{retryPath: before, "CHANGELOG.md": changelog, ".gitea/prgenie.yml": policy})
	return project{world: w, Repo: repo, dir: clone.Dir}
}

func (p project) command(t *testing.T, env []string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), p.program, args...)
	cmd.Dir, cmd.Env = p.dir, slices.Concat(p.env, env)
	return cmd
}

// run returns what the program printed, and ends the test if it fails.
func (p project) run(t *testing.T, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := p.command(t, nil, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s%s", args, err, out, &stderr)
	}
	return out
}

func decode[T any](t *testing.T, raw []byte) (value T) {
	t.Helper()
	must(t, json.Unmarshal(raw, &value))
	return value
}

// posts returns the signed comments on an item that hold a text.
func (p project) posts(t *testing.T, number int, text string) []*sdk.Comment {
	t.Helper()
	all, _, err := p.API(t, owner).Issues.ListIssueComments(t.Context(), owner, p.Name, int64(number), sdk.ListIssueCommentOptions{})
	must(t, err)
	return slices.DeleteFunc(all, func(c *sdk.Comment) bool { return !isSigned(c.Body) || !strings.Contains(c.Body, text) })
}

// reviews returns the signed reviews of a pull request.
func (p project) reviews(t *testing.T, number int) []*sdk.PullReview {
	t.Helper()
	all, _, err := p.API(t, owner).PullRequests.ListPullReviews(t.Context(), owner, p.Name, int64(number), sdk.ListPullReviewsOptions{})
	must(t, err)
	return slices.DeleteFunc(all, func(r *sdk.PullReview) bool { return !isSigned(r.Body) || r.State == sdk.ReviewStatePending })
}

func isSigned(body string) bool {
	return strings.Contains(body, "🤖 PRGenie") && strings.Contains(body, "AI-assisted")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}
