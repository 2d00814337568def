// Package brief builds what every agent and tool tells a model about a pull
// request. The text is the same whatever the task, byte for byte, so that a
// server's prefix cache serves all calls but the first.
package brief

import (
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"fmt"
	"sync/atomic"

	"gh-prgenie/internal/config"
	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/llm"
)

//go:embed system.md
var system string

// MinWindow is the smallest window, in tokens, that a brief is sure to fit.
const MinWindow = 4096

// Facts is all that a model may learn of a change. Only Patches and Settings are needed.
type Facts struct {
	Pull      forge.Pull
	Commits   []forge.Commit
	Languages []string
	Patches   []forge.Patch
	// Incremental says that Patches is the result of [diff.Since].
	Incremental bool
	// Contents has the [Wanted] files at the head commit.
	Contents map[string]forge.File
	// Issues are those of [LinkedIssues] that exist, in its order. The first few are read.
	Issues    []forge.Issue
	Knowledge Knowledge
	Settings  config.Settings
	// Sensitive marks the paths that are read first and lose no deleted line.
	Sensitive func(path string) bool
}

// Brief is a change packed for one model. It is safe for concurrent use.
type Brief struct {
	Facts
	// Files is the parsed diff, which anchors are checked against.
	Files []diff.File

	window int
	// digest is of the first packing: repacking does not change the question.
	digest  []byte
	packing atomic.Pointer[packing]
}

type packing struct {
	parts    []Part
	coverage diff.Coverage
	// head is the text above the diff in every part, and budget the tokens below it.
	head   string
	budget int
	// halvings counts the times that a server found the parts too large.
	halvings int
}

// New packs the facts for a model whose window holds the given tokens.
func New(facts Facts, window int) *Brief {
	if facts.Sensitive == nil {
		facts.Sensitive = func(string) bool { return false }
	}
	facts.Issues = facts.Issues[:min(len(facts.Issues), maxIssues)]
	b := &Brief{Facts: facts, Files: diff.Parse(facts.Patches), window: max(window, MinWindow)}
	p := b.pack(0)
	b.packing.Store(p)
	sum := sha256.New()
	fmt.Fprintf(sum, "%q%v", system, p.coverage)
	for _, part := range p.parts {
		fmt.Fprintf(sum, "%d:%s", len(part.shared), part.shared)
	}
	b.digest = sum.Sum(nil)
	return b
}

// With returns a new brief of the same facts after a change to them.
func (b *Brief) With(change func(*Facts)) *Brief {
	facts := b.Facts
	change(&facts)
	return New(facts, b.window)
}

// Parts returns the parts of the brief. There is at least one.
func (b *Brief) Parts() []Part { return b.packing.Load().parts }

// Coverage says what the parts hold. Ask after the calls, which may repack them.
func (b *Brief) Coverage() diff.Coverage { return b.packing.Load().coverage }

// Hash identifies all that the answer to a task depends on, except the model.
func (b *Brief) Hash(task Task) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%x%q", b.digest, []string{task.Tool, task.Text, task.Data, task.Extra, b.language()}))
	return hex.EncodeToString(sum[:])
}

// answerRoom and taskRoom are set aside whatever the task: were they to vary,
// so would the parts.
func (b *Brief) answerRoom() int { return min(max(b.window/10, 1024), 4096) }
func (b *Brief) taskRoom() int   { return min(max(b.window/12, 900), 4096) }

func (b *Brief) pack(halvings int) *packing {
	room := (b.window - llm.Margin - b.answerRoom() - b.taskRoom() - llm.Tokens(system)) >> halvings
	head := b.Knowledge.text(b.Facts, room) + b.pullText(room) + b.issuesText(room/8)
	listRoom := min(room/12, 2*listLineTokens+listLineTokens*len(b.Files), 1500)
	context := b.Settings.Context
	budget := room - llm.Tokens(head) - listRoom - frameTokens
	packed := diff.Pack(b.Files, diff.Options{
		Budget:    budget,
		Parts:     max(b.Settings.Model.MaxCalls, 1),
		Tokens:    llm.Tokens,
		Ignored:   b.Settings.Ignore.FileMatcher(),
		Sensitive: b.Sensitive,
		Contents:  b.Contents,
		Widening:  diff.Widening{Before: context.LinesBefore, After: context.LinesAfter, Enclosing: context.Enclosing},
	})
	p := &packing{coverage: packed.Coverage, head: head + b.listText(packed, listRoom), budget: budget, halvings: halvings}
	if unlisted := b.Pull.ChangedFiles - len(b.Files); unlisted > 0 && !b.Incremental {
		p.coverage.Files, p.coverage.Unlisted = b.Pull.ChangedFiles, unlisted
	}
	if len(packed.Parts) == 0 {
		packed.Parts = []string{"(no file can be shown)"}
	}
	for i, text := range packed.Parts {
		part := Part{Index: i, Count: len(packed.Parts), brief: b}
		part.shared = p.head + fence(b.diffTitle(part), text)
		p.parts = append(p.parts, part)
	}
	return p
}

// maxWanted keeps the contents to one request. A larger change has no room for more context.
const maxWanted = 50

// Wanted returns the paths whose contents, at the head commit, would widen the diff.
func Wanted(patches []forge.Patch, settings config.Settings) []string {
	if c := settings.Context; c.LinesBefore == 0 && c.LinesAfter == 0 && !c.Enclosing {
		return nil
	}
	isIgnored := settings.Ignore.FileMatcher()
	var paths []string
	for _, p := range patches {
		edited := p.Text != "" && p.Status != forge.Added && p.Status != forge.Deleted
		if edited && diff.Unreviewable(p) == "" && !diff.IsProse(p.Path) && !isIgnored(p.Path) {
			paths = append(paths, p.Path)
		}
	}
	return paths[:min(len(paths), maxWanted)]
}
