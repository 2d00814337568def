package figure

import (
	"testing"
	"time"
)

func TestFigures(t *testing.T) {
	tenth := 0.1
	for i, tt := range []struct{ got, want any }{
		{Round(tenth + 0.7), 0.8},
		{Days(36 * time.Hour), 1.5},
		{Days(-Day), 0.0},
		{Share(1, 4), 0.25},
		{Share(0, 0), 0.0},
		{Median(nil), time.Duration(0)},
		{Median([]time.Duration{9, 1, 4}), time.Duration(4)},
		{Median([]time.Duration{9, 2, 4, 1}), time.Duration(3)},
		{Span(-Day), "under an hour"},
		{Span(time.Hour), "1 hour"},
		{Span(47 * time.Hour), "47 hours"},
		{Span(Year), "365 days"},
		{Span(3 * Year), "3 years"},
	} {
		if tt.got != tt.want {
			t.Errorf("case %d = %v, want %v", i, tt.got, tt.want)
		}
	}
}
