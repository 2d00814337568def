// Package quietterm stops Bubble Tea from asking the terminal for its
// background colour before main starts. That query stalls every command for
// five seconds on a terminal that does not answer, and eats typed-ahead keys.
//
// Bubble Tea skips it when TERM is "dumb". Go initialises a package as soon as
// its imports are ready, so this one must import nothing but os to run first.
package quietterm

import "os"

var original, wasSet = os.LookupEnv("TERM")

func init() { _ = os.Setenv("TERM", "dumb") }

// Restore gives TERM its value back. Call it first thing in main.
func Restore() {
	if wasSet {
		_ = os.Setenv("TERM", original)
	} else {
		_ = os.Unsetenv("TERM")
	}
}
