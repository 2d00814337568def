package keys

// The scopes. A pane names those that apply to it, and the first to bind a key wins.
const (
	Global   Scope = "Everywhere"
	Moving   Scope = "Moving"
	Browsing Scope = "Lists"
	Drafting Scope = "Drafts"
	Items    Scope = "Pull requests and issues"
	Pulls    Scope = "Pull requests"
	Diff     Scope = "Diff tab, opened"
	Findings Scope = "Findings tab, opened"
	Issues   Scope = "Issues"
	Persona  Scope = "Persona"
	Custom   Scope = "Your commands"
)

// The actions, by the names that the user's config file has for them.
const (
	Quit         Action = "quit"
	Help         Action = "help"
	Back         Action = "back"
	Cancel       Action = "cancel"
	Refresh      Action = "refresh"
	NextView     Action = "next_view"
	PrevView     Action = "previous_view"
	ViewPulls    Action = "view_pulls"
	ViewIssues   Action = "view_issues"
	ViewDrafts   Action = "view_drafts"
	ViewPersona  Action = "view_persona"
	ViewActivity Action = "view_activity"

	Down       Action = "down"
	Up         Action = "up"
	PageDown   Action = "page_down"
	PageUp     Action = "page_up"
	Top        Action = "top"
	Bottom     Action = "bottom"
	Left       Action = "left"
	Right      Action = "right"
	ScrollDown Action = "scroll_down"
	ScrollUp   Action = "scroll_up"

	Enter    Action = "enter"
	NextItem Action = "next_item"
	PrevItem Action = "previous_item"
	Browse   Action = "open"
	Copy     Action = "copy"

	Mark     Action = "mark"
	MarkAll  Action = "mark_all"
	Send     Action = "send"
	Edit     Action = "edit"
	Drop     Action = "drop"
	Reanchor Action = "reanchor"

	Filter  Action = "filter"
	NextTab Action = "next_tab"
	PrevTab Action = "previous_tab"
	Comment Action = "comment"

	Triage      Action = "triage"
	Review      Action = "review"
	ReviewSince Action = "review_incremental"
	Describe    Action = "describe"
	Improve     Action = "improve"
	Ask         Action = "ask"
	Changelog   Action = "changelog"
	Snooze      Action = "snooze"
	Unread      Action = "unread"
	Trust       Action = "trust"
	Checkout    Action = "checkout"
	OwnReview   Action = "own_review"
	Merge       Action = "merge"

	NextFile   Action = "next_file"
	PrevFile   Action = "previous_file"
	NextHunk   Action = "next_hunk"
	PrevHunk   Action = "previous_hunk"
	NextNote   Action = "next_finding"
	PrevNote   Action = "previous_finding"
	Files      Action = "files"
	Search     Action = "search"
	NextMatch  Action = "next_match"
	PrevMatch  Action = "previous_match"
	Select     Action = "select_lines"
	Write      Action = "write_finding"
	Suggest    Action = "suggest_change"
	SinceMine  Action = "since_my_review"
	Keep       Action = "keep_finding"
	Reword     Action = "edit_finding"
	Verdict    Action = "verdict"
	Fold       Action = "fold"
	Split      Action = "split_cluster"
	Dismiss    Action = "dismiss_cluster"
	EditVoice  Action = "edit_persona"
	LearnVoice Action = "refresh_persona"
)

// defaults is the one table of bindings. It feeds the handlers, the hints, the
// help screen and docs/console.md.
func defaults() []Binding {
	var table []Binding
	var scope Scope
	bind := func(action Action, help string, keys ...string) {
		table = append(table, Binding{Scope: scope, Action: action, Keys: keys, Help: help})
	}
	for _, group := range []struct {
		scope Scope
		fill  func(binder)
	}{
		{Global, global}, {Moving, moving}, {Browsing, browsing}, {Drafting, drafting}, {Items, items},
		{Pulls, pulls}, {Diff, diff}, {Findings, findings}, {Issues, issues}, {Persona, persona},
	} {
		scope = group.scope
		group.fill(bind)
	}
	return table
}

type binder func(action Action, help string, keys ...string)

