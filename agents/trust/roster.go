package trust

import (
	"slices"
	"strings"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/logins"
)

// Roster knows the authors whose band does not come from their record.
type Roster struct {
	maintainers, vouched logins.Set
}

// NewRoster takes the maintainers, the names that the policy vouches for, and
// the text of the repository's VOUCHED.td. Entries of that file which name a
// platform count only if it is part of host's name.
func NewRoster(maintainers, vouched []string, vouchedFile, host string) Roster {
	return Roster{logins.NewSet(maintainers), logins.NewSet(vouched, parseVouched(vouchedFile, host))}
}

// Standing returns the band of a bot, a deleted account, a maintainer or a
// vouched name. It reports false for everyone else.
func (r Roster) Standing(author forge.Actor) (Result, bool) {
	switch {
	case author.Bot:
		return Result{Level: Bot, Reasons: []string{"a bot, which is not scored"}}, true
	case !author.IsPerson():
		return Result{Level: New, Reasons: []string{"the account was deleted, so it has no record"}}, true
	case r.maintainers.Has(author.Login):
		return Result{Level: High, Score: 1, Reasons: []string{"a maintainer of this repository"}}, true
	case r.vouched.Has(author.Login):
		return Result{Level: High, Score: 1, Reasons: []string{"vouched for by this repository"}}, true
	}
	return Result{}, false
}

// Pending returns the result for an author whose history has not loaded.
func Pending() Result {
	return Result{Level: Unknown, Reasons: []string{"the author's history has not loaded yet"}}
}

// parseVouched reads lines of the form "[-][platform:]login [note]". A leading
// "-" denounces, which cancels any line that vouches for the same login.
func parseVouched(text, host string) []string {
	var named []string
	denounced := logins.Set{}
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line, _, _ = strings.Cut(line, "#")
		line, denounces := strings.CutPrefix(strings.TrimSpace(line), "-")
		fields := strings.Fields(line)
		if len(fields) == 0 {
			continue
		}
		login := fields[0]
		if platform, rest, ok := strings.Cut(login, ":"); ok {
			if !strings.Contains(strings.ToLower(host), strings.ToLower(platform)) {
				continue
			}
			login = rest
		}
		if denounces {
			denounced.Add(login)
		} else {
			named = append(named, login)
		}
	}
	return slices.DeleteFunc(named, denounced.Has)
}
