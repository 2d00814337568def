package cmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"gh-prgenie/webhookrelay"
)

const relayEventHelp = `Handle the event that started a GitHub Actions workflow, with no server.

The event is read from GITHUB_EVENT_NAME and GITHUB_EVENT_PATH. A schedule or
workflow_dispatch run looks at what is new in GITHUB_REPOSITORY, or in -R.
What was posted, or would be with relay.auto_post, is added to the file that
GITHUB_STEP_SUMMARY names, or else printed.`

func (c *cli) relayEventCommand() *cobra.Command {
	var window time.Duration
	cmd := &cobra.Command{
		Use:     "event",
		Short:   "Handle one GitHub Actions event",
		Long:    relayEventHelp,
		Example: examples("relay event", "relay event --window 6h"),
		Args:    takes(0, 0),
		RunE: c.withEnv(func(ctx context.Context, _ []string) error {
			event, err := c.actionEvent(window)
			if err != nil {
				return err
			}
			log, err := c.openRelay(true)
			if err != nil {
				return err
			}
			var summary strings.Builder
			err = webhookrelay.Once(ctx, c.app, event, log, &summary)
			return errors.Join(err, c.writeSummary(summary.String()))
		}),
	}
	cmd.Flags().DurationVar(&window, "window", time.Hour, "how far back a scheduled run looks: the schedule's `INTERVAL`")
	return cmd
}

func (c *cli) actionEvent(window time.Duration) (event webhookrelay.Event, err error) {
	name, path := c.sys.Getenv("GITHUB_EVENT_NAME"), c.sys.Getenv("GITHUB_EVENT_PATH")
	if name == "" || path == "" {
		return event, errors.New("there is no event: set GITHUB_EVENT_NAME and GITHUB_EVENT_PATH, as GitHub Actions does")
	}
	event = webhookrelay.Event{Name: name, Window: window}
	if event.Payload, err = os.ReadFile(path); err != nil {
		return event, fmt.Errorf("read GITHUB_EVENT_PATH: %w", err)
	}
	var own []string
	if repo := c.sys.Getenv("GITHUB_REPOSITORY"); repo != "" && len(c.repoFlags) == 0 {
		own = []string{repo}
	}
	event.Repos, err = c.namedRepos(own)
	return event, err
}

func (c *cli) writeSummary(text string) error {
	path := c.sys.Getenv("GITHUB_STEP_SUMMARY")
	if c.wantsJSON() {
		if err := c.printJSON(map[string]string{"summary": text}); err != nil || path == "" {
			return err
		}
	}
	if path == "" {
		_, err := fmt.Fprint(c.sys.Out, text)
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return fmt.Errorf("open GITHUB_STEP_SUMMARY: %w", err)
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
