package cmd

import (
	"context"
	"errors"

	"gh-prgenie/internal/forge"
)

// The exit codes are gh's.
const (
	exitOK        = 0
	exitFailed    = 1
	exitCancelled = 2
	exitSignIn    = 4
)

// errCancelled is the person's no.
var errCancelled = errors.New("cancelled")

// exit reports how a command ended, and returns its exit code.
func (c *cli) exit(err error) int {
	c.endProgress()
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, context.Canceled):
		c.notef("gh prgenie: interrupted")
		return exitCancelled
	}
	c.notef("gh prgenie: %v", err)
	switch {
	case errors.Is(err, forge.ErrSignIn):
		return exitSignIn
	case errors.Is(err, errCancelled):
		return exitCancelled
	}
	return exitFailed
}
