package cache

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

type note struct {
	Text  string    `json:"text"`
	Count int       `json:"count,omitempty"`
	At    time.Time `json:"at,omitzero"`
}

// tested is a store with the notices that it gave.
type tested struct {
	*Store
	notices []string
}

func open(t testing.TB, dir string) *tested {
	t.Helper()
	s := &tested{}
	var err error
	s.Store, err = Open(dir, Options{Hold: true, Notice: func(text string) { s.notices = append(s.notices, text) }})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func (s *tested) notes(kind Kind) *Table[note] { return NewTable[note](s.Store, kind, "notes") }

func (s *tested) folder() *folder { return s.databases[Personal].(*disk).folder }

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func same[T any](t failer, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("-want +got:\n%.2000s", diff)
	}
}

func listed(t testing.TB, table *Table[note]) []note {
	t.Helper()
	notes, err := table.List(t.Context(), "")
	must(t, err)
	return notes
}

func TestTables(t *testing.T) {
	cases := map[string]func(*testing.T, *Store, Kind){
		"acts as a sorted map": actsAsSortedMap,
		"keeps values exact":   keepsValuesExact,
		"updates atomically":   updatesAtomically,
		"applies all or none":  appliesAllOrNone,
		"takes any number":     takesAnyNumber,
		"expires":              expires,
	}
	stores := map[string]*Store{"disk": open(t, t.TempDir()).Store, "memory": Memory()}
	for where, store := range stores {
		for _, kind := range []Kind{Fetched, Personal} {
			for name, check := range cases {
				t.Run(fmt.Sprint(where, "/", kind, "/", name), func(t *testing.T) { check(t, store, kind) })
			}
		}
	}
}

func actsAsSortedMap(t *testing.T, store *Store, kind Kind) {
	ctx := t.Context()
	must(t, NewTable[string](store, kind, "mapped").Put(ctx, "a", "another table"))
	table, model := NewTable[string](store, kind, "map"), map[string]string{}
	keys := rapid.StringOfN(rapid.RuneFrom([]rune("ab/界")), 0, 3, -1)
	for seed := range 40 {
		key, prefix := keys.Example(seed), keys.Example(seed+100)
		if seed%4 == 3 {
			must(t, table.Delete(ctx, key))
			delete(model, key)
		} else {
			must(t, table.Put(ctx, key, key))
			model[key] = key
		}
		var want []string
		for _, k := range slices.Sorted(maps.Keys(model)) {
			if strings.HasPrefix(k, prefix) {
				want = append(want, k)
			}
		}
		values, err := table.List(ctx, prefix)
		must(t, err)
		same(t, values, want)
		names, err := table.Keys(ctx, prefix)
		must(t, err)
		same(t, names, want)
		slices.Reverse(want)
		last, err := table.Last(ctx, prefix, 2)
		must(t, err)
		same(t, last, want[:min(2, len(want))])
		_, found, err := table.Get(ctx, key)
		must(t, err)
		same(t, found, seed%4 != 3)
	}
}

func keepsValuesExact(t *testing.T, store *Store, kind Kind) {
	table := NewTable[note](store, kind, "exact")
	notes := []note{
		{},
		{Text: "<界>\n", At: time.Date(2026, 3, 4, 5, 6, 7, 123456789, time.FixedZone("", 19800))},
		{Text: strings.Repeat("large ", 40_000)},
	}
	if kind == Fetched {
		notes = append(notes, note{Text: "caf\xe9"})
	}
	for i, n := range notes {
		must(t, table.Put(t.Context(), fmt.Sprint(i), n))
	}
	same(t, listed(t, table), notes)
}

func updatesAtomically(t *testing.T, store *Store, kind Kind) {
	table := NewTable[note](store, kind, "updated")
	var wg sync.WaitGroup
	for range 50 {
		wg.Go(func() {
			err := table.Update(t.Context(), "n", func(n *note, found bool) error {
				if found != (n.Count > 0) {
					return fmt.Errorf("found is %v at count %d", found, n.Count)
				}
				n.Count++
				return nil
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	refused := errors.New("refused")
	err := table.Update(t.Context(), "n", func(n *note, _ bool) error {
		n.Count = -1
		return refused
	})
	same(t, errors.Is(err, refused), true)
	same(t, listed(t, table), []note{{Count: 50}})
}

func appliesAllOrNone(t *testing.T, store *Store, kind Kind) {
	table := NewTable[note](store, kind, "applied")
	must(t, table.Put(t.Context(), "a", note{Text: "a"}))
	must(t, store.Apply(t.Context(), table.DeleteOp("a"), table.PutOp("b", note{Text: "b"})))
	var noise strings.Builder // which does not compress
	for noise.Len() < 50_000 {
		noise.WriteString(rand.Text())
	}
	for name, ops := range map[string][]Op{
		"both databases": {NewTable[int](store, 1-kind, "other").DeleteOp("x")},
		"a long key":     {table.PutOp(strings.Repeat("k", maxKey+1), note{})},
		"too much":       slices.Repeat([]Op{table.PutOp("c", note{Text: noise.String()})}, 30),
	} {
		if store.Apply(t.Context(), append(ops, table.DeleteOp("b"))...) == nil {
			t.Errorf("%s was accepted", name)
		}
	}
	same(t, listed(t, table), []note{{Text: "b"}})
}

func takesAnyNumber(t *testing.T, store *Store, kind Kind) {
	table, records := NewTable[int](store, kind, "many"), map[string]int{}
	for i := range 11_000 {
		records[fmt.Sprint(i)] = i
	}
	must(t, table.PutAll(t.Context(), records))
	keys, err := table.Keys(t.Context(), "")
	must(t, err)
	same(t, len(keys), len(records))
}

func expires(t *testing.T, store *Store, kind Kind) {
	table := NewTable[note](store, kind, "expiring")
	must(t, table.WithTTL(-time.Minute).Put(t.Context(), "old", note{Text: "old"}))
	must(t, table.WithTTL(time.Hour).Put(t.Context(), "new", note{Text: "new"}))
	same(t, listed(t, table), []note{{Text: "new"}})
}

func TestClosedAndCancelled(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, store := range []*Store{open(t, t.TempDir()).Store, Memory()} {
		table := NewTable[note](store, Personal, "notes")
		same(t, errors.Is(table.Put(cancelled, "a", note{}), context.Canceled), true)
		must(t, store.Close())
		same(t, errors.Is(table.Put(t.Context(), "a", note{}), ErrClosed), true)
	}
}
