// Package apptest builds the real engine over the demo's forge, for tests of the fronts.
package apptest

import (
	"testing"
	"time"

	"gh-prgenie/internal/app"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/llm"
)

// Now is the moment at which tests run.
func Now() time.Time { return time.Date(2027, time.January, 4, 12, 0, 0, 0, time.UTC) }

// Env returns the environment of a user who has configured nothing. Its store is in memory.
func Env() config.Env { return config.Env{User: config.DefaultUser(), MockForge: true} }

// New returns the program over a forge and a model, at [Now], and closes it with the test.
func New(t testing.TB, forge app.Forge, model llm.Model) *app.App {
	t.Helper()
	return With(t, Env(), app.Options{Forge: forge, Model: model, Now: Now})
}

// With is [New] for a test that chooses the environment and the options.
func With(t testing.TB, env config.Env, opts app.Options) *app.App {
	t.Helper()
	a, err := app.New(env, opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := a.Close(); err != nil {
			t.Error(err)
		}
	})
	return a
}
