package describe

import (
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"gh-prgenie/internal/forge/sample"
)

func TestMermaid(t *testing.T) {
	got := mermaid([]Edge{{"retry()", `end "x"`, "calls"}, {"Retry()", "log", ""}, {"log", "log", "loop"}, {"", "log", ""}, {"retry()", "log", ""}})
	want := `flowchart LR
  n0["retry#40;#41;"]
  n1["end #34;x#34;"]
  n2["log"]
  n0 -->|"calls"| n1
  n0 --> n2`
	if d := cmp.Diff(want, got); d != "" {
		t.Error(d)
	}
}

func TestAnyWordsStayWithinTheGrammar(t *testing.T) {
	const text = `"(?:[\pL\pN ,/]|#\d+;)+"`
	grammar := regexp.MustCompile(`^(?:flowchart (?:LR|TD)(?:\n  n\d+\[` + text + `\])+(?:\n  n\d+ -->(?:\|` + text + `\|)? n\d+)+)?$`)
	sample.Check(t, func(t *rapid.T) {
		if chart := mermaid(rapid.SliceOf(rapid.Make[Edge]()).Draw(t, "edges")); !grammar.MatchString(chart) {
			t.Fatalf("outside the grammar:\n%s", chart)
		}
	})
}
