//go:build bench && linux

package harness

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"
	"time"
)

// headingRows are the headings and the rule under them.
const headingRows = 2

// Table collects figures, and prints them as Markdown when the benchmark ends, if it has any.
type Table struct{ rows [][]string }

// NewTable starts a table with these column headings.
func NewTable(b *testing.B, headings ...string) *Table {
	t := &Table{rows: [][]string{headings, slices.Repeat([]string{"---"}, len(headings))}}
	b.ReportMetric(0, "ns/op") // The time of a whole scenario means nothing.
	b.Cleanup(func() {
		if len(t.rows) == headingRows {
			return
		}
		out := tabwriter.NewWriter(os.Stdout, 0, 0, 1, ' ', 0)
		fmt.Fprintln(out)
		for _, row := range t.rows {
			fmt.Fprintf(out, "| %s\t|\n", strings.Join(row, "\t| "))
		}
		fmt.Fprintln(out)
		Check(b, out.Flush())
	})
	return t
}

// Row adds a row.
func (t *Table) Row(cells ...string) { t.rows = append(t.rows, cells) }

// AtMost adds a figure beside the limit that it should stay within.
func (t *Table) AtMost(what string, figure, limit float64, unit string) {
	t.Row(what, Number(figure)+unit, Verdict(figure <= limit, "≤ "+Number(limit)+unit))
}

// Verdict returns a target, marked if it was missed. A miss fails nothing, since times depend on the machine.
func Verdict(met bool, target string) string {
	if met {
		return target
	}
	return target + " MISSED"
}

// Number writes a figure with no more digits than it can bear.
func Number(n float64) string {
	switch {
	case n >= 100, n == math.Trunc(n):
		return fmt.Sprintf("%.0f", n)
	case n >= 1:
		return fmt.Sprintf("%.1f", n)
	}
	return fmt.Sprintf("%.2f", n)
}

// Milliseconds converts a duration.
func Milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// Percentile measures n times, and returns the milliseconds that p percent of the samples stay within.
func Percentile(p, n int, measure func(i int) time.Duration) float64 {
	samples := make([]time.Duration, n)
	for i := range samples {
		samples[i] = measure(i)
	}
	slices.Sort(samples)
	return Milliseconds(samples[(p*n+99)/100-1])
}

// Median measures n times, and returns the middle sample in milliseconds.
func Median(n int, measure func() time.Duration) float64 {
	return Percentile(50, n, func(int) time.Duration { return measure() })
}
