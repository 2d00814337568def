package cache_test

import (
	"errors"
	"slices"
	"testing"

	"gh-prgenie/cache"
)

func TestAListingDecodesOnlyWhatChanged(t *testing.T) {
	ctx, table := t.Context(), cache.NewTable[string](cache.Memory(), cache.Fetched, "words")
	listing := table.Listing()
	check := func(writeErr error, want, wantDecoded []string) {
		t.Helper()
		var decoded []string
		got, err := listing.List(ctx, "", func(word *string) {
			decoded = append(decoded, *word)
			*word += "!"
		})
		if err = errors.Join(writeErr, err); err != nil || !slices.Equal(got, want) || !slices.Equal(decoded, wantDecoded) {
			t.Errorf("listed %q and decoded %q (%v), want %q and %q", got, decoded, err, want, wantDecoded)
		}
	}
	check(table.PutAll(ctx, map[string]string{"1": "one", "2": "two"}), []string{"one!", "two!"}, []string{"one", "two"})
	check(table.Put(ctx, "1", "first"), []string{"first!", "two!"}, []string{"first"})
	check(table.Delete(ctx, "2"), []string{"first!"}, nil)
}
