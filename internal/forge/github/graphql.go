package github

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"gh-prgenie/internal/forge"
)

const (
	// maxPage is the most that GitHub lists at once.
	maxPage = 100
	// followUpBatch is how many long lists are continued in one request.
	followUpBatch = 50
	// parallelBatches leaves room for other callers among the requests in flight.
	parallelBatches = 4
)

// part is one top-level field of a query. Parts are answered independently, so
// any number can share a request, and a request can be split between them.
type part struct {
	field string
	// optional says that the read is complete even if this part fails.
	optional bool
	// take receives the field's value unless it is null, and returns the parts
	// that continue it. Takes run one at a time.
	take func(json.RawMessage) ([]part, error)
}

func newPart[T any](field string, take func(T) []part) part {
	return part{field: field, take: func(raw json.RawMessage) ([]part, error) {
		var value T
		if err := json.Unmarshal(raw, &value); err != nil {
			return nil, err
		}
		return take(value), nil
	}}
}

const repositoryField = "repository("

// inRepo returns the field that makes a selection on a repository.
func inRepo(repo forge.Repo, selection string) string {
	return fmt.Sprintf("%sowner:%s,name:%s){%s}", repositoryField, quote(repo.Owner), quote(repo.Name), selection)
}

// quote makes a GraphQL string, whose escapes are JSON's.
func quote(text string) string {
	literal, _ := json.Marshal(text) // a string always encodes
	return string(literal)
}

// fetch answers parts, batch of them to a request, and then their continuations.
func (c *Client) fetch(ctx context.Context, repo forge.Repo, batch int, parts ...part) error {
	var partial error
	for len(parts) > 0 {
		batches := slices.Collect(slices.Chunk(parts, batch))
		replies := make([]reply, len(batches))
		g, ctx := errgroup.WithContext(ctx)
		g.SetLimit(parallelBatches)
		for i := range batches {
			g.Go(func() (err error) {
				replies[i], err = c.askSplitting(ctx, repo, batches[i])
				return err
			})
		}
		if err := g.Wait(); err != nil {
			return err
		}
		parts, batch = nil, followUpBatch
		for i, r := range replies {
			next, err := c.deliver(batches[i], r)
			if err != nil {
				return err
			}
			parts = append(parts, next...)
			partial = cmp.Or(partial, r.partial)
		}
	}
	return partial
}

// reply has a value for each part that was asked, nil where there is none.
type reply struct {
	values  []json.RawMessage
	partial error
}

func (c *Client) deliver(parts []part, r reply) (next []part, err error) {
	for i, value := range r.values {
		if len(value) == 0 || string(value) == "null" {
			continue
		}
		more, err := parts[i].take(value)
		if err != nil {
			return nil, fmt.Errorf("%s answered in an unknown shape: %w", c.host, err)
		}
		next = append(next, more...)
	}
	return next, nil
}

// askSplitting halves a request for as long as GitHub finds it too heavy.
func (c *Client) askSplitting(ctx context.Context, repo forge.Repo, parts []part) (reply, error) {
	whole, err := c.ask(ctx, repo, parts, len(parts) > 1)
	if !errors.Is(err, errHeavy) {
		return whole, err
	}
	for half := range slices.Chunk(parts, (len(parts)+1)/2) {
		r, err := c.askSplitting(ctx, repo, half)
		if err != nil {
			return reply{}, err
		}
		whole = reply{values: append(whole.values, r.values...), partial: cmp.Or(whole.partial, r.partial)}
	}
	return whole, nil
}

// ask has parts answered by one query, which other reads may share.
func (c *Client) ask(ctx context.Context, repo forge.Repo, parts []part, shrinkable bool) (reply, error) {
	s, err := c.session(ctx, repo)
	if err != nil {
		return reply{}, err
	}
	result, err := c.queryPooled(ctx, s, repo, parts)
	if errors.Is(err, errAskAlone) {
		result, err = c.query(ctx, s, repo, parts, shrinkable)
	}
	if err != nil {
		return reply{}, err
	}
	return c.sift(repo, parts, result)
}

// queryResult is GitHub's answer to a query.
type queryResult struct {
	Data   map[string]json.RawMessage
	Errors []queryError
	// first is the place of the caller's first part in the query.
	first int
}

func (c *Client) query(ctx context.Context, s *session, repo forge.Repo, parts []part, shrinkable bool) (result queryResult, err error) {
	var query strings.Builder
	for i, p := range parts {
		fmt.Fprintf(&query, "%s:%s\n", alias(i), p.field)
	}
	a, err := c.read(ctx, s, request{
		method: http.MethodPost, url: c.urls.origin + c.urls.graphQLPath, subject: repo.String(),
		body:     map[string]string{"query": "query{" + query.String() + "}"},
		resource: graphQLResource, shrinkable: shrinkable,
	})
	if err == nil {
		err = c.decode(a.body, &result)
	}
	switch {
	case err != nil:
		return queryResult{}, err
	case shrinkable && slices.ContainsFunc(result.Errors, queryError.isHeavy):
		return queryResult{}, errHeavy
	case result.Data == nil:
		return queryResult{}, c.queryFailure(repo, result.Errors)
	}
	return result, nil
}

func alias(i int) string { return "p" + strconv.Itoa(i) }
