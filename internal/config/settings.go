// Package config holds what people configure: a repository's [Settings], which
// are merged from layers, and the operator's own [User] file and [Env].
//
// The two are separate types on purpose. Endpoints, secrets and host paths are
// fields of the operator's types alone, so no layer has a key for them.
package config

//go:generate go run ./gen ../../docs

// Settings is a repository's policy and the options of its agents and tools.
//
// The tags are the one description of each key: json names it, doc explains it,
// min, max and format bound it, and wording marks the keys that a wiki or
// a comment may set. The schema and the reference are generated from them.
type Settings struct {
	Trust      Trust      `json:"trust" doc:"The Trust Scorer."`
	Risk       Risk       `json:"risk" doc:"The Risk Agent."`
	Reviewers  Reviewers  `json:"reviewers" doc:"The Reviewer Suggester."`
	Persona    Persona    `json:"persona" doc:"The persona of a maintainer who has no reviews to learn from."`
	Demand     Demand     `json:"demand" doc:"The Issue Demand Agent."`
	Review     Review     `json:"review" doc:"Triage and the inline review."`
	Describe   Describe   `json:"describe" doc:"The describe tool."`
	Improve    Improve    `json:"improve" doc:"The improve tool."`
	Ask        Ask        `json:"ask" doc:"The ask tool."`
	Changelog  Changelog  `json:"changelog" doc:"The update-changelog tool."`
	Relay      Relay      `json:"relay" doc:"Posting without a person's approval."`
	Automation Automation `json:"automation" doc:"What the relay and the Action run unasked."`
	Ignore     Ignore     `json:"ignore" doc:"Pull requests that nothing runs on unasked, and files that no model reads."`
	Context    Context    `json:"context" doc:"What the model reads besides the diff."`
	Output     Output     `json:"output" doc:"How every post reads."`
	Model      Model      `json:"model" doc:"How much of the operator's model a run may use."`
	Wiki       Wiki       `json:"wiki" doc:"Settings kept in the repository's wiki."`
	Forbidden  []Action   `json:"forbidden" doc:"Actions that PRGenie must never take. Every layer adds to the list, and none removes."`
}

// Trust configures the Trust Scorer.
type Trust struct {
	AutoLabel     bool     `json:"auto_label" doc:"Make trust public: add a trust:<band> label, and let posts name the band."`
	HighThreshold float64  `json:"high_threshold" min:"0" max:"1" doc:"The score from which an author is in the high band."`
	CacheHours    int      `json:"cache_hours" min:"0" max:"8760" doc:"Hours for which a score is kept."`
	Vouched       []string `json:"vouched" format:"login" doc:"Logins that are always in the high band."`
}

// Risk configures the Risk Agent.
type Risk struct {
	AutoLabel  bool     `json:"auto_label" doc:"Add a risk:<level> label."`
	EscalateOn []string `json:"escalate_on" doc:"More sensitive paths, written as in .gitignore."`
}

// Reviewers configures the Reviewer Suggester.
type Reviewers struct {
	Mention   bool       `json:"mention" doc:"Ping the suggested reviewers."`
	Conflicts [][]string `json:"conflicts" format:"login" pairs:"true" doc:"Pairs of logins that are never suggested for each other's work."`
}

// Persona stands in for a maintainer who has no review history.
type Persona struct {
	Focus      []string `json:"focus" doc:"What reviews look at first."`
	Strictness float64  `json:"strictness" min:"0" max:"1" doc:"How demanding reviews are."`
	Tone       string   `json:"tone" wording:"true" doc:"How reviews sound."`
}

// Demand configures the Issue Demand Agent.
type Demand struct {
	AutoLabel              bool    `json:"auto_label" doc:"Add a demand:<level> label."`
	CommentThreshold       float64 `json:"comment_threshold" min:"0" doc:"The priority at which an issue gets its one comment."`
	ClusterMinSize         int     `json:"cluster_min_size" min:"2" max:"1000" doc:"The number of issues from which a cluster gets a comment."`
	ClusterIntervalMinutes int     `json:"cluster_interval_minutes" min:"1" max:"525600" doc:"Minutes between rounds of clustering."`
	MaxNeglect             float64 `json:"max_neglect" min:"0" doc:"The most that neglect can multiply demand by; 0 lifts the cap."`
}

