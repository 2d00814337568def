package mirror

import (
	"context"

	"gh-prgenie/internal/forge"
)

// Pull returns one pull request from the cache, and whether it is there as an open one.
func (m *Mirror) Pull(ctx context.Context, ref forge.Ref) (forge.Pull, bool, error) {
	return m.pulls.open.Get(ctx, ref.Key())
}
