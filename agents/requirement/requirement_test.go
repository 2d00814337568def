package requirement_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"gh-prgenie/agents/brief"
	"gh-prgenie/agents/requirement"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
)

func TestMerge(t *testing.T) {
	answers := []requirement.Requirement{
		{7, "Retry", requirement.Unmet}, {7, "retry", requirement.Met}, {7, "Log\nit", requirement.Unmet},
		{7, "Feels fast", "maybe"}, {8, "Invented", requirement.Met}, {7, " ", requirement.Met},
	}
	for _, tt := range []struct {
		name   string
		change func(*brief.Facts)
		want   []string
	}{
		{"whole change seen", func(*brief.Facts) {}, []string{"✅ Met: Retry (#7)", "❌ Not met: Log it (#7)", "👀 Needs a person: Feels fast (#7)"}},
		{"part of it seen", func(f *brief.Facts) { f.Incremental = true }, []string{"✅ Met: Retry (#7)", "👀 Needs a person: Log it (#7)", "👀 Needs a person: Feels fast (#7)"}},
		{"switched off", func(f *brief.Facts) { f.Settings.Review.Tickets = false }, nil},
	} {
		facts := brief.Facts{Settings: config.Defaults(), Issues: []forge.Issue{{Number: 7}}}
		tt.change(&facts)
		if d := cmp.Diff(tt.want, requirement.Bullets(requirement.Merge(brief.New(facts, 8192), answers))); d != "" {
			t.Errorf("%s: %s", tt.name, d)
		}
	}
}
