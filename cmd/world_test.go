package cmd_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/muesli/termenv"

	"gh-prgenie/cache"
	"gh-prgenie/cmd"
	"gh-prgenie/internal/app"
	"gh-prgenie/internal/app/apptest"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge/demo"
	"gh-prgenie/internal/llm"
	demomodel "gh-prgenie/internal/llm/demo"
)

// world is a user's machine, on which commands share a store and the sample forge.
type world struct {
	*testing.T
	sys   cmd.System
	forge *demo.Forge
}

// machine returns a world in which each command builds the real app.
func machine(t *testing.T) *world {
	t.Parallel()
	dir := t.TempDir()
	return &world{T: t, sys: cmd.System{
		Version: "1.2.3", In: strings.NewReader(""), Dir: dir, ConfigDir: dir, DataDir: dir,
		Environ:  []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + filepath.Dir(dir)},
		Terminal: cmd.Terminal{Width: 80, Colours: termenv.Ascii},
		GHHosts:  func() []string { return nil }, NewApp: app.New, Now: apptest.Now,
	}}
}

func newWorld(t *testing.T, model llm.Model) *world {
	w := machine(t)
	if w.forge = demo.Sample(apptest.Now); model == nil {
		model = demomodel.New()
	}
	shared := apptest.New(t, w.forge, model)
	w.sys.Environ = append(w.sys.Environ, "GH_HOST=demo.invalid", "GH_REPO=acme/widgets")
	w.sys.NewApp = func(config.Env, app.Options) (*app.App, error) {
		return &app.App{Engine: shared.Engine, Store: cache.Memory()}, nil
	}
	return w
}

// run runs a command line, which must end with code and print each of wants. It returns stdout.
func (w *world) run(code int, line string, wants ...string) string {
	w.Helper()
	var stdout, stderr strings.Builder
	sys := w.sys
	sys.Out, sys.Err = &stdout, &stderr
	got := cmd.Run(w.Context(), sys, strings.Fields(line))
	all := stdout.String() + stderr.String()
	if got != code {
		w.Fatalf("%s: exit code %d, want %d:\n%s", line, got, code, all)
	}
	for _, want := range wants {
		if !strings.Contains(all, want) {
			w.Errorf("%s: no %q in:\n%s", line, want, all)
		}
	}
	return stdout.String()
}

// prints runs a command line that must succeed with exactly this on stdout.
func (w *world) prints(line, want string) {
	w.Helper()
	if got := strings.TrimSpace(w.run(0, line)); got != want {
		w.Errorf("%s printed %q, want %q", line, got, want)
	}
}

// typing returns the same world with a person at the terminal.
func (w *world) typing(in io.Reader) *world {
	with := *w
	with.sys.In, with.sys.Terminal.In, with.sys.Terminal.Out, with.sys.Terminal.Err = in, true, true, true
	return &with
}

func (w *world) wrote(want int) {
	w.Helper()
	if got := w.forge.Writes(); len(got) != want {
		w.Fatalf("%d writes, want %d: %+v", len(got), want, got)
	}
}

// file writes a file in the world's folder, and returns its path.
func (w *world) file(name, content string) string {
	w.Helper()
	path := filepath.Join(w.sys.Dir, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		w.Fatal(err)
	}
	return path
}
