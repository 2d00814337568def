package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/spf13/cobra"

	"gh-prgenie/cmd/report"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/manifest"
)

func (c *cli) createAppCommand() *cobra.Command {
	var spec manifest.Spec
	var host string
	opts := manifest.Options{Client: http.DefaultClient, Open: func(pageURL string) {
		c.notef("Open this page in a browser that is signed in to GitHub, and confirm the App there:\n\n  %s\n", pageURL)
	}}
	cmd := &cobra.Command{
		Use:   "create-app DIR",
		Short: "Create a GitHub App for the relay",
		Long: `Create a private GitHub App with the least permissions that PRGenie needs. You
confirm it in a browser. Its key and an env file go to two new files in DIR that
only you can read: keep that folder out of any checkout.`,
		Example: examples("create-app ~/prgenie", "create-app ~/prgenie --org acme --webhook-url https://relay.example.org/webhook"),
		Args:    takes(1, 1),
		RunE: c.withEnv(func(ctx context.Context, args []string) error {
			opts.Dir, spec.Host = args[0], manifest.HostNamed(cmp.Or(host, c.env.GHHost, "github.com"))
			return c.createApp(ctx, spec, opts)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&host, "hostname", "", "the GitHub `HOST` (default GH_HOST, else github.com)")
	flags.StringVar(&spec.Org, "org", "", "the `ORG` that owns the App (default your account)")
	flags.StringVar(&spec.Name, "name", "", "the App's `NAME` (default chosen in the browser)")
	flags.StringVar(&spec.WebhookURL, "webhook-url", "", "the `URL` of the relay's /webhook; without one the relay polls")
	flags.BoolVar(&spec.WriteContents, "write-contents", false, "also ask to write contents, which only pushing a changelog needs")
	flags.IntVar(&opts.Port, "port", 0, "the loopback `PORT` that the browser returns to (default any free one)")
	return cmd
}

func (c *cli) createApp(ctx context.Context, spec manifest.Spec, opts manifest.Options) error {
	if c.env.MockForge {
		return errors.New("the demo has no Apps: run this without --demo to create a real one")
	}
	if c.env.Host(spec.Host.Name).Kind != config.GitHub {
		return fmt.Errorf("%s is not GitHub and has no Apps: give the relay a token", spec.Host.Name)
	}
	created, err := manifest.Create(ctx, spec, opts)
	if err != nil {
		return err
	}
	return c.show(created, func(p *report.Page) {
		p.Linef("Created %s (ID %d). Its key is %s.", created.Name, created.ID, created.KeyFile)
		p.Linef("Choose its repositories: %s", created.InstallURL)
		p.Linef("Then run: gh prgenie relay --env-file \"%s\"", created.EnvFile)
	})
}
