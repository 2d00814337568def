package gitea

import (
	"context"
	"strconv"
	"strings"

	sdk "gitea.dev/sdk"
	"golang.org/x/sync/errgroup"
)

// pageSize is the most that Gitea gives by default. A server may give fewer.
const pageSize = 50

// lister fetches one page.
type lister[T any] func(sdk.ListOptions) ([]T, *sdk.Response, error)

// walk passes pages to visit until they run out or it wants no more.
func walk[T any](list lister[T], visit func([]T) (more bool, err error)) error {
	for number, seen := 1, 0; ; number++ {
		page, resp, err := list(sdk.ListOptions{Page: number, PageSize: pageSize})
		if err != nil || len(page) == 0 {
			return withoutURL(err)
		}
		// Some lists link to their next page, and some only give their total.
		seen += len(page)
		last := !strings.Contains(resp.Header.Get("Link"), `rel="next"`) && seen >= total(resp)
		if more, err := visit(page); err != nil || !more || last {
			return err
		}
	}
}

// listAll returns a list's first limit entries, or all of them if limit is zero.
func listAll[T any](limit int, list lister[T]) (all []T, err error) {
	err = walk(list, func(page []T) (bool, error) {
		all = append(all, page...)
		return limit == 0 || len(all) < limit, nil
	})
	return atMost(all, limit), err
}

// atMost returns the first limit entries, or all of them if limit is zero.
func atMost[T any](all []T, limit int) []T {
	if limit == 0 {
		return all
	}
	return all[:min(len(all), limit)]
}

func total(resp *sdk.Response) int {
	count, _ := strconv.Atoi(resp.Header.Get("X-Total-Count"))
	return count
}

// each converts concurrently, keeps the order, and stops at the first failure.
func each[In, Out any](ctx context.Context, all []In, convert func(context.Context, In) (Out, error)) ([]Out, error) {
	converted := make([]Out, len(all))
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(maxInFlight)
	for i, in := range all {
		g.Go(func() (err error) {
			converted[i], err = convert(ctx, in)
			return err
		})
	}
	if err := g.Wait(); err != nil {
		return nil, err
	}
	return converted, nil
}

// together runs tasks concurrently and stops at the first failure.
func together(ctx context.Context, tasks ...func(context.Context) error) error {
	_, err := each(ctx, tasks, func(ctx context.Context, task func(context.Context) error) (struct{}, error) {
		return struct{}{}, task(ctx)
	})
	return err
}
