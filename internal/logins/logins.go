// Package logins compares account names as forges do: whatever the letter
// case, and with or without the "@" that people put before them.
package logins

import "strings"

// Key returns the form of a login under which it is stored and compared.
func Key(login string) string {
	return strings.ToLower(strings.TrimPrefix(strings.TrimSpace(login), "@"))
}

// Set is a set of logins. The nil Set is empty.
type Set map[string]struct{}

// NewSet returns the set of the logins in all the lists.
func NewSet(lists ...[]string) Set {
	set := Set{}
	for _, list := range lists {
		for _, login := range list {
			set.Add(login)
		}
	}
	return set
}

// Add puts a login in the set.
func (s Set) Add(login string) { s[Key(login)] = struct{}{} }

// Has reports whether a login is in the set.
func (s Set) Has(login string) bool {
	_, ok := s[Key(login)]
	return ok
}