func global(bind binder) {
	bind(Help, "show the keys", "?")
	bind(Quit, "quit", "q")
	bind(Back, "go back; clear the marks, then the filter", "esc")
	bind(Cancel, "cancel the newest running task", "ctrl+x")
	bind(Refresh, "sync now", "r")
	bind(NextView, "next view", "tab")
	bind(PrevView, "previous view", "shift+tab")
	bind(ViewPulls, "Pull requests", "1")
	bind(ViewIssues, "Issues", "2")
	bind(ViewDrafts, "Drafts", "3")
	bind(ViewPersona, "Persona", "4")
	bind(ViewActivity, "Activity", "5")
}

func moving(bind binder) {
	bind(Down, "down", "j", "down")
	bind(Up, "up", "k", "up")
	bind(PageDown, "a page down", "pgdown", "ctrl+f")
	bind(PageUp, "a page up", "pgup", "ctrl+b")
	bind(Top, "to the top", "g", "home")
	bind(Bottom, "to the bottom", "G", "end")
	bind(Left, "previous section; in a diff, scroll left", "h", "left")
	bind(Right, "next section; in a diff, scroll right", "l", "right")
	bind(ScrollDown, "scroll the preview down", "ctrl+d")
	bind(ScrollUp, "scroll the preview up", "ctrl+u")
}

func browsing(bind binder) {
	bind(Enter, "open the preview; on a finding, show it in the diff", "enter")
	bind(NextItem, "next row, also while the preview is open", "J")
	bind(PrevItem, "previous row, also while the preview is open", "K")
	bind(Browse, "open in the browser", "o")
	bind(Copy, "copy the URL", "y")
}

func drafting(bind binder) {
	bind(Send, "preview and send the draft, or those of the marked rows", "S")
	bind(Edit, "edit the draft in your editor", "E")
	bind(Drop, "discard the draft", "X")
	bind(Reanchor, "bring a stale draft up to the new head commit", "R")
	bind(Mark, "mark the row for a batch", "space")
	bind(MarkAll, "mark every row shown, or none", "*")
}

func items(bind binder) {
	bind(Filter, "filter as you type", "/")
	bind(NextTab, "next tab of the preview", "]")
	bind(PrevTab, "previous tab of the preview", "[")
	bind(Comment, "comment as yourself, through gh", "c")
}

func pulls(bind binder) {
	bind(Triage, "triage now", "t")
	bind(Review, "draft an inline review", "i")
	bind(ReviewSince, "draft a review of what is new since the last", "I")
	bind(Describe, "draft a description", "D")
	bind(Improve, "draft code suggestions", "P")
	bind(Ask, "ask about the pull request, or the selected lines", "a")
	bind(Changelog, "draft a changelog entry", "L")
	bind(Snooze, "snooze or wake", "z")
	bind(Unread, "mark as read or unread", "u")
	bind(Trust, "vouch for the author or set their band, privately", "T")
	bind(Checkout, "check out, through gh", "C")
	bind(OwnReview, "review as yourself, through gh", "v")
	bind(Merge, "merge as yourself, through gh", "m")
}

func diff(bind binder) {
	bind(NextFile, "next file", "}")
	bind(PrevFile, "previous file", "{")
	bind(NextHunk, "next hunk", ")")
	bind(PrevHunk, "previous hunk", "(")
	bind(NextNote, "next finding or thread", ".")
	bind(PrevNote, "previous finding or thread", ",")
	bind(Files, "pick a file", "f")
	bind(Search, "search", "/")
	bind(NextMatch, "next match", "n")
	bind(PrevMatch, "previous match", "N")
	bind(Select, "start or clear a range of lines", "V", "space")
	bind(Write, "write a finding on the line or range", "w")
	bind(Suggest, "suggest a change to the line or range", "s")
	bind(SinceMine, "only changes since my last review, or all", "d")
}

func findings(bind binder) {
	bind(Keep, "drop the finding, or keep it again", "x", "space")
	bind(Reword, "edit the finding", "e")
	bind(Verdict, "comment, or request changes", "b")
}

func issues(bind binder) {
	bind(Fold, "fold or unfold the cluster", "f")
	bind(Split, "take the issue out of its cluster", "s")
	bind(Dismiss, "dismiss the cluster", "x")
}

func persona(bind binder) {
	bind(EditVoice, "edit the persona in your editor", "E", "e")
	bind(LearnVoice, "learn again from your reviews", "R")
}
