package config_test

import (
	"path/filepath"
	"strings"
	"testing"

	"gh-prgenie/internal/config"
)

func sources(t *testing.T, userFile string, environ ...string) config.Sources {
	t.Helper()
	return config.Sources{Environ: environ, ConfigDir: filepath.Dir(writeFile(t, "prgenie.yml", userFile)), DataDir: "data"}
}

func loadEnv(t *testing.T, userFile string, environ ...string) config.Env {
	t.Helper()
	env, err := config.LoadEnv(sources(t, userFile, environ...))
	if err != nil {
		t.Fatal(err)
	}
	return env
}

func TestNoConfigFile(t *testing.T) {
	env, err := config.LoadEnv(config.Sources{ConfigDir: t.TempDir(), DataDir: "data"})
	same(t, err, nil)
	same(t, env.User, config.DefaultUser())
	same(t, env.DataDir, filepath.Join("data", "prgenie"))
	same(t, len(env.Secrets()), 0)
}

func TestEnvironmentBeatsFiles(t *testing.T) {
	from := sources(t, `
repos: [acme/widgets]
theme: Light
keys: {send: ctrl+s, snooze: [z, Z]}
sections: [{name: Risky, filter: "risk:high"}]
commands: [{key: T, run: [make, test]}]
skill_paths: [~/skills]
model: {name: file, light: file, provider: file, temperature: 0}
`, "VLLM_MODEL=process", "VLLM_LIGHT_MODEL=", "VLLM_FALLBACK_MODELS=a/b, c", "HOME=home",
		"ENABLE_NVEXT_HEADERS=0", "MOCK_MODE=true", "LLM_MOCK_MODE=false", "GITHUB_APP_ID=42")
	from.EnvFile = writeFile(t, ".env", "\uFEFFVLLM_MODEL=dotenv\r\nexport VLLM_LIGHT_MODEL='dotenv' # cheap\r\n")
	env, err := config.LoadEnv(from)
	same(t, err, nil)

	want := config.DefaultUser()
	want.Repos, want.Theme, want.SkillPaths = []string{"acme/widgets"}, config.ThemeLight, []string{filepath.Join("home", "skills")}
	want.Keys = map[string][]string{"send": {"ctrl+s"}, "snooze": {"z", "Z"}}
	want.Sections = []config.Section{{Name: "Risky", Filter: "risk:high"}}
	want.Commands = []config.Command{{Key: "T", Run: []string{"make", "test"}}}
	want.Model.Name, want.Model.Light, want.Model.Provider = "process", "dotenv", "file"
	want.Model.Fallbacks, want.Model.Temperature, want.Model.Hints = []string{"a/b", "c"}, new(0.0), new(false)
	same(t, env.User, want)
	same(t, []any{env.MockForge, env.MockModel, env.AppID}, []any{true, false, int64(42)})
}

func TestCommandArgumentsAreKeptExactly(t *testing.T) {
	env := loadEnv(t, `commands: [{key: " ", run: [notify, "", " a "]}]`)
	same(t, env.Commands, []config.Command{{Key: " ", Run: []string{"notify", "", " a "}}})
}

func TestBadOperatorConfig(t *testing.T) {
	for want, from := range map[string]config.Sources{
		`prgenie.yml:2: unknown key "model.nme": the nearest known key is model.name`: sources(t, "model:\n  nme: x"),
		"prgenie.yml:2: hosts.kind is missing":                                        sources(t, "hosts:\n- url: https://git.test"),
		"commands.run takes a list":                                                   sources(t, "commands: [{key: T, run: make test}]"),
		"poll_seconds must be at least 5":                                             sources(t, "poll_seconds: 0"),
		"LLM_TEMPERATURE must be a number":                                            sources(t, "", "LLM_TEMPERATURE=0,3"),
		"MOCK_MODE must be true or false":                                             sources(t, "", "MOCK_MODE=maybe"),
		"VLLM_BASE_URL must be a URL":                                                 sources(t, "", "VLLM_BASE_URL=localhost:8000"),
		"GITEA_URL must be a URL":                                                     sources(t, "", "GITEA_URL=git.test"),
		"reading --env-file: open":                                                    {EnvFile: filepath.Join(t.TempDir(), "absent")},
		"each line must be NAME=value":                                                {EnvFile: writeFile(t, ".env", "GH_TOKEN='sample-secret")},
	} {
		if _, err := config.LoadEnv(from); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "sample-secret") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTokensGoToTheirOwnHost(t *testing.T) {
	const hosts = "hosts: [{url: 'https://Code.test/git/', kind: forgejo, token_env: CODE_TOKEN}, {url: 'https://bare.test', kind: gitea}]"
	environ := []string{"GH_TOKEN=gh", "GH_ENTERPRISE_TOKEN=ghe", "GITEA_URL=http://tea.test:3000", "GITEA_TOKEN=tea", "CODE_TOKEN=code"}
	for extra, want := range map[string][]string{
		"":                                 {"gh", "", "tea", "", "code", ""},
		"GITHUB_PAT=pat":                   {"pat", "", "tea", "", "code", ""},
		"GH_HOST=ghe.test":                 {"gh", "ghe", "tea", "", "code", ""},
		"GH_HOST=ghe.test GITHUB_PAT=pat":  {"gh", "pat", "tea", "", "code", ""},
		"GH_HOST=bare.test GITHUB_PAT=pat": {"gh", "", "tea", "", "code", ""},
	} {
		env := loadEnv(t, hosts, append(strings.Fields(extra), environ...)...)
		var got []string
		for _, host := range []string{"github.com", "ghe.test", "tea.test:3000", "tea.test", "code.test", "bare.test"} {
			got = append(got, env.Token(host))
		}
		same(t, got, want)
	}

	env := loadEnv(t, hosts, append(environ, "VLLM_BASE_URL=https://me:pw@model.test/v1", "VLLM_API_KEY=key")...)
	same(t, env.Secrets(), []string{"key", "gh", "ghe", "tea", "code", "pw"})
	same(t, env.Host("code.test").Kind, config.Forgejo)
	same(t, env.Host("ghe.test").Kind, config.GitHub)
	for text, want := range map[string]string{
		"acme/widgets": "github.com/acme/widgets/000000000/",
		"https://code.test/git/acme/widgets/pulls/3": "code.test/acme/widgets/000000003/",
		"git@tea.test:acme/widgets.git":              "tea.test:3000/acme/widgets/000000000/",
		"https://tea.test/acme/widgets":              "tea.test/acme/widgets/000000000/",
	} {
		ref, err := env.ParseRef(text)
		same(t, err, nil)
		same(t, ref.Key(), want)
	}
}
