//go:build bench && linux

package bench

import (
	"fmt"
	"strconv"
	"testing"

	"gh-prgenie/bench/harness"
)

// The stand-in's scales: about 300 open pull requests, and about 3,000.
const (
	usual = 4
	large = 40
)

// world is a stand-in, and PRGenie with a store of its own.
type world struct {
	*harness.StandIn
	prgenie harness.Program
}

func newWorld(b *testing.B, scale int, flags ...string) world {
	s := harness.Start(b, append([]string{"--scale", strconv.Itoa(scale)}, flags...)...)
	return world{s, s.PRGenie()}
}

// cold returns the world with an empty store.
func (w world) cold() world { return world{w.StandIn, w.PRGenie()} }

func (w world) sync() harness.Usage { return w.prgenie.Run("sync", w.Repo) }

// mutation is something that another person does to the repository.
type mutation struct {
	Op       string             `json:"op"`
	Number   int                `json:"number,omitempty"`
	Title    string             `json:"title,omitempty"`
	Body     string             `json:"body,omitempty"`
	Files    map[string]newFile `json:"files,omitempty"`
	SameRepo bool               `json:"same_repo,omitempty"`
}

type newFile struct {
	Lines int `json:"lines"`
}

// openPull opens a pull request that adds files of so many lines each, and returns its number.
func (w world) openPull(title string, files, lines int) int {
	pull := mutation{Op: "open_pr", Title: title, Files: map[string]newFile{}, SameRepo: true}
	for i := range files {
		pull.Files[fmt.Sprintf("src/added_%d.c", i)] = newFile{lines}
	}
	return w.mutate(pull)
}

// mutate returns the number of the item that the mutation concerns.
func (w world) mutate(m mutation) int {
	var item struct{ Number int }
	w.Control("mutate", m, &item)
	return item.Number
}

func (w world) comment(number int) {
	w.mutate(mutation{Op: "comment", Number: number, Body: "Any news?"})
}

// newTargets starts a table of figures and their targets.
func newTargets(b *testing.B, subject string) *harness.Table {
	return harness.NewTable(b, subject, "figure", "target")
}
