package config

import "time"

// User is the user's own config file. An env tag names the variable that overrides a key.
type User struct {
	// Repos are opened when none is named, each written as a REPO argument.
	Repos []string `json:"repos"`
	// Hosts names the forges that are not GitHub's, or that have a token of their own.
	Hosts []Host `json:"hosts"`
	// Sections are shown after the queue's own.
	Sections []Section `json:"sections"`
	// Keys maps the name of a console action to the keys that replace its own.
	Keys     map[string][]string `json:"keys"`
	Commands []Command           `json:"commands"`
	Theme    Theme               `json:"theme"`
	// PollSeconds is the time between syncs.
	PollSeconds int       `json:"poll_seconds" min:"5" max:"86400"`
	Model       UserModel `json:"model"`
	// SkillPaths are folders on this machine that hold skills.
	SkillPaths []string `json:"skill_paths"`
	// RelayURL is the relay that the console takes its events from.
	RelayURL string `json:"relay_url" env:"PRGENIE_RELAY_URL" format:"url"`
	// ExtraConfigURL is the URL or path of the lowest layer of settings.
	ExtraConfigURL string `json:"extra_config_url" env:"PRGENIE_EXTRA_CONFIG_URL"`
}

// Poll returns the time between syncs.
func (u User) Poll() time.Duration { return time.Duration(u.PollSeconds) * time.Second }

// Host is a forge.
type Host struct {
	// URL is the forge's web address, such as "https://git.example.org".
	URL  string   `json:"url" format:"url" required:"true"`
	Kind HostKind `json:"kind" required:"true"`
	// TokenEnv names the variable that holds this host's token.
	TokenEnv string `json:"token_env"`
}

// HostKind says which API a host speaks.
type HostKind string

// The kinds of host. Forgejo speaks Gitea's API.
const (
	GitHub  HostKind = "github"
	Gitea   HostKind = "gitea"
	Forgejo HostKind = "forgejo"
)

// Choices lists the kinds of host.
func (HostKind) Choices() []string { return texts(GitHub, Gitea, Forgejo) }

// Section is a user's own section of the queue.
type Section struct {
	Name string `json:"name" required:"true"`
	// Filter is written in the queue's filter language.
	Filter string `json:"filter" required:"true"`
}

// Command binds a console key to a program of the user's.
type Command struct {
	Key  string `json:"key" format:"exact" required:"true"`
	Name string `json:"name"`
	// Run is the program and its arguments. No shell reads it.
	Run []string `json:"run" format:"exact" required:"true"`
}

// Theme selects the console's colours.
type Theme string

// The themes. ThemeAuto follows the terminal's background.
const (
	ThemeAuto  Theme = "auto"
	ThemeDark  Theme = "dark"
	ThemeLight Theme = "light"
)

// Choices lists the themes.
func (Theme) Choices() []string { return texts(ThemeAuto, ThemeDark, ThemeLight) }

// UserModel says which model to use and how much. Its key comes from the environment only.
type UserModel struct {
	BaseURL string `json:"base_url" env:"VLLM_BASE_URL" format:"url"`
	// Provider names the kind of server, where its address does not give it away.
	Provider string `json:"provider" env:"LLM_PROVIDER"`
	// Name is empty for the server's only model.
	Name string `json:"name" env:"VLLM_MODEL"`
	// Light is a cheaper model for light tools, or empty.
	Light     string   `json:"light" env:"VLLM_LIGHT_MODEL"`
	Fallbacks []string `json:"fallbacks" env:"VLLM_FALLBACK_MODELS"`
	// ContextTokens is 0 for the window that the server reports.
	ContextTokens int `json:"context_tokens" env:"VLLM_CONTEXT_TOKENS" min:"0"`
	// Temperature is nil for the value that suits the model.
	Temperature *float64 `json:"temperature" env:"LLM_TEMPERATURE" min:"0" max:"2"`
	// MaxTokens is 0 for the room that each tool asks for.
	MaxTokens      int `json:"max_tokens" env:"LLM_MAX_TOKENS" min:"0"`
	TimeoutSeconds int `json:"timeout_seconds" env:"LLM_TIMEOUT_SECONDS" min:"1" max:"86400"`
	// Concurrency is the most calls in flight at once.
	Concurrency int `json:"concurrency" env:"LLM_CONCURRENCY" min:"1" max:"256"`
	// Thinking lets a model that can think do so.
	Thinking bool `json:"thinking" env:"LLM_THINKING"`
	// Hints switches the scheduling hints. Nil means on for a self-hosted server.
	Hints *bool `json:"hints" env:"ENABLE_NVEXT_HEADERS"`
	// DailyTokens is the budget for calls that nobody asked for; 0 allows none.
	DailyTokens int `json:"daily_tokens" env:"LLM_DAILY_TOKENS" min:"0"`
	// UnaskedHosted allows such calls on a hosted model.
	UnaskedHosted bool `json:"unasked_hosted" env:"LLM_UNASKED_HOSTED"`
}

// Timeout returns the time allowed for one call.
func (m UserModel) Timeout() time.Duration { return time.Duration(m.TimeoutSeconds) * time.Second }

// DefaultUser returns the configuration of a user who has no config file.
func DefaultUser() User {
	return User{
		Theme:       ThemeAuto,
		PollSeconds: 60,
		Model: UserModel{
			BaseURL:        "http://localhost:8000/v1",
			TimeoutSeconds: 60, Concurrency: 4, DailyTokens: 2_000_000,
		},
	}
}
