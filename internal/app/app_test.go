package app_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"gh-prgenie/cache"
	"gh-prgenie/internal/app"
	"gh-prgenie/internal/config"
)

func TestTheStoreHoldsNoSecretOfTheExtraConfigsAddress(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "[config]\nresponse_language = 'de-DE'\n")
	}))
	defer server.Close()
	env := config.Env{User: config.DefaultUser(), MockForge: true, MockModel: true}
	env.ExtraConfigURL = server.URL + "/extra.toml?token=sample-secret"
	a, err := app.New(env, app.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	if policy, err := a.Policy(t.Context(), app.DemoRepo()); err != nil || policy.Settings.Output.Language != "de-DE" {
		t.Fatalf("language %q, error %v", policy.Settings.Output.Language, err)
	}
	keys, err := cache.NewTable[struct{}](a.Store, cache.Fetched, "settings").Keys(t.Context(), "")
	if err != nil || len(keys) != 1 || strings.Contains(keys[0], "sample-secret") {
		t.Errorf("keys %q, error %v", keys, err)
	}
}
