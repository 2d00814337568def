//go:build gitea

package giteatest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Checkout is one account's clone of a repository.
type Checkout struct {
	Dir   string
	repo  *Repo
	login string
}

// Clone clones the repository over HTTP.
func (r *Repo) Clone(login string) *Checkout {
	r.t.Helper()
	c := &Checkout{Dir: r.t.TempDir(), repo: r, login: login}
	c.git("", "clone", r.Page()+".git", ".")
	return c
}

// Push commits the files at once and pushes them to the default branch.
func (c *Checkout) Push(message string, files Files) {
	c.repo.t.Helper()
	for path, text := range files {
		path = filepath.Join(c.Dir, path)
		check(c.repo.t, os.MkdirAll(filepath.Dir(path), 0o700))
		check(c.repo.t, os.WriteFile(path, []byte(text), 0o600))
	}
	c.git("", "add", ".")
	c.git("", "commit", "--message", message)
	c.git("", "push", "origin", "HEAD:"+DefaultBranch)
}

// OpenPulls opens many pull requests far sooner than the API can, by pushing to refs/for/.
func (c *Checkout) OpenPulls(count int) {
	c.repo.t.Helper()
	const commit = "commit refs/many/%[1]d\ncommitter %[2]s <%[3]s> now\ndata <<END\nChoose %[1]d\nEND\n" +
		"from refs/heads/%[4]s\nM 644 inline number.txt\ndata <<END\n%[1]d\nEND\n\n"
	// Gitea must answer for a whole push within a minute.
	const atOnce = 25
	var commits strings.Builder
	for i := range count {
		fmt.Fprintf(&commits, commit, i, c.login, email(c.login), DefaultBranch)
	}
	c.git(commits.String(), "fast-import", "--date-format=now")
	for from := 0; from < count; from += atOnce {
		push := []string{"push", "origin"}
		for i := from; i < min(from+atOnce, count); i++ {
			push = append(push, fmt.Sprintf("refs/many/%[1]d:refs/for/%[2]s/topic-%[1]d", i, DefaultBranch))
		}
		c.git("", push...)
	}
}

func (c *Checkout) git(input string, args ...string) {
	t, server := c.repo.t, c.repo.server
	t.Helper()
	git := exec.CommandContext(t.Context(), "git", append([]string{
		"-c", "user.name=" + c.login, "-c", "user.email=" + email(c.login),
		"-c", "http.extraHeader=Authorization: token " + server.Token(t, c.login),
	}, args...)...)
	git.Dir, git.Stdin, git.Env = c.Dir, strings.NewReader(input), []string{"PATH=" + os.Getenv("PATH"), "HOME=" + c.Dir}
	if out, err := git.CombinedOutput(); err != nil {
		t.Fatalf("git %s: %v\n%s", args[0], err, out)
	}
}
