package cmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"gh-prgenie/cmd/report"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
	"gh-prgenie/nemoclaw"
)

// defaultPolicy is the place of the policy that every forge reads.
const defaultPolicy = ".github/" + config.PolicyFile

func (c *cli) policyCommand() *cobra.Command {
	return family("policy", "Write, check, explain and export the policy", c.policyInit(), c.policyCheck(), c.policyShow(), c.policyOpenShell())
}

// policyPath returns the file that args name, or else the checkout's policy.
func (c *cli) policyPath(ctx context.Context, args []string) string {
	if len(args) > 0 {
		return args[0]
	}
	return filepath.Join(c.checkoutRoot(ctx), defaultPolicy)
}

// document is the JSON of a command that makes a file.
type document struct {
	Path    string `json:"path,omitempty"`
	Content string `json:"content,omitempty"`
}

func (c *cli) showDocument(content string) error {
	return c.show(document{Content: content}, func(p *report.Page) { p.Text(content) })
}

func (c *cli) policyInit() *cobra.Command {
	return &cobra.Command{
		Use: "init [FILE|-]", Short: "Write " + defaultPolicy + " with every key and its default", Args: takes(0, 1),
		Example: examples("policy init", "policy init -"),
		RunE: c.withEnv(func(ctx context.Context, args []string) error {
			path := c.policyPath(ctx, args)
			if path == "-" || c.demo && len(args) == 0 {
				return c.showDocument(config.Template())
			}
			if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
				return err
			}
			err := createFile(path, 0o644, func(w io.Writer) error {
				_, err := io.WriteString(w, config.Template())
				return err
			})
			if err != nil {
				return err
			}
			return c.done(document{Path: path}, "Wrote %s. It takes effect once it is on the default branch.", path)
		}),
	}
}

// validity is the JSON of a judgement on settings.
type validity struct {
	Valid    bool             `json:"valid"`
	Problems []config.Problem `json:"problems"`
	Warnings []config.Problem `json:"warnings"`
}

// judge tells of each problem and warning. Its error says that the settings cannot be obeyed.
func (c *cli) judge(warnings []config.Problem, err error) (validity, error) {
	v := validity{Valid: err == nil, Problems: []config.Problem{}, Warnings: orEmpty(warnings)}
	if invalid, ok := errors.AsType[*config.InvalidError](err); ok {
		v.Problems, err = invalid.Problems, errors.New("the policy is not valid: nothing is posted under it until it is mended")
	}
	for _, warning := range v.Warnings {
		c.notef("Warning: %s", warning)
	}
	for _, problem := range v.Problems {
		c.notef("%s", problem)
	}
	return v, err
}

func (c *cli) policyCheck() *cobra.Command {
	return &cobra.Command{
		Use: "check [FILE|-]", Short: "Check a policy or a " + config.PRAgentFile, Args: takes(0, 1),
		Example: examples("policy check "+defaultPolicy, "policy check "+config.PRAgentFile),
		RunE: c.withEnv(func(ctx context.Context, args []string) error {
			path := c.policyPath(ctx, args)
			content, err := c.readInput(path)
			if err != nil {
				return fmt.Errorf("read the policy: %w", err)
			}
			v, err := c.judge(config.Check(path, content))
			return errors.Join(err, c.show(v, func(p *report.Page) {
				if v.Valid {
					p.Linef("%s is valid.", path)
				}
			}))
		}),
	}
}

func (c *cli) policyShow() *cobra.Command {
	return c.withRepo(&cobra.Command{
		Use: "show [REPO]", Short: "Show each setting in force, and where it came from",
		Example: examples("policy show cli/cli", `policy show --jq '.values[] | select(.origin.source != "default")'`),
	}, func(ctx context.Context, repo forge.Repo) error {
		policy, err := c.app.Policy(ctx, repo)
		if err != nil {
			return err
		}
		v, err := c.judge(policy.Warnings, policy.Err)
		values := policy.Values()
		return errors.Join(err, c.show(struct {
			validity
			Settings config.Settings `json:"settings"`
			Values   []config.Value  `json:"values"`
		}{v, policy.Settings.Filled(), values}, func(p *report.Page) { p.Settings(values) }))
	})
}

func (c *cli) policyOpenShell() *cobra.Command {
	var binary string
	cmd := &cobra.Command{
		Use: "openshell [REPO]...", Short: "Print a network policy for the OpenShell sandbox",
		Example: examples("policy openshell cli/cli > sandbox.yaml"),
		RunE: c.withEnv(func(ctx context.Context, args []string) error {
			repos, err := c.repos(ctx, args)
			if err != nil {
				return err
			}
			policy, err := nemoclaw.OpenShell(nemoclaw.Sandbox{Repos: repos, Binary: binary, Host: c.env.Host})
			if err != nil {
				return err
			}
			return c.showDocument(string(policy))
		}),
	}
	cmd.Flags().StringVar(&binary, "binary", "/usr/local/bin/gh-prgenie", "the program's `PATH` inside the sandbox")
	return cmd
}
