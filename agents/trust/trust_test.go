package trust

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"gh-prgenie/internal/figure"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/sample"
)

func TestScore(t *testing.T) {
	instant, weekly := []time.Duration{time.Minute}, []time.Duration{7 * figure.Day}
	for name, tt := range map[string]struct {
		record Record
		level  Level
		score  float64
	}{
		"no history":                      {Record{AccountAge: figure.Year}, New, 0.55},
		"young account":                   {Record{AccountAge: 73 * figure.Day}, New, 0.47},
		"unknown age":                     {Record{}, New, 0.5},
		"none of 20, instant replies":     {Record{Decided: 20, Waits: instant, AccountAge: figure.Year}, Flagged, 0.427272727},
		"one of two, weekly replies":      {Record{Decided: 2, Merged: 1, Waits: weekly, AccountAge: figure.Year}, Medium, 0.442857143},
		"four closed are too few to flag": {Record{Decided: 4}, New, 0.166666667},
		"four merged are too few":         {Record{Decided: 4, Merged: 4}, Medium, 0.833333333},
		"five merged":                     {Record{Decided: 5, Merged: 5}, High, 0.857142857},
		"on the high threshold":           {Record{Decided: 6, Merged: 5}, High, 0.75},
		"on the merge rate's floor":       {Record{Decided: 8, Merged: 2, Waits: instant, AccountAge: figure.Year}, Medium, 0.58},
		"flagged by score alone":          {Record{Decided: 6, Merged: 3, Waits: weekly, ChangeRequests: 2}, Flagged, 0.292857143},
	} {
		got := Score(tt.record, 0.75)
		if got.Level != tt.level || got.Score != tt.score || len(got.Reasons) == 0 {
			t.Errorf("%s: got %+v, want %s at %v, with reasons", name, got, tt.level, tt.score)
		}
	}
}

func TestOneMoreMergeNeverLowersTheScore(t *testing.T) {
	sample.Check(t, func(t *rapid.T) {
		record := Record{Decided: rapid.IntRange(1, Window).Draw(t, "decided"), ChangeRequests: rapid.IntRange(0, 5).Draw(t, "requests")}
		record.Merged = rapid.IntRange(0, record.Decided-1).Draw(t, "merged")
		before := Score(record, 0.75).Score
		record.Merged++
		if after := Score(record, 0.75).Score; before < 0 || after <= before || after > 1 {
			t.Fatalf("score went from %v to %v", before, after)
		}
	})
}

func TestNewRecord(t *testing.T) {
	open := sample.Pull(1, "ada", 50, "",
		sample.Comment("lin", 49), sample.Review(forge.VerdictChanges, "lint[bot]", 48),
		sample.Review(forge.VerdictChanges, "lin", 40), sample.Comment("ada", 40),
		sample.Review(forge.VerdictChanges, "kim", 39), sample.Event(forge.Pushed, "ada", 38.5),
		sample.Event(forge.ForcePushed, "ada", 38), sample.Review(forge.VerdictApproved, "lin", 30),
		sample.Comment("ada", 20), sample.Event(forge.LineCommented, "kim", 10))
	merged := sample.Decided(forge.Merged, 1, sample.Pull(2, "ada", 9, "", sample.Review(forge.VerdictChanges, "kim", 8)))
	atHand := sample.Decided(forge.Closed, 1, sample.Pull(3, "ada", 5, ""))
	want := Record{Decided: 1, Merged: 1, Waits: []time.Duration{2 * figure.Day}, ChangeRequests: 3, Resolved: 2}
	if diff := cmp.Diff(want, NewRecord([]*forge.Pull{&atHand, &merged, &open}, 3)); diff != "" {
		t.Error(diff)
	}
}

func TestRecordLooksPastOpenPullsForTwentyDecided(t *testing.T) {
	var pulls []*forge.Pull
	for n, state := range slices.Concat(slices.Repeat([]forge.State{forge.Closed}, 9), slices.Repeat([]forge.State{forge.Merged}, 19), slices.Repeat([]forge.State{forge.Open}, 25)) {
		pulls = append(pulls, new(sample.Decided(state, 1, sample.Pull(n+1, "ada", float64(100-n), ""))))
	}
	SortNewest(pulls)
	if diff := cmp.Diff(Record{Decided: 20, Merged: 19}, NewRecord(pulls, 0)); diff != "" {
		t.Error(diff)
	}
}

func TestPublic(t *testing.T) {
	flagged, newcomer := Score(Record{Decided: 9}, 0.75), Score(Record{}, 0.75)
	for name, tt := range map[string]struct{ got, want Result }{
		"flagged reads as new":       {flagged.Public(false), newcomer.Public(false)},
		"nothing but the band":       {newcomer.Public(false), Result{Level: New, Reasons: []string{}}},
		"auto_label shows all":       {flagged.Public(true), flagged},
		"an override is never shown": {newcomer.Override(High).Override(Flagged).Public(true), newcomer},
	} {
		if diff := cmp.Diff(tt.want, tt.got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
	if diff := cmp.Diff([]string{"trust:flagged", "", ""}, []string{flagged.Label(), Pending().Label(), Result{Level: Bot}.Label()}); diff != "" {
		t.Error(diff)
	}
}

func TestRoster(t *testing.T) {
	file := "\ufeffFirst\r\n# commented\r\ngithub:kim helps with docs\r\ngitlab:elsewhere\n-spam twice\n- spaced\nboth\n-github:Both\n@at # note\n-\n"
	roster := NewRoster([]string{"Lin"}, []string{"@listed"}, file, "github.com")
	for want, names := range map[Level]string{
		High: "first kim at lin listed", Bot: "deps[bot]", New: forge.Ghost,
		"": "commented elsewhere spam -spam spaced both helps note",
	} {
		for login := range strings.FieldsSeq(names) {
			if got, _ := roster.Standing(sample.Actor(login)); got.Level != want {
				t.Errorf("%s is %q, want %q", login, got.Level, want)
			}
		}
	}
}

func FuzzDenouncedIsNeverVouched(f *testing.F) {
	f.Add("ada\ngithub:ADA note\n")
	f.Fuzz(func(t *testing.T, text string) {
		if _, ok := NewRoster(nil, nil, text+"\n-ada", "github.com").Standing(sample.Actor("ada")); ok {
			t.Errorf("%q vouches for a denounced name", text)
		}
	})
}
