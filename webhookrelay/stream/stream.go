// Package stream carries a relay's events to its clients, as server-sent events.
//
// An event is only a hint to ask again. So the relay keeps just the latest, in
// memory, and tells a client that has missed some to ask about everything.
package stream

import (
	"bufio"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
	"time"

	"gh-prgenie/internal/forge"
)

const (
	// Heartbeat is the longest that a healthy stream is silent.
	Heartbeat = 20 * time.Second
	// kept is how many events a client can be behind and still resume.
	kept = 4096
	// maxLine bounds an event, of which a list of repositories is the largest.
	maxLine = 4 << 20
)

// Kind says what an event announces.
type Kind string

// The kinds of event.
const (
	// Serving lists the repositories. It opens every stream, and is its heartbeat.
	Serving Kind = "serving"
	// Changed is a change on the forge.
	Changed Kind = "changed"
	// Drafts is a change in the relay's drafts or its log.
	Drafts Kind = "drafts"
	// Reset says that events were missed.
	Reset Kind = "reset"
)

// Event is one message of the stream.
type Event struct {
	Kind Kind `json:"kind"`
	// Cursor resumes the stream after this event.
	Cursor string `json:"cursor"`
	// Ref has no number for a whole repository.
	Ref   forge.Ref    `json:"ref,omitzero"`
	Repos []forge.Repo `json:"repos,omitempty"`
}

// Log holds the latest events. It is safe for concurrent use.
type Log struct {
	// epoch tells this log's cursors from those given out before a restart.
	epoch string

	mu    sync.Mutex
	ring  [kept]Event
	count int
	grown chan struct{}
}

// NewLog returns an empty log.
func NewLog() *Log { return &Log{epoch: rand.Text()[:8], grown: make(chan struct{})} }

// Publish adds an event. It never waits for a reader.
func (l *Log) Publish(kind Kind, ref forge.Ref) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.ring[l.count%kept] = Event{Kind: kind, Ref: ref, Cursor: l.cursor(l.count + 1)}
	l.count++
	close(l.grown)
	l.grown = make(chan struct{})
}

// After returns the events after a cursor, the cursor after those, and a channel
// that is closed when there are more. The empty cursor stands for now.
func (l *Log) After(cursor string) (events []Event, next string, more <-chan struct{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	next = l.cursor(l.count)
	if cursor == "" {
		return nil, next, l.grown
	}
	epoch, number, _ := strings.Cut(cursor, "-")
	from, err := strconv.Atoi(number)
	if err != nil || epoch != l.epoch || from > l.count || from < max(0, l.count-kept) {
		return []Event{{Kind: Reset, Cursor: next}}, next, l.grown
	}
	for i := from; i < l.count; i++ {
		events = append(events, l.ring[i%kept])
	}
	return events, next, l.grown
}

func (l *Log) cursor(count int) string { return l.epoch + "-" + strconv.Itoa(count) }

// Write sends a value as one server-sent event, with an ID unless that is empty.
func Write(w io.Writer, id string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if id != "" {
		id = "id: " + id + "\n"
	}
	_, err = fmt.Fprintf(w, "%sdata: %s\n\n", id, data)
	return err
}

// Read passes each event of a stream to yield, until the stream ends.
func Read(r io.Reader, yield func(Event)) error {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxLine)
	for lines.Scan() {
		if data, found := strings.CutPrefix(lines.Text(), "data:"); found {
			var event Event
			if err := json.Unmarshal([]byte(data), &event); err != nil {
				return fmt.Errorf("read an event: %w", err)
			}
			yield(event)
		}
	}
	return lines.Err()
}
