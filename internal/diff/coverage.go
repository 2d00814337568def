package diff

import (
	"fmt"
	"slices"
	"strings"

	"gh-prgenie/internal/markdown"
)

// Coverage says how much of a diff a model was given.
type Coverage struct {
	Files int `json:"files"`
	// FilesRead counts the files whose every changed line was sent.
	FilesRead int `json:"files_read"`
	// Skipped lists the other files.
	Skipped []Skip `json:"skipped"`
	// Unlisted counts the files that the forge did not even name.
	Unlisted int `json:"unlisted,omitempty"`
}

// Skip is a file that was left out, whole or in part.
type Skip struct {
	Path   string `json:"path"`
	Reason Reason `json:"reason"`
}

// Reason says why a file was left out, in words for people.
type Reason string

// The reasons for leaving a file out.
const (
	Ignored     Reason = "ignored by the settings"
	Binary      Reason = "binary"
	LockFile    Reason = "lock file"
	Vendored    Reason = "vendored"
	Generated   Reason = "generated"
	DeletedFile Reason = "deleted"
	Withheld    Reason = "too large for the forge to send"
	Damaged     Reason = "unreadable patch"
	Clipped     Reason = "very long lines clipped"
	NoDeletions Reason = "over budget, deletions left out"
	PartlyRead  Reason = "over budget, read in part"
	OverBudget  Reason = "over budget"
)

// Complete reports whether all that was worth reading was read.
func (c Coverage) Complete() bool {
	return c.Unlisted == 0 && !slices.ContainsFunc(c.Skipped, func(s Skip) bool {
		return !slices.Contains([]Reason{Ignored, Binary, LockFile, Vendored, Generated, DeletedFile}, s.Reason)
	})
}

// namedPerReason bounds the names in a post, where 3,000 would drown the rest.
const namedPerReason = 5

// Markdown returns one line for a post.
func (c Coverage) Markdown() string {
	switch {
	case c.Files == 1 && c.FilesRead == 1:
		return "PRGenie read the one changed file."
	case c.FilesRead == c.Files:
		return fmt.Sprintf("PRGenie read all %d changed files.", c.Files)
	}
	var reasons []Reason
	paths := map[Reason][]string{}
	for _, s := range c.Skipped {
		if paths[s.Reason] == nil {
			reasons = append(reasons, s.Reason)
		}
		paths[s.Reason] = append(paths[s.Reason], markdown.Code(s.Path))
	}
	var groups []string
	for _, reason := range reasons {
		names := strings.Join(paths[reason][:min(len(paths[reason]), namedPerReason)], ", ")
		if more := len(paths[reason]) - namedPerReason; more > 0 {
			names += fmt.Sprintf(" and %d more", more)
		}
		groups = append(groups, fmt.Sprintf("%s (%s)", names, reason))
	}
	if c.Unlisted > 0 {
		groups = append(groups, fmt.Sprintf("%d that the forge does not list", c.Unlisted))
	}
	return fmt.Sprintf("PRGenie read %d of %d changed files in full. Left out: %s.", c.FilesRead, c.Files, strings.Join(groups, "; "))
}

// Caveat returns a paragraph to end a post with, and nothing if the reading was [Coverage.Complete].
func (c Coverage) Caveat() string {
	if c.Complete() {
		return ""
	}
	return "\n\n" + c.Markdown()
}
