package inbox

import (
	"slices"
	"time"

	"gh-prgenie/internal/engine"
)

// longestHold bounds how long a stream of pushes can put a job off.
const longestHold = time.Minute

// Job is the work that waits for one item.
type Job struct {
	engine.Visit
	// Added is when the job was made, last taken up, or given a fresh start.
	Added time.Time `json:"added"`
	// Due is when it may next be tried.
	Due      time.Time `json:"due"`
	Attempts int       `json:"attempts"`
	// Error is why the last attempt failed.
	Error string `json:"error,omitempty"`
	// Failed reports that the job is tried no more, until something new is asked of its item.
	Failed bool `json:"failed"`
}

// with returns the job with one more visit, which can wait for settle.
func (j Job) with(visit engine.Visit, now time.Time, settle time.Duration) Job {
	if j.Added.IsZero() || j.Error != "" {
		j = Job{Visit: j.Visit, Added: now}
	}
	j.Visit = j.With(visit)
	switch {
	case len(j.Comments) > 0: // somebody is waiting
		j.Due = now
	case now.Sub(j.Added) < longestHold && j.Due.Before(now.Add(settle)):
		j.Due = now.Add(settle)
	}
	return j
}

// asks reports whether the job, as it is, will do all that a visit asks for.
func (j Job) asks(visit engine.Visit) bool {
	both := j.With(visit)
	return j.Error == "" && both.Opened == j.Opened && both.Pushed == j.Pushed && both.Stamp == j.Stamp && slices.Equal(both.Comments, j.Comments)
}
