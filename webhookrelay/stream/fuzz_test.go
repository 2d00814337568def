package stream_test

import (
	"strings"
	"testing"

	"gh-prgenie/webhookrelay/stream"
)

func FuzzRead(f *testing.F) {
	f.Add("id: a-1\r\ndata: {\"kind\":\"changed\",\"cursor\":\"a-1\"}\r\n\r\n: alive\n\ndata: {")
	f.Fuzz(func(t *testing.T, text string) {
		events := 0
		err := stream.Read(strings.NewReader(text), func(stream.Event) { events++ })
		if want := strings.Count("\n"+text, "\ndata:"); events > want || err == nil && events != want {
			t.Errorf("%q gave %d events, %v", text, events, err)
		}
	})
}
