// Command gh-prgenie is PRGenie, run as "gh prgenie" or on its own.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"gh-prgenie/cmd"
	"gh-prgenie/tui/quietterm"
)

// version is set by the build.
var version = "dev"

func main() {
	quietterm.Restore()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	code := cmd.Run(ctx, cmd.Local(version), os.Args[1:])
	stop()
	os.Exit(code)
}
