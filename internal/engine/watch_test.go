package engine_test

import (
	"errors"
	"testing"

	"gh-prgenie/internal/app"
	"gh-prgenie/internal/app/apptest"
	"gh-prgenie/internal/engine"
)

func TestWhatIsInFocusIsTriagedAndNothingIsSent(t *testing.T) {
	w := newWorld(t)
	until := w.watch()
	w.Focus(w.ref)
	until(func() bool { return len(w.drafts()) == 1 })
	w.equal(w.writes(), []string{})
	w.equal(w.asked(), []string{"triage"})
	usage, err := w.Usage(t.Context())
	w.ok(err)
	w.equal(usage.Tokens > 0, true)
}

func TestUnaskedCallsStopButAskedOnesGoOn(t *testing.T) {
	for name, c := range map[string]struct {
		tokens int
		hosted bool
	}{
		"no budget":               {tokens: 0},
		"too little for the call": {tokens: 50},
		"a hosted model":          {tokens: 1e6, hosted: true},
	} {
		t.Run(name, func(t *testing.T) {
			w, env := newWorld(t), apptest.Env()
			env.Model.DailyTokens, w.model.About.Hosted = c.tokens, c.hosted
			w.App = apptest.With(t, env, app.Options{Forge: w.forge, Model: w.model, Now: apptest.Now})
			until := w.watch()
			w.Focus(w.ref)
			until(func() bool { return errors.Is(w.Triaging(w.ref).Err, engine.ErrBudget) })
			w.equal(w.asked(), []string{})

			w.run(engine.Triage)
			usage, err := w.Usage(t.Context())
			w.ok(err)
			w.equal(usage.Tokens, 0)
			calls, err := w.Calls(t.Context(), 10)
			w.ok(err)
			w.equal([]any{len(calls), calls[0].Ref}, []any{1, w.ref})
		})
	}
}
