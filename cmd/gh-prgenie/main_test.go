//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"testing"

	"github.com/creack/pty"
)

const asProgram = "PRGENIE_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
	}
	m.Run()
}

// Package quietterm rests on the order in which packages start, which any new import can change.
func TestNothingAsksASilentTerminal(t *testing.T) {
	program := exec.CommandContext(t.Context(), os.Args[0], "--version")
	program.Env = []string{asProgram + "=1", "TERM=xterm-256color", "HOME=" + t.TempDir(), "GOCOVERDIR=" + t.TempDir()}
	terminal, err := pty.Start(program)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	screen, _ := io.ReadAll(terminal) // a terminal that is hung up reads as an error
	if err := program.Wait(); err != nil {
		t.Fatal(err)
	}
	if got, want := string(screen), "gh prgenie version dev\r\n"; got != want {
		t.Errorf("the terminal got %q, want %q", got, want)
	}
}
