package cmd

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gh-prgenie/internal/config"
	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/term"
)

// toolCommand completes a command that runs job on a pull request. With local,
// it can also run on a change that has no pull request yet.
func (c *cli) toolCommand(cmd *cobra.Command, job *engine.Job, local bool) *cobra.Command {
	var (
		how    posting
		change localChange
	)
	how.addFlags(cmd)
	if local {
		change.addFlags(cmd)
	}
	cmd.Args = takes(0, 2)
	cmd.RunE = c.withApp(func(ctx context.Context, args []string) (err error) {
		if !change.given() {
			return c.runOn(ctx, args, *job, how)
		}
		if len(args) > 0 || job.Incremental {
			return errors.New("--diff and --base stand in for a pull request: give no number and no --incremental")
		}
		if job.Local, err = c.readChange(ctx, change); err != nil {
			return err
		}
		return c.run(ctx, *job, posting{dryRun: true})
	})
	return cmd
}

// settingFlag is a flag that is short for --section.key=value.
type settingFlag struct {
	overrides *config.Layer
	key, kind string
}

func (f settingFlag) String() string { return "" }
func (f settingFlag) Type() string   { return f.kind }

func (f settingFlag) Set(value string) error {
	layer, _ := config.ParseArgs(config.FromFlags, []string{"--" + f.key + "=" + value})
	f.overrides.Entries = append(f.overrides.Entries, layer.Entries...)
	return nil
}

// setting adds a flag for the setting with the key. Its kind is "bool", "int" or "string".
func (c *cli) setting(cmd *cobra.Command, name, kind, key, usage string) {
	flag := &pflag.Flag{Name: name, Usage: usage + " (" + key + ")", Value: settingFlag{&c.overrides, key, kind}}
	if kind == "bool" {
		flag.NoOptDefVal = "true"
	}
	cmd.Flags().AddFlag(flag)
}

func (c *cli) instructionsFlag(cmd *cobra.Command, section string) {
	c.setting(cmd, "instructions", "string", section+".extra_instructions", "add `TEXT` to the prompt")
}

func (c *cli) triageCommand() *cobra.Command {
	return c.toolCommand(&cobra.Command{
		Use:   "triage-pr [REPO] N",
		Short: "Score and summarise a pull request",
		Long: `Score a pull request's author and risk, suggest reviewers, and have the model
summarise it. Drafts one comment, the labels and a check.

Without a model it still prints the scores, and exits with 1.`,
		Example: examples("triage-pr cli/cli 1234", "triage-pr 1234 --dry-run --jq .risk.level"),
	}, &engine.Job{Tool: engine.Triage}, false)
}

func (c *cli) reviewCommand() *cobra.Command {
	job := &engine.Job{Tool: engine.Review}
	cmd := &cobra.Command{
		Use:   "review [REPO] N",
		Short: "Draft an inline review in your voice",
		Long: `Draft an inline review in your voice. To change it before it goes, answer no and
use "findings". Sent with --yes it only comments, unless review.request_changes is on.`,
		Example: examples("review cli/cli 1234", "review 1234 --incremental", "review --base main"),
	}
	cmd.Flags().BoolVarP(&job.Incremental, "incremental", "i", false, "cover only what changed since the last review")
	c.instructionsFlag(cmd, "review")
	return c.toolCommand(cmd, job, true)
}

func (c *cli) describeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "describe [REPO] N",
		Short:   "Draft a description, keeping the author's text",
		Example: examples("describe cli/cli 1234 --title --labels", "describe 1234 --comment --diagram=false", "describe --base main"),
	}
	c.setting(cmd, "title", "bool", "describe.title", "replace the title too")
	c.setting(cmd, "labels", "bool", "describe.labels", "add labels for the kind of change")
	c.setting(cmd, "comment", "bool", "describe.as_comment", "post a comment and leave the description alone")
	c.setting(cmd, "markers", "bool", "describe.markers", "fill only the markers in the description")
	c.setting(cmd, "diagram", "bool", "describe.diagram", "show a diagram")
	c.instructionsFlag(cmd, "describe")
	return c.toolCommand(cmd, &engine.Job{Tool: engine.Describe}, true)
}

func (c *cli) improveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "improve [REPO] N",
		Short:   "Draft suggested changes to the code",
		Example: examples("improve cli/cli 1234 --committable", "improve --diff change.patch"),
	}
	c.setting(cmd, "committable", "bool", "improve.committable", "post inline suggestion blocks in place of a table")
	c.setting(cmd, "problems-only", "bool", "improve.problems_only", "leave out style and upkeep")
	c.setting(cmd, "threshold", "int", "improve.score_threshold", "keep suggestions that score `N` of 10 or more")
	c.setting(cmd, "max", "int", "improve.max_suggestions", "make at most `N` for each part of the diff")
	c.instructionsFlag(cmd, "improve")
	return c.toolCommand(cmd, &engine.Job{Tool: engine.Improve}, true)
}

func (c *cli) changelogCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "update-changelog [REPO] N",
		Short:   "Draft a changelog entry",
		Example: examples("update-changelog cli/cli 1234", "update-changelog 1234 --push"),
	}
	c.setting(cmd, "push", "bool", "changelog.push", "commit the entry to the pull request's branch")
	c.instructionsFlag(cmd, "changelog")
	return c.toolCommand(cmd, &engine.Job{Tool: engine.Changelog}, false)
}

func (c *cli) askCommand() *cobra.Command {
	var (
		how   posting
		lines string
		send  bool
	)
	cmd := &cobra.Command{
		Use:     "ask [REPO] N QUESTION",
		Short:   "Ask a question about a pull request",
		Long:    "Ask a question about a pull request. The answer is for you alone unless you pass --send.",
		Example: examples(`ask cli/cli 1234 "What could break?"`, `ask 1234 --lines api/client.go:10-20 "Is this safe?" --send`),
		Args:    takes(2, many),
		RunE: c.withApp(func(ctx context.Context, args []string) error {
			ref, words, err := c.leadingItem(ctx, args)
			if err != nil {
				return err
			}
			question := engine.Question{Text: strings.Join(words, " ")}
			if question.Lines, err = parseLines(lines); err != nil {
				return err
			}
			if !send {
				if how.yes {
					return errors.New("an answer stays private: pass --send with --yes to post it")
				}
				how = posting{dryRun: true, private: true}
			}
			question.Stream = c.streamer(how)
			return c.run(ctx, engine.Job{Tool: engine.Ask, Ref: ref, Question: question}, how)
		}),
	}
	how.addFlags(cmd)
	cmd.Flags().StringVar(&lines, "lines", "", "ask about `PATH:10-20` only")
	cmd.Flags().BoolVar(&send, "send", false, "post the question and the answer as a comment")
	c.instructionsFlag(cmd, "ask")
	return cmd
}

// streamer returns what shows an answer as it arrives. Where the answer is not
// the command's data, it is progress, which only a terminal gets.
func (c *cli) streamer(how posting) func(piece string) {
	if how.private && !c.wantsJSON() {
		return func(piece string) {
			c.endProgress()
			fmt.Fprint(c.sys.Out, term.Clean(piece))
		}
	}
	var answer strings.Builder
	return func(piece string) {
		answer.WriteString(piece)
		text := answer.String()
		c.progressf("%s", text[strings.LastIndex(strings.TrimSpace(text), "\n")+1:])
	}
}
