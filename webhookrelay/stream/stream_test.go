package stream_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"gh-prgenie/internal/forge"
	"gh-prgenie/webhookrelay/stream"
)

func TestACursorResumesOrResets(t *testing.T) {
	log := stream.NewLog()
	_, overrun, _ := log.After("")
	for range 5000 {
		log.Publish(stream.Drafts, forge.Ref{})
	}
	_, recent, _ := log.After("")
	log.Publish(stream.Changed, forge.Ref{Number: 7})
	_, now, _ := log.After("")
	_, otherRun, _ := stream.NewLog().After("")

	reset := []stream.Event{{Kind: stream.Reset, Cursor: now}}
	for cursor, want := range map[string][]stream.Event{
		recent: {{Kind: stream.Changed, Ref: forge.Ref{Number: 7}, Cursor: now}}, now: nil,
		overrun: reset, otherRun: reset, now + "0": reset, "nonsense": reset,
	} {
		got, _, _ := log.After(cursor)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("after %q: %s", cursor, diff)
		}
	}
}
