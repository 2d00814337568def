package nemoclaw

import (
	"context"
	"errors"
	"fmt"

	"gh-prgenie/internal/forge"
)

// Acknowledge puts an "eyes" reaction on the comment in which by typed a
// command. It needs a policy that can be read and that allows comments.
func (g *Gate) Acknowledge(ctx context.Context, ref forge.Ref, commentID int64, inline bool, by string) error {
	err := g.acknowledge(ctx, ref, commentID, inline)
	entry := g.entry(Draft{Ref: ref}, Post{Kind: KindReaction}, by, OutcomeSent)
	if err != nil {
		entry.Outcome, entry.Reason = OutcomeFailed, g.explain(err)
	}
	if errors.Is(err, ErrRefused) {
		entry.Outcome = OutcomeRefused
	}
	return errors.Join(err, g.record(ctx, []Entry{entry}))
}

func (g *Gate) acknowledge(ctx context.Context, ref forge.Ref, commentID int64, inline bool) error {
	settings, err := g.deps.Policy(ctx, ref.Repo)
	if err != nil {
		return unreadablePolicy(err)
	}
	if action := KindReaction.action(); settings.Forbids(action) {
		return fmt.Errorf("%w, which forbids %s", ErrRefused, action)
	}
	_, writer, err := g.deps.Forge(ref.Repo)
	if err == nil {
		err = writer.Acknowledge(ctx, ref, commentID, inline)
	}
	if err != nil {
		return fmt.Errorf("react to a comment on %s: %w", ref, err)
	}
	return nil
}

func unreadablePolicy(err error) error {
	return fmt.Errorf("%w, which cannot be read: %w", ErrRefused, err)
}
