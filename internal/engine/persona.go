package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"gh-prgenie/agents/persona"
	"gh-prgenie/agents/reviewers"
	"gh-prgenie/cache"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/figure"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/llm"
	"gh-prgenie/internal/logins"
)

// Persona returns a maintainer's persona with their edits, or the policy's until
// one is extracted. Here and below, an empty login is the signed-in user's.
func (e *Engine) Persona(ctx context.Context, repo forge.Repo, login string) (persona.Persona, error) {
	policy, err := e.policies.Cached(ctx, repo)
	if err != nil {
		return persona.Persona{}, err
	}
	return e.persona(ctx, repo, login, policy.Settings)
}

// RefreshPersona learns a persona from the maintainer's reviews, in one model
// call. Unless forced, it does so only if the last one is missing or a week old,
// and the model has given no unusable one in the past day.
func (e *Engine) RefreshPersona(ctx context.Context, repo forge.Repo, login string, force bool) (persona.Persona, error) {
	reader, err := e.readers(repo)
	if err != nil {
		return persona.Persona{}, err
	}
	state, err := e.mirror.Refresh(ctx, reader, repo)
	if err != nil {
		return persona.Persona{}, err
	}
	policy, err := e.policies.At(ctx, repo, state.Head)
	if err != nil {
		return persona.Persona{}, err
	}
	login = cmp.Or(login, state.Overview.Viewer)
	if err := e.extractPersona(ctx, reader, repo, login, policy.Settings.Persona, force); err != nil {
		return persona.Persona{}, err
	}
	return e.persona(ctx, repo, login, policy.Settings)
}

// PersonaText returns a persona as YAML, for an editor.
func (e *Engine) PersonaText(ctx context.Context, repo forge.Repo, login string) (string, error) {
	policy, err := e.policies.Cached(ctx, repo)
	if err != nil {
		return "", err
	}
	base, edits, err := e.personaParts(ctx, repo, login, policy.Settings)
	if err != nil {
		return "", err
	}
	return persona.EditText(base, edits)
}

// EditPersona keeps what the maintainer changed in [Engine.PersonaText]. Edits outlive refreshes.
func (e *Engine) EditPersona(ctx context.Context, repo forge.Repo, login, text string) (persona.Persona, error) {
	policy, err := e.policies.Cached(ctx, repo)
	if err != nil {
		return persona.Persona{}, err
	}
	base, edits, err := e.personaParts(ctx, repo, login, policy.Settings)
	if err != nil {
		return persona.Persona{}, err
	}
	if base.Login == "" {
		return persona.Persona{}, notSynced(repo)
	}
	if edits, err = persona.ParseEdits(text, base, edits); err != nil {
		return persona.Persona{}, err
	}
	defer e.changed(repo.Item(0), TopicPersona)
	return base.With(edits), e.personal.edits.Put(ctx, personaKey(repo, base.Login), edits)
}

// MostActiveReviewer returns who has reviewed the most of the mirrored pull requests, or "" if nobody has.
func (e *Engine) MostActiveReviewer(ctx context.Context, repo forge.Repo) (string, error) {
	snapshot, err := e.mirror.Snapshot(ctx, repo)
	count, since := map[string]int{}, e.now().AddDate(-1, 0, 0)
	for _, pull := range slices.Concat(snapshot.Pulls, snapshot.History) {
		for _, review := range reviewers.Reviews(&pull) {
			if review.At.After(since) {
				count[review.Actor.Login]++
			}
		}
	}
	if len(count) == 0 {
		return "", err
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(count)), func(a, b string) int { return count[a] - count[b] }), err
}

func (e *Engine) persona(ctx context.Context, repo forge.Repo, login string, settings config.Settings) (persona.Persona, error) {
	base, edits, err := e.personaParts(ctx, repo, login, settings)
	return base.With(edits), err
}

// personaParts returns a persona before its edits, and the edits.
func (e *Engine) personaParts(ctx context.Context, repo forge.Repo, login string, settings config.Settings) (persona.Persona, persona.Edits, error) {
	state, err := e.mirror.State(ctx, repo)
	if err != nil {
		return persona.Persona{}, persona.Edits{}, err
	}
	login = cmp.Or(login, state.Overview.Viewer)
	base, _, err := e.fetched.personas.Get(ctx, personaKey(repo, login))
	if err != nil {
		return persona.Persona{}, persona.Edits{}, err
	}
	if extractedAt := base.ExtractedAt; base.Reviews == 0 {
		base = persona.FromPolicy(login, settings.Persona)
		base.ExtractedAt = extractedAt
	}
	edits, _, err := e.personal.edits.Get(ctx, personaKey(repo, login))
	return base, edits, err
}

func (e *Engine) extractPersona(ctx context.Context, reader forge.Reader, repo forge.Repo, login string, fallback config.Persona, force bool) error {
	key := personaKey(repo, login)
	unlock, err := e.store.Lock(ctx, "persona/"+key)
	if err != nil {
		return err
	}
	defer unlock()

	known, found, err := e.fetched.personas.Get(ctx, key)
	if err != nil || (found && !force && !known.Stale(e.now())) {
		return err
	}
	if _, failed, err := e.personaFailures().Get(ctx, key); err != nil || (failed && !force) {
		return err
	}
	reviews, err := reader.ReviewsBy(ctx, repo, login, persona.MaxReviews)
	// An answer that lost every review must not pass for a history without any.
	if forge.Failed(err) || (err != nil && len(reviews) == 0) {
		return fmt.Errorf("read the reviews of %s: %w", login, err)
	}
	extracted, err := persona.Extract(about(ctx, repo.Item(0)), e.model, persona.Facts{Login: login, Reviews: reviews, Policy: fallback}, e.now())
	if llm.BadAnswer(err) {
		return errors.Join(err, e.personaFailures().Put(ctx, key, true))
	} else if err != nil {
		return err
	}
	defer e.changed(repo.Item(0), TopicPersona)
	return e.fetched.personas.Put(ctx, key, extracted)
}

// personaFailures keeps a model that cannot describe a voice from being paid to fail in every round.
func (e *Engine) personaFailures() *cache.Table[bool] {
	return cache.NewTable[bool](e.store, cache.Fetched, "persona-failures").WithTTL(figure.Day)
}

func personaKey(repo forge.Repo, login string) string { return repo.Key() + logins.Key(login) }

// voice returns the login whose persona the run speaks in.
func (r *run) voice() string { return cmp.Or(r.Voice, r.state.Overview.Viewer) }

// currentPersona returns the run's persona, learning it first if that is due.
// If that fails, the last one known will do: a voice is not worth a review.
func (r *run) currentPersona(ctx context.Context) (persona.Persona, error) {
	if r.Local != nil {
		return persona.FromPolicy("", r.policy.Settings.Persona), nil
	}
	defer r.step("persona")()
	if err := r.extractPersona(ctx, r.reader, r.Ref.Repo, r.voice(), r.policy.Settings.Persona, false); ctx.Err() != nil {
		return persona.Persona{}, ctx.Err()
	} else if err != nil {
		r.note("The persona could not be learned: %v", err)
	}
	return r.persona(ctx, r.Ref.Repo, r.voice(), r.policy.Settings)
}
