package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/queue"
)

// large is the demo with 3,000 open pull requests and a diff of 20,000 lines.
type large struct {
	stalled
	rows []queue.Row
	diff engine.Diff
}

func (l large) Queue(context.Context, ...forge.Repo) ([]queue.Row, error)  { return l.rows, nil }
func (l large) Diff(context.Context, forge.Ref, bool) (engine.Diff, error) { return l.diff, nil }

func openLarge(b *testing.B) *console {
	w := newWorld(b)
	sample, err := w.app.Queue(b.Context(), w.forge.Repo())
	if err != nil {
		b.Fatal(err)
	}
	l := large{stalled: stalled{w.app}, rows: make([]queue.Row, 3000)}
	for i := range l.rows {
		l.rows[i] = sample[i%len(sample)]
		l.rows[i].URL += fmt.Sprint("?", i)
	}
	patches := make([]forge.Patch, 40)
	for i := range patches {
		patches[i].Path = fmt.Sprintf("pkg/file%d.go", i)
		patches[i].Text = "@@ -0,0 +1,500 @@\n" + strings.Repeat("+\tif err := check(ctx, \"name\", 42); err != nil { return err } // why\n", 500)
	}
	l.diff.Files = diff.Parse(patches)
	return open(b, l, w.options()).resize(220, 60).see("All 3000")
}

// measure times each key from its arrival to its finished frame.
func measure(b *testing.B, c *console, keys ...string) {
	var times []time.Duration
	for b.Loop() {
		start := time.Now()
		c.press(keys[len(times)%len(keys)])
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)/2].Microseconds())/1000, "p50-ms")
	b.ReportMetric(float64(times[len(times)*99/100].Microseconds())/1000, "p99-ms")
}

func BenchmarkKeyToFrameIn3000Rows(b *testing.B) {
	measure(b, openLarge(b).press("h"), slices.Concat(slices.Repeat([]string{"j"}, 2999), []string{"g"})...)
}

func BenchmarkKeyToFrameWhileFiltering(b *testing.B) {
	measure(b, openLarge(b).press("h/"), append(strings.Split("the path:widgets/ -trust:new", ""), "ctrl+u")...)
}

func BenchmarkKeyToFrameIn20000LineDiff(b *testing.B) {
	c := openLarge(b).press("]]", "enter").see("file 1 of 40")
	measure(b, c, slices.Concat(slices.Repeat([]string{"j"}, 70), []string{"}"})...)
}
