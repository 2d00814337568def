package diff

import (
	"regexp"
	"strings"
	"sync"
)

var (
	// fileHeader matches what stands above a file's hunks, in git's form or the plain one.
	fileHeader = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^diff --git .*\n(?:(?:[a-z]+ (?:file mode|mode|index|from|to)|index) .*\n)*(?:--- .*\n\+\+\+ .*\n)?|^--- .*\n\+\+\+ .*\n@@ -`)
	})
	trailingSpace = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` +\n`) })
)

// tidyHeaders gives file headers the form that the parser expects. Git ends a
// name that really has a trailing space with a tab, so that one is kept.
func tidyHeaders(text string) string {
	return fileHeader().ReplaceAllStringFunc(text, func(header string) string {
		return withPrefixes(trailingSpace().ReplaceAllString(header, "\n"))
	})
}

// withPrefixes puts back the a/ and b/ that `git diff --no-prefix` leaves out,
// in whose place the parser would remove the first folder.
func withPrefixes(header string) string {
	lines := strings.Split(header, "\n")
	names, isGit := strings.CutPrefix(lines[0], "diff --git ")
	from := names[:max(len(names)-1, 0)/2]
	to := from
	for _, line := range lines {
		if words := strings.SplitN(line, " ", 3); len(words) == 3 && words[1] == "from" {
			from = words[2]
		} else if len(words) == 3 && words[1] == "to" {
			to = words[2]
		}
	}
	if !isGit || names != from+" "+to {
		return header
	}
	lines[0] = "diff --git " + prefixed("a/", from) + " " + prefixed("b/", to)
	for i, line := range lines {
		if name, found := strings.CutPrefix(line, "--- "); found {
			lines[i] = "--- " + prefixed("a/", name)
		} else if name, found := strings.CutPrefix(line, "+++ "); found {
			lines[i] = "+++ " + prefixed("b/", name)
		}
	}
	return strings.Join(lines, "\n")
}

func prefixed(prefix, name string) string {
	if name == "/dev/null" {
		return name
	}
	if rest, quoted := strings.CutPrefix(name, `"`); quoted {
		return `"` + prefix + rest
	}
	return prefix + name
}
