package cmd

import (
	"fmt"
	"math"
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
	root.SetVersionTemplate("gh prgenie version {{.Version}}\n")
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

	addGroup(root, "Pull requests", c.queueCommand(), c.whyCommand(), c.diffCommand(), c.conversationCommand(),
		c.snoozeCommand(), c.wakeCommand(), c.readCommand(true), c.readCommand(false), c.vouchCommand(), c.bandCommand())
	addGroup(root, "Tools that draft posts", c.triageCommand(), c.reviewCommand(), c.describeCommand(), c.improveCommand(),
		c.askCommand(), c.changelogCommand(), c.demandCommand())
	addGroup(root, "Drafts and activity", c.draftsCommand(), c.findingsCommand(), c.logCommand(), c.callsCommand())
	addGroup(root, "Issues and insight", c.issuesCommand(), c.clustersCommand(), c.pulseCommand(), c.personaCommand(), c.backtestCommand())
	addGroup(root, "On a server", c.relayCommand())
	addGroup(root, "Set-up", c.syncCommand(), c.policyCommand(), c.doctorCommand(), c.storeCommand(), c.createAppCommand())
	addCobraCommands(root)
	return root
}

// addCobraCommands adds the commands that cobra brings, with examples like ours.
func addCobraCommands(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Example = examples("help drafts send")
		case "completion":
			cmd.Example = examples("completion bash")
			for _, shell := range cmd.Commands() {
				shell.Example = examples("completion " + shell.Name())
			}
		}
	}
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}

// family returns a command that holds others. Alone, it shows its help.
func family(use, short string, members ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	for _, member := range members {
		first, _, _ := strings.Cut(member.Example, "\n")
		cmd.Example = strings.TrimPrefix(cmd.Example+"\n"+first, "\n")
		cmd.AddCommand(member)
	}
	return cmd
}

// listFamily is a [family] that, alone, does what its first member does.
func listFamily(use, short string, members ...*cobra.Command) *cobra.Command {
	cmd := family(use, short, members...)
	cmd.Args, cmd.RunE = members[0].Args, members[0].RunE
	cmd.Flags().AddFlagSet(members[0].LocalNonPersistentFlags())
	return cmd
}

// examples returns a command's Example, given what follows "gh prgenie" in each line.
func examples(lines ...string) string {
	return "  gh prgenie " + strings.Join(lines, "\n  gh prgenie ")
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w: see \"%s --help\"", err, cmd.CommandPath())
}

// many is the most arguments of a command that has no limit.
const many = math.MaxInt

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
