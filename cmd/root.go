package cmd

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

const rootHelp = `PRGenie ranks a repository's pull requests and issues, and drafts triage, reviews
and descriptions for you to approve. With no command it opens the console.

REPO is owner/repo or any URL into the repository, and a pull request's URL stands
for "REPO N". Left out, it is the current checkout's.

Any setting can be given for one run as --section.key=value: see "policy show".
Exit codes: 0 done, 1 failed, 2 cancelled, 4 sign-in needed.`

func (c *cli) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:         "gh-prgenie",
		Annotations: map[string]string{cobra.CommandDisplayNameAnnotation: "gh prgenie"},
		Short:       "A maintainer's console for pull requests and issues",
		Long:        rootHelp,
		Example:     examples("--demo", "-R cli/cli -R cli/go-gh", "triage-pr cli/cli 1234 --dry-run"),
		Version:     c.sys.Version,
		RunE:        c.withEnv(c.console),

		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(c.sys.In)
	root.SetOut(c.sys.Out)
	root.SetErr(c.sys.Err)
	root.SetFlagErrorFunc(usageError)

	flags := root.PersistentFlags()
	flags.StringArrayVarP(&c.repoFlags, "repo", "R", nil, "the `REPO` to work on")
	flags.BoolVar(&c.json, "json", false, "print JSON")
	flags.StringVarP(&c.jq, "jq", "q", "", "print what a jq `EXPRESSION` selects from the JSON")
	flags.BoolVar(&c.demo, "demo", false, "use a sample repository and sample answers: no token, network or model")
	flags.StringVar(&c.envFile, "env-file", "", "read environment variables from `FILE`")
	flags.StringVar(&c.extraConfigURL, "extra-config-url", "", "`URL` or path of the lowest layer of settings")

	addGroup(root, "Pull requests", c.queueCommand())
	addGroup(root, "Tools that draft posts", c.triageCommand())
	addGroup(root, "On a server", c.relayCommand())
	addGroup(root, "Set-up", c.syncCommand(), c.createAppCommand())
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}

// examples returns a command's Example, given what follows "gh prgenie" in each line.
func examples(lines ...string) string {
	return "  gh prgenie " + strings.Join(lines, "\n  gh prgenie ")
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w: see \"%s --help\"", err, cmd.CommandPath())
}

// takes returns the Args of a command that takes from least to most arguments.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("an argument is missing: write %s", cmd.UseLine())
		case len(args) > most:
			return fmt.Errorf("unexpected %q: write %s", args[most], cmd.UseLine())
		}
		return nil
	}
}

func (c *cli) console(context.Context, []string) error {
	return errors.New(`the console needs a terminal: use "gh prgenie queue" in a script`)
}
