package gitea

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	sdk "code.gitea.io/sdk/gitea"

	"gh-prgenie/internal/forge"
)

// Overview implements [forge.Reader].
func (c *Client) Overview(ctx context.Context, repo forge.Repo) (forge.Overview, error) {
	r, err := got(c.api(ctx).GetRepo(repo.Owner, repo.Name))
	if err != nil {
		return forge.Overview{}, err
	}
	rights := cmp.Or(r.Permissions, &sdk.Permission{})
	o := forge.Overview{URL: r.HTMLURL, DefaultBranch: r.DefaultBranch, CanWrite: rights.Push}
	err = together(ctx,
		func(ctx context.Context) error {
			viewer, err := got(c.api(ctx).GetMyUserInfo())
			o.Viewer = actorOf(viewer).Login
			return err
		},
		func(ctx context.Context) error {
			sizes, err := got(c.api(ctx).GetRepoLanguages(repo.Owner, repo.Name))
			o.Languages = slices.Sorted(maps.Keys(sizes))
			slices.SortStableFunc(o.Languages, func(a, b string) int { return cmp.Compare(sizes[b], sizes[a]) })
			return err
		},
		func(ctx context.Context) (err error) {
			o.Teams, err = c.teams(ctx)
			return unlessForbidden(err)
		},
		func(ctx context.Context) (err error) {
			o.Writers, err = c.writers(ctx, repo)
			return unlessForbidden(err)
		},
	)
	return o, err
}

// CanWrite implements [forge.Reader].
func (c *Client) CanWrite(ctx context.Context, repo forge.Repo, login string) (bool, error) {
	can, err := c.permitted(ctx, repo, login)
	if !errors.Is(err, forge.ErrForbidden) {
		return can, err
	}
	candidates, exact, err := c.assignable(ctx, repo)
	listed := slices.ContainsFunc(candidates, func(name string) bool { return strings.EqualFold(name, login) })
	if err == nil && listed && !exact {
		return false, fmt.Errorf("%w: only an admin of %s may ask whether %s can write to it: make the token's account one", forge.ErrForbidden, repo, login)
	}
	return listed, err
}

// permitted asks directly, which only a repository's admins may do about others.
func (c *Client) permitted(ctx context.Context, repo forge.Repo, login string) (bool, error) {
	access, err := got(c.api(ctx).CollaboratorPermission(repo.Owner, repo.Name, login))
	if errors.Is(err, forge.ErrNotFound) {
		return false, nil
	}
	return err == nil && access != nil && writes(string(access.Permission)), err
}

func (c *Client) writers(ctx context.Context, repo forge.Repo) ([]string, error) {
	candidates, exact, err := c.assignable(ctx, repo)
	if err != nil || exact {
		return candidates, err
	}
	can, err := each(ctx, candidates, func(ctx context.Context, login string) (bool, error) { return c.permitted(ctx, repo, login) })
	var writers []string
	for i := range can {
		if can[i] {
			writers = append(writers, candidates[i])
		}
	}
	return writers, err
}

// assignable returns those who can be assigned, which anyone may ask. They are
// exactly the writers, unless the repository has a team that cannot write.
func (c *Client) assignable(ctx context.Context, repo forge.Repo) (logins []string, exact bool, err error) {
	users, err := got(c.api(ctx).GetAssignees(repo.Owner, repo.Name))
	if err != nil {
		return nil, false, err
	}
	logins = convertAll(users, func(user *sdk.User) string { return user.UserName })
	slices.Sort(logins)
	teams, err := got(c.api(ctx).GetRepoTeams(repo.Owner, repo.Name))
	if refusedWith(err, http.StatusMethodNotAllowed) { // the owner is a person
		return logins, true, nil
	}
	onlyReads := func(team *sdk.Team) bool { return !writes(cmp.Or(team.UnitsMap["repo.code"], string(team.Permission))) }
	return logins, err == nil && !slices.ContainsFunc(teams, onlyReads), unlessForbidden(err)
}

func (c *Client) teams(ctx context.Context) ([]string, error) {
	teams, err := listAll(0, func(page sdk.ListOptions) ([]*sdk.Team, *sdk.Response, error) {
		return c.api(ctx).ListMyTeams(&sdk.ListTeamsOptions{ListOptions: page})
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

func writes(mode string) bool { return mode == "write" || mode == "admin" || mode == "owner" }

// unlessForbidden does without what the token may not see.
func unlessForbidden(err error) error {
	if errors.Is(err, forge.ErrForbidden) {
		return nil
	}
	return err
}

// unlessMissing does without what does not exist.
func unlessMissing(err error) error {
	if errors.Is(err, forge.ErrNotFound) {
		return nil
	}
	return err
}
