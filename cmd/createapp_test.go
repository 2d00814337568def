package cmd_test

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"gh-prgenie/cmd"
)

// TestCreateAppStopsBeforeGitHub covers the command's own part. Package manifest tests the flow.
func TestCreateAppStopsBeforeGitHub(t *testing.T) {
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	for _, c := range []struct {
		flags, want string
		code        int
	}{
		{"", "http://127.0.0.1:", 2},
		{"--demo", "the demo has no Apps", 1},
		{"--hostname gitea.example", "is not GitHub", 1},
		{"--hostname https://git.example", "is not a host", 1},
		{"--org acme/widgets", "is not an organisation", 1},
		{"--webhook-url relay.example", "must be https", 1},
		{"--port 70000", "choose another port", 1},
	} {
		var output strings.Builder
		dir := t.TempDir()
		sys := cmd.System{In: strings.NewReader(""), Out: &output, Err: &output, Now: time.Now, Environ: []string{"GITEA_URL=https://gitea.example"}}
		code := cmd.Run(interrupted, sys, append([]string{"create-app", dir}, strings.Fields(c.flags)...))
		if left, _ := os.ReadDir(dir); code != c.code || !strings.Contains(output.String(), c.want) || len(left) > 0 {
			t.Errorf("%q: exit %d, files %v, output:\n%s\nwant exit %d and %q", c.flags, code, left, &output, c.code, c.want)
		}
	}
}
