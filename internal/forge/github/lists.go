package github

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"gh-prgenie/internal/forge"
)

const (
	// firstPage is small, so that the first rows are on screen at once.
	firstPage = 15
	// pollPage is smaller still: most polls find nothing.
	pollPage = 5
	// pullPage is about what GitHub can answer within its ten seconds.
	pullPage = 50

	newestFirst = " orderBy:{field:UPDATED_AT,direction:DESC}"
)

// walk describes one pass over a repository's pull requests or issues.
type walk struct {
	list
	forge.Query
	first, size int
	// rest returns the parts that finish an item.
	rest func(*itemNode) []part
}

// Pulls implements [forge.Reader].
func (c *Client) Pulls(ctx context.Context, repo forge.Repo, q forge.Query, yield func([]forge.Pull) error) error {
	s, w := current, walk{Query: q, first: firstPage, size: pullPage}
	switch q.Scope {
	case forge.OpenItems:
		w.args = "states:OPEN"
	case forge.DecidedItems:
		s, w.args, w.first, w.size = decided, "states:[CLOSED,MERGED]", maxPage, maxPage
	case forge.AllItems:
		w.first = pollPage
	}
	w.list, w.rest = list{name: "pullRequests", args: w.args + newestFirst, nodes: s.pull()}, s.rest
	return c.walk(ctx, repo, w, func(nodes []*itemNode) error {
		pulls := convert(nodes, (*itemNode).pull)
		open := slices.DeleteFunc(slices.Clone(pulls), func(p forge.Pull) bool { return p.State != forge.Open })
		if err := c.nameRenames(ctx, repo, open...); err != nil {
			return err
		}
		return yield(pulls)
	})
}

// Issues implements [forge.Reader].
func (c *Client) Issues(ctx context.Context, repo forge.Repo, q forge.Query, yield func([]forge.Issue) error) error {
	s, args := current, newestFirst
	switch q.Scope {
	case forge.OpenItems:
		args += " states:OPEN"
	case forge.DecidedItems:
		s, args = decided, args+" states:CLOSED"
	case forge.AllItems:
	}
	if !q.Since.IsZero() {
		args += " filterBy:{since:" + timestamp(q.Since) + "}"
	}
	w := walk{name: "issues", args: args, nodes: s.issue(), Query: q, first: maxPage, size: maxPage, rest: s.rest}
	return c.walk(ctx, repo, w, func(nodes []*itemNode) error { return yield(convert(nodes, (*itemNode).issue)) })
}

// Sweep implements [forge.Reader].
func (c *Client) Sweep(ctx context.Context, repo forge.Repo) (forge.Sweep, error) {
	sweep := forge.Sweep{Health: map[int]forge.Health{}, Reactions: map[int]int{}}
	// In the order of creation, no item can slip past the cursor by being updated.
	each := func(name, fields string, note func(*itemNode)) error {
		l := list{name: name, args: "states:OPEN orderBy:{field:CREATED_AT,direction:ASC}", nodes: "number state " + fields}
		return c.walk(ctx, repo, walk{list: l, first: maxPage, size: maxPage, rest: restOfChecks}, func(nodes []*itemNode) error {
			for _, n := range nodes {
				note(n)
			}
			return nil
		})
	}
	partial := each("pullRequests", healthFields(), func(n *itemNode) { sweep.Health[n.Number] = n.health() })
	if forge.Failed(partial) {
		return forge.Sweep{}, partial
	}
	err := each("issues", reactionFields, func(n *itemNode) { sweep.Reactions[n.Number] = n.Reactions.TotalCount })
	return sweep, cmp.Or(err, partial)
}

// walk passes each page of items to yield, with their long lists read to the end.
func (c *Client) walk(ctx context.Context, repo forge.Repo, w walk, yield func([]*itemNode) error) (partial error) {
	size, cursor, seen := w.first, "", 0
	for {
		if w.Limit > 0 {
			size = min(size, w.Limit-seen)
		}
		page, err := c.page(ctx, repo, w.list, size, cursor)
		if errors.Is(err, errHeavy) {
			size /= 2
			w.size = max(size, min(w.size/2, firstPage))
			continue
		} else if forge.Failed(err) {
			return err
		}
		all := page.entries()
		nodes := slices.DeleteFunc(page.entries(), func(n *itemNode) bool { return n.UpdatedAt.Before(w.Since) })
		var rest []part
		for _, n := range nodes {
			rest = append(rest, w.rest(n)...)
		}
		errRest := c.fetch(ctx, repo, followUpBatch, rest...)
		if forge.Failed(errRest) {
			return errRest
		}
		if len(nodes) > 0 {
			if err := yield(nodes); err != nil {
				return err
			}
		}
		partial, seen = cmp.Or(partial, err, errRest), seen+size
		if !page.PageInfo.HasNextPage || len(nodes) < len(all) || seen == w.Limit {
			return partial
		}
		size, cursor = w.size, page.PageInfo.EndCursor
	}
}

func (c *Client) page(ctx context.Context, repo forge.Repo, l list, size int, cursor string) (page connection[itemNode], err error) {
	parts := []part{newPart(inRepo(repo, "list:"+l.page(size, cursor)), func(r struct{ List connection[itemNode] }) []part {
		page = r.List
		return nil
	})}
	r, err := c.ask(ctx, repo, parts, size > 1)
	if err != nil {
		return page, err
	}
	_, err = c.deliver(parts, r)
	return page, cmp.Or(err, r.partial)
}

func convert[N, T any](nodes []*N, to func(*N) T) []T {
	var out []T
	for _, node := range nodes {
		out = append(out, to(node))
	}
	return out
}

func timestamp(t time.Time) string { return quote(t.UTC().Format(time.RFC3339)) }
