package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/joho/godotenv"

	"gh-prgenie/internal/config/document"
)

// Env is the operator's whole configuration: the environment over the user's
// config file. The caller sets flags over it.
type Env struct {
	// User is the config file, with the variables that override it applied.
	User
	// UserFile is where the config file is, or would be.
	UserFile string

	// GitHubPAT wins over gh's own tokens and sign-in.
	GitHubPAT string `env:"GITHUB_PAT" json:"-"`
	// GHHost is gh's default host, if the environment names one.
	GHHost string `env:"GH_HOST"`
	// GHRepo stands in for the current checkout's repository.
	GHRepo string `env:"GH_REPO"`
	// AppID and PrivateKeyPath, when set, make PRGenie act as a GitHub App.
	AppID          int64  `env:"GITHUB_APP_ID" min:"1"`
	PrivateKeyPath string `env:"GITHUB_PRIVATE_KEY_PATH"`
	WebhookSecret  string `env:"GITHUB_WEBHOOK_SECRET" json:"-"`
	ModelAPIKey    string `env:"VLLM_API_KEY" json:"-"`
	RelayToken     string `env:"PRGENIE_RELAY_TOKEN" json:"-"`
	// MockForge selects the demo's forge.
	MockForge bool `env:"GITHUB_MOCK_MODE,MOCK_MODE"`
	// MockModel selects the demo's model.
	MockModel bool `env:"LLM_MOCK_MODE,MOCK_MODE"`
	// DataDir is the store's folder.
	DataDir string `env:"PRGENIE_DATA_DIR"`

	vars map[string]string
}

// Sources is what [LoadEnv] reads, so that it never consults the process itself.
type Sources struct {
	// Environ holds "NAME=value" entries, as [os.Environ] returns them.
	Environ []string
	// EnvFile, unless empty, is a .env file whose variables fill those that Environ leaves empty.
	EnvFile string
	// ConfigDir and DataDir are gh's.
	ConfigDir, DataDir string
}

// LoadEnv reads the user's config file, if there is one, and the environment
// over it. A variable that is empty counts as unset.
func LoadEnv(sources Sources) (Env, error) {
	vars, err := readVars(sources)
	if err != nil {
		return Env{}, err
	}
	env := Env{User: DefaultUser(), DataDir: filepath.Join(sources.DataDir, "prgenie"), vars: vars}
	// Without a folder the name would be relative, and a checkout may be a stranger's.
	if sources.ConfigDir != "" {
		env.UserFile = filepath.Join(sources.ConfigDir, PolicyFile)
		if err := env.readUserFile(); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return Env{}, errors.New(newProblem(Origin{Name: env.UserFile}, err).String())
		}
	}
	if err := env.applyVars(); err != nil {
		return Env{}, err
	}
	if err := env.addGiteaHost(); err != nil {
		return Env{}, err
	}
	env.expandHome()
	return env, nil
}

func readVars(sources Sources) (map[string]string, error) {
	vars := map[string]string{}
	if sources.EnvFile != "" {
		content, err := ReadFile(sources.EnvFile)
		if err == nil {
			content, err = document.Plain(content)
		}
		if err != nil {
			return nil, fmt.Errorf("reading --env-file: %w", err)
		}
		if vars, err = godotenv.Unmarshal(content); err != nil {
			// The library's message quotes the rest of the file, secrets and all.
			return nil, fmt.Errorf("reading --env-file %s: each line must be NAME=value, with any quotes closed", sources.EnvFile)
		}
	}
	for _, entry := range sources.Environ {
		if name, value, _ := strings.Cut(entry, "="); value != "" {
			vars[name] = value
		}
	}
	return vars, nil
}

func (e *Env) readUserFile() error {
	content, err := ReadFile(e.UserFile)
	if err != nil {
		return err
	}
	root, err := document.ParseYAML(content)
	if err != nil {
		return err
	}
	return document.Decode(root, &e.User)
}

func (e Env) get(name string) string { return strings.TrimSpace(e.vars[name]) }

// applyVars sets each field from the first variable in its env tag that has a value.
func (e *Env) applyVars() error {
	for _, field := range document.Fields(e) {
		for name := range strings.SplitSeq(field.Tag.Get("env"), ",") {
			if name == "" || e.get(name) == "" {
				continue
			}
			value := document.Text(e.get(name))
			if field.Value.Kind() == reflect.Slice {
				value = document.Texts(strings.FieldsFunc(value.Text, func(r rune) bool { return strings.ContainsRune(`, []"'`, r) }))
			}
			field.Name = name
			if err := field.Set(value); err != nil {
				return err
			}
			break
		}
	}
	return nil
}

// expandHome expands a leading "~/", which no shell has done for a path in a file.
func (e *Env) expandHome() {
	home := cmp.Or(e.get("HOME"), e.get("USERPROFILE"))
	paths := []*string{&e.DataDir, &e.PrivateKeyPath, &e.ExtraConfigURL}
	for i := range e.SkillPaths {
		paths = append(paths, &e.SkillPaths[i])
	}
	for _, path := range paths {
		if rest, ok := strings.CutPrefix(*path, "~/"); ok && home != "" {
			*path = filepath.Join(home, rest)
		}
	}
}
