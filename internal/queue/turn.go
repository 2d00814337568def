package queue

import (
	"maps"
	"slices"
	"strings"
	"time"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/logins"
)

const onViewer = "you"

// viewer is the person whose turn it may be.
type viewer struct {
	login string
	// names are their login and their teams.
	names       logins.Set
	maintainers logins.Set
}

func newViewer(overview forge.Overview, maintainers logins.Set) viewer {
	return viewer{overview.Viewer, logins.NewSet(overview.Teams, []string{overview.Viewer}), maintainers}
}

// exchange is where the conversation on a pull request stands. Each time is
// that of the latest such act, or zero.
type exchange struct {
	// moved is the author's act, or a push; mine the viewer's; answered that of a
	// maintainer or the viewer; active that of anyone but the viewer.
	moved, mine, answered, active, approved time.Time
	// replied is the author's first move after the viewer's latest act.
	replied time.Time
	// judgedSHA is the commit of the viewer's latest act, if that was a verdict.
	judgedSHA string
	// verdicts holds each maintainer's standing approval or request for changes.
	verdicts map[string]forge.Verdict
}

func (v viewer) read(pull *forge.Pull, mine bool) exchange {
	x := exchange{moved: pull.CreatedAt, verdicts: map[string]forge.Verdict{}}
	if !mine {
		x.active = pull.CreatedAt
	}
	for _, event := range pull.Events {
		byAuthor := event.Actor.Login == pull.Author.Login
		// A commit that belongs to no account is most likely the author's.
		if event.Kind == forge.Pushed && event.Actor.Login == forge.Ghost {
			byAuthor = true
		}
		byViewer := strings.EqualFold(event.Actor.Login, v.login) || byAuthor && mine
		if !byViewer && (byAuthor || event.Actor.IsPerson()) {
			x.active = latest(x.active, event.At)
		}
		switch {
		case byAuthor:
			x.addMove(event.At)
		case event.Kind == forge.Pushed || !event.Actor.IsPerson():
			// Someone's commit on the branch may be borrowed, so it is no answer.
		default:
			x.addAnswer(event, byViewer, v.maintainers.Has(event.Actor.Login))
		}
	}
	return x
}

func (x *exchange) addMove(at time.Time) {
	x.moved = latest(x.moved, at)
	if !x.mine.IsZero() && x.replied.IsZero() && at.After(x.mine) {
		x.replied = at
	}
}

func (x *exchange) addAnswer(event forge.Event, byViewer, byMaintainer bool) {
	isVerdict := event.Kind == forge.Reviewed && event.Verdict != forge.VerdictComment
	if byViewer {
		x.mine, x.replied, x.judgedSHA = event.At, time.Time{}, ""
		if isVerdict {
			x.judgedSHA = event.SHA
		}
	}
	if byViewer || byMaintainer {
		x.answered = event.At
	}
	if byMaintainer && isVerdict {
		x.verdicts[event.Actor.Login] = event.Verdict
		if event.Verdict == forge.VerdictApproved {
			x.approved = event.At
		}
	}
}

// who lists the maintainers whose standing verdict is the given one.
func (x *exchange) who(verdict forge.Verdict) string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(x.verdicts)), func(login string) bool { return x.verdicts[login] != verdict })
	return strings.Join(names, ", ")
}

// standing is the outcome of the rules of whose turn it is.
type standing struct {
	turn    Turn
	on, why string
	since   time.Time
}

// setTurn needs the row's item, CI and conflict to be set.
func (v viewer) setTurn(row *Row, pull *forge.Pull) {
	x := v.read(pull, row.Mine)
	s := v.decide(row, pull, &x)
	if strings.EqualFold(s.on, v.login) {
		s.on = onViewer
	}
	row.Turn, row.AwakeTurn, row.WaitingOn, row.Why, row.WaitingSince, row.ActiveAt = s.turn, s.turn, s.on, s.why, s.since, x.active
}

// decide applies the first rule that fits.
func (v viewer) decide(row *Row, pull *forge.Pull, x *exchange) standing {
	approvers := x.who(forge.VerdictApproved)
	approved := approvers != "" && x.who(forge.VerdictChanges) == ""
	green := row.CI.State == CIPassing || row.CI.State == CINone
	requested := slices.IndexFunc(pull.Requested, v.names.Has)
	switch {
	case pull.Draft:
		return standing{Waiting, row.Author, "it is a draft", x.moved}
	case approved && green && !row.Conflict:
		return standing{Ready, "maintainers", "approved by " + approvers + ", with no failing check and no known conflict", x.approved}
	case !x.replied.IsZero():
		return standing{AuthorReplied, onViewer, "the author has moved since you last took part", x.replied}
	case x.judgedSHA != "" && pull.HeadSHA != "" && x.judgedSHA != pull.HeadSHA:
		// Pushed commits keep their own dates, which can be older than the review.
		return standing{AuthorReplied, onViewer, "the code has changed since your review", x.mine}
	case requested >= 0 && strings.Contains(pull.Requested[requested], "/"):
		return standing{NeedsMe, onViewer, "a review is requested from your team " + pull.Requested[requested], x.waitedSince(pull)}
	case requested >= 0:
		return standing{NeedsMe, onViewer, "your review is requested", x.waitedSince(pull)}
	case x.answered.IsZero() && !row.Mine:
		return standing{NeedsMe, onViewer, "no maintainer has answered yet", pull.CreatedAt}
	}
	return waiting(row, pull, x, approved)
}

// waitedSince does not let an author who is still unanswered lose their place by pushing.
func (x *exchange) waitedSince(pull *forge.Pull) time.Time {
	if x.answered.IsZero() {
		return pull.CreatedAt
	}
	return latest(x.moved, x.answered)
}

func waiting(row *Row, pull *forge.Pull, x *exchange, approved bool) standing {
	s := standing{turn: Waiting, on: row.Author, since: x.waitedSince(pull)}
	objectors := x.who(forge.VerdictChanges)
	switch {
	case row.Conflict:
		s.why = "it conflicts with the base branch"
	case row.CI.State == CIFailing:
		s.why = "checks fail: " + strings.Join(row.CI.Failing, ", ")
	case approved:
		s.on, s.why = "CI", "it is approved, and checks are still running"
	case x.answered.After(x.moved) && objectors != "":
		s.why = "changes were requested by " + objectors
	case x.answered.After(x.moved):
		s.why = "a reviewer had the last word"
	case objectors != "":
		s.on, s.why = objectors, "the author has moved since changes were requested"
	case len(pull.Requested) > 0:
		s.on, s.why = strings.Join(pull.Requested, ", "), "their review is requested"
	default:
		s.on, s.why = "reviewers", "the author had the last word"
	}
	return s
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
