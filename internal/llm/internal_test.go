package llm

import (
	"context"
	"net/url"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestRecognise(t *testing.T) {
	for _, tt := range []struct{ url, owner, want string }{
		{"http://gpu-box:8000/v1", "", "vllm"},
		{"http://10.1.2.3:8000/v1", "nvidia", "dynamo"},
		{"http://[::1]:11434/v1", "someone", "ollama"},
		{"http://localhost:4000/v1", "", "litellm"},
		{"https://inference.local/v1", "", "openshell"},
		{"https://integrate.api.nvidia.com/v1", "nvidia", "nim"},
		{"https://API.anthropic.com/v1", "", "anthropic"},
		{"https://notopenrouter.ai/v1", "", "openai"},
		{"https://models.example.com/v1", "vllm", "openai"},
	} {
		base, _ := url.Parse(tt.url)
		if got := recognise(base, tt.owner).name; got != tt.want {
			t.Errorf("%s owned by %q is %s, want %s", tt.url, tt.owner, got, tt.want)
		}
	}
}

func TestRetryAfter(t *testing.T) {
	if pause, ok := pauseAfter(&refusal{status: 429, retryAfter: "7"}, 1); pause != 7*time.Second || !ok {
		t.Errorf("pause = %v, %v", pause, ok)
	}
	if _, ok := pauseAfter(&refusal{status: 429, retryAfter: "3600"}, 1); ok {
		t.Error("would wait for an hour")
	}
}

func TestSlotsServePeopleFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSlots(2)
		releases := make(chan func(), 9)
		admitted := make(chan string, 9)
		join := func(ctx context.Context, name string, background bool) {
			go func() {
				if release, err := s.acquire(ctx, background); err == nil {
					admitted <- name
					releases <- release
				}
			}()
			synctest.Wait()
		}
		impatient, cancel := context.WithCancel(t.Context())
		join(t.Context(), "batch 1", true)
		join(t.Context(), "batch 2", true)
		join(t.Context(), "person 1", false)
		join(impatient, "gone", false)
		join(t.Context(), "person 2", false)
		cancel()
		synctest.Wait()
		if len(admitted) != 2 {
			t.Fatalf("%d calls are in flight, want 2", len(admitted))
		}

		var got []string
		for range 4 {
			got = append(got, <-admitted)
			(<-releases)()
			synctest.Wait()
		}
		if want := []string{"batch 1", "person 1", "person 2", "batch 2"}; !slices.Equal(got, want) {
			t.Errorf("order = %q, want %q", got, want)
		}
	})
}
