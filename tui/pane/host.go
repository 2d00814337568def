// Package pane is what the console's panes share: the contract between a pane
// and the root, background work, tasks, notices and dialogs.
//
// All state belongs to Bubble Tea's goroutine. Work that waits runs elsewhere
// and hands back a function, which the root calls between two frames.
package pane

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/term"
	"gh-prgenie/tui/keys"
	"gh-prgenie/tui/mdview"
	"gh-prgenie/tui/theme"
)

// Pane is a part of the screen.
type Pane interface {
	// Draw returns height lines. It never waits: what it lacks, it starts to load.
	Draw(width, height int) []string
	// Scopes names the bindings that apply now, the most particular first.
	Scopes() []keys.Scope
	// Hints lists the keys for the footer, the most useful first.
	Hints() []keys.Hint
	// Do performs an action and reports whether it was the pane's to perform.
	Do(keys.Action) bool
	Mouse(Mouse)
}

// Mouse is a click, or a turn of the wheel, relative to a pane's corner.
type Mouse struct {
	X, Y int
	// Wheel is 1 for down, -1 for up and 0 for a click.
	Wheel int
}

// From returns the event relative to a corner at x, y.
func (m Mouse) From(x, y int) Mouse { return Mouse{m.X - x, m.Y - y, m.Wheel} }

// Dialog takes every key while it is open.
type Dialog interface {
	// Over draws the dialog on the screen.
	Over(screen []string, width int) []string
	Key(tea.KeyMsg)
}

// Notice is a message for the footer. It stays until the next key.
type Notice struct {
	Text   string
	Failed bool
}

// Steps is the message that carries the results of background work.
type Steps []func()

// Step is the message for a function that must not wait in line with [Steps].
type Step func()

// Host serves the panes of one console.
type Host struct {
	Theme    *theme.Theme
	Keys     *keys.Map
	Markdown *mdview.Renderer
	Now      func() time.Time

	// Notice is the message on screen, if any.
	Notice Notice

	ctx     context.Context
	stop    context.CancelFunc
	working sync.RWMutex
	mailbox chan func()
	// saved is closed once the latest change is made.
	saved chan struct{}

	commands  []tea.Cmd
	dialogs   []Dialog
	tasks     []*Task
	rendering map[page]bool
	revisions map[engine.Topic]int
}

// NewHost returns a host whose background work ends with ctx.
func NewHost(ctx context.Context, th *theme.Theme, bindings *keys.Map, now func() time.Time) *Host {
	h := &Host{
		Theme: th, Keys: bindings, Markdown: mdview.New(th.Dark, th.Profile), Now: now,
		mailbox: make(chan func(), 256), rendering: map[page]bool{}, revisions: map[engine.Topic]int{},
	}
	h.saved = make(chan struct{})
	close(h.saved)
	h.ctx, h.stop = context.WithCancel(ctx)
	return h
}

// Close cancels background work and waits for it to end.
func (h *Host) Close() {
	h.stop()
	h.working.Lock()
	defer h.working.Unlock()
	<-h.saved
}

// Go runs work in the background, and then the function that it returns, if
// any, between two frames.
func (h *Host) Go(work func(context.Context) func()) {
	h.Command(func() tea.Msg {
		h.working.RLock()
		defer h.working.RUnlock()
		if h.ctx.Err() == nil {
			if then := work(h.ctx); then != nil {
				h.Post(then)
			}
		}
		return nil
	})
}

// Post has step called between two frames. It is for background work alone.
func (h *Host) Post(step func()) {
	select {
	case h.mailbox <- step:
	case <-h.ctx.Done():
	}
}

// Receive is the command that waits for [Steps]. Taking all that are ready
// makes a burst of them cost one frame.
func (h *Host) Receive() tea.Msg {
	select {
	case first := <-h.mailbox:
		steps := Steps{first}
		for range len(h.mailbox) {
			steps = append(steps, <-h.mailbox)
		}
		return steps
	case <-h.ctx.Done():
		return nil
	}
}

// Command queues a command for Bubble Tea.
func (h *Host) Command(cmd tea.Cmd) { h.commands = append(h.commands, cmd) }

// Commands hands over the queued commands.
func (h *Host) Commands() tea.Cmd {
	batch := tea.Batch(h.commands...)
	h.commands = nil
	return batch
}

// Changed makes each [Value] of a topic load again when it is next drawn.
func (h *Host) Changed(topic engine.Topic) { h.revisions[topic]++ }

// Retry does the same for each value without a topic that failed to load.
func (h *Host) Retry() { h.Changed("") }

// Say shows a notice.
func (h *Host) Say(text string) { h.Notice = Notice{Text: term.Line(text)} }

// Fail shows an error, if there is one.
func (h *Host) Fail(err error) {
	switch {
	case errors.Is(err, context.Canceled):
		h.Say("Cancelled.")
	case err != nil:
		h.Notice = Notice{Text: term.Line(err.Error()), Failed: true}
	}
}

// Open puts a dialog above any that are open.
func (h *Host) Open(d Dialog) { h.dialogs = append(h.dialogs, d) }

// Dismiss closes a dialog.
func (h *Host) Dismiss(d Dialog) {
	h.dialogs = slices.DeleteFunc(h.dialogs, func(open Dialog) bool { return open == d })
}

// Dialog returns the topmost dialog, or nil.
func (h *Host) Dialog() Dialog {
	if len(h.dialogs) == 0 {
		return nil
	}
	return h.dialogs[len(h.dialogs)-1]
}
