//go:build gitea

package gitea

import (
	"testing"
	"time"

	"gh-prgenie/cache"
	"gh-prgenie/internal/forge/gitea/giteatest"
	"gh-prgenie/internal/mirror"
)

func (l *live) syncsOnlyWhatChanged(t *testing.T, open int) {
	r := l.newRepo(t, "large")
	r.Clone("writer").OpenPulls(open)

	// Gitea's times are whole seconds, and the comment below must come in a later one.
	opened := time.Now()
	giteatest.Eventually(t, "the next second", func() bool { return time.Now().Unix() > opened.Unix() })

	clock := time.Now()
	m := mirror.New(cache.Memory(), func() time.Time { return clock })
	sync := func(what string) (mirror.Report, int64) {
		l.requests.Store(0)
		began := time.Now()
		report, err := m.Sync(t.Context(), l.client, r.Repo, mirror.Options{})
		must(t, err)
		t.Logf("%s: %d requests in %v", what, l.requests.Load(), time.Since(began).Round(time.Millisecond))
		return report, l.requests.Load()
	}
	l.overlapped.Store(false)
	report, requests := sync("cold")
	if requests >= int64(4*open) {
		t.Errorf("%d pull requests without a review cost %d requests", open, requests)
	}
	same(t, len(report.Pulls), open)
	same(t, l.overlapped.Load(), true)

	// The mirror asks again for the newest second until that is a minute past.
	clock = clock.Add(2 * time.Minute)
	sync("settling")
	if report, requests := sync("unchanged"); report.Changed || requests > 3 {
		t.Errorf("with nothing changed, a sync took %d requests and reports %+v", requests, report)
	}

	r.Comment(owner, 7, "A comment.")
	report, requests = sync("one comment")
	same(t, report.Pulls, []int{7})
	if requests > 10 {
		t.Errorf("one comment cost %d requests", requests)
	}
}
