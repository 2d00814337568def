package inbox_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"gh-prgenie/cache"
	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/webhookrelay/inbox"
)

type box struct {
	*inbox.Inbox
	t     *testing.T
	store *cache.Store
}

func inBox(t *testing.T, test func(b *box)) {
	synctest.Test(t, func(t *testing.T) {
		store := cache.Memory()
		test(&box{inbox.New(store), t, store})
	})
}

func visit(repo string, number int, comments ...int64) engine.Visit {
	return engine.Visit{Ref: forge.Repo{Host: "demo.invalid", Owner: "acme", Name: repo}.Item(number), Comments: comments}
}

func (b *box) equal(got, want any) {
	b.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		b.t.Fatal(diff)
	}
}

func (b *box) add(v engine.Visit, settle time.Duration) {
	b.equal(b.Add(b.t.Context(), v, settle), nil)
}

// next returns the next job and how long it took to come, or no job after a day.
func (b *box) next() (inbox.Job, time.Duration) {
	ctx, cancel := context.WithTimeout(b.t.Context(), 24*time.Hour)
	defer cancel()
	began := time.Now()
	job, _ := b.Next(ctx)
	return job, time.Since(began)
}

func (b *box) drain() (items []string) {
	for job, _ := b.next(); job.Ref.Number != 0; job, _ = b.next() {
		items = append(items, job.Ref.String())
		b.equal(b.Done(b.t.Context(), job), nil)
	}
	return items
}

func (b *box) restart() {
	b.Inbox = inbox.New(b.store)
	b.equal(b.Load(b.t.Context()), nil)
}

func TestRepositoriesTakeTurnsAndCommandsGoFirst(t *testing.T) {
	inBox(t, func(b *box) {
		for _, v := range []engine.Visit{visit("busy", 1), visit("busy", 2), visit("busy", 3), visit("busy", 1), visit("calm", 9), visit("busy", 3, 77)} {
			b.add(v, 0)
		}
		b.equal(b.drain(), []string{"acme/busy#3", "acme/calm#9", "acme/busy#1", "acme/busy#2"})
	})
}

func TestAnItemRunsOnceAtATimeAndLosesNothing(t *testing.T) {
	inBox(t, func(b *box) {
		b.add(visit("a", 1), 0)
		running, _ := b.next()
		b.add(visit("a", 1, 77), 0)
		b.equal(b.drain(), []string(nil))
		b.equal(b.Done(t.Context(), running), nil)
		b.restart()
		again, _ := b.next()
		b.equal(again.Comments, []int64{77})
		b.equal(b.Done(t.Context(), again), nil)
		b.restart()
		b.equal(b.drain(), []string(nil))
	})
}

func TestEndlessPushesCannotPutAJobOffForEver(t *testing.T) {
	inBox(t, func(b *box) {
		for range 30 {
			b.add(visit("a", 1), 5*time.Second)
			time.Sleep(4 * time.Second)
		}
		_, waited := b.next()
		b.equal(waited, time.Duration(0))
	})
}

func TestPushesDuringARunGetTheirOwnPause(t *testing.T) {
	inBox(t, func(b *box) {
		b.add(visit("a", 1), 0)
		time.Sleep(time.Hour)
		running, _ := b.next()
		b.add(visit("a", 1), 5*time.Second)
		b.equal(b.Done(t.Context(), running), nil)
		_, waited := b.next()
		b.equal(waited, 5*time.Second)
	})
}

func TestWhatIsNewInARepeatedVisitOutlivesACrash(t *testing.T) {
	ref := visit("a", 1).Ref
	for _, second := range []engine.Visit{{Ref: ref}, {Ref: ref, Opened: true}, {Ref: ref, Pushed: true}, {Ref: ref, Stamp: "head"}, visit("a", 1, 77)} {
		inBox(t, func(b *box) {
			b.add(visit("a", 1), 0)
			running, _ := b.next()
			b.add(second, 0)
			b.equal(b.Done(t.Context(), running), nil)
			b.restart()
			job, _ := b.next()
			b.equal(job.Visit, second)
		})
	}
}

func TestFailuresAreRetriedThenStayVisible(t *testing.T) {
	inBox(t, func(b *box) {
		stamped := visit("a", 1)
		stamped.Stamp = "head"
		b.add(stamped, 0)
		job, _ := b.next()
		_, err := b.Fail(t.Context(), job, "rate limit", time.Now().Add(time.Hour))
		b.equal(err, nil)

		var waits []time.Duration
		for last := false; !last; {
			job, waited := b.next()
			waits = append(waits, waited)
			last, err = b.Fail(t.Context(), job, "down", time.Time{})
			b.equal(err, nil)
		}
		b.equal(waits, []time.Duration{time.Hour, 30 * time.Second, 2 * time.Minute, 8 * time.Minute, 32 * time.Minute})

		b.restart()
		b.add(stamped, 0)
		b.equal(b.drain(), []string(nil))
		status := b.Status()
		b.equal([]any{status.Waiting, status.Failed, status.Troubled[0].Error}, []any{0, 1, "down"})

		time.Sleep(31 * 24 * time.Hour)
		b.equal(b.Load(t.Context()), nil)
		b.equal(b.Status().Failed, 0)
	})
}
