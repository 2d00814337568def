package config

import "slices"

// Action is something that a policy can forbid.
type Action string

// The writes that PRGenie can make, unless a policy forbids them.
const (
	PostComment     Action = "post_comment"
	AddLabel        Action = "add_label"
	SubmitReview    Action = "submit_review"
	PostCheck       Action = "post_check"
	EditDescription Action = "edit_description"
	PushChangelog   Action = "push_changelog"
)

// The actions that are forbidden whatever any file says.
const (
	MergePR                  Action = "merge_pr"
	ClosePR                  Action = "close_pr"
	CloseIssue               Action = "close_issue"
	RejectContributor        Action = "reject_contributor"
	PostWithoutAIDisclosure  Action = "post_without_ai_disclosure"
	UseIdentitySignals       Action = "use_identity_signals"
	DismissHumanReview       Action = "dismiss_human_review"
	BypassRequiredChecks     Action = "bypass_required_checks"
	AssignYourselfAsReviewer Action = "assign_yourself_as_reviewer"
)

// AlwaysForbidden returns the actions that no setting can allow.
func AlwaysForbidden() []Action {
	return []Action{
		MergePR, ClosePR, CloseIssue, RejectContributor, PostWithoutAIDisclosure,
		UseIdentitySignals, DismissHumanReview, BypassRequiredChecks, AssignYourselfAsReviewer,
	}
}

func writes() []Action {
	return []Action{PostComment, AddLabel, SubmitReview, PostCheck, EditDescription, PushChangelog}
}

// Choices lists the actions that a policy can name.
func (Action) Choices() []string { return texts(append(writes(), AlwaysForbidden()...)...) }

// Forbids reports whether the action is forbidden, always or by these settings.
func (s Settings) Forbids(action Action) bool {
	return slices.Contains(s.Forbidden, action) || slices.Contains(AlwaysForbidden(), action)
}

// AllForbidden returns the actions that are always forbidden, then those that the settings add.
func (s Settings) AllForbidden() []Action { return union(AlwaysForbidden(), s.Forbidden) }

// union returns the items of a, then those of b that are new.
func union[T comparable](a, b []T) []T {
	all := slices.Clone(a)
	for _, item := range b {
		if !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}

func texts[T ~string](values ...T) []string {
	all := make([]string, len(values))
	for i, value := range values {
		all[i] = string(value)
	}
	return all
}
