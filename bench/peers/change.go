//go:build bench && linux

// Package peers measures PRGenie beside PR-Agent, on the same pull requests and by the same rules.
package peers

import (
	"iter"
	"regexp"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// line is an added or deleted line, without the space around its text.
type line struct{ path, sign, text string }

// change counts the changed lines of a pull request, or those of them that a model was shown.
type change map[line]int

// The lines of a diff in either program's prompts.
var (
	fileHeading = regexp.MustCompile(`^(?:=== |## File: ')([^\s']+)`)
	changedLine = regexp.MustCompile(`^(?:\d+ )?([+-])(.*)`)
)

func parseChange(patch string) (change, error) {
	files, _, err := gitdiff.Parse(strings.NewReader(patch))
	c := change{}
	for _, file := range files {
		path := file.NewName
		if file.IsDelete {
			path = file.OldName
		}
		for _, fragment := range file.TextFragments {
			for _, l := range fragment.Lines {
				if l.Op != gitdiff.OpContext {
					c[line{path, l.Op.String(), strings.TrimSpace(l.Line)}]++
				}
			}
		}
	}
	return c, err
}

// shownIn yields the lines of the change that a prompt has, each with its sign, under a heading that names its file.
func (c change) shownIn(prompt string) iter.Seq[line] {
	return func(yield func(line) bool) {
		path := ""
		for text := range strings.Lines(prompt) {
			if heading := fileHeading.FindStringSubmatch(text); heading != nil {
				path = heading[1]
			} else if match := changedLine.FindStringSubmatch(text); match != nil {
				if l := (line{path, match[1], strings.TrimSpace(match[2])}); c[l] > 0 && !yield(l) {
					return
				}
			}
		}
	}
}

// readIn returns the part of the change that the prompts show. No line counts more often than it was changed.
func (c change) readIn(prompts ...string) change {
	read := change{}
	for _, prompt := range prompts {
		for l := range c.shownIn(prompt) {
			read[l] = min(read[l]+1, c[l])
		}
	}
	return read
}

// lines returns how many lines there are.
func (c change) lines() (n int) {
	for _, count := range c {
		n += count
	}
	return n
}

// files returns how many lines there are in each file.
func (c change) files() map[string]int {
	files := map[string]int{}
	for l, count := range c {
		files[l.path] += count
	}
	return files
}
