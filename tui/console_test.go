package tui

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"gh-prgenie/internal/app"
	"gh-prgenie/internal/app/apptest"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/demo"
	"gh-prgenie/internal/llm"
	demomodel "gh-prgenie/internal/llm/demo"
	"gh-prgenie/internal/mirror"
)

// patience only turns a hang into a failure that shows the screen.
const patience = 30 * time.Second

// world is the real engine over the demo's forge, and the person's programs.
type world struct {
	forge *demo.Forge
	app   *app.App
	user  config.User
	env   map[string]string

	mu sync.Mutex
	// editor is what the person does to the next text that they edit.
	editor func(string) string
	// edited is the last file that the editor got.
	edited string
	// launched lists what was handed to the desktop.
	launched []string
}

func coldWorld(t testing.TB, model llm.Model) *world {
	if test, ok := t.(*testing.T); ok {
		test.Parallel()
	}
	f := demo.Sample(apptest.Now)
	return &world{forge: f, app: apptest.New(t, f, model), env: map[string]string{"EDITOR": "edit", "TERM": "xterm-256color"}}
}

func newWorld(t testing.TB) *world {
	w := coldWorld(t, demomodel.New())
	w.sync(t)
	return w
}

func (w *world) sync(t testing.TB) {
	if _, err := w.app.Sync(t.Context(), w.forge.Repo(), mirror.Options{}); err != nil {
		t.Fatal(err)
	}
}

func (w *world) options() Options {
	return Options{Repos: []forge.Repo{w.forge.Repo()}, User: w.user, Mock: "demo", Now: apptest.Now, System: w, Getenv: func(name string) string { return w.env[name] }}
}

func (w *world) edits(editor func(string) string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.editor = editor
}

func (w *world) Run(cmd *exec.Cmd) error {
	if cmd.Args[0] != "edit" {
		return w.launch(fmt.Sprintf("%q", cmd.Args))
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.edited = cmd.Args[1]
	text, err := os.ReadFile(w.edited)
	if err != nil {
		return err
	}
	return os.WriteFile(cmd.Args[1], []byte(w.editor(string(text))), 0o600)
}

func (w *world) Browse(url string) error { return w.launch("browse " + url) }
func (w *world) Copy(text string) error  { return w.launch("copy " + text) }

func (w *world) launch(what string) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.launched = append(w.launched, what)
	return nil
}

func (w *world) hasLaunched(what string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return strings.Contains(strings.Join(w.launched, "\n"), what)
}

// writes lists what reached the forge, such as "Comment 412".
func (w *world) writes() []string {
	var writes []string
	for _, write := range w.forge.Writes() {
		writes = append(writes, fmt.Sprint(write.Method, " ", write.Number))
	}
	return writes
}

// console is the running program, with a tap on its frames.
type console struct {
	*model
	t       testing.TB
	program *tea.Program
	stop    func()

	mu     sync.Mutex
	screen string
	drawn  chan struct{}
}

func (w *world) open(t testing.TB) *console { return open(t, w.app, w.options()) }

func open(t testing.TB, e Engine, opts Options) *console {
	keyboard, keys, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	opts.Input, opts.Output = keyboard, io.Discard
	m, err := newModel(context.Background(), e, opts)
	if err != nil {
		t.Fatal(err)
	}
	c := &console{model: m, t: t, drawn: make(chan struct{}, 1)}
	c.program = newProgram(context.Background(), c, opts)
	ended := make(chan error)
	go func() {
		_, err := c.program.Run()
		ended <- err
	}()
	c.stop = sync.OnceFunc(func() {
		c.program.Quit()
		if err := <-ended; err != nil {
			t.Error(err)
		}
		m.host.Close()
		keys.Close()
		keyboard.Close()
	})
	t.Cleanup(c.stop)
	c.resize(120, 40)
	return c
}

// barrier is a message that is closed once all before it have been drawn.
type barrier chan struct{}

// Update also checks that no frame of any test overflows.
func (c *console) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if reached, ok := msg.(barrier); ok {
		close(reached)
		return c, nil
	}
	_, cmd := c.model.Update(msg)
	if _, isTest := c.t.(*testing.T); isTest && c.height > 0 {
		lines := strings.Split(c.frame, "\n")
		for _, line := range lines {
			if len(lines) != c.height || ansi.StringWidth(line) > c.width {
				c.t.Errorf("a frame does not fit %d×%d:\n%s", c.width, c.height, c.frame)
				break
			}
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.screen = c.frame
	select {
	case c.drawn <- struct{}{}:
	default:
	}
	return c, cmd
}

func (c *console) send(msg tea.Msg) *console {
	reached := make(barrier)
	c.program.Send(msg)
	c.program.Send(reached)
	select {
	case <-reached:
	case <-time.After(patience):
		c.t.Fatalf("the console has stopped:\n%s", c.text())
	}
	return c
}

func (c *console) resize(width, height int) *console {
	return c.send(tea.WindowSizeMsg{Width: width, Height: height})
}

// press types each word, or presses the key that it names.
func (c *console) press(words ...string) *console {
	named := map[string]tea.KeyType{"enter": tea.KeyEnter, "esc": tea.KeyEsc, "ctrl+x": tea.KeyCtrlX, "ctrl+u": tea.KeyCtrlU}
	for _, word := range words {
		if key, ok := named[word]; ok {
			c.send(tea.KeyMsg{Type: key})
		} else {
			c.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(word)})
		}
	}
	return c
}

func (c *console) raw() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.screen
}

// text returns the screen without styles, and with single spaces between words.
func (c *console) text() string {
	lines := strings.Split(ansi.Strip(c.raw()), "\n")
	for i, line := range lines {
		lines[i] = strings.Join(strings.Fields(line), " ")
	}
	return strings.Join(lines, "\n")
}

func (c *console) until(what string, holds func(screen string) bool) *console {
	c.t.Helper()
	for timeout := time.After(patience); !holds(c.text()); {
		select {
		case <-c.drawn:
		case <-timeout:
			c.t.Fatalf("waited for %s on:\n%s", what, c.text())
		}
	}
	return c
}

// see waits until the screen has all the texts.
func (c *console) see(texts ...string) *console {
	c.t.Helper()
	return c.until(fmt.Sprintf("%q", texts), func(screen string) bool {
		for _, text := range texts {
			if !strings.Contains(screen, text) {
				return false
			}
		}
		return true
	})
}

// miss waits until the screen lacks a text.
func (c *console) miss(text string) {
	c.t.Helper()
	c.until(fmt.Sprintf("no %q", text), func(screen string) bool { return !strings.Contains(screen, text) })
}
