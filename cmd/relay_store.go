package cmd

import (
	"context"
	"errors"
	"fmt"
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
			file, err := os.OpenFile(args[0], os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
			if err != nil {
				return fmt.Errorf("%w: name a new file in a folder that exists", err)
			}
			if err := errors.Join(c.app.Store.Backup(ctx, file), file.Sync(), file.Close()); err != nil {
				return errors.Join(err, os.Remove(args[0]))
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
