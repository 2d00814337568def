package reviewers

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"gh-prgenie/internal/figure"
	"gh-prgenie/internal/logins"
)

const maxSuggestions = 3

// Suggestion is someone who could review a pull request, and why.
type Suggestion struct {
	// Login has no "@". For a team that owns code it is "org/team".
	Login  string `json:"login"`
	Reason string `json:"reason"`
	// CodeOwner reports that CODEOWNERS names them for a changed file.
	CodeOwner bool `json:"code_owner,omitempty"`
}

// Suggest returns up to three reviewers, best first. The best by history keeps
// the first place, and code owners come before anyone else for the other two.
func (x *Index) Suggest(change Change, now time.Time) []Suggestion {
	sheet := x.blankSheet()
	defer x.sheets.Put(sheet)
	ranked := x.rank(sheet, change, now)
	owners := x.eligibleOwners(change, now)
	for _, owner := range owners {
		if !slices.ContainsFunc(ranked, func(c Candidate) bool { return strings.EqualFold(c.Login, owner) }) {
			ranked = append(ranked, Candidate{Login: owner})
		}
	}
	isOwner := logins.NewSet(owners).Has
	ownersLeft := len(owners)
	suggestions := make([]Suggestion, 0, maxSuggestions)
	for i, c := range ranked {
		seats := maxSuggestions - len(suggestions)
		if seats == 0 {
			break
		}
		owner := isOwner(c.Login)
		if owner {
			ownersLeft--
		}
		if i == 0 || owner || seats > ownersLeft {
			suggestions = append(suggestions, Suggestion{c.Login, c.reason(owner, len(change.Paths)), owner})
		}
	}
	return suggestions
}

// eligibleOwners keeps an owner of whom the history says nothing, since it may
// be incomplete, but not one who was last seen over a year ago.
func (x *Index) eligibleOwners(change Change, now time.Time) []string {
	author := logins.Key(change.Author)
	return slices.DeleteFunc(x.owners.Of(change.Paths), func(owner string) bool {
		id := x.id(owner)
		return logins.Key(owner) == author || x.conflicts[author].Has(owner) || id != nobody && x.gone(id, now)
	})
}

// reason goes into posts, so it says nothing of the author's earlier pull requests.
func (t tally) reason(owner bool, files int) string {
	var parts []string
	if owner {
		parts = append(parts, "code owner")
	}
	if t.similar > 0 {
		parts = append(parts, "reviewed "+figure.Count(t.similar, "similar change")+" in the past year")
	} else if t.reviews > 0 {
		parts = append(parts, "reviewed "+figure.Count(t.reviews, "pull request")+" in the past year")
	}
	switch {
	case t.files > 0 && files == 1:
		parts = append(parts, "committed to this file")
	case t.files > 0:
		parts = append(parts, fmt.Sprintf("committed to %d of these %d files", t.files, files))
	}
	return strings.Join(parts, "; ")
}
