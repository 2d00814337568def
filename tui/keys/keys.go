// Package keys maps key presses to actions, from one table that the user's
// config file can override.
package keys

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// Action is something that a key can do.
type Action string

// Scope is a part of the console in which a binding holds. Its value is its
// heading in the help.
type Scope string

// Binding ties keys to an action.
type Binding struct {
	Scope  Scope
	Action Action
	Keys   []string
	Help   string

	// chosen reports that the keys are the user's.
	chosen bool
}

// Map is the bindings in force.
type Map struct{ bindings []Binding }

// New returns the default bindings and the user's own commands, with the keys
// of some actions replaced. A key that the user binds is taken from whatever
// had it by default in the same scope.
func New(overrides map[string][]string, commands ...Binding) (*Map, error) {
	m := &Map{bindings: append(defaults(), commands...)}
	owners := map[string]Action{}
	for _, name := range slices.Sorted(maps.Keys(overrides)) {
		i := m.index(Action(name))
		if i < 0 {
			return nil, fmt.Errorf("keys: there is no action %q: docs/console.md lists them", name)
		}
		for _, key := range overrides[name] {
			slot := string(m.bindings[i].Scope) + key
			if other, taken := owners[slot]; taken && other != Action(name) {
				return nil, fmt.Errorf("keys: %q is bound to both %s and %s: choose another for one", key, other, name)
			}
			owners[slot] = Action(name)
		}
		m.bindings[i].Keys, m.bindings[i].chosen = overrides[name], true
	}
	for i, b := range m.bindings {
		m.bindings[i].Keys = slices.DeleteFunc(slices.Clone(b.Keys), func(key string) bool {
			owner, taken := owners[string(b.Scope)+key]
			return taken && owner != b.Action
		})
	}
	return m, nil
}

func (m *Map) index(action Action) int {
	return slices.IndexFunc(m.bindings, func(b Binding) bool { return b.Action == action })
}

// Lookup returns the action of a key, named as Bubble Tea names it. The user's
// own choices come first, then the scopes in their order.
func (m *Map) Lookup(key string, scopes []Scope) (Action, bool) {
	if key == " " {
		key = "space"
	}
	for _, chosen := range []bool{true, false} {
		for _, scope := range scopes {
			for _, b := range m.bindings {
				if b.chosen == chosen && b.Scope == scope && slices.Contains(b.Keys, key) {
					return b.Action, true
				}
			}
		}
	}
	return "", false
}

// Key returns the first key of an action, to name in a message.
func (m *Map) Key(action Action) string {
	if i := m.index(action); i >= 0 && len(m.bindings[i].Keys) > 0 {
		return m.bindings[i].Keys[0]
	}
	return "(unbound)"
}

// Groups returns the bindings by scope, those of the given scopes first.
func (m *Map) Groups(first ...Scope) [][]Binding {
	var groups [][]Binding
	for i, b := range m.bindings {
		if i == 0 || b.Scope != m.bindings[i-1].Scope {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], b)
	}
	rank := func(group []Binding) int {
		if i := slices.Index(first, group[0].Scope); i >= 0 {
			return i
		}
		return len(first)
	}
	slices.SortStableFunc(groups, func(a, b []Binding) int { return rank(a) - rank(b) })
	return groups
}

// Hint is a word for the footer with the actions whose keys go before it.
type Hint struct {
	Word    string
	Actions []Action
}

// For returns a hint.
func For(word string, actions ...Action) Hint { return Hint{word, actions} }

// Keys returns the keys of a hint, such as "j/k" or "[ ]".
func (m *Map) Keys(h Hint) string {
	names := make([]string, len(h.Actions))
	for i, action := range h.Actions {
		names[i] = m.Key(action)
	}
	if strings.ContainsFunc(names[0], unicode.IsLetter) {
		return strings.Join(names, "/")
	}
	return strings.Join(names, " ")
}
