package webhookrelay

import (
	"cmp"
	"net/http"
	"time"

	"gh-prgenie/webhookrelay/stream"
)

const eventStream = "text/event-stream"

// openStream starts an answer of server-sent events, and returns the function that sends one.
func openStream(w http.ResponseWriter) (send func(id string, value any) error) {
	setType(w, eventStream)
	w.Header().Set("X-Accel-Buffering", "no")
	control := http.NewResponseController(w)
	return func(id string, value any) error {
		// A client that stops reading is dropped. A writer without deadlines cannot block.
		_ = control.SetWriteDeadline(time.Now().Add(requestTime))
		defer func() { _ = control.SetWriteDeadline(time.Time{}) }()
		if err := stream.Write(w, id, value); err != nil {
			return err
		}
		return control.Flush()
	}
}

// follow streams the events after the client's cursor, until either side stops.
func (r *Relay) follow(w http.ResponseWriter, req *http.Request) {
	cursor := cmp.Or(req.Header.Get("Last-Event-ID"), req.URL.Query().Get("cursor"))
	if cursor == "" {
		_, cursor, _ = r.events.After("")
	}
	send := openStream(w)
	heartbeat := time.NewTicker(stream.Heartbeat)
	defer heartbeat.Stop()
	for beat := true; ; {
		if beat && send("", stream.Event{Kind: stream.Serving, Cursor: cursor, Repos: r.roster.repos()}) != nil {
			return
		}
		events, next, more := r.events.After(cursor)
		for _, event := range events {
			if send(event.Cursor, event) != nil {
				return
			}
		}
		cursor = next
		select {
		case <-req.Context().Done():
			return
		case <-r.stopping:
			return
		case <-more:
			beat = false
		case <-heartbeat.C:
			beat = true
		}
	}
}