// Review configures triage and the Review Commenter.
type Review struct {
	RequestChanges      bool   `json:"request_changes" doc:"Let a review that nobody previewed request changes, which can block a merge."`
	ExtraInstructions   string `json:"extra_instructions" wording:"true" doc:"Added to the prompts of triage and review."`
	MaxFindings         int    `json:"max_findings" min:"1" max:"100" wording:"true" doc:"The most findings in one review."`
	Effort              bool   `json:"effort" wording:"true" doc:"Show the effort to review, from 1 to 5."`
	Tests               bool   `json:"tests" wording:"true" doc:"Show whether tests came with the change."`
	Security            bool   `json:"security" doc:"Show security concerns."`
	Tickets             bool   `json:"tickets" wording:"true" doc:"Show which requirements of the linked issues are met."`
	SecurityLabel       bool   `json:"security_label" doc:"Add a label when a review names a security concern."`
	SelfReflection      bool   `json:"self_reflection" doc:"Score the findings in a second model call, and drop the weak ones."`
	ReflectionThreshold int    `json:"reflection_threshold" min:"0" max:"10" doc:"The lowest score, out of 10, at which a finding is kept."`
}

// Describe configures the describe tool.
type Describe struct {
	ExtraInstructions string `json:"extra_instructions" wording:"true" doc:"Added to the prompt."`
	Title             bool   `json:"title" doc:"Replace the title too."`
	Labels            bool   `json:"labels" doc:"Add the kinds of change, and the custom labels that fit, as labels."`
	Type              bool   `json:"type" wording:"true" doc:"Show the kind of change."`
	Diagram           bool   `json:"diagram" wording:"true" doc:"Show a Mermaid diagram."`
	Walkthrough       bool   `json:"walkthrough" wording:"true" doc:"Show a table of the changed files."`
	AsComment         bool   `json:"as_comment" doc:"Post a comment, and leave the description alone."`
	Markers           bool   `json:"markers" doc:"Fill only the markers in the description, and leave one without markers alone."`
	// CustomLabels maps a label's name to when it applies.
	CustomLabels map[string]string `json:"custom_labels" doc:"More labels to choose from: each name, with when it applies."`
}

// Improve configures the improve tool.
type Improve struct {
	ExtraInstructions string `json:"extra_instructions" wording:"true" doc:"Added to the prompt."`
	Committable       bool   `json:"committable" wording:"true" doc:"Post inline suggestion blocks in place of a table."`
	ProblemsOnly      bool   `json:"problems_only" wording:"true" doc:"Leave out suggestions on style and upkeep."`
	ScoreThreshold    int    `json:"score_threshold" min:"0" max:"10" wording:"true" doc:"The lowest score, out of 10, at which a suggestion is kept. One that scores 0 never is."`
	MaxSuggestions    int    `json:"max_suggestions" min:"1" max:"30" wording:"true" doc:"The most suggestions for each part of the diff."`
}

// Ask configures the ask tool.
type Ask struct {
	ExtraInstructions string `json:"extra_instructions" wording:"true" doc:"Added to the prompt."`
	History           bool   `json:"history" doc:"Give the model the review thread that the question was asked in."`
}

// Changelog configures the update-changelog tool.
type Changelog struct {
	ExtraInstructions string `json:"extra_instructions" wording:"true" doc:"Added to the prompt."`
	File              string `json:"file" format:"path" doc:"The changelog's path in the repository."`
	Push              bool   `json:"push" doc:"Commit the entry to the pull request's branch in place of a comment."`
	Link              bool   `json:"link" wording:"true" doc:"End the entry with a link to the pull request."`
}

// Relay configures posting by the relay and the Action.
type Relay struct {
	AutoPost bool `json:"auto_post" doc:"Let the relay and the Action post without a person's approval."`
}

