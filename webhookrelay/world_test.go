package webhookrelay_test

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"gh-prgenie/internal/app"
	"gh-prgenie/internal/app/apptest"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/demo"
	"gh-prgenie/internal/llm"
	demomodel "gh-prgenie/internal/llm/demo"
	"gh-prgenie/webhookrelay"
)

const (
	secret   = "sample-hook-secret"
	token    = "sample-relay-token"
	relayURL = "http://relay.invalid"
	autoPost = "relay: {auto_post: true}\n"
)

func sampleRepo() forge.Repo { return forge.Repo{Host: "demo.invalid", Owner: "acme", Name: "tools"} }

func sampleEnv() config.Env {
	env := apptest.Env()
	env.GHHost, env.WebhookSecret, env.RelayToken = sampleRepo().Host, secret, token
	return env
}

// sampleForge has one maintainer, maya, and PRGenie posts as genie.
func sampleForge(policy string, now func() time.Time) *demo.Forge {
	f := demo.New(sampleRepo(), "genie", now)
	f.SetRole("maya", true)
	f.As("maya").Commit("Start", demo.Files{"README.md": "# tools\n", ".github/prgenie.yml": policy})
	return f
}

func samplePull(title string) demo.NewPull {
	return demo.NewPull{Title: title, Files: demo.Files{"retry.go": "package up\n\n// " + title + "\n"}}
}

// model gives the demo's answers after a delay, and counts the calls of each agent.
type model struct {
	llm.Model
	delay  time.Duration
	hosted bool
	down   atomic.Bool
	calls  sync.Map
}

func newModel(delay time.Duration) *model { return &model{Model: demomodel.New(), delay: delay} }

func (m *model) count(agent string) *atomic.Int64 {
	count, _ := m.calls.LoadOrStore(agent, new(atomic.Int64))
	return count.(*atomic.Int64)
}

func (m *model) Info(ctx context.Context) (llm.Info, error) {
	info, err := m.Model.Info(ctx)
	info.Hosted = m.hosted
	return info, err
}

func (m *model) Complete(ctx context.Context, req llm.Request) (llm.Response, error) {
	if m.down.Load() {
		return llm.Response{}, fmt.Errorf("%w at http://private.invalid", llm.ErrUnavailable)
	}
	m.count(req.Agent).Add(1)
	select {
	case <-ctx.Done():
	case <-time.After(m.delay):
	}
	return m.Model.Complete(ctx, req)
}

// delivery is a webhook as GitHub sends it.
type delivery struct {
	event, action string
	number        int
	comment       int64
	author, text  string
}

func opened(number int) delivery {
	return delivery{event: "pull_request", action: "opened", number: number}
}

func pushed(number int) delivery {
	return delivery{event: "pull_request", action: "synchronize", number: number}
}

func commented(number int, id int64, author, text string) delivery {
	return delivery{"issue_comment", "created", number, id, author, text}
}

func (d delivery) payload() []byte {
	item := `"pull_request":{"number":%d}`
	if d.comment != 0 {
		item = `"issue":{"number":%d,"pull_request":{}}`
	}
	text, _ := json.Marshal(d.text)
	return fmt.Appendf(nil, `{"action":%q,`+item+`,"comment":{"id":%d,"body":%s,"user":{"login":%q,"type":"User"}},
		"repository":{"full_name":"acme/tools","html_url":"https://demo.invalid/acme/tools"}}`, d.action, d.number, d.comment, text, d.author)
}

func signed(base, event string, body []byte) *http.Request {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(body)
	req, _ := http.NewRequest(http.MethodPost, base+"/webhook", bytes.NewReader(body))
	req.Header.Set("X-GitHub-Event", event)
	req.Header.Set("X-Hub-Signature-256", fmt.Sprintf("sha256=%x", mac.Sum(nil)))
	return req
}

// pipes is a listener in memory, so that a whole server runs on a test's own clock.
type pipes struct {
	conns  chan net.Conn
	closed chan struct{}
}

func (p pipes) Addr() net.Addr { return &net.UnixAddr{Name: "pipes"} }
func (p pipes) Close() error   { close(p.closed); return nil }

