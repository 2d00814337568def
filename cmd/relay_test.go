package cmd_test

import (
	"bufio"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gh-prgenie/cmd"
	"gh-prgenie/internal/app"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge/demo"
	demomodel "gh-prgenie/internal/llm/demo"
)

// relayHost is a machine with a store on disk, whose forge and model are the demo's.
type relayHost struct {
	t   *testing.T
	dir string
}

func (h relayHost) system(output io.Writer, environ ...string) cmd.System {
	return cmd.System{
		In: strings.NewReader(""), Out: output, Err: output, Now: time.Now, DataDir: h.dir, Dir: h.dir,
		Environ: append(environ, "GH_HOST="+app.DemoRepo().Host),
		NewApp: func(env config.Env, opts app.Options) (*app.App, error) {
			opts.Forge, opts.Model = demo.Sample(time.Now), demomodel.New()
			return app.New(env, opts)
		},
	}
}

func (h relayHost) expect(code int, says string, environ []string, args ...string) {
	h.t.Helper()
	var output strings.Builder
	if got := cmd.Run(h.t.Context(), h.system(&output, environ...), args); got != code || !strings.Contains(output.String(), says) {
		h.t.Errorf("%q: exit %d and %q, want %d and %q", args, got, &output, code, says)
	}
}

// serve starts a relay, and returns the environment of its clients, read from the link that it prints.
func (h relayHost) serve() []string {
	ctx, stop := context.WithCancel(h.t.Context())
	log, output := io.Pipe()
	exited := make(chan int)
	go func() {
		code := cmd.Run(ctx, h.system(output), []string{"relay", "--listen", "127.0.0.1:0", "-R", "acme/widgets"})
		output.Close()
		exited <- code
	}()
	h.t.Cleanup(func() {
		stop()
		if code := <-exited; code != 0 {
			h.t.Errorf("the relay ended with %d", code)
		}
	})
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if url, token, found := strings.Cut(strings.TrimSpace(lines.Text()), "/#token="); found {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return []string{"PRGENIE_RELAY_URL=" + url, "PRGENIE_RELAY_TOKEN=" + token}
		}
	}
	h.t.Fatal("the relay printed no link")
	return nil
}

func TestRelayEventBackupAndRestore(t *testing.T) {
	h := relayHost{t, t.TempDir()}
	event, summary, backup := filepath.Join(h.dir, "event"), filepath.Join(h.dir, "summary"), filepath.Join(h.dir, "backup")
	h.expect(1, "no relay has run here", nil, "relay", "backup", backup)
	h.expect(1, "GITHUB_EVENT_NAME", nil, "relay", "event")
	h.expect(1, "sample value", []string{"GITHUB_WEBHOOK_SECRET=dev_secret_change_me"}, "relay", "-R", "acme/widgets")

	payload := `{"action":"opened","pull_request":{"number":412},
		"repository":{"full_name":"acme/widgets","html_url":"https://demo.invalid/acme/widgets"}}`
	if err := os.WriteFile(event, []byte(payload), 0o600); err != nil {
		t.Fatal(err)
	}
	action := []string{"GITHUB_EVENT_NAME=pull_request_target", "GITHUB_EVENT_PATH=" + event, "GITHUB_STEP_SUMMARY=" + summary}
	h.expect(0, `"tool":"triage"`, action, "relay", "event")
	if text, _ := os.ReadFile(summary); !strings.Contains(string(text), "triage of acme/widgets#412") {
		t.Errorf("the summary is %q", text)
	}

	client := h.serve()
	h.expect(0, "Wrote", nil, "relay", "backup", backup)
	h.expect(1, "exists already", nil, "relay", "backup", backup)
	h.expect(0, "", client, "drafts", "drop", "--relay", engine.Triage.DraftID(app.DemoRepo().Item(412)))
	h.expect(0, "dropped", client, "log", "--relay", "--json")
	h.expect(1, "backup", nil, "relay", "restore", event)
	h.expect(0, "Restored", nil, "relay", "restore", backup)
	h.expect(0, `"number":412`, client, "drafts", "list", "--relay", "--json")
	h.expect(4, "token is missing or wrong", client[:1], "drafts", "list", "--relay")
}
