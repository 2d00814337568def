package pane

import (
	"context"
	"slices"
)

// Task is slow work that the person started, can watch and can cancel.
type Task struct {
	Label string
	// Progress says how far the work is, such as "3 of 12".
	Progress string
	Cancel   context.CancelFunc
}

// Start runs work as a task, once the changes asked for so far are made, and
// then done between two frames.
func (h *Host) Start(label string, work func(ctx context.Context, progress func(string)) error, done func(error)) *Task {
	ctx, cancel := context.WithCancel(h.ctx)
	task := &Task{Label: label, Cancel: cancel}
	h.tasks = append(h.tasks, task)
	saved := h.saved
	h.Go(func(context.Context) func() {
		defer cancel()
		<-saved
		err := work(ctx, func(text string) { h.Post(func() { task.Progress = text }) })
		return func() {
			h.tasks = slices.DeleteFunc(h.tasks, func(t *Task) bool { return t == task })
			done(err)
		}
	})
	return task
}

// Tasks returns the running tasks, oldest first.
func (h *Host) Tasks() []*Task { return h.tasks }

// Save makes a quick change in the background, and then says done or shows the
// error. Changes are made in the order asked, and quitting does not cut them short.
func (h *Host) Save(done string, change func(context.Context) error) {
	h.SaveThen(change, func(err error) {
		if err == nil && done != "" {
			h.Say(done)
		}
		h.Fail(err)
	})
}

// SaveThen is [Host.Save] for a caller that handles the outcome itself.
func (h *Host) SaveThen(change func(context.Context) error, then func(error)) {
	previous, saved := h.saved, make(chan struct{})
	h.saved = saved
	go func() {
		<-previous
		err := change(context.WithoutCancel(h.ctx))
		close(saved)
		h.Post(func() { then(err) })
	}()
}
