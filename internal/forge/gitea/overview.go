package gitea

import (
	"cmp"
	"context"
	"maps"
	"slices"

	sdk "gitea.dev/sdk"

	"gh-prgenie/internal/forge"
)

// Overview implements [forge.Reader].
func (c *Client) Overview(ctx context.Context, repo forge.Repo) (forge.Overview, error) {
	r, err := got(c.api.Repositories.GetRepo(ctx, repo.Owner, repo.Name))
	if err != nil {
		return forge.Overview{}, err
	}
	o := forge.Overview{URL: r.HTMLURL, DefaultBranch: r.DefaultBranch, CanWrite: r.Permissions != nil && r.Permissions.Push}
	err = together(ctx,
		func(ctx context.Context) error {
			viewer, err := got(c.api.Users.GetMyUserInfo(ctx))
			o.Viewer = actorOf(viewer).Login
			return err
		},
		func(ctx context.Context) error {
			sizes, err := got(c.api.Repositories.GetRepoLanguages(ctx, repo.Owner, repo.Name))
			o.Languages = slices.Sorted(maps.Keys(sizes))
			slices.SortStableFunc(o.Languages, func(a, b string) int { return cmp.Compare(sizes[b], sizes[a]) })
			return err
		},
		func(ctx context.Context) (err error) {
			o.Teams, err = c.teams(ctx)
			return unlessForbidden(err)
		},
		func(ctx context.Context) (err error) {
			o.Writers, err = c.writers(ctx, repo, func(string) bool { return true })
			return unlessForbidden(err)
		},
	)
	return o, err
}

func (c *Client) teams(ctx context.Context) ([]string, error) {
	teams, err := listAll(0, func(page sdk.ListOptions) ([]*sdk.Team, *sdk.Response, error) {
		return c.api.Organizations.ListMyTeams(ctx, &sdk.ListTeamsOptions{ListOptions: page})
	})
	return convertAll(teams, func(team *sdk.Team) string { return teamName(team, "") }), err
}

// teamName returns "org/team". A team that comes without its organization is the owner's.
func teamName(team *sdk.Team, owner string) string {
	if team.Organization != nil {
		owner = team.Organization.Name
	}
	return owner + "/" + team.Name
}
