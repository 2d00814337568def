package marker_test

import (
	"strings"
	"testing"

	"gh-prgenie/internal/marker"
)

func FuzzParse(f *testing.F) {
	f.Add("<!-- prgenie:review head=abc findings=a,b -->\r\n\r\ntext")
	f.Add("> <!-- prgenie:triage -->")
	f.Fuzz(func(t *testing.T, body string) {
		m, found := marker.Parse(body)
		if found != marker.Has(body) || found != (marker.Strip(body) != body) || found && !strings.HasPrefix(body, m.String()) {
			t.Errorf("%q gave %+v, %v", body, m, found)
		}
	})
}

// FuzzRegions starts from descriptions whose regions a person may have mangled.
func FuzzRegions(f *testing.F) {
	sections := []marker.Section{{Name: marker.Summary, Heading: "Summary", Text: "generated"}}
	for _, body := range []string{"Mine", "Mine\r\nprgenie:summary\r\nMore"} {
		filled := marker.Fill(body, sections, false, "AI-assisted")
		f.Add(filled)
	}
	f.Fuzz(func(t *testing.T, body string) {
		filled := marker.Fill(body, sections, false, "AI-assisted")
		if was, now := marker.AuthorText(body), marker.AuthorText(filled); was != now {
			t.Errorf("the author's text went from %q to %q", was, now)
		}
	})
}

func BenchmarkFill(b *testing.B) {
	sections := []marker.Section{{Name: marker.Summary, Text: "generated"}}
	for name, piece := range map[string]string{
		"prose": "Some words.\n", "slots": "prgenie:summary ", "regions without an end": "<!-- prgenie-begin:a sum=000000000000 -->",
	} {
		b.Run(name, func(b *testing.B) {
			body := strings.Repeat(piece, 60_000/len(piece)) + "\nprgenie:summary"
			for b.Loop() {
				marker.Fill(body, sections, false, "AI-assisted")
			}
		})
	}
}
