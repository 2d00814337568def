package cmd

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"gh-prgenie/internal/config"
	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
)

// localChange holds the flags that name work without a pull request.
type localChange struct {
	diff, base string
}

func (l *localChange) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&l.diff, "diff", "", "read the change from `FILE`, or - for stdin; nothing is posted")
	cmd.Flags().StringVar(&l.base, "base", "", "read what this checkout changes since it left `BRANCH`; nothing is posted")
	cmd.MarkFlagsMutuallyExclusive("diff", "base")
}

func (l localChange) given() bool { return l.diff != "" || l.base != "" }

func (c *cli) readChange(ctx context.Context, from localChange) (change *engine.LocalChange, err error) {
	change = new(engine.LocalChange)
	if change.Settings, err = c.checkoutSettings(ctx); err != nil {
		return nil, err
	}
	if from.diff != "" {
		change.Diff, err = c.readInput(from.diff)
		return change, err
	}
	fork, err := c.git(ctx, "merge-base", "--end-of-options", from.base, "HEAD")
	if err != nil {
		return nil, fmt.Errorf("find where this checkout left %s: %w", from.base, err)
	}
	fork = strings.TrimSpace(fork)
	// The options undo any setting of git's that would run a program or change the format.
	change.Diff, err = c.git(ctx, "diff", "--no-ext-diff", "--no-textconv", "--no-color", "--no-relative", "--submodule=short",
		"--find-renames", "--src-prefix=a/", "--dst-prefix=b/", fork, "--")
	if err != nil {
		return nil, err
	}
	if len(change.Diff) > maxInput {
		return nil, fmt.Errorf("the change since %s is larger than the limit of %d MB: pipe a part of it to --diff -", from.base, maxInput>>20)
	}
	log, err := c.git(ctx, "log", "--reverse", "--no-show-signature", "--max-count=100", "--format=%H %s", fork+"..HEAD", "--")
	for line := range strings.Lines(log) {
		sha, subject, _ := strings.Cut(strings.TrimSpace(line), " ")
		change.Commits = append(change.Commits, forge.Commit{SHA: sha, Subject: subject})
	}
	if len(change.Commits) > 0 {
		change.Title = change.Commits[0].Subject
	}
	return change, err
}

// checkoutRoot returns the top of the checkout or, outside one, the working directory.
func (c *cli) checkoutRoot(ctx context.Context) string {
	if root, err := c.git(ctx, "rev-parse", "--show-toplevel"); err == nil {
		return strings.TrimSpace(root)
	}
	return c.sys.Dir
}

// checkoutSettings reads the checkout's PR-Agent file and the first policy that it has, over any extra config.
func (c *cli) checkoutSettings(ctx context.Context) ([]config.Layer, error) {
	var layers []config.Layer
	root := c.checkoutRoot(ctx)
	for _, name := range []string{config.PRAgentFile, ".gitea/" + config.PolicyFile, ".forgejo/" + config.PolicyFile, defaultPolicy} {
		content, err := config.ReadFile(filepath.Join(root, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("read the settings in %s: %w", name, err)
		}
		layers = append(layers, config.File(config.FromRepository, name, content))
		if name != config.PRAgentFile {
			break
		}
	}
	return config.NewLoader(c.env, http.DefaultClient, c.sys.Now).Local(ctx, layers)
}
