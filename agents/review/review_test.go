package review_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gh-prgenie/agents/brief"
	"gh-prgenie/agents/finding"
	"gh-prgenie/agents/review"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/llm"
	"gh-prgenie/internal/llm/llmtest"
)

type answer struct {
	Findings []finding.Claim `json:"findings"`
	Security []string        `json:"security"`
	Effort   int             `json:"effort"`
	Verdict  string          `json:"verdict"`
}

func facts() brief.Facts {
	return brief.Facts{Settings: config.Defaults(), Patches: []forge.Patch{{
		Path: "db.go",
		Text: "@@ -0,0 +1,5 @@\n+one()\n+two()\n+three()\n+four()\n+five()\n",
	}}}
}

func claim(quote string, severity finding.Severity, body string) finding.Claim {
	return finding.Claim{Path: "db.go", Quote: quote, Line: 99, Severity: severity, Body: body}
}

func scripted(scores any, claims ...finding.Claim) *llmtest.Model {
	a := answer{Findings: append([]finding.Claim{}, claims...), Effort: 2, Verdict: "REQUEST_CHANGES"}
	return llmtest.New().On("submit_review", a).On("submit_scores", scores)
}

func run(t *testing.T, model llm.Model, f brief.Facts, in review.Input) review.Result {
	t.Helper()
	r, err := review.Run(t.Context(), model, brief.New(f, 32768), in)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestFindingsAreAnchoredSiftedAndScored(t *testing.T) {
	model := scripted(`{"scores":[{"finding":1,"score":9},{"finding":2,"score":2,"reason":"Taste."},{"finding":3,"score":6}]}`,
		claim("two()", finding.Minor, "Rename it."), claim("one()", finding.Nit, "Said twice."), claim("one()", finding.Major, "Leaks."),
		claim("three()", finding.Minor, " "), claim("four()", finding.Minor, "This is stupid."), claim("elsewhere()", finding.Minor, "Breaks callers."),
		claim("five()", finding.Minor, "Old news."), claim("three()", finding.Nit, "Surplus."))
	f := facts()
	f.Settings.Review.MaxFindings = 2
	posted := finding.Place(brief.New(f, 32768).Files, claim("five()", finding.Nit, "In other words."))
	r := run(t, model, f, review.Input{Persona: "Terse.", Concerns: []string{"A leak?"}, Known: map[string]string{posted.ID: "already posted"}})

	got := []string{string(r.Verdict)}
	for _, f := range r.Findings {
		got = append(got, fmt.Sprint(f.Body, " ", f.Score, " ", f.Anchor))
	}
	for _, d := range r.Dropped {
		got = append(got, d.Body+" → "+d.Reason)
	}
	want := []string{
		"REQUEST_CHANGES", "Leaks. 9 &{db.go 1 0 RIGHT}", "Breaks callers. 6 <nil>",
		" → empty", "This is stupid. → harsh", "Old news. → already posted", "Said twice. → duplicate",
		"Rename it. → weak: scored 2 of 10. Taste.", "Surplus. → over the limit of 2",
	}
	if d := cmp.Diff(want, got); d != "" {
		t.Error(d)
	}
	calls := model.Requests()
	if len(calls) != 2 || calls[0].Shared != calls[1].Shared {
		t.Fatalf("want two calls on one prefix, got %d", len(calls))
	}
	for _, want := range []string{"Terse.", "A leak?", "at most 3,"} {
		if !strings.Contains(calls[0].Task, want) {
			t.Errorf("%q is not in the task:\n%s", want, calls[0].Task)
		}
	}
}

func TestWhatIsLeftOut(t *testing.T) {
	posted := finding.Place(brief.New(facts(), 32768).Files, claim("two()\nthree()", finding.Major, "Leaks."))
	echo := brief.New(facts(), 32768).Parts()[0].Request(brief.Task{}).System
	for _, tt := range []struct {
		claim  finding.Claim
		reason string
	}{
		{claim("three()", finding.Major, "Fewer lines."), "already posted"},
		{claim("one()\ntwo()", finding.Major, "Other lines."), "already posted"},
		{claim("four()", finding.Major, "The next line."), ""},
		{claim("", finding.Major, "About the whole file."), ""},
		{finding.Claim{Path: "made/up.go", Body: "About nothing."}, "it names no changed file and quotes no code"},
		{claim("four()", finding.Major, "As asked: "+echo), "repeats the prompt"},
	} {
		var got string
		for _, d := range run(t, scripted(`{"scores":[]}`, tt.claim), facts(), review.Input{Known: map[string]string{posted.ID: "already posted"}}).Dropped {
			got = d.Reason
		}
		if got != tt.reason {
			t.Errorf("%.30s: dropped as %q, want %q", tt.claim.Body, got, tt.reason)
		}
	}
}

func TestSecondLook(t *testing.T) {
	leak := claim("one()", finding.Major, "Leaks.")
	for _, tt := range []struct {
		name      string
		model     *llmtest.Model
		off       bool
		calls     int
		verdict   review.Verdict
		unchecked bool
	}{
		{"nothing to check", scripted(""), false, 1, review.Comment, false},
		{"switched off", scripted("", leak), true, 1, review.RequestChanges, false},
		{"drops the ground for the verdict", scripted(`{"scores":[{"finding":1,"score":0}]}`, leak), false, 2, review.Comment, false},
		{"unusable", scripted(`{"scores":[{"finding":1,"score":99}]}`, leak), false, 3, review.RequestChanges, true},
	} {
		f := facts()
		f.Settings.Review.SelfReflection = !tt.off
		r := run(t, tt.model, f, review.Input{})
		said := strings.Contains(review.Body(r, f.Settings), "second check")
		if calls := len(tt.model.Requests()); calls != tt.calls || r.Verdict != tt.verdict || said != tt.unchecked {
			t.Errorf("%s: %d calls, %s, unchecked %t", tt.name, calls, r.Verdict, said)
		}
	}
}

func TestSecurityLabelAndTextAgree(t *testing.T) {
	const badges = "### Review\n\nNo new findings in the lines that were read.\n\n**Effort to review:** 3 of 5 · **Tests:** none seen"
	for _, tt := range []struct {
		said, body string
		labels     []string
	}{
		{"No concerns.", " · **Security:** no concerns seen", nil},
		{"The name is pasted into SQL.", "\n\n**Possible security concerns**\n\n- The name is pasted into SQL.", []string{review.SecurityLabel}},
	} {
		f := facts()
		f.Settings.Review.SecurityLabel = true
		r := run(t, llmtest.New(answer{Findings: []finding.Claim{}, Effort: 3, Security: []string{tt.said}}), f, review.Input{})
		want := badges + tt.body + "\n\nPRGenie read the one changed file."
		if d := cmp.Diff(want, review.Body(r, f.Settings)) + cmp.Diff(tt.labels, review.Labels(r, f.Settings)); d != "" {
			t.Errorf("%s: %s", tt.said, d)
		}
	}
}

func TestFailureNeverReadsAsNoFindings(t *testing.T) {
	nothingNew := brief.Facts{Settings: config.Defaults(), Incremental: true}
	for _, tt := range []struct {
		model *llmtest.Model
		facts brief.Facts
		want  error
	}{
		{llmtest.New(`{"effort":2}`), facts(), llm.ErrInvalid},
		{llmtest.New(llm.ErrTruncated), facts(), llm.ErrTruncated},
		{scripted(llm.ErrUnavailable, claim("one()", finding.Major, "Leaks.")), facts(), llm.ErrUnavailable},
		{scripted(""), nothingNew, review.ErrNothingNew},
	} {
		if _, err := review.Run(t.Context(), tt.model, brief.New(tt.facts, 32768), review.Input{}); !errors.Is(err, tt.want) {
			t.Errorf("error = %v, want %v", err, tt.want)
		}
	}
}
