package keys

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite the key table in docs/console.md")

func TestLookup(t *testing.T) {
	m, err := New(map[string][]string{"snooze": {"i", "ctrl+z"}, "help": {"a"}})
	if err != nil {
		t.Fatal(err)
	}
	queue := []Scope{Pulls, Items, Drafting, Global}
	for _, tt := range []struct {
		key    string
		scopes []Scope
		want   Action
	}{
		{"/", queue, Filter}, {"/", append([]Scope{Diff}, queue...), Search}, {" ", queue, Mark},
		{"i", queue, Snooze}, {"ctrl+z", queue, Snooze}, {"z", queue, ""}, {"a", queue, Help},
	} {
		if got, _ := m.Lookup(tt.key, tt.scopes); got != tt.want {
			t.Errorf("Lookup(%q, %v) = %q, want %q", tt.key, tt.scopes, got, tt.want)
		}
	}
	if got := m.Key(Review); got != "(unbound)" {
		t.Errorf("review is still advertised as %q", got)
	}
}

func TestBadOverrides(t *testing.T) {
	for want, overrides := range map[string]map[string][]string{
		`no action "snoze"`:      {"snoze": {"z"}},
		"both review and snooze": {"snooze": {"x"}, "review": {"x"}},
	} {
		if _, err := New(overrides); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestDefaultsAreUnambiguousAndOnlySSends(t *testing.T) {
	seen := map[string]bool{}
	for _, b := range defaults() {
		slots := []string{string(b.Action)}
		for _, key := range b.Keys {
			slots = append(slots, string(b.Scope)+" "+key)
			if (key == "S") != (b.Action == Send) {
				t.Errorf("%q means %s", key, b.Action)
			}
		}
		for _, slot := range slots {
			if seen[slot] {
				t.Errorf("%q is in the table twice", slot)
			}
			seen[slot] = true
		}
	}
}

func TestDocsListTheKeys(t *testing.T) {
	const path, begin, end = "../../docs/console.md", "<!-- keys: go test ./tui/keys -update -->\n", "<!-- end of keys -->"
	var want strings.Builder
	for _, group := range (&Map{defaults()}).Groups() {
		fmt.Fprintf(&want, "\n### %s\n\n| key | does | action |\n|---|---|---|\n", group[0].Scope)
		for _, b := range group {
			fmt.Fprintf(&want, "| `%s` | %s | `%s` |\n", strings.Join(b.Keys, "` `"), b.Help, b.Action)
		}
	}
	want.WriteString("\n")
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), begin)
	got, after, _ := strings.Cut(rest, end)
	if *update {
		got = want.String()
		if err := os.WriteFile(path, []byte(before+begin+got+end+after), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(want.String(), got); diff != "" {
		t.Errorf("the key table is out of date: run go test ./tui/keys -update\n%s", diff)
	}
}
