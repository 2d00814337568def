//go:build bench && linux

package bench

import (
	"fmt"
	"strconv"
	"testing"
)

func BenchmarkRequests(b *testing.B) {
	w := newWorld(b, usual)
	table := newTargets(b, fmt.Sprintf("GitHub requests, %d pull requests and %d issues", w.Open.Pulls, w.Open.Issues))
	sync := func() { w.sync() }
	table.AtMost("cold sync", float64(w.Requests(sync)), 60, "")
	table.AtMost("sync with nothing changed", float64(w.Requests(sync)), 3, "")

	review := func(files int) func() {
		number := w.openPull("Add helpers", files, 20)
		w.sync()
		return func() { w.prgenie.Run("review", w.Repo, strconv.Itoa(number), "--yes") }
	}
	review(1)() // The first review also learns the persona and the repository's rules.
	for _, files := range []int{2, 29, 100} {
		table.AtMost(fmt.Sprintf("warm review of %d files, posted", files), float64(w.Requests(review(files))), 8, "")
	}
}
