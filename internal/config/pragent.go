package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"gh-prgenie/internal/config/document"
)

// alias maps one of PR-Agent's keys onto one of ours.
type alias struct {
	theirs, ours string
	// convert is nil where the value means the same to both.
	convert conversion
}

// prAgentAliases lists the keys of PR-Agent that are honoured. Within a layer
// they apply in this order, so a switch comes after the list that it governs.
func prAgentAliases() []alias {
	return []alias{
		{"config.response_language", "output.language", nil},
		{"config.output_relevant_configurations", "output.relevant_configurations", nil},
		{"config.patch_extra_lines_before", "context.lines_before", nil},
		{"config.patch_extra_lines_after", "context.lines_after", nil},
		{"config.allow_dynamic_context", "context.enclosing", nil},
		{"config.extract_issue_from_branch", "context.branch_issues", nil},
		{"config.repo_context_files", "context.files", nil},
		{"config.repo_context_max_lines", "context.max_lines", nil},
		{"config.ignore_pr_title", "ignore.titles", nil},
		{"config.ignore_pr_source_branches", "ignore.source_branches", nil},
		{"config.ignore_pr_target_branches", "ignore.target_branches", nil},
		{"config.ignore_pr_authors", "ignore.authors", nil},
		{"config.ignore_pr_labels", "ignore.labels", nil},
		{"config.use_wiki_settings_file", "wiki.enabled", nil},
		{"config.publish_output", "forbidden", when(false, document.Texts(writes()))},
		{"config.restricted_mode", "forbidden", when(true, document.Texts([]Action{PushChangelog}))},
		{"ignore.glob", "ignore.file_globs", nil},
		{"ignore.regex", "ignore.file_regexes", nil},
		{"skills.enabled", "context.skills", nil},
		{"skills.max_skills_tokens", "context.skill_tokens", nil},

		{"pr_reviewer.extra_instructions", "review.extra_instructions", nil},
		{"pr_reviewer.num_max_findings", "review.max_findings", nil},
		{"pr_reviewer.require_estimate_effort_to_review", "review.effort", nil},
		{"pr_reviewer.require_tests_review", "review.tests", nil},
		{"pr_reviewer.require_security_review", "review.security", nil},
		{"pr_reviewer.require_ticket_analysis_review", "review.tickets", nil},
		{"pr_reviewer.enable_review_labels_security", "review.security_label", nil},

		{"pr_description.extra_instructions", "describe.extra_instructions", nil},
		{"pr_description.generate_ai_title", "describe.title", nil},
		{"pr_description.publish_labels", "describe.labels", nil},
		{"pr_description.enable_pr_type", "describe.type", nil},
		{"pr_description.enable_pr_diagram", "describe.diagram", nil},
		{"pr_description.enable_semantic_files_types", "describe.walkthrough", nil},
		{"pr_description.publish_description_as_comment", "describe.as_comment", nil},
		{"pr_description.use_description_markers", "describe.markers", nil},
		{"custom_labels", "describe.custom_labels", labelDescriptions},
		{"config.enable_custom_labels", "describe.custom_labels", when(false, document.Node{})},

		{"pr_code_suggestions.extra_instructions", "improve.extra_instructions", nil},
		{"pr_code_suggestions.commitable_code_suggestions", "improve.committable", nil},
		{"pr_code_suggestions.focus_only_on_problems", "improve.problems_only", nil},
		{"pr_code_suggestions.suggestions_score_threshold", "improve.score_threshold", nil},
		{"pr_code_suggestions.num_code_suggestions_per_chunk", "improve.max_suggestions", nil},

		{"pr_questions.extra_instructions", "ask.extra_instructions", nil},
		{"pr_questions.use_conversation_history", "ask.history", nil},

		{"pr_update_changelog.extra_instructions", "changelog.extra_instructions", nil},
		{"pr_update_changelog.push_changelog_changes", "changelog.push", nil},
		{"pr_update_changelog.add_pr_link", "changelog.link", nil},

		{"github_app.pr_commands", "automation.on_open", commandTools},
		{"github_app.push_commands", "automation.on_push", commandTools},
		{"github_app.handle_push_trigger", "automation.on_push", pushTrigger},
		{"github_action_config.auto_review", "automation.on_open", onOpen(ToolTriage)},
		{"github_action_config.auto_describe", "automation.on_open", onOpen(ToolDescribe)},
		{"github_action_config.auto_improve", "automation.on_open", onOpen(ToolImprove)},
		{"github_action_config.push_commands", "automation.on_push", commandTools},
		{"github_action_config.handle_push_trigger", "automation.on_push", pushTrigger},
		{"config.disable_auto_feedback", "automation.on_open", when(true, document.Node{})},
		{"config.disable_auto_feedback", "automation.on_push", when(true, document.Node{})},
	}
}

// isPRAgentKey reports whether a key is in one of PR-Agent's sections, honoured or not.
func isPRAgentKey(key string) bool {
	section, _, _ := strings.Cut(key, ".")
	return strings.HasPrefix(section, "pr_") || strings.HasPrefix(section, "github") ||
		slices.Contains([]string{"config", "skills", "custom_labels", "best_practices"}, section) ||
		key == "ignore.glob" || key == "ignore.regex"
}

// notHonoured explains a key of PR-Agent's that has no effect.
func notHonoured(key string) error {
	name := key[strings.LastIndex(key, ".")+1:]
	var meant []string
	for _, alias := range prAgentAliases() {
		misplaced := strings.HasSuffix("."+alias.theirs, "."+name) && name != "enabled"
		misspelt := len(key) < 100 && levenshtein.ComputeDistance(key, alias.theirs) <= 2
		if (misplaced || misspelt) && !slices.Contains(meant, alias.theirs) {
			meant = append(meant, alias.theirs)
		}
	}
	message := fmt.Sprintf("%.100q has no effect in PRGenie", key)
	switch {
	case len(meant) == 1, len(meant) > 1 && !strings.HasPrefix(key, "pr_"):
		message += ": did you mean " + strings.Join(meant, " or ") + "?"
	case isOperatorKey(name):
		message += ": models, endpoints, secrets and host paths come from the operator's config file and environment"
	case name == "include_generated_by_header":
		message += ": every post says that it is AI-assisted"
	}
	return errors.New(message)
}

func isOperatorKey(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "_"), func(word string) bool {
		return slices.Contains([]string{"model", "models", "temperature", "timeout", "url", "api", "provider", "token", "secret", "paths"}, word)
	}) || name == "key"
}
