package github

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"gh-prgenie/internal/forge"
)

const (
	// actionsLogin is whom a workflow's GITHUB_TOKEN posts as.
	actionsLogin = "github-actions" + botSuffix
	// maxCollaboratorPages spares the listing of a whole large organisation.
	maxCollaboratorPages = 20

	headFields = "defaultBranchRef{name target{oid}}"
)

type repoNode struct {
	URL, ViewerPermission string
	DefaultBranchRef      struct {
		Name   string
		Target struct{ Oid string }
	}
	PrimaryLanguage struct{ Name string }
	Languages       connection[struct{ Name string }]
}

func mayWrite(permission string) bool {
	return slices.Contains([]string{"admin", "maintain", "write"}, strings.ToLower(permission))
}

// Overview implements [forge.Reader].
func (c *Client) Overview(ctx context.Context, repo forge.Repo) (forge.Overview, error) {
	if c.app != nil {
		login, err := c.appLogin(ctx)
		if err != nil {
			return forge.Overview{}, err
		}
		return c.overview(ctx, repo, login)
	}
	overview, err := c.overview(ctx, repo, "")
	// A workflow's token may not ask who it is, and the refusal fails the whole query.
	if errors.Is(err, forge.ErrForbidden) {
		return c.overview(ctx, repo, actionsLogin)
	}
	return overview, err
}

// overview asks who the viewer is, unless that is given.
func (c *Client) overview(ctx context.Context, repo forge.Repo, viewer string) (forge.Overview, error) {
	o := forge.Overview{Viewer: viewer}
	const fields = "url viewerPermission primaryLanguage{name} languages(first:5 orderBy:{field:SIZE,direction:DESC}){nodes{name}} " + headFields
	var permission string
	parts := []part{
		newPart(inRepo(repo, fields), func(r repoNode) []part {
			o.URL, o.DefaultBranch, o.Head, permission = r.URL, r.DefaultBranchRef.Name, r.DefaultBranchRef.Target.Oid, r.ViewerPermission
			o.Languages = r.languages()
			return nil
		}),
		writersPart(repo, "", 1, nil, &o.Writers),
	}
	if viewer == "" {
		parts = append(parts, teamsPart(repo, &o.Teams), newPart("viewer{"+actorFields+"}", func(n actorNode) []part {
			o.Viewer = n.actor().Login
			return nil
		}))
	}
	err := c.fetch(ctx, repo, len(parts), parts...)
	// An App has permissions but no role, so only a write can tell what it may do.
	o.CanWrite = mayWrite(permission) || strings.HasSuffix(o.Viewer, botSuffix)
	return o, err
}

func (n repoNode) languages() (names []string) {
	if n.PrimaryLanguage.Name != "" {
		names = append(names, n.PrimaryLanguage.Name)
	}
	for _, language := range n.Languages.entries() {
		if !slices.Contains(names, language.Name) {
			names = append(names, language.Name)
		}
	}
	return names
}

// writersPart sets writers only once every page is in: half a list would turn
// maintainers into outsiders.
func writersPart(repo forge.Repo, cursor string, page int, found []string, writers *[]string) part {
	after := ""
	if cursor != "" {
		after = " after:" + quote(cursor)
	}
	type collaborators struct {
		PageInfo pageInfo
		Edges    []struct {
			Permission string
			Node       struct{ Login string }
		}
	}
	field := inRepo(repo, fmt.Sprintf("collaborators(first:%d%s){pageInfo{hasNextPage endCursor} edges{permission node{login}}}", maxPage, after))
	p := newPart(field, func(r struct{ Collaborators collaborators }) []part {
		for _, edge := range r.Collaborators.Edges {
			if mayWrite(edge.Permission) {
				found = append(found, edge.Node.Login)
			}
		}
		if next := r.Collaborators.PageInfo; !next.HasNextPage {
			*writers = found
		} else if page < maxCollaboratorPages {
			return []part{writersPart(repo, next.EndCursor, page+1, found, writers)}
		}
		return nil
	})
	p.optional = true
	return p
}

func teamsPart(repo forge.Repo, teams *[]string) part {
	const fields = "{nodes{combinedSlug}}"
	field := "repositoryOwner(login:" + quote(repo.Owner) + "){...on Organization{member:teams(first:100 role:MEMBER)" + fields + " admin:teams(first:100 role:ADMIN)" + fields + "}}"
	p := newPart(field, func(org struct{ Member, Admin connection[actorNode] }) []part {
		for _, team := range slices.Concat(org.Member.entries(), org.Admin.entries()) {
			if !slices.Contains(*teams, team.CombinedSlug) {
				*teams = append(*teams, team.CombinedSlug)
			}
		}
		return nil
	})
	p.optional = true
	return p
}

// Head implements [forge.Reader]. A repository without commits has none.
func (c *Client) Head(ctx context.Context, repo forge.Repo) (head string, err error) {
	err = c.fetch(ctx, repo, 1, headPart(repo, &head))
	return head, err
}

func headPart(repo forge.Repo, head *string) part {
	return newPart(inRepo(repo, headFields), func(r repoNode) []part {
		*head = r.DefaultBranchRef.Target.Oid
		return nil
	})
}

// CanWrite implements [forge.Reader].
func (c *Client) CanWrite(ctx context.Context, repo forge.Repo, login string) (bool, error) {
	var role struct{ Permission string }
	err := c.getJSON(ctx, repo, "/collaborators/"+url.PathEscape(login)+"/permission", &role)
	if errors.Is(err, forge.ErrNotFound) {
		return false, nil
	}
	return err == nil && mayWrite(role.Permission), err
}
