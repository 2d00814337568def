package command_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"gh-prgenie/internal/command"
	"gh-prgenie/internal/forge/sample"
	"gh-prgenie/internal/markdown"
)

// reading is a command with its settings as keys, and only whether it has a problem.
type reading struct {
	Name, Text, Keys           string
	Bare, Incremental, Problem bool
}

func read(body string) reading {
	c, _ := command.Parse(body)
	var keys []string
	for _, entry := range c.Settings.Entries {
		keys = append(keys, entry.Key)
	}
	return reading{c.Name, c.Text, strings.Join(keys, " "), c.Bare, c.Incremental, c.Problem != ""}
}

func TestParse(t *testing.T) {
	for body, want := range map[string]reading{
		"/prgenie review":                  {Name: "review"},
		"\r\n  /PRGenie\tReview -i\r\n":    {Name: "review", Incremental: true},
		"/prgenie":                         {Name: "help"},
		"/prgenie triage\n\nThanks!":       {Name: "triage", Text: "Thanks!"},
		"/update_changelog":                {Name: "update-changelog", Bare: true},
		`/ask why "so", isn't --a.b=1 ok?`: {Name: "ask", Bare: true, Text: `why "so", isn't --a.b=1 ok?`},
		"/prgenie ask -- --force is safe?": {Name: "ask", Text: "--force is safe?"},
		"/prgenie ask -1 means what?":      {Name: "ask", Text: "-1 means what?"},
		`/prgenie improve --improve.extra_instructions="be brief" --output.language=de-DE`: {
			Name: "improve", Keys: "improve.extra_instructions output.language",
		},

		"/prgenie merge":           {Name: "help", Problem: true},
		"/prgenie ask":             {Name: "ask", Problem: true},
		"/prgenie describe -i":     {Name: "describe", Incremental: true, Problem: true},
		"/prgenie review --fast":   {Name: "review", Problem: true},
		`/prgenie review --a.b="c`: {Name: "review", Text: `--a.b="c`, Problem: true},

		"":                          {},
		"> /prgenie review":         {},
		"> Try\n/prgenie review":    {},
		"```\n/prgenie review\n```": {},
		"`/prgenie review`":         {},
		"    /prgenie review":       {},
		"\n \t/prgenie review":      {},
		"<!--\n/prgenie review":     {},
		"Type /prgenie review":      {},
		"/prgenies review":          {},
		"/help":                     {},
		"/triage":                   {},
		"/lgtm":                     {},
	} {
		if diff := cmp.Diff(want, read(body)); diff != "" {
			t.Errorf("%q: %s", body, diff)
		}
	}
}

func TestTooManyOptions(t *testing.T) {
	if !read("/prgenie review" + strings.Repeat(" --review.tests=true", 5000)).Problem {
		t.Error("5,000 options were taken")
	}
}

// checkProse fails if a command was taken from anything that a forge shows as code or hides.
func checkProse(t rapid.TB, body string) {
	if _, ok := command.Parse(body); ok && markdown.Scan(body)[strings.Index(body, "/")] != markdown.Prose {
		t.Errorf("%q was taken for a command", body)
	}
}

func TestACommandIsProse(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"/prgenie ", "/review", "ask ", " ", "\t", "\n", "\r\n", "> ", "`", "```", "<!--", `"`, "--a.b=", "-i"})
	sample.Check(t, func(t *rapid.T) { checkProse(t, strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "")) })
}

func FuzzParse(f *testing.F) {
	f.Add(`/prgenie ask --ask.extra_instructions="a b" why?`)
	f.Fuzz(func(t *testing.T, body string) { checkProse(t, body) })
}
