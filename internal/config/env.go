package config

// Env is the operator's whole configuration: the environment over the user's
// config file. The caller sets flags over it.
type Env struct {
	// User is the config file, with the variables that override it applied.
	User

	// GitHubPAT wins over gh's own tokens and sign-in.
	GitHubPAT string
	// GHHost and GHRepo are gh's default host and repository.
	GHHost, GHRepo string
	// AppID and PrivateKeyPath, when set, make PRGenie act as a GitHub App.
	AppID          int64
	PrivateKeyPath string
	WebhookSecret  string
	ModelAPIKey    string
	RelayToken     string
	// MockForge and MockModel select the demo's forge and the demo's model.
	MockForge, MockModel bool
	// DataDir is the store's folder.
	DataDir string
}
