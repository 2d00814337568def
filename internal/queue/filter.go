package queue

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const maxFilterBytes = 1000

// Filter selects rows. The zero Filter selects all.
type Filter struct {
	terms []term
}

// term is one word of a filter. It holds if any of its tests does.
type term struct {
	tests   []test
	negated bool
}

// test looks at a row. An issue is shown to it as a row with only its item and demand.
type test func(*Row) bool

// ParseFilter reads words that must all hold. A word is free text or
// "key:value"; commas separate alternative values, a leading "-" or "!" negates,
// and double quotes keep spaces, commas and colons as they are.
func ParseFilter(query string) (Filter, error) {
	if len(query) > maxFilterBytes {
		return Filter{}, fmt.Errorf("the filter is longer than %d bytes: shorten it", maxFilterBytes)
	}
	if strings.Count(query, `"`)%2 != 0 {
		return Filter{}, errors.New(`a quote is not closed: add a "`)
	}
	var filter Filter
	for _, word := range splitUnquoted(query, unicode.IsSpace) {
		term, err := parseTerm(word)
		if err != nil {
			return Filter{}, err
		}
		filter.terms = append(filter.terms, term)
	}
	return filter, nil
}

func parseTerm(word string) (term, error) {
	var t term
	if len(word) > 1 && (word[0] == '-' || word[0] == '!') {
		t.negated, word = true, word[1:]
	}
	key, list, hasKey := strings.Cut(word, ":")
	key = strings.ToLower(key)
	parse, known := keyParser(key)
	switch {
	case hasKey && known:
	case hasKey && looksLikeKey(key, list):
		return t, fmt.Errorf("unknown filter %q: use %s, or put the text in quotes", key+":", keyNames)
	default:
		t.tests = []test{freeText(unquote(word))}
		return t, nil
	}
	for _, value := range splitUnquoted(list, func(r rune) bool { return r == ',' }) {
		if value = unquote(value); value == "" {
			continue
		}
		test, err := parse(value)
		if err != nil {
			return t, fmt.Errorf("%s: %w", key, err)
		}
		t.tests = append(t.tests, test)
	}
	if len(t.tests) == 0 {
		return t, fmt.Errorf("%s: needs a value right after the colon", key)
	}
	return t, nil
}

// looksLikeKey tells a mistyped key from text such as "docs:", "std::map" and a URL.
func looksLikeKey(key, value string) bool {
	return key != "" && strings.Trim(key, "abcdefghijklmnopqrstuvwxyz-") == "" && value != "" && value[0] != ':' && value[0] != '/'
}

func splitUnquoted(s string, separates func(rune) bool) []string {
	var parts []string
	quoted, start := false, 0
	for i, r := range s {
		if r == '"' {
			quoted = !quoted
		} else if !quoted && separates(r) {
			parts, start = append(parts, s[start:i]), i+len(string(r))
		}
	}
	return slices.DeleteFunc(append(parts, s[start:]), func(part string) bool { return part == "" })
}

func unquote(s string) string { return strings.ToLower(strings.ReplaceAll(s, `"`, "")) }

// Match reports whether the filter selects a pull request.
func (f Filter) Match(row *Row) bool {
	for _, term := range f.terms {
		if slices.ContainsFunc(term.tests, func(holds test) bool { return holds(row) }) == term.negated {
			return false
		}
	}
	return true
}

// MatchIssue reports whether the filter selects an issue. A key that only pull
// requests have, such as "risk:", holds for no issue.
func (f Filter) MatchIssue(row *IssueRow) bool {
	return len(f.terms) == 0 || f.Match(&Row{Item: row.Item, Demand: row.Demand})
}

// Rows returns the pull requests that the filter selects, in order, in a new slice.
func (f Filter) Rows(rows []Row) []Row { return selected(rows, f.Match) }

// Issues returns the issues that the filter selects, in order, in a new slice.
func (f Filter) Issues(rows []IssueRow) []IssueRow { return selected(rows, f.MatchIssue) }

// selected finds the rows before it copies them, since they are too large to copy as a slice grows.
func selected[T any](rows []T, match func(*T) bool) []T {
	var found []int
	for i := range rows {
		if match(&rows[i]) {
			found = append(found, i)
		}
	}
	kept := make([]T, len(found))
	for i, at := range found {
		kept[i] = rows[at]
	}
	return kept
}
