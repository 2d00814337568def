package cmd

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
)

func (c *cli) storeCommand() *cobra.Command {
	return family("store", "Back up and restore your drafts, log, marks and edits", c.storeBackup(), c.storeRestore())
}

func (c *cli) storeBackup() *cobra.Command {
	return &cobra.Command{
		Use: "backup FILE", Short: "Write all that cannot be fetched again to a new file", Args: takes(1, 1),
		Example: examples("store backup prgenie.backup"),
		RunE: c.withApp(func(ctx context.Context, args []string) error {
			if err := createFile(args[0], 0o600, func(w io.Writer) error { return c.app.Store.Backup(ctx, w) }); err != nil {
				return err
			}
			return c.done(document{Path: args[0]}, "Wrote %s.", args[0])
		}),
	}
}

func (c *cli) storeRestore() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use: "restore FILE", Short: "Replace your drafts, log, marks and edits with a backup", Args: takes(1, 1),
		Long:    "Replace your drafts, log, marks and edits with a backup. What is replaced is\nitself backed up in the store's folder, and a damaged backup changes nothing.",
		Example: examples("store restore prgenie.backup"),
		RunE: c.withApp(func(ctx context.Context, args []string) error {
			backup, err := c.openInput(args[0])
			if err != nil {
				return err
			}
			defer backup.Close()
			if !yes {
				if !c.sys.Terminal.attended() {
					return errors.New("there is no terminal to ask on: pass --yes to restore")
				}
				if err := c.confirm(ctx, "Replace your drafts, log, marks and edits with "+args[0]+"?"); err != nil {
					return err
				}
			}
			if err := c.app.Store.Restore(ctx, backup); err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			return c.done(document{Path: args[0]}, "Restored %s.", args[0])
		}),
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "restore without asking")
	return cmd
}
