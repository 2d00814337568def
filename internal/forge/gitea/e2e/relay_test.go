//go:build gitea

package e2e_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	sdk "gitea.dev/sdk"

	"gh-prgenie/internal/forge/gitea/giteatest"
)

const (
	hookSecret = "sample-hook-secret"
	relayToken = "sample-relay-token"
)

// relay is a running relay. It polls only once, so all later news comes by webhook.
type relay struct {
	address, log string
	kill         func()
}

func (p project) startRelay(t *testing.T, address string) relay {
	config := t.TempDir()
	must(t, os.WriteFile(filepath.Join(config, "prgenie.yml"), []byte("poll_seconds: 3600\n"), 0o600))
	log, err := os.Create(filepath.Join(config, "relay.log"))
	must(t, err)
	cmd := p.command(t, []string{"GH_CONFIG_DIR=" + config, "GITHUB_WEBHOOK_SECRET=" + hookSecret, "PRGENIE_RELAY_TOKEN=" + relayToken},
		"relay", "--listen", address, "-R", p.Page())
	cmd.Stderr = log
	must(t, cmd.Start())
	r := relay{address: address, log: log.Name(), kill: func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}}
	t.Cleanup(func() {
		r.kill()
		_ = log.Close()
		if t.Failed() {
			t.Logf("the relay's log:\n%s", r.logged())
		}
	})
	giteatest.Eventually(t, "the relay has synced", func() bool { return r.measures(`syncs_total\{\w+="ok"\} [1-9]`) })
	return r
}

func (r relay) logged() string {
	text, _ := os.ReadFile(r.log)
	return string(text)
}

// measures reports whether the relay's metrics match a pattern.
func (r relay) measures(pattern string) bool {
	req, _ := http.NewRequest(http.MethodGet, "http://"+r.address+"/metrics", nil)
	req.Header.Set("Authorization", "Bearer "+relayToken)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return false
	}
	defer resp.Body.Close()
	text, _ := io.ReadAll(resp.Body)
	return regexp.MustCompile(pattern).Match(text)
}

func (r relay) awaitIdle(t *testing.T) {
	t.Helper()
	giteatest.Eventually(t, "the relay has no work left", func() bool { return r.measures(`jobs_waiting 0\n`) })
}

func (w *world) relays(t *testing.T) {
	p := w.newProject(t, "relayed", "relay: {auto_post: true}\n")
	address := fmt.Sprintf("127.0.0.1:%d", giteatest.FreePort(t))
	p.AddHook("http://"+address+"/webhook", hookSecret)
	r := p.startRelay(t, address)

	number := p.OpenPull(outsider, "Retry uploads", "", giteatest.Files{retryPath: after})
	awaitPost := func(text string) {
		t.Helper()
		giteatest.Eventually(t, "a post says "+text, func() bool { return len(p.posts(t, number, text)) > 0 })
	}
	awaitPost("Uploads are retried")

	ignored := p.Comment(outsider, number, "/prgenie improve")
	giteatest.Eventually(t, "the outsider is turned down", func() bool { return strings.Contains(r.logged(), "commands need write permission") })
	obeyed := p.Comment(writer, number, "/prgenie review")
	giteatest.Eventually(t, "the review is posted", func() bool { return len(p.reviews(t, number)) > 0 })
	p.Review(writer, number, sdk.ReviewStateComment, "", sdk.CreatePullReviewComment{Path: retryPath, NewLineNum: 8, Body: "/prgenie ask How long does this wait?"})
	// The answer cannot go in the thread, so it says what it answers.
	awaitPost("On `upload/retry.go:8`:\n\n> How long does this wait?\n\nIt waits one second")
	r.awaitIdle(t)

	r.kill()
	p.Comment(writer, number, "/prgenie help")
	asked := len(w.model.Requests())
	r = p.startRelay(t, address)
	awaitPost("Start a comment on a pull request")
	r.awaitIdle(t)

	same(t, len(p.posts(t, number, "")), 3)
	same(t, len(p.reviews(t, number)), 1)
	same(t, []int{p.reactions(t, obeyed), p.reactions(t, ignored)}, []int{1, 0})
	for _, request := range w.model.Requests()[asked:] {
		// The persona is kept up apart from any pull request.
		if request.Schema == nil || request.Schema.Name != "submit_persona" {
			t.Errorf("after the restart the model was asked again: %.200s", request.Task)
		}
	}
}

func (p project) reactions(t *testing.T, comment int64) int {
	t.Helper()
	all, _, err := p.API(t, owner).Issues.GetIssueCommentReactions(t.Context(), owner, p.Name, comment)
	must(t, err)
	return len(all)
}
