package queue

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gh-prgenie/agents/demand"
	"gh-prgenie/agents/risk"
	"gh-prgenie/agents/trust"
	"gh-prgenie/internal/glob"
)

const keyNames = "author:, label:, repo:, path:, risk:, trust:, demand:, turn:, ci: or is:"

// parser turns a value, in lower case and not empty, into a test.
type parser func(value string) (test, error)

func keyParser(key string) (parser, bool) {
	switch key {
	case "author":
		return anyValue(byAuthor), true
	case "label":
		return anyValue(byLabel), true
	case "repo":
		return anyValue(byRepo), true
	case "path":
		return anyValue(byPath), true
	case "risk":
		return oneOf(func(r *Row) risk.Level { return r.Risk.Level }, risk.Low, risk.Medium, risk.High, risk.Critical), true
	case "trust":
		return oneOf(func(r *Row) trust.Level { return r.Trust.Level }, trust.New, trust.Medium, trust.High, trust.Flagged, trust.Bot, trust.Unknown), true
	case "demand":
		return oneOf(func(r *Row) demand.Level { return r.Demand.Level }, demand.None, demand.Low, demand.Medium, demand.High), true
	case "turn":
		return oneOf(func(r *Row) Turn { return r.Turn }, turns()...), true
	case "ci":
		return oneOf(func(r *Row) CIState { return r.CI.State }, CIPassing, CIFailing, CIPending, CINone), true
	case "is":
		return byFlag, true
	}
	return nil, false
}

func anyValue(build func(string) test) parser {
	return func(value string) (test, error) { return build(value), nil }
}

func oneOf[T ~string](field func(*Row) T, values ...T) parser {
	return func(value string) (test, error) {
		want, err := complete(value, values...)
		return func(r *Row) bool { return field(r) == want }, err
	}
}

// complete returns the first value that starts with prefix, so that a filter works while it is typed.
func complete[T ~string](prefix string, values ...T) (T, error) {
	names := make([]string, len(values))
	for i, value := range values {
		if names[i] = string(value); strings.HasPrefix(names[i], prefix) {
			return value, nil
		}
	}
	return "", fmt.Errorf("%q is not one of %s", prefix, strings.Join(names, ", "))
}

func byFlag(value string) (test, error) {
	flag, err := complete(value, "draft", "unread", "snoozed", "escalated", "conflicting", "competing")
	return map[string]test{
		"draft":       func(r *Row) bool { return r.Draft },
		"unread":      func(r *Row) bool { return r.Unread },
		"snoozed":     func(r *Row) bool { return r.Turn == Snoozed },
		"escalated":   func(r *Row) bool { return r.Risk.Escalate },
		"conflicting": func(r *Row) bool { return r.Conflict },
		"competing":   func(r *Row) bool { return len(r.Competing) > 0 },
	}[flag], err
}

func byAuthor(login string) test {
	if login == "@me" {
		return func(r *Row) bool { return r.Mine }
	}
	login = strings.TrimPrefix(login, "@")
	return func(r *Row) bool {
		return strings.EqualFold(r.Author, login) || strings.EqualFold(strings.TrimSuffix(r.Author, "[bot]"), login)
	}
}

func byLabel(name string) test {
	return func(r *Row) bool {
		return slices.ContainsFunc(r.Labels, func(label string) bool { return strings.EqualFold(label, name) })
	}
}

func byRepo(name string) test {
	return func(r *Row) bool {
		owner, bare, _ := strings.Cut(r.Repo, "/")
		return strings.EqualFold(r.Repo, name) || strings.EqualFold(bare, name) || strings.EqualFold(owner, name)
	}
}

// byPath reads a value with wildcards as a .gitignore pattern, and any other as
// the start of a path, of a folder's name or of a file's. A leading "/" means the root.
func byPath(pattern string) test {
	start, anchored := strings.CutPrefix(pattern, "/")
	inner := "/" + start
	match := func(path string) bool {
		return strings.HasPrefix(path, start) || !anchored && strings.Contains(path, inner)
	}
	if strings.ContainsAny(pattern, "*?") {
		match = remember(glob.New([]string{pattern}).Match)
	}
	return func(r *Row) bool {
		return slices.ContainsFunc(r.Paths, func(path string) bool { return match(strings.ToLower(path)) })
	}
}

// freeText looks in the title, the author and the labels, and at the start of the number.
func freeText(text string) test {
	digits := strings.TrimPrefix(text, "#")
	isNumber := digits != "" && strings.Trim(digits, "0123456789") == ""
	has := func(s string) bool { return strings.Contains(strings.ToLower(s), text) }
	return func(r *Row) bool {
		return has(r.Title) || has(r.Author) || slices.ContainsFunc(r.Labels, has) ||
			isNumber && strings.HasPrefix(strconv.Itoa(r.Number), digits)
	}
}
