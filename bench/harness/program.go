//go:build bench && linux

package harness

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// Program is an executable with a home folder of its own, and none of the caller's environment but PATH.
type Program struct {
	tb         testing.TB
	path, home string
	env        []string
}

// Usage is what one run printed and cost.
type Usage struct {
	Stdout []byte
	Wall   time.Duration
	// PeakMB is the most resident memory that it held.
	PeakMB float64
}

// Program sets an executable up to reach the stand-in and nothing else.
func (s *StandIn) Program(path string, env ...string) Program {
	home := s.tb.TempDir()
	own := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "LANG=C.UTF-8"}
	for name, value := range s.Env {
		own = append(own, name+"="+value)
	}
	return Program{tb: s.tb, path: path, home: home, env: append(own, env...)}
}

// PRGenie returns the built binary, with an empty store and the stand-in's model.
func (s *StandIn) PRGenie() Program {
	s.tb.Helper()
	return s.Program(Path(s.tb, "PRGENIE_BINARY", "the built binary"), "VLLM_BASE_URL="+s.Model.URL)
}

// With returns the program with more variables, and the same store.
func (p Program) With(env ...string) Program {
	p.env = slices.Concat(p.env, env)
	return p
}

// Command returns a command that is killed when the benchmark ends.
func (p Program) Command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(p.tb.Context(), p.path, args...)
	cmd.Env, cmd.Dir = p.env, p.home
	return cmd
}

// Run runs the program to a successful end.
//
// GNU time starts it, because Linux counts a parent's memory into the peak of its child.
func (p Program) Run(args ...string) Usage {
	p.tb.Helper()
	report := filepath.Join(p.home, "peak")
	timed := p
	timed.path = "time"
	cmd := timed.Command(append([]string{"--format=%M", "--output=" + report, p.path}, args...)...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr

	start := time.Now()
	stdout, err := cmd.Output()
	wall := time.Since(start)
	if err != nil {
		p.tb.Fatalf("%s %s: %v\n%s", filepath.Base(p.path), strings.Join(args, " "), err, &stderr)
	}
	peak, err := os.ReadFile(report)
	Check(p.tb, err)
	return Usage{Stdout: stdout, Wall: wall, PeakMB: megabytes(p.tb, string(peak))}
}

// megabytes converts a count of kibibytes, as Linux reports memory.
func megabytes(tb testing.TB, kibibytes string) float64 {
	tb.Helper()
	n, err := strconv.ParseFloat(strings.TrimSpace(kibibytes), 64)
	Check(tb, err)
	return n * 1024 / 1e6
}