// Automation says what the relay and the Action run unasked.
type Automation struct {
	OnOpen       []Tool `json:"on_open" doc:"What runs when a pull request is opened, reopened or made ready."`
	OnPush       []Tool `json:"on_push" doc:"What runs after a push to a pull request."`
	BareCommands bool   `json:"bare_commands" doc:"Obey /review, /describe and the like without /prgenie. A .pr_agent.toml in the repository switches this on."`
}

// Tool names something that can run unasked. The inline review cannot.
type Tool string

// The tools that can run unasked.
const (
	ToolTriage    Tool = "triage"
	ToolDescribe  Tool = "describe"
	ToolImprove   Tool = "improve"
	ToolChangelog Tool = "update-changelog"
)

// Choices lists the tools that can run unasked.
func (Tool) Choices() []string { return texts(ToolTriage, ToolDescribe, ToolImprove, ToolChangelog) }

// Context configures what a prompt holds besides the diff.
type Context struct {
	LinesBefore  int      `json:"lines_before" min:"0" max:"100" doc:"More unchanged lines before each hunk."`
	LinesAfter   int      `json:"lines_after" min:"0" max:"100" doc:"More unchanged lines after each hunk."`
	Enclosing    bool     `json:"enclosing" doc:"Widen a hunk to the start of its function or class."`
	BranchIssues bool     `json:"branch_issues" doc:"Take a number in the branch's name as a linked issue."`
	Files        []string `json:"files" format:"path" doc:"Files of the default branch that hold the project's rules."`
	MaxLines     int      `json:"max_lines" min:"0" max:"100000" doc:"The most lines taken from those files in all."`
	Skills       bool     `json:"skills" doc:"Read SKILL.md folders, in the repository and on the operator's paths."`
	SkillTokens  int      `json:"skill_tokens" min:"0" max:"1000000" doc:"The most tokens spent on skills."`
}

// Output configures what all posts have in common.
type Output struct {
	Language               string `json:"language" wording:"true" format:"language" doc:"The language that the model writes in, such as de-DE."`
	RelevantConfigurations bool   `json:"relevant_configurations" wording:"true" doc:"End a post with the settings behind it and where each came from."`
}

// Model configures the use of the model. Which models exist, and where, is the operator's choice.
type Model struct {
	MaxCalls int  `json:"max_calls" min:"1" max:"64" doc:"The most parts that a large diff is split into, each a model call."`
	Light    bool `json:"light" doc:"Let describe, ask and update-changelog use the operator's light model, if there is one."`
}

// Wiki configures the wiki as a source of settings.
type Wiki struct {
	Enabled bool `json:"enabled" doc:"Read .pr_agent.toml from the wiki. A wiki may be open to anyone, so it can change wording and presentation only."`
}

// Defaults returns the settings of a repository that configures nothing.
func Defaults() Settings {
	return Settings{
		Trust:   Trust{HighThreshold: 0.75, CacheHours: 24},
		Risk:    Risk{AutoLabel: true},
		Persona: Persona{Focus: []string{"correctness", "tests", "error_handling"}, Strictness: 0.8, Tone: "constructive but direct"},
		Demand:  Demand{AutoLabel: true, CommentThreshold: 25, ClusterMinSize: 3, ClusterIntervalMinutes: 15, MaxNeglect: 4},
		Review: Review{
			MaxFindings: 10, Effort: true, Tests: true, Security: true, Tickets: true,
			SelfReflection: true, ReflectionThreshold: 5,
		},
		Describe:   Describe{Type: true, Diagram: true, Walkthrough: true},
		Improve:    Improve{ProblemsOnly: true, ScoreThreshold: 1, MaxSuggestions: 3},
		Ask:        Ask{History: true},
		Changelog:  Changelog{File: "CHANGELOG.md", Link: true},
		Automation: Automation{OnOpen: []Tool{ToolTriage}, OnPush: []Tool{ToolTriage}},
		Context: Context{
			LinesBefore: 5, LinesAfter: 1, Enclosing: true, BranchIssues: true,
			Files: []string{"AGENTS.md", "CONTRIBUTING.md", "best_practices.md"}, MaxLines: 500,
			Skills: true, SkillTokens: 8000,
		},
		Output: Output{Language: "en-US"},
		Model:  Model{MaxCalls: 8, Light: true},
	}
}
