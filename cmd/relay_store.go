package cmd

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
)

func (c *cli) relayBackupCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "backup FILE",
		Short:   "Copy the relay's drafts, log and inbox to a new file, also while it runs",
		Example: examples("relay backup relay-monday.backup"),
		Args:    takes(1, 1),
		RunE: c.withEnv(func(ctx context.Context, args []string) error {
			if _, err := c.openRelay(false); err != nil {
				return err
			}
			if _, err := os.Stat(c.env.DataDir); err != nil {
				return fmt.Errorf("no relay has run here: set PRGENIE_DATA_DIR as it is for the relay: %w", err)
			}
			if err := createFile(args[0], 0o600, func(w io.Writer) error { return c.app.Store.Backup(ctx, w) }); err != nil {
				return err
			}
			return c.done(map[string]string{"backup": args[0]}, "Wrote %s.", args[0])
		}),
	}
}

func (c *cli) relayRestoreCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "restore FILE",
		Short:   "Replace the relay's drafts, log and inbox with a backup, also while it runs",
		Example: examples("relay restore relay-monday.backup"),
		Args:    takes(1, 1),
		RunE: c.withEnv(func(ctx context.Context, args []string) error {
			file, err := os.Open(args[0])
			if err != nil {
				return err
			}
			defer file.Close()
			if _, err := c.openRelay(false); err != nil {
				return err
			}
			if err := c.app.Store.Restore(ctx, file); err != nil {
				return err
			}
			if err := c.app.Attendant().BeginAgain(ctx); err != nil {
				return err
			}
			return c.done(map[string]string{"restored": args[0]}, "Restored %s. What it replaced is kept in %s.", args[0], c.env.DataDir)
		}),
	}
}
