package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"gh-prgenie/cmd/report"
	"gh-prgenie/internal/app"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
)

// examination collects the doctor's checks, and the errors behind those that failed.
type examination struct {
	checks []report.Check
	err    error
}

func (e *examination) pass(name, format string, args ...any) {
	e.checks = append(e.checks, report.Check{Name: name, Status: report.Passed, Detail: fmt.Sprintf(format, args...)})
}

func (e *examination) warn(name, detail, fix string) {
	e.checks = append(e.checks, report.Check{Name: name, Status: report.Warning, Detail: detail, Fix: fix})
}

func (e *examination) fail(name string, err error, fix string) {
	e.checks = append(e.checks, report.Check{Name: name, Status: report.Failed, Detail: err.Error(), Fix: fix})
	e.err = errors.Join(e.err, err)
}

func (c *cli) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use: "doctor [REPO]...", Short: "Check sign-in, permissions, policy, model and store, and say how to mend each",
		Example: examples("doctor cli/cli", `doctor --jq '.checks[] | select(.status != "ok")'`),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := c.checkJQ(); err != nil {
				return err
			}
			var e examination
			c.examine(cmd.Context(), &e, args)
			err := errors.Join(cmd.Context().Err(), c.show(struct {
				OK     bool           `json:"ok"`
				Checks []report.Check `json:"checks"`
			}{e.err == nil, e.checks}, func(p *report.Page) { p.Checks(e.checks) }))
			switch {
			case errors.Is(e.err, forge.ErrSignIn):
				return errors.Join(err, forge.ErrSignIn)
			case e.err != nil:
				return errors.Join(err, errors.New("a check failed"))
			}
			return err
		},
	}
}

func (c *cli) examine(ctx context.Context, e *examination, args []string) {
	if err := c.loadEnv(); err != nil {
		e.fail("configuration", err, "Correct that file, variable or flag.")
		return
	}
	const mendStore = "Check that the folder is yours and has space, or set PRGENIE_DATA_DIR to another."
	if err := c.open(app.Options{}); err != nil {
		e.fail("store", err, mendStore)
		return
	}
	repos, err := c.repos(ctx, args)
	if errors.Is(err, errNoRepo) {
		e.warn("repository", "none is named, so sign-in, permissions and policy were not checked", "Run this in a checkout, or name one as owner/repo.")
	} else if err != nil {
		e.fail("repository", err, "Name it as owner/repo, or by its URL.")
	}
	for _, repo := range repos {
		c.progressf("Checking %s…", repo)
		if c.examineAccess(ctx, e, repo) {
			c.examinePolicy(ctx, e, repo)
		}
	}
	c.progressf("Checking the model…")
	hosted := c.examineModel(ctx, e)

	drafts, draftsErr := c.app.Drafts(ctx, forge.Repo{})
	usage, usageErr := c.app.Usage(ctx)
	if err := errors.Join(draftsErr, usageErr); err != nil {
		e.fail("store", err, mendStore)
		return
	}
	spent := fmt.Sprintf("%d of %d tokens spent today on calls that nobody asked for", usage.Tokens, usage.Limit)
	switch {
	case hosted && !c.env.Model.UnaskedHosted:
		e.pass("budget", "%s; they are off for a hosted model until LLM_UNASKED_HOSTED is true", spent)
	case usage.Limit > 0 && usage.Tokens >= usage.Limit:
		e.warn("budget", spent, "Wait for tomorrow, or raise LLM_DAILY_TOKENS.")
	default:
		e.pass("budget", "%s", spent)
	}
	place := c.env.DataDir
	if c.env.MockForge {
		place = "in memory"
	}
	e.pass("store", "%s; drafts waiting: %d", place, len(drafts))
}

// examineAccess reports whether the repository can be read.
func (c *cli) examineAccess(ctx context.Context, e *examination, repo forge.Repo) bool {
	overview, err := c.app.Overview(ctx, repo)
	switch {
	case errors.Is(err, forge.ErrSignIn):
		fix := "Sign in to " + repo.Host + `: run "gh auth login", or set the host's token.`
		if host := c.env.Host(repo.Host); host.Kind != config.GitHub {
			fix = "Put a token for " + repo.Host + " in " + cmp.Or(host.TokenEnv, "a variable, and name that under token_env in your config file") + "."
		}
		e.fail("sign-in", err, fix)
	case forge.OutOfReach(err):
		e.fail("forge", err, "Check the network and any proxy, or wait. Until then --offline reads the cache.")
	case forge.Failed(err):
		e.fail("repository", err, "Check the spelling of "+repo.String()+", and that the token may read it.")
	default:
		e.pass("sign-in", "%s on %s", overview.Viewer, repo.Host)
		if overview.CanWrite {
			e.pass("permissions", "may write to %s", repo)
		} else {
			e.warn("permissions", "may only read "+repo.String()+", so labels, checks and descriptions will be refused",
				"Ask for write permission, or use a token that has it.")
		}
	}
	return !forge.Failed(err)
}

func (c *cli) examinePolicy(ctx context.Context, e *examination, repo forge.Repo) {
	policy, err := c.app.Policy(ctx, repo)
	switch {
	case err != nil:
		e.fail("policy", err, "Check that the token may read the repository's contents, and any --extra-config-url.")
	case policy.Err != nil:
		e.fail("policy", policy.Err, `Mend the file on the default branch: "gh prgenie policy check FILE" tests it.`)
	case len(policy.Warnings) > 0:
		e.warn("policy", fmt.Sprintf("settings passed over in %s: %d", repo, len(policy.Warnings)), `"gh prgenie policy show" names them.`)
	default:
		e.pass("policy", "valid for %s; settings that are not defaults: %d", repo, len(policy.Origins))
	}
}

// examineModel reports whether the model is a hosted one.
func (c *cli) examineModel(ctx context.Context, e *examination) bool {
	model, err := c.app.Model(ctx)
	if err != nil {
		e.fail("model", err, "Point VLLM_BASE_URL at an OpenAI-compatible server, with VLLM_MODEL and VLLM_API_KEY if it needs them. The scores work without one.")
		return false
	}
	e.pass("model", "%s, with a window of %d tokens", model.Name, model.Window)
	return model.Hosted
}