func (p pipes) Accept() (net.Conn, error) {
	select {
	case conn := <-p.conns:
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

// world is a relay over an invented repository. Time in it passes only while everything waits.
type world struct {
	t     *testing.T
	env   config.Env
	forge *demo.Forge
	// seen, if set, is the forge as the relay sees it.
	seen  app.Forge
	model *model
	app   *app.App
	http  *http.Client

	listener atomic.Pointer[pipes]
	stop     func()
	// told counts the writes that news has returned.
	told int
}

func inWorld(t *testing.T, policy string, test func(w *world)) {
	synctest.Test(t, func(t *testing.T) {
		w := &world{t: t, env: sampleEnv(), forge: sampleForge(policy, time.Now), model: newModel(time.Second), stop: func() {}}
		w.seen, w.http = w.forge, &http.Client{Transport: &http.Transport{DialContext: w.dial, DisableKeepAlives: true}}
		defer func() { w.stop() }()
		test(w)
	})
}

func (w *world) dial(context.Context, string, string) (net.Conn, error) {
	near, far := net.Pipe()
	listener := w.listener.Load()
	select {
	case listener.conns <- far:
		return near, nil
	case <-listener.closed:
		return nil, net.ErrClosed
	}
}

func (w *world) open() *app.App {
	return apptest.With(w.t, w.env, app.Options{Forge: w.seen, Model: w.model})
}

// start starts a relay on the store of the one before, later than all that has happened so far.
func (w *world) start() {
	w.stop()
	time.Sleep(2 * time.Second)
	if w.app == nil {
		w.app = w.open()
	}
	ctx, cancel := context.WithCancel(w.t.Context())
	relay, err := webhookrelay.New(ctx, w.app, webhookrelay.Options{Env: w.env, Repos: []forge.Repo{sampleRepo()}, Log: slog.New(slog.DiscardHandler)})
	w.equal(err, nil)
	listener, served := pipes{make(chan net.Conn), make(chan struct{})}, make(chan error)
	w.listener.Store(&listener)
	go func() { served <- relay.Serve(ctx, listener) }()
	w.stop = sync.OnceFunc(func() {
		cancel()
		w.equal(<-served, nil)
	})
	synctest.Wait()
}

func (w *world) equal(got, want any) {
	w.t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.EquateErrors()); diff != "" {
		w.t.Errorf("-want +got:\n%s", diff)
	}
}

func (w *world) contains(text, part string) {
	w.t.Helper()
	if !strings.Contains(text, part) {
		w.t.Errorf("%q is not in %q", part, text)
	}
}

func (w *world) do(req *http.Request) (int, string) {
	w.t.Helper()
	resp, err := w.http.Do(req)
	if err != nil {
		w.t.Fatal(err)
	}
	defer resp.Body.Close()
	body, _ := io.ReadAll(resp.Body)
	return resp.StatusCode, string(body)
}

// api makes a request with the token, and with headers given as names and values in turn.
func (w *world) api(method, path, body string, headers ...string) (int, string) {
	w.t.Helper()
	req, _ := http.NewRequest(method, relayURL+path, strings.NewReader(body))
	req.Header.Set("Authorization", "Bearer "+token)
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	return w.do(req)
}

func (w *world) deliver(deliveries ...delivery) {
	w.t.Helper()
	for _, d := range deliveries {
		code, _ := w.do(signed(relayURL, d.event, d.payload()))
		w.equal(code, http.StatusAccepted)
	}
}

// askReview has maya give the command, and delivers its webhook.
func (w *world) askReview(number int) {
	const text = "/prgenie review"
	w.deliver(commented(number, w.forge.As("maya").Comment(number, text), "maya", text))
}

// news lets time pass, and returns the names of the writes since it was last called.
func (w *world) news(after time.Duration) string {
	time.Sleep(after)
	synctest.Wait()
	var methods []string
	for _, write := range w.forge.Writes()[w.told:] {
		methods = append(methods, write.Method)
	}
	w.told += len(methods)
	return strings.Join(methods, " ")
}

func (w *world) lastWrite() string {
	writes := w.forge.Writes()
	return writes[len(writes)-1].Body
}

func (w *world) draftTools() (tools []string) {
	drafts, err := w.app.Drafts(w.t.Context(), forge.Repo{})
	w.equal(err, nil)
	for _, d := range drafts {
		tools = append(tools, d.Tool)
	}
	return tools
}
