//go:build gitea

// Package giteatest runs a real Gitea on loopback for tests, and sets scenes on
// it through Gitea's own API. Run such tests with scripts/test-gitea.
package giteatest

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	sdk "gitea.dev/sdk"
)

const (
	binaryVariable = "PRGENIE_TEST_GITEA"
	admin          = "site-admin"
	patience       = 2 * time.Minute
)

// settings keep the server off the network, and make it quick at the cost of safety.
const settings = `I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %d
ROOT_URL = %s/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[webhook]
ALLOWED_HOST_LIST = loopback
[cron.update_checker]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[actions]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[log]
LEVEL = Error
`

// Server is a running Gitea.
type Server struct {
	// URL is its web address, and Host the part that names it in a repository.
	URL, Host string
	// Password is every account's, for signing in to the web pages.
	Password string

	binary, dir string
	mu          sync.Mutex
	tokens      map[string]string
}

// Start runs the Gitea that PRGENIE_TEST_GITEA names until the test ends. That
// takes seconds, so share a server between subtests, with a repository each.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{binary: os.Getenv(binaryVariable), dir: t.TempDir(), Password: rand.Text(), tokens: map[string]string{}}
	if s.binary == "" {
		t.Fatalf("%s names no gitea program: run scripts/test-gitea", binaryVariable)
	}
	port := FreePort(t)
	s.Host = fmt.Sprintf("127.0.0.1:%d", port)
	s.URL = "http://" + s.Host
	conf := filepath.Join(s.dir, "custom", "conf")
	check(t, os.MkdirAll(conf, 0o700))
	check(t, os.WriteFile(filepath.Join(conf, "app.ini"), fmt.Appendf(nil, settings, port, s.URL), 0o600))
	s.run(t, "migrate")
	s.run(t, "admin", "user", "create", "--admin", "--username", admin, "--password", s.Password,
		"--email", email(admin), "--must-change-password=false")

	log, err := os.Create(filepath.Join(s.dir, "web.log"))
	check(t, err)
	web := s.command(context.Background(), "web")
	web.Stdout, web.Stderr = log, log
	check(t, web.Start())
	t.Cleanup(func() {
		_ = web.Process.Kill()
		_ = web.Wait()
		_ = log.Close()
		if text, _ := os.ReadFile(log.Name()); t.Failed() {
			t.Logf("the end of Gitea's log:\n%s", text[max(0, len(text)-2000):])
		}
	})
	Eventually(t, "Gitea answers", func() bool { return s.get("/api/healthz") != "" })
	return s
}

// Token returns the token of an account, which is made on first use.
func (s *Server) Token(t testing.TB, login string) string {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tokens[login] == "" {
		_, _, err := s.client(t, sdk.SetBasicAuth(admin, s.Password)).Admin.CreateUser(t.Context(), sdk.CreateUserOption{
			Username: login, Email: email(login), Password: s.Password, MustChangePassword: new(false),
		})
		check(t, err)
		s.tokens[login] = s.NewToken(t, login, sdk.AccessTokenScopeAll)
	}
	return s.tokens[login]
}

// NewToken makes another token for an account that exists.
func (s *Server) NewToken(t testing.TB, login string, scopes ...sdk.AccessTokenScope) string {
	t.Helper()
	token, _, err := s.client(t, sdk.SetBasicAuth(login, s.Password)).Users.CreateAccessToken(t.Context(), sdk.CreateAccessTokenOption{Name: rand.Text(), Scopes: scopes})
	check(t, err)
	return token.Token
}

// API returns Gitea's own client, signed in to an account that is made on first use.
func (s *Server) API(t testing.TB, login string) *sdk.Client {
	t.Helper()
	return s.client(t, sdk.SetToken(s.Token(t, login)))
}

// Eventually waits for something that Gitea does in the background.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func (s *Server) client(t testing.TB, signIn sdk.ClientOption) *sdk.Client {
	t.Helper()
	client, err := sdk.NewClient(s.URL, signIn, sdk.SetGiteaVersion(""))
	check(t, err)
	return client
}

func (s *Server) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, s.binary, args...)
	// The package brings its own git, beside gitea.
	path := strings.Join([]string{filepath.Dir(s.binary), os.Getenv("PATH")}, string(os.PathListSeparator))
	cmd.Env = append(os.Environ(), "GITEA_WORK_DIR="+s.dir, "HOME="+s.dir, "PATH="+path)
	return cmd
}

func (s *Server) run(t testing.TB, args ...string) {
	t.Helper()
	if out, err := s.command(t.Context(), args...).CombinedOutput(); err != nil {
		t.Fatalf("gitea %s: %v\n%s", args[0], err, out)
	}
}

// get returns what anyone is shown at a path, or nothing if that fails.
func (s *Server) get(path string) string {
	resp, err := http.Get(s.URL + path)
	if err != nil {
		return ""
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil || resp.StatusCode != http.StatusOK {
		return ""
	}
	return string(body)
}

// FreePort returns a loopback port that nothing listens on.
func FreePort(t testing.TB) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

func email(login string) string { return login + "@example.org" }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
