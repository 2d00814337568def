package webhookrelay_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/demo"
)

// storm opens pull requests with a maintainer's and an outsider's command on each, and
// returns count deliveries about them, repeated and out of order. All of it is
// backlog to a relay that starts later, so no poll makes up for a lost delivery.
func storm(f *demo.Forge, pulls, count int, random *rand.Rand) []delivery {
	var all []delivery
	for i := range pulls {
		n := f.As(fmt.Sprint("author", i)).OpenPull(samplePull(fmt.Sprint("Change ", i)))
		all = append(all, opened(n))
		for _, author := range []string{"maya", "ada"} {
			all = append(all, commented(n, f.As(author).Comment(n, "/prgenie review"), author, "/prgenie review"))
		}
	}
	for distinct := len(all); len(all) < count; {
		all = append(all, all[random.IntN(distinct/2)])
	}
	random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}

// checkStorm wants one of each post for every pull request. A repeated reaction changes nothing on a forge.
func checkStorm(t testing.TB, writes []demo.Write, pulls int) {
	t.Helper()
	got, want := map[string]int{}, map[string]int{"Check #0": pulls}
	for _, write := range writes {
		if write.Method != "Acknowledge" {
			got[fmt.Sprintf("%s #%d", write.Method, write.Number)]++
		}
	}
	for n := 1; n <= pulls; n++ {
		for _, method := range []string{"Comment", "AddLabels", "Review"} {
			want[fmt.Sprintf("%s #%d", method, n)] = 1
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// stalling is a forge that can take a post and never answer, so that the relay stops in mid-send.
type stalling struct {
	*demo.Forge
	stalls atomic.Bool
}

func (s *stalling) answer(ctx context.Context, url string, err error) (string, error) {
	if err != nil || !s.stalls.Load() {
		return url, err
	}
	<-ctx.Done()
	return "", forge.ErrUncertain
}

func (s *stalling) Comment(ctx context.Context, ref forge.Ref, body string) (string, error) {
	url, err := s.Forge.Comment(ctx, ref, body)
	return s.answer(ctx, url, err)
}

func (s *stalling) Review(ctx context.Context, ref forge.Ref, review forge.NewReview) (string, error) {
	url, err := s.Forge.Review(ctx, ref, review)
	return s.answer(ctx, url, err)
}

func TestRestartsLoseNothingAndRepeatNothing(t *testing.T) {
	const pulls = 12
	inWorld(t, autoPost, func(w *world) {
		random, slow := rand.New(rand.NewPCG(6, 2)), &stalling{Forge: w.forge}
		w.seen, w.model.delay = slow, 15*time.Second
		deliveries := storm(w.forge, pulls, 100, random)
		w.start()
		for _, d := range deliveries {
			w.deliver(d)
			time.Sleep(time.Duration(random.IntN(2000)) * time.Millisecond)
			if random.IntN(10) == 0 {
				slow.stalls.Store(true)
				w.stop()
				slow.stalls.Store(false)
				w.start()
			}
		}
		w.news(later)
		checkStorm(t, w.forge.Writes(), pulls)
	})
}
