//go:build bench

package webhookrelay_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"gh-prgenie/internal/app"
	"gh-prgenie/internal/app/apptest"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/demo"
	"gh-prgenie/webhookrelay"
	"gh-prgenie/webhookrelay/inbox"
)

const (
	killPulls, killDeliveries, kills = 150, 1000, 20
	// victimDir makes the test binary the relay that gets killed.
	victimDir = "PRGENIE_TEST_VICTIM"
)

// serveOnDisk starts a relay on loopback with a real store, and returns its URL.
func serveOnDisk(t testing.TB, dir string, f app.Forge, m *model) string {
	env := sampleEnv()
	env.MockForge, env.DataDir, env.Model.DailyTokens = false, dir, 1<<30
	opts := app.Options{Forge: f, Model: m}
	opts.Store.Hold = true
	relay, err := webhookrelay.New(t.Context(), apptest.With(t, env, opts), webhookrelay.Options{
		Env: env, Repos: []forge.Repo{sampleRepo()}, Log: slog.New(slog.DiscardHandler),
	})
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	served := make(chan error)
	go func() { served <- relay.Serve(t.Context(), listener) }()
	t.Cleanup(func() { must(t, <-served) })
	return "http://" + listener.Addr().String()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func anHourAgo() time.Time { return time.Now().Add(-time.Hour) }

// lasting is a forge that outlives its process: it keeps its writes in a file, and makes them again at the next start.
type lasting struct {
	*demo.Forge
	mu   sync.Mutex
	file *os.File
}

type lastingWrite struct {
	Ref    forge.Ref
	Edit   int64
	Body   string
	Labels []string
	Review *forge.NewReview
	Check  *forge.NewCheck
}

func openLasting(t testing.TB, dir string) (*lasting, []delivery) {
	file, err := os.OpenFile(filepath.Join(dir, "writes"), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	must(t, err)
	t.Cleanup(func() { file.Close() })
	info, err := os.Stat(filepath.Join(dir, "epoch"))
	must(t, err)
	l := &lasting{Forge: sampleForge(autoPost, func() time.Time { return info.ModTime().Add(-time.Hour) }), file: file}
	deliveries := storm(l.Forge, killPulls, killDeliveries, rand.New(rand.NewPCG(6, 2)))
	for decoder := json.NewDecoder(file); decoder.More(); {
		var w lastingWrite
		must(t, decoder.Decode(&w))
		_, err := l.apply(t.Context(), w)
		must(t, err)
	}
	return l, deliveries
}

func (l *lasting) apply(ctx context.Context, w lastingWrite) (string, error) {
	switch {
	case w.Review != nil:
		return l.Forge.Review(ctx, w.Ref, *w.Review)
	case w.Check != nil:
		return "", l.Forge.Check(ctx, w.Ref.Repo, *w.Check)
	case w.Labels != nil:
		return "", l.Forge.AddLabels(ctx, w.Ref, w.Labels)
	case w.Edit != 0:
		return l.Forge.EditComment(ctx, w.Ref, w.Edit, w.Body)
	}
	return l.Forge.Comment(ctx, w.Ref, w.Body)
}

// write answers late, so that many kills fall between a post and its answer.
func (l *lasting) write(ctx context.Context, w lastingWrite) (string, error) {
	defer time.Sleep(40 * time.Millisecond)
	l.mu.Lock()
	defer l.mu.Unlock()
	url, err := l.apply(ctx, w)
	if err != nil {
		return "", err
	}
	return url, json.NewEncoder(l.file).Encode(w)
}

func (l *lasting) Comment(ctx context.Context, ref forge.Ref, body string) (string, error) {
	return l.write(ctx, lastingWrite{Ref: ref, Body: body})
}

func (l *lasting) EditComment(ctx context.Context, ref forge.Ref, id int64, body string) (string, error) {
	return l.write(ctx, lastingWrite{Ref: ref, Edit: id, Body: body})
}

func (l *lasting) Review(ctx context.Context, ref forge.Ref, review forge.NewReview) (string, error) {
	return l.write(ctx, lastingWrite{Ref: ref, Review: &review})
}

func (l *lasting) AddLabels(ctx context.Context, ref forge.Ref, labels []string) error {
	_, err := l.write(ctx, lastingWrite{Ref: ref, Labels: labels})
	return err
}

func (l *lasting) Check(ctx context.Context, repo forge.Repo, check forge.NewCheck) error {
	_, err := l.write(ctx, lastingWrite{Ref: repo.Item(0), Check: &check})
	return err
}

// startVictim runs this test again as a relay, which ends with its input at the latest.
func startVictim(t *testing.T, dir string) (url string, kill func()) {
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env, cmd.Stderr = append(os.Environ(), victimDir+"="+dir), os.Stderr
	_, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	must(t, errors.Join(inErr, outErr, cmd.Start()))
	kill = sync.OnceFunc(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	t.Cleanup(kill)
	line, err := bufio.NewReader(out).ReadString('\n')
	must(t, err)
	return strings.TrimSpace(line), kill
}

func acknowledged(client *http.Client, req *http.Request) bool {
	resp, err := client.Do(req)
	if err != nil {
		return false
	}
	defer resp.Body.Close()
	_, err = io.Copy(io.Discard, resp.Body)
	return err == nil && resp.StatusCode == http.StatusAccepted
}

func jobsOf(t testing.TB, url string) (status inbox.Status) {
	req, _ := http.NewRequest(http.MethodGet, url+"/api/jobs", nil)
	req.Header.Set("Authorization", "Bearer "+token)
	resp, err := http.DefaultClient.Do(req)
	must(t, err)
	defer resp.Body.Close()
	must(t, json.NewDecoder(resp.Body).Decode(&status))
	return status
}

func TestKillsLoseNothingAndRepeatNothing(t *testing.T) {
	if dir := os.Getenv(victimDir); dir != "" {
		f, _ := openLasting(t, dir)
		fmt.Println(serveOnDisk(t, filepath.Join(dir, "store"), f, newModel(30*time.Millisecond)))
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	dir, random := t.TempDir(), rand.New(rand.NewPCG(9, 9))
	must(t, os.WriteFile(filepath.Join(dir, "epoch"), nil, 0o600))
	_, left := openLasting(t, dir)
	var url string
	for round := range kills + 1 {
		var kill func()
		url, kill = startVictim(t, dir)
		if round < kills {
			time.AfterFunc(time.Duration(50+random.IntN(700))*time.Millisecond, kill)
		}
		for len(left) > 0 && acknowledged(http.DefaultClient, signed(url, left[0].event, left[0].payload())) {
			left = left[1:]
			time.Sleep(5 * time.Millisecond)
		}
		if round < kills {
			kill()
		}
	}
	status := jobsOf(t, url)
	for ; status.Waiting > len(status.Troubled); status = jobsOf(t, url) {
		time.Sleep(100 * time.Millisecond)
	}
	if len(left) > 0 || len(status.Troubled) > 0 {
		t.Errorf("%d deliveries were refused, and these jobs failed: %+v", len(left), status.Troubled)
	}
	f, _ := openLasting(t, dir)
	checkStorm(t, f.Writes(), killPulls)
	t.Logf("%d deliveries, %d kills, %d posts", killDeliveries, kills, len(f.Writes()))
}
