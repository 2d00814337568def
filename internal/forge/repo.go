// Package forge holds what PRGenie knows of a code host in terms that name
// none: the facts it reads, the few writes it makes, and the ways both fail.
// Each subpackage implements [Reader] and [Writer] for one kind of host.
package forge

import (
	"fmt"
	"strings"
	"time"
)

// Repo names a repository on a host.
type Repo struct {
	// Host is a host name, with a port where the forge has one.
	Host  string `json:"host"`
	Owner string `json:"owner"`
	Name  string `json:"name"`
}

// String returns "owner/name".
func (r Repo) String() string { return r.Owner + "/" + r.Name }

// Key identifies the repository in a store. Forges ignore case in names, so it
// does too, and it ends in a separator, so no key is a prefix of another.
func (r Repo) Key() string { return strings.ToLower(r.Host + "/" + r.String() + "/") }

// Item returns the reference to one of the repository's pull requests or issues.
func (r Repo) Item(number int) Ref { return Ref{Repo: r, Number: number} }

// Ref names a pull request or an issue. The two share one sequence of numbers.
type Ref struct {
	Repo   Repo `json:"repo"`
	Number int  `json:"number"`
}

// String returns "owner/name#number".
func (r Ref) String() string { return fmt.Sprintf("%s#%d", r.Repo, r.Number) }

// Key identifies the item in a store. It starts with the repository's key and
// sorts by number.
func (r Ref) Key() string { return fmt.Sprintf("%s%09d/", r.Repo.Key(), r.Number) }

// Overview is what changes slowly about a repository and the signed-in user's
// place in it.
type Overview struct {
	URL           string `json:"url"`
	DefaultBranch string `json:"default_branch"`
	// Head is the default branch's commit, where a forge gives it at no extra cost.
	Head string `json:"head,omitempty"`
	// Languages lists the most used first.
	Languages []string `json:"languages"`
	// Viewer is the login that posts appear under: a person's or an App's.
	Viewer string `json:"viewer"`
	// CanWrite reports whether the viewer has write permission or more.
	CanWrite bool `json:"can_write"`
	// Teams are the viewer's teams, as "org/team", where the token may see them.
	Teams []string `json:"teams"`
	// Writers have write permission or more. It is nil where the token may not
	// list collaborators.
	Writers []string `json:"writers"`
}

// Capabilities declares what a forge can do. Code above the forges adapts to
// these and never asks which forge it has.
type Capabilities struct {
	// Ranges: an inline comment can span several lines.
	Ranges bool
	// Suggestions: a suggestion block can be committed from the web page.
	Suggestions bool
	// CheckRuns: a check is a Check Run with a summary, not a one-line status.
	CheckRuns bool
	// Replies: a review thread can be answered in place.
	Replies bool
	// GH: the gh program can act on this forge's pull requests.
	GH bool
	// OwnersRegexps: the patterns in CODEOWNERS are regular expressions, not globs.
	OwnersRegexps bool
	// ConfigDirs are the folders that may hold prgenie.yml and CODEOWNERS, the
	// first to win first, such as ".github".
	ConfigDirs []string
	// WriteLag is how long the forge may go on with a write whose sender is gone.
	WriteLag time.Duration
}
