//go:build bench && linux

package bench

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"gh-prgenie/bench/harness"
)

// ghFields are what gh needs to tell whose turn it is and whether CI passes.
const ghFields = "number,title,author,labels,reviewDecision,latestReviews,statusCheckRollup"

func BenchmarkQueue(b *testing.B) {
	w := newWorld(b, large, "--latency", "100")
	w.sync()
	list := func(program harness.Program, args ...string) func() time.Duration {
		return func() time.Duration {
			usage := program.Run(args...)
			var rows []json.RawMessage
			harness.Check(b, json.Unmarshal(usage.Stdout, &rows))
			if len(rows) != w.Open.Pulls {
				b.Fatalf("%v listed %d of %d pull requests", args, len(rows), w.Open.Pulls)
			}
			return usage.Wall
		}
	}
	theirs := harness.Median(3, list(w.Program("gh"), "pr", "list", "--limit", "3000", "--json", ghFields))
	ours := harness.Median(9, list(w.prgenie, "queue", w.Repo, "--offline", "--json"))

	table := newTargets(b, fmt.Sprintf("listing %d pull requests, 100 ms from GitHub", w.Open.Pulls))
	table.Row("gh pr list", harness.Number(theirs)+" ms", "")
	table.Row("queue --offline --json", harness.Number(ours)+" ms", "")
	table.Row("times faster", harness.Number(theirs/ours), harness.Verdict(theirs/ours >= 20, "≥ 20"))
}
