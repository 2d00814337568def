package cmd

import (
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/cli/go-gh/v2/pkg/auth"
	ghconfig "github.com/cli/go-gh/v2/pkg/config"
	ghterm "github.com/cli/go-gh/v2/pkg/term"
	"github.com/muesli/termenv"

	"gh-prgenie/internal/app"
	"gh-prgenie/internal/config"
)

// System is all that the commands know of the process that they run in.
type System struct {
	Version  string
	In       io.Reader
	Out, Err io.Writer
	Terminal Terminal
	// Environ holds "NAME=value" entries.
	Environ []string
	// Dir is where git runs, or empty for the working directory.
	Dir string
	// ConfigDir and DataDir are gh's.
	ConfigDir, DataDir string
	// GHHosts lists the hosts that gh is signed in to.
	GHHosts func() []string
	NewApp  func(config.Env, app.Options) (*app.App, error)
	Now     func() time.Time
}

// Terminal says which streams a person is at, and what their screen can show.
type Terminal struct {
	In, Out, Err bool
	Width        int
	Colours      termenv.Profile
}

// attended reports whether a person can be asked.
func (t Terminal) attended() bool { return t.In && t.Err }

// Local returns the running process.
func Local(version string) System {
	screen := ghterm.FromEnv()
	terminal := Terminal{
		In: ghterm.IsTerminal(os.Stdin), Out: screen.IsTerminalOutput(), Err: ghterm.IsTerminal(os.Stderr),
		Width: 80, Colours: termenv.Ascii,
	}
	if terminal.Out {
		if width, _, err := screen.Size(); err == nil && width > 0 {
			terminal.Width = width
		}
	}
	if screen.IsColorEnabled() {
		terminal.Colours = termenv.NewOutput(os.Stdout, termenv.WithTTY(true)).EnvColorProfile()
	}
	return System{
		Version: version, In: os.Stdin, Out: os.Stdout, Err: os.Stderr, Terminal: terminal, Environ: os.Environ(),
		ConfigDir: ghconfig.ConfigDir(), DataDir: ghconfig.DataDir(), GHHosts: auth.KnownHosts,
		NewApp: app.New, Now: time.Now,
	}
}

// Getenv returns a variable of Environ, or "".
func (s System) Getenv(name string) string {
	for _, entry := range slices.Backward(s.Environ) {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return ""
}
