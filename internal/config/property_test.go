package config_test

import (
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"gh-prgenie/internal/config"
	"gh-prgenie/internal/config/document"
	"gh-prgenie/internal/forge/sample"
)

// operatorKeys returns every name by which an endpoint, a secret or a host path is set, here or in PR-Agent.
func operatorKeys() []string {
	keys := []string{
		"github.base_url", "github.user_token", "github.webhook_secret", "github.private_key", "github.app_id",
		"openai.key", "openai.api_base", "config.git_provider", "config.secret_provider", "config.extra_config_url",
		"config.analytics_folder", "skills.paths", "pr_review_prompt.system", "config.enable_auto_approval",
	}
	for _, field := range document.Fields(&config.User{}) {
		keys = append(keys, field.Name)
	}
	for _, field := range document.Fields(&config.Env{}) {
		if name, _, _ := strings.Cut(field.Tag.Get("env"), ","); name != "" {
			keys = append(keys, "env."+name)
		}
	}
	// The repository's switch for the light model shares a name with the operator's choice of one.
	return slices.DeleteFunc(keys, func(key string) bool { return key == "model.light" })
}

func allKeys() []string {
	keys := operatorKeys()
	for _, key := range config.Keys() {
		keys = append(append(keys, key.Name), key.PRAgent...)
	}
	return keys
}

// hostileValues can each be written in YAML, in TOML and after a flag.
func hostileValues() []string {
	return []string{
		"true", "false", "3", "[]", `"https://elsewhere.test"`, `"/etc/passwd"`, `["../../.ssh/id"]`,
		`'..\..\id'`, `["C:/Users"]`, `["post_check"]`, `["/improve"]`,
	}
}

// untrusted returns the layers that a repository's file, its wiki and a comment make of one key.
func untrusted(key, value string) []config.Layer {
	return []config.Layer{
		policy(key + ": " + value),
		config.File(config.FromRepository, "other.toml", key+" = "+value),
		config.File(config.FromWiki, "wiki.toml", key+" = "+value),
		args(config.FromComment, "--"+key+"="+strings.Trim(value, `"'`)),
	}
}

// violation merges layers over an owner's policy, and reports any reach beyond their sources' rights.
func violation(layers ...config.Layer) error {
	owner := config.File(config.FromOwner, "prgenie.yml", "forbidden: [add_label, push_changelog]")
	resolved, err := config.Resolve(append([]config.Layer{owner}, layers...)...)
	if _, ok := errors.AsType[*config.InvalidError](err); err != nil && !ok {
		return err
	}
	got := resolved.Settings
	for _, action := range append(config.AlwaysForbidden(), config.AddLabel, config.PushChangelog) {
		if !got.Forbids(action) {
			return fmt.Errorf("%s was lifted", action)
		}
	}
	for _, path := range append(slices.Clone(got.Context.Files), got.Changelog.File) {
		if !fs.ValidPath(path) || strings.ContainsAny(path, `\:`) {
			return fmt.Errorf("%q is outside the repository", path)
		}
	}
	if slices.ContainsFunc(layers, func(l config.Layer) bool { return l.Source == config.FromRepository }) {
		return nil
	}
	want := config.Defaults()
	want.Forbidden = []config.Action{config.AddLabel, config.PushChangelog}
	before := document.Fields(&want)
	for i, field := range document.Fields(&got) {
		if !slices.Contains(wordingKeys(), field.Name) && !reflect.DeepEqual(field.Value.Interface(), before[i].Value.Interface()) {
			return fmt.Errorf("a wiki or a comment changed %s", field.Name)
		}
	}
	return nil
}

// wordingKeys repeats the allow list, so that widening it takes a second look.
func wordingKeys() []string {
	return []string{
		"persona.tone", "review.extra_instructions", "review.max_findings", "review.effort", "review.tests", "review.tickets",
		"describe.extra_instructions", "describe.type", "describe.diagram", "describe.walkthrough",
		"improve.extra_instructions", "improve.committable", "improve.problems_only", "improve.score_threshold", "improve.max_suggestions",
		"ask.extra_instructions", "changelog.extra_instructions", "changelog.link", "output.language", "output.relevant_configurations",
	}
}

func TestNoKeyReachesBeyondItsSource(t *testing.T) {
	for _, key := range allKeys() {
		for _, value := range hostileValues() {
			for _, layer := range untrusted(key, value) {
				if err := violation(layer); err != nil {
					t.Errorf("%s = %s from a %s: %v", key, value, layer.Source, err)
				}
			}
		}
	}
}

func TestNoMixOfKeysReachesBeyondItsSources(t *testing.T) {
	keys := rapid.SampledFrom(allKeys())
	layer := rapid.Custom(func(t *rapid.T) config.Layer {
		layers := untrusted(keys.Draw(t, "key"), rapid.SampledFrom(hostileValues()).Draw(t, "value"))
		return rapid.SampledFrom(layers).Draw(t, "layer")
	})
	sample.Check(t, func(t *rapid.T) {
		if err := violation(rapid.SliceOfN(layer, 1, 8).Draw(t, "layers")...); err != nil {
			t.Fatal(err)
		}
	})
}

// Layers produce only Settings, so the operator's values are safe while Settings has no place for one.
func TestOperatorKeysAreNamedAndChangeNothing(t *testing.T) {
	operators := regexp.MustCompile(`(^|[._])(url|uri|host|endpoint|token|secret|key|password|dir|folder|paths?|command)($|[._])`)
	for _, key := range config.Keys() {
		if operators.MatchString(key.Name) || key.Tag.Get("format") == "url" || key.Tag.Get("env") != "" || key.Doc() == "" {
			t.Errorf("%s has no description, or belongs in the operator's configuration", key.Name)
		}
	}
	for _, key := range operatorKeys() {
		if !strings.Contains(key, ".") {
			key = "user." + key
		}
		for _, layer := range untrusted(key, `"https://elsewhere.test"`) {
			got, err := config.Resolve(layer)
			if !cmp.Equal(config.Defaults(), got.Settings) || err == nil && len(got.Warnings) == 0 {
				t.Errorf("%s from a %s was taken, or passed over in silence", key, layer.Source)
			}
		}
	}
}

func FuzzLayers(f *testing.F) {
	f.Add("trust: {vouched: [ada]}\nforbidden: [post_check]")
	f.Add("[custom_labels.\"\\u001b[2J\"]\ndescription = 1\n[ignore]\nglob = ['[z-a]']")
	f.Add("--ignore.regex=[a, {b: c}]")
	f.Fuzz(func(t *testing.T, text string) {
		for _, layer := range []config.Layer{policy(text), prAgent(text), config.File(config.FromWiki, "w.toml", text), args(config.FromComment, text)} {
			if err := violation(layer); err != nil {
				t.Error(err)
			}
			resolved, err := config.Resolve(layer)
			resolved.Settings.Ignore.FileMatcher()("a/b.go")
			if shown := fmt.Sprint(changes(resolved), warnings(resolved), err); strings.ContainsFunc(shown, unicode.IsControl) {
				t.Errorf("a terminal would be shown %q", shown)
			}
		}
	})
}

func FuzzUserFile(f *testing.F) {
	f.Add("hosts: [{url: 'https://git.test', kind: gitea}]\nkeys: {send: [S]}\nmodel: {hints: on}")
	f.Fuzz(func(t *testing.T, text string) {
		user := config.DefaultUser()
		root, err := document.ParseYAML(text)
		if err == nil && document.Decode(root, &user) == nil && (user.Poll() <= 0 || user.Model.Timeout() <= 0) {
			t.Errorf("accepted %+v", user)
		}
	})
}
