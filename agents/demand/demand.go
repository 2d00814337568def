// Package demand scores how much an issue is wanted and how long it has been
// neglected. Who filed it never matters.
package demand

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"gh-prgenie/internal/figure"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/logins"
)

// Level is a demand level.
type Level string

// The levels. None is for a pull request that closes no open issue.
const (
	None   Level = "none"
	Low    Level = "low"
	Medium Level = "medium"
	High   Level = "high"
)

// Result is an issue's demand with its reasons.
type Result struct {
	// Level follows Priority.
	Level Level   `json:"level"`
	Score float64 `json:"score"`
	// Priority is Score multiplied by the weeks of neglect.
	Priority float64  `json:"priority"`
	Reasons  []string `json:"reasons"`
}

// Signals is what the score knows of an issue. It names nobody.
type Signals struct {
	Reactions, Commenters int
	Labels                []string
	// Age is the time since the issue opened.
	Age time.Duration
	// Silence is the time since a maintainer last commented, or Age if not Answered.
	Silence  time.Duration
	Answered bool
}

// SignalsOf reads an issue at now. Bots count for nothing.
func SignalsOf(issue *forge.Issue, maintainers logins.Set, now time.Time) Signals {
	age := now.Sub(issue.CreatedAt)
	signals := Signals{Reactions: issue.Reactions, Labels: issue.Labels, Age: age, Silence: age}
	commenters := logins.Set{}
	for _, event := range issue.Events {
		if event.Kind != forge.Commented || !event.Actor.IsPerson() {
			continue
		}
		commenters.Add(event.Actor.Login)
		if maintainers.Has(event.Actor.Login) {
			signals.Answered, signals.Silence = true, min(signals.Silence, now.Sub(event.At))
		}
	}
	signals.Commenters = len(commenters)
	return signals
}

// Score scores an issue. Neglect multiplies by at most maxNeglect, unless that is 0.
func Score(s Signals, maxNeglect float64) Result {
	kind, weight := labelWeight(s.Labels)
	score := 0.4*float64(s.Reactions) + 0.3*float64(s.Commenters) + 0.2*min(figure.Days(s.Age)/30, 1) + 0.1*weight
	neglect := figure.Days(s.Silence) / 7
	if maxNeglect > 0 {
		neglect = min(neglect, maxNeglect)
	}
	result := Result{Level: Low, Score: figure.Round(score), Priority: figure.Round(score * max(1, neglect))}
	switch {
	case result.Priority >= 8:
		result.Level = High
	case result.Priority >= 3:
		result.Level = Medium
	}
	result.Reasons = s.reasons(kind, neglect)
	return result
}

func (s Signals) reasons(kind string, neglect float64) []string {
	reasons := []string{s.interest(), "open for " + figure.Span(s.Age)}
	if kind != "" {
		reasons = append(reasons, "labelled "+kind)
	}
	if neglect <= 1 {
		return reasons
	}
	silence := "no maintainer has answered"
	if s.Answered {
		silence = "a maintainer last answered " + figure.Span(s.Silence) + " ago"
	}
	return append(reasons, fmt.Sprintf("%s (×%.1f)", silence, neglect))
}

func (s Signals) interest() string {
	return figure.Count(s.Reactions, "reaction") + " and " + figure.Count(s.Commenters, "commenter")
}

// labelWeight looks at whole words, so "Type: Bug" is a bug and "debug" and "not-a-bug" are not.
func labelWeight(labels []string) (kind string, weight float64) {
	weight = 1
	for _, label := range labels {
		words := strings.FieldsFunc(strings.ToLower(label), func(r rune) bool { return !unicode.IsLetter(r) })
		switch {
		case slices.Contains(words, "not") || slices.Contains(words, "non") || slices.Contains(words, "no"):
		case slices.Contains(words, "security"):
			return "security", 1.5
		case slices.Contains(words, "bug"):
			kind, weight = "bug", 1.3
		}
	}
	return kind, weight
}

// Label returns the level's label, or "" where there is no demand.
func (r Result) Label() string {
	if r.Level == None || r.Level == "" {
		return ""
	}
	return "demand:" + string(r.Level)
}

// Comment returns the Markdown of the one comment that an issue gets, or "" while
// its priority is below threshold. It leaves out ages, which would change the
// text every day, and it promises nothing.
func (r Result) Comment(threshold float64) string {
	if r.Priority < threshold || len(r.Reasons) == 0 {
		return ""
	}
	return "### This issue is in demand\n\n" +
		"With " + r.Reasons[0] + ", it has passed this repository's threshold for bringing an issue to the maintainers' attention. " +
		"That is no promise of a fix or a date.\n\n" +
		"If it affects you too, add a 👍 to the opening post. New details or a way to reproduce it are welcome in a comment.\n"
}
