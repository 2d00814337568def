package review

import (
	"errors"
	"slices"
	"strings"

	"gh-prgenie/internal/diff"
)

// join writes a finding for an editor: its words, then its suggested change in
// the block that forges use.
func join(body, suggestion string) string {
	if suggestion == "" {
		return body
	}
	return body + "\n\n" + strings.TrimSpace(diff.Block("suggestion", suggestion)) + "\n"
}

// split undoes join. A block that still holds the original code suggests nothing.
func split(text, original string) (body, suggestion string, err error) {
	lines := strings.Split(text, "\n")
	start := slices.IndexFunc(lines, func(line string) bool {
		return strings.HasPrefix(line, "```") && strings.TrimSpace(strings.TrimLeft(line, "`")) == "suggestion"
	})
	if start < 0 {
		return strings.TrimSpace(text), "", nil
	}
	fence, code := lines[start][:strings.LastIndex(lines[start], "`")+1], lines[start+1:]
	end := slices.IndexFunc(code, func(line string) bool { return strings.TrimSpace(line) == fence })
	if end < 0 {
		return "", "", errors.New("the suggestion block is not closed: end it with " + fence)
	}
	body = strings.TrimSpace(strings.Join(slices.Concat(lines[:start], code[end+1:]), "\n"))
	switch suggestion = strings.Join(code[:end], "\n"); suggestion {
	case original:
		return body, "", nil
	case "":
		return "", "", errors.New("the suggestion block is empty: to delete lines, select a neighbouring line too and keep it")
	}
	return body, suggestion, nil
}
