package review

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/markdown"
)

// join writes a finding for an editor: its words, then its suggested change in
// the block that forges use.
func join(body, suggestion string) string {
	if suggestion == "" {
		return body
	}
	return body + "\n\n" + strings.TrimSpace(markdown.Fenced("suggestion", suggestion)) + "\n"
}

// errDeletes is the answer to a block with no line in it, which a finding cannot hold.
var errDeletes = errors.New("the suggestion block is empty: remove the block, or to delete lines suggest that in the Diff tab")

// asSuggestion ends a blank last line, which would otherwise read as no line.
func asSuggestion(code string) string {
	if code == "" || strings.HasSuffix(code, "\n") {
		return code + "\n"
	}
	return code
}

// split undoes join. A block that still holds the original code suggests
// nothing. An empty one gives the body with errDeletes.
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
	switch suggestion = asSuggestion(strings.Join(code[:end], "\n")); {
	case end == 0:
		return body, "", errDeletes
	case suggestion == asSuggestion(original):
		return body, "", nil
	}
	return body, suggestion, nil
}

// deletion returns the suggestion that deletes an anchor's lines: it takes in a
// neighbouring line, and keeps only that.
func deletion(files []diff.File, a forge.Anchor) (forge.Anchor, string, error) {
	first := cmp.Or(a.StartLine, a.Line)
	for _, neighbour := range []int{first - 1, a.Line + 1} {
		wider := forge.Anchor{Path: a.Path, Side: a.Side, StartLine: min(first, neighbour), Line: max(a.Line, neighbour)}
		kept, found := diff.Quote(files, forge.Anchor{Path: a.Path, Side: a.Side, Line: neighbour})
		if found && neighbour > 0 && a.Side == forge.Right && diff.Valid(files, wider) {
			return wider, asSuggestion(kept), nil
		}
	}
	return a, "", errors.New("a suggestion cannot delete all the lines of a file: remove the block and say it in words")
}
