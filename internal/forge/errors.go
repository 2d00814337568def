package forge

import (
	"errors"
	"fmt"
	"time"
)

// The ways a forge fails. Implementations wrap them with the cause and the next step.
var (
	ErrSignIn    = errors.New("sign-in needed")
	ErrNotFound  = errors.New("not found")
	ErrForbidden = errors.New("permission denied")
	// ErrUnreachable covers a network that is down and a server that keeps failing.
	ErrUnreachable = errors.New("cannot reach the forge")
	ErrPartial     = errors.New("the forge answered only in part")
	// ErrRejected is a write that the forge refused for its content.
	ErrRejected = errors.New("the forge rejected the write")
	// ErrUncertain is a write whose answer was lost: it may have been applied.
	ErrUncertain = errors.New("the answer to a write was lost")
)

// Failed reports whether err leaves nothing to use: it is neither nil nor a partial answer.
func Failed(err error) bool { return err != nil && !errors.Is(err, ErrPartial) }

// OutOfReach reports whether err only says that the forge does not answer for now.
func OutOfReach(err error) bool {
	_, limited := errors.AsType[*RateLimitError](err)
	return limited || errors.Is(err, ErrUnreachable)
}

// RateLimitError reports that the forge takes no more requests for now.
type RateLimitError struct {
	Reset time.Time
	// Reserved reports that requests are left, but are kept for the user.
	Reserved bool
}

func (e *RateLimitError) Error() string {
	at := e.Reset.Local().Format("15:04")
	if e.Reserved {
		return fmt.Sprintf("background sync is paused until %s to leave a fifth of the rate limit alone", at)
	}
	return fmt.Sprintf("the rate limit is spent: try again after %s", at)
}
