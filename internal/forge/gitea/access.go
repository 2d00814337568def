package gitea

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	sdk "gitea.dev/sdk"

	"gh-prgenie/internal/forge"
)

// CanWrite implements [forge.Reader].
func (c *Client) CanWrite(ctx context.Context, repo forge.Repo, login string) (bool, error) {
	found, err := c.writers(ctx, repo, func(name string) bool { return strings.EqualFold(name, login) })
	return len(found) > 0, err
}

// writers returns those with write permission among the logins that are asked about.
//
// Gitea's route for a permission answers only admins, and overlooks what a team
// grants. So this starts from those who can be assigned: the writers, and the
// members of teams that may only read.
func (c *Client) writers(ctx context.Context, repo forge.Repo, asked func(login string) bool) ([]string, error) {
	users, err := got(c.api.Repositories.GetAssignees(ctx, repo.Owner, repo.Name))
	candidates := slices.DeleteFunc(loginsOf(users), func(login string) bool { return !asked(login) })
	if err != nil || len(candidates) == 0 {
		return nil, err
	}
	slices.Sort(candidates)
	teams, err := got(c.api.Repositories.GetRepoTeams(ctx, repo.Owner, repo.Name))
	writing := slices.DeleteFunc(slices.Clone(teams), func(team *sdk.Team) bool {
		return !writes(cmp.Or(team.UnitsMap["repo.code"], string(team.Permission)))
	})
	ownedByAPerson := refusedWith(err, http.StatusMethodNotAllowed)
	if ownedByAPerson || err == nil && len(writing) == len(teams) {
		return candidates, nil
	}
	if err != nil {
		return nil, err
	}
	return c.confirm(ctx, repo, candidates, writing)
}

// confirm keeps the candidates who are in a team that writes or may write in
// their own right. It fails if the token may not see enough to rule one out.
func (c *Client) confirm(ctx context.Context, repo forge.Repo, candidates []string, writing []*sdk.Team) ([]string, error) {
	var members []string
	hidden := false
	for _, team := range writing {
		users, err := listAll(0, func(page sdk.ListOptions) ([]*sdk.User, *sdk.Response, error) {
			return c.api.Organizations.ListTeamMembers(ctx, team.ID, sdk.ListTeamMembersOptions{ListOptions: page})
		})
		if unlessForbidden(unlessMissing(err)) != nil {
			return nil, err
		}
		members, hidden = append(members, loginsOf(users)...), hidden || err != nil
	}
	confirmed, err := each(ctx, candidates, func(ctx context.Context, login string) ([]string, error) {
		if slices.Contains(members, login) {
			return []string{login}, nil
		}
		access, err := got(c.api.Repositories.CollaboratorPermission(ctx, repo.Owner, repo.Name, login))
		switch {
		case err == nil && access != nil && writes(string(access.Permission)):
			return []string{login}, nil
		case err == nil && hidden, errors.Is(err, forge.ErrForbidden):
			return nil, fmt.Errorf("%w: the token may not see whether %s can write to %s: make its account an owner of %s", forge.ErrForbidden, login, repo, repo.Owner)
		default:
			return nil, err
		}
	})
	return slices.Concat(confirmed...), err
}

func writes(mode string) bool { return mode == "write" || mode == "admin" || mode == "owner" }

func loginsOf(users []*sdk.User) []string {
	return convertAll(users, func(user *sdk.User) string { return user.UserName })
}
