// Package app wires the program together. It is the one place that chooses a
// forge, a model and a store, and the only one that hands a writer to the gate.
package app

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"

	"gh-prgenie/agents/brief"
	"gh-prgenie/cache"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/demo"
	"gh-prgenie/internal/llm"
	demomodel "gh-prgenie/internal/llm/demo"
	"gh-prgenie/internal/mirror"
	"gh-prgenie/internal/policy"
	"gh-prgenie/nemoclaw"
)

// Options are what a front adds to the environment.
type Options struct {
	// Flags are the settings given on the command line.
	Flags []config.Layer
	// Store is passed on to [cache.Open].
	Store cache.Options
	// Events, if set, takes the place of polling while it is live.
	Events engine.EventSource

	// Forge, Model and Now, if set, replace what the environment names.
	Forge Forge
	Model llm.Model
	Now   func() time.Time
}

// App is the engine and what it stands on.
type App struct {
	*engine.Engine
	Store *cache.Store
	hosts *hosts
}

// New builds the program. It opens no file and makes no request until it is used.
func New(env config.Env, opts Options) (*App, error) {
	if opts.Now == nil {
		opts.Now = time.Now
	}
	store, err := openStore(env, opts.Store)
	if err != nil {
		return nil, err
	}
	if opts.Forge == nil && env.MockForge {
		opts.Forge = demo.Sample(opts.Now)
	}
	if opts.Model == nil {
		opts.Model = newModel(env)
	}
	hosts := newHosts(env, store, opts.Forge)
	copies := mirror.New(store, opts.Now)
	loader := config.NewLoader(env, http.DefaultClient, opts.Now)
	policies := policy.NewSource(store, hosts.reader, loader, digest(env.ExtraConfigURL), opts.Flags, opts.Now)

	gate := nemoclaw.New(nemoclaw.Deps{
		Store: store, Forge: hosts.both, Policy: policies.ForSending, Secrets: hosts.secrets, Now: opts.Now,
		Trusted: func(ctx context.Context, repo forge.Repo) (string, []string, error) {
			reader, err := hosts.reader(repo)
			if err != nil {
				return "", nil, err
			}
			state, err := copies.Refresh(ctx, reader, repo)
			return state.Overview.Viewer, state.Maintainers, err
		},
	})
	return &App{Store: store, hosts: hosts, Engine: engine.New(engine.Deps{
		Store: store, Readers: hosts.reader, Mirror: copies, Policies: policies, Gate: gate, Model: opts.Model,
		Budget: engine.Budget{DailyTokens: env.Model.DailyTokens, Hosted: env.Model.UnaskedHosted},
		Skills: sync.OnceValues(func() ([]brief.Skill, error) { return readSkills(env.SkillPaths) }),
		Poll:   env.Poll(), Events: opts.Events, Now: opts.Now,
	})}, nil
}

// Close gives the store back.
func (a *App) Close() error { return a.Store.Close() }

// DemoRepo names the repository of the demo's forge.
func DemoRepo() forge.Repo { return demo.SampleRepo() }

// digest stands for an address in the store, since the address can hold a secret.
func digest(address string) string {
	if address == "" {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(address)))
}

// openStore keeps sample data out of the real store: the demo's forge lives in
// memory, and sample answers about a real forge in a folder of their own.
func openStore(env config.Env, opts cache.Options) (*cache.Store, error) {
	switch {
	case env.MockForge:
		return cache.Memory(), nil
	case env.MockModel:
		return cache.Open(filepath.Join(env.DataDir, "mock-model"), opts)
	}
	return cache.Open(env.DataDir, opts)
}

func newModel(env config.Env) llm.Model {
	if env.MockModel {
		return demomodel.New()
	}
	m := env.Model
	return llm.New(llm.Options{
		BaseURL: m.BaseURL, APIKey: env.ModelAPIKey, Provider: m.Provider,
		Model: m.Name, LightModel: m.Light, Fallbacks: m.Fallbacks, Window: m.ContextTokens,
		Temperature: m.Temperature, MaxTokens: m.MaxTokens, Thinking: m.Thinking, Hints: m.Hints,
		Timeout: m.Timeout(), Concurrency: m.Concurrency,
	})
}

func readSkills(folders []string) ([]brief.Skill, error) {
	var all []brief.Skill
	for _, folder := range folders {
		skills, err := brief.ReadSkills(os.DirFS(folder))
		if err != nil {
			return nil, fmt.Errorf("read the skills in %s, which skill_paths names in your config file: %w", folder, err)
		}
		all = append(all, skills...)
	}
	return all, nil
}
