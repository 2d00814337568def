package mirror

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"gh-prgenie/internal/forge"
)

type step func(context.Context) error

// inTurn runs steps in order. A partial answer does not stop the later ones.
func inTurn(ctx context.Context, steps ...step) (partial error) {
	for _, run := range steps {
		if err := run(ctx); errors.Is(err, forge.ErrPartial) {
			partial = err
		} else if err != nil {
			return err
		}
	}
	return partial
}

// together runs steps side by side. A partial answer does not stop the others.
func together(ctx context.Context, steps ...step) error {
	g, ctx := errgroup.WithContext(ctx)
	partial := make(chan error, len(steps))
	for _, run := range steps {
		g.Go(func() error {
			err := run(ctx)
			if errors.Is(err, forge.ErrPartial) {
				partial <- err
				return nil
			}
			return err
		})
	}
	if err := g.Wait(); err != nil {
		return err
	}
	close(partial)
	return <-partial
}
