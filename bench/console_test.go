//go:build bench && linux

package bench

import (
	"fmt"
	"net"
	"regexp"
	"strings"
	"testing"
	"time"

	"gh-prgenie/bench/harness"
)

const (
	// presses is how many keys lie behind each percentile.
	presses   = 300
	pageDown  = "\x1b[6~"
	backspace = "\x7f"
	enter     = "\r"
)

// What the benchmarks look for on the screen.
var (
	selectedRow = regexp.MustCompile(`▸\D*\d+`)
	filterLine  = regexp.MustCompile(`/ e\w*`)
	synced      = regexp.MustCompile(`synced \S+`)
	diffOpen    = regexp.MustCompile(`file \d+ of \d+`)
)

// consoleViews are the views after the first, with what shows that each has its data.
var consoleViews = []struct {
	name, key string
	shown     *regexp.Regexp
}{
	{"Issues", "2", regexp.MustCompile(`priority \d`)},
	{"Drafts", "3", regexp.MustCompile(`No draft waits|▸.*(triage|review)`)},
	{"Persona", "4", regexp.MustCompile(`Learned from`)},
	{"Activity", "5", regexp.MustCompile(`Posts [1-9]`)},
}

func BenchmarkColdStart(b *testing.B) {
	w := newWorld(b, usual, "--latency", "100")
	table := newTargets(b, fmt.Sprintf("cold console, %d pull requests, 100 ms from GitHub", w.Open.Pulls))
	table.AtMost("first rows", harness.Median(3, func() time.Duration { return w.cold().firstRows() }), 1000, " ms")
}

func BenchmarkConsole(b *testing.B) {
	w := newWorld(b, large)
	huge := w.openPull("Import the xylophone tables", 20, 1000)
	w.sync()
	table := newTargets(b, fmt.Sprintf("warm console, %d pull requests and %d issues", w.Open.Pulls, w.Open.Issues))
	keys := func(what string, press func(i int) time.Duration) {
		table.AtMost("key to frame, p99: "+what, harness.Percentile(99, presses, press), 16, " ms")
	}

	offline := w
	offline.prgenie = w.prgenie.With("HTTP_PROXY=" + silentServer(b))
	table.AtMost("first frame, while GitHub never answers", harness.Median(5, offline.firstRows), 150, " ms")

	c := w.console()
	c.Shows(synced)
	time.Sleep(5 * time.Second) // Clustering and the first triages follow the sync.
	table.AtMost("idle CPU", c.CPU(10*time.Second), 1, "%")

	keys("moving", func(int) time.Duration { return c.Changes("j", selectedRow) })
	keys("moving while syncing", func(i int) time.Duration {
		if i%20 == 0 {
			w.comment(huge)
			c.Press("r")
		}
		return c.Changes("k", selectedRow)
	})

	c.Press("/").Changes("e", filterLine)
	const word = "cmult"
	typing := strings.Split(word+strings.Repeat(backspace, len(word)), "")
	keys("filtering", func(i int) time.Duration { return c.Changes(typing[i%len(typing)], filterLine) })

	c.Press(backspace + "xylophone").Press(enter).Shows(regexp.MustCompile(fmt.Sprintf(`▸\D*%d`, huge)))
	c.Press("]").Press("]").Press(enter).Shows(diffOpen)
	keys("paging through a 20,000-line diff", func(int) time.Duration { return c.Changes(pageDown, selectedRow) })
	table.AtMost("peak memory", c.PeakMB(), 150, " MB")
}

// console opens the console and waits for its rows.
func (w world) console() *harness.Console {
	c := w.prgenie.Open("-R", w.Repo)
	c.Shows(selectedRow)
	return c
}

// firstRows returns the time from starting the console to a row on its screen.
func (w world) firstRows() time.Duration {
	c := w.prgenie.Open("-R", w.Repo)
	defer c.Close()
	return c.Shows(selectedRow)
}

// silentServer returns the address of a port that takes connections and never answers.
func silentServer(b *testing.B) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	harness.Check(b, err)
	b.Cleanup(func() { listener.Close() })
	return "http://" + listener.Addr().String()
}
