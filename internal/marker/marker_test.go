package marker_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"gh-prgenie/internal/forge/sample"
	"gh-prgenie/internal/marker"
)

func TestMarkerCountsOnlyAtTheStart(t *testing.T) {
	want := marker.Marker{Key: "review", Head: "abc123", Findings: []string{"f1", "f2"}}
	body := want.String() + "\r\n\r\ntext"
	got, _ := marker.Parse(body)
	if diff := cmp.Diff(want, got); diff != "" || !marker.Has(body) || marker.Strip(body) != "text" {
		t.Errorf("%q does not read back:\n%s", body, diff)
	}
	for _, other := range []string{"", "> " + body, "see\n" + body, "<!-- prgenie: -->", fill("", false)} {
		if _, parsed := marker.Parse(other); parsed || marker.Has(other) || marker.Strip(other) != other {
			t.Errorf("%q counts as marked", other)
		}
	}
}

func sections(summary string) []marker.Section {
	return []marker.Section{{Name: marker.Type, Text: "TYPE"}, {Name: marker.Summary, Heading: "About", Text: summary}}
}

func fill(body string, slotsOnly bool) string {
	return marker.Fill(body, sections("SUMMARY"), slotsOnly, "AI")
}

// visible returns the words of a description without its generated markers.
func visible(body string) string {
	return strings.Join(strings.Fields(regexp.MustCompile(`<!-- prgenie-.*? -->`).ReplaceAllString(body, "")), " ")
}

func TestFill(t *testing.T) {
	tests := []struct {
		name, body string
		slotsOnly  bool
		want       string
	}{
		{"empty", "", false, "TYPE ### About SUMMARY AI"},
		{"appended", "Mine.", false, "Mine. TYPE ### About SUMMARY AI"},
		{"slots", "a pr_agent:summary b prgenie:type c", false, "a SUMMARY b TYPE c AI"},
		{"one slot", "pr_agent:summary end", false, "SUMMARY end TYPE AI"},
		{"marker mode", "pr_agent:summary end", true, "SUMMARY end AI"},
		{"marker mode without a slot", "Mine.", true, "Mine."},
		{"slot without a section", "pr_agent:diagram", true, "pr_agent:diagram"},
		{"slots that do not count", "`pr_agent:type` <!-- prgenie:summary -->", true, "`pr_agent:type` <!-- prgenie:summary -->"},
		{"open fence", "```\ncode", false, "TYPE ### About SUMMARY AI ``` code"},
		{"open details", "<details>mine", false, "TYPE ### About SUMMARY AI <details>mine"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got := fill(tt.body, tt.slotsOnly)
			if visible(got) != tt.want || marker.AuthorText(got) != tt.body {
				t.Errorf("got %q, want it to show %q", got, tt.want)
			}
		})
	}
}

func TestRefillKeepsWhatPeopleWrote(t *testing.T) {
	filled := fill("Mine.", false)
	for name, tt := range map[string]struct{ body, want string }{
		"refreshed":       {filled, "Mine. TYPE ### About NEW AI"},
		"saved with CRLF": {strings.ReplaceAll(filled, "\n", "\r\n"), "Mine. TYPE ### About NEW AI"},
		"added below":     {filled + "\nMore.", "Mine. More. TYPE ### About NEW AI"},
		"edited inside":   {strings.Replace(filled, "SUMMARY", "better", 1), "Mine. ### About better TYPE AI"},
		"end deleted":     {strings.Replace(filled, "TYPE\n\n<!-- prgenie-end", "kept <!-- prgenie-", 1), "Mine. kept TYPE ### About NEW AI"},
	} {
		if got := visible(marker.Fill(tt.body, sections("NEW"), false, "AI")); got != tt.want {
			t.Errorf("%s: got %q, want %q", name, got, tt.want)
		}
	}
}

func TestSlotsOutliveFilling(t *testing.T) {
	got := marker.Slots(fill("pr_agent:summary prgenie:diagram pr_agent:summary pr_agent:types", true))
	if diff := cmp.Diff([]string{marker.Summary, marker.Diagram}, got); diff != "" {
		t.Error(diff)
	}
}

func checkLossless(t interface{ Fatalf(string, ...any) }, body, summary string) {
	once := marker.Fill(body, sections(summary), false, "AI")
	if got := marker.AuthorText(once); got != body {
		t.Fatalf("the author's text is %q, want %q", got, body)
	}
	if got, want := fill(once, false), fill(body, false); got != want {
		t.Fatalf("refilled as %q, want %q", got, want)
	}
}

func TestFillLosesNothing(t *testing.T) {
	text := rapid.Map(rapid.SliceOf(rapid.SampledFrom([]string{
		"word", " ", "\n", "\r\n", "```", "`", "<!--", "-->", "<details>", "pr_agent:type", "prgenie:summary", "<!-- prgenie-end:0 -->",
	})), func(pieces []string) string { return strings.Join(pieces, "") })
	sample.Check(t, func(t *rapid.T) { checkLossless(t, text.Draw(t, "body"), text.Draw(t, "summary")) })
}

func FuzzFill(f *testing.F) {
	f.Add("Why\r\n\r\npr_agent:summary\n```", "text")
	f.Fuzz(func(t *testing.T, body, summary string) {
		if strings.Contains(body, "prgenie-begin") {
			t.Skip("a region is not the author's text")
		}
		checkLossless(t, body, summary)
	})
}
