//go:build bench

package webhookrelay_test

import (
	"flag"
	"fmt"
	"net/http"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

var (
	loadFor  = flag.Duration("load.for", 10*time.Second, "how long BenchmarkDeliveries sends")
	loadRate = flag.Int("load.rate", 2000, "the deliveries a second that BenchmarkDeliveries sends")
	loadNew  = flag.Bool("load.new", false, "name a new item in each delivery, so that each needs a write; the inbox is full after 100,000")
)

const loadPulls, loadSenders = 500, 256

// BenchmarkDeliveries sends signed pushes at a fixed rate, while every model call
// takes five seconds. They go round the pull requests, so most find their job on
// disk already. A delivery's time counts from when it was due, so a relay that
// falls behind cannot hide it. The senders share the relay's process and its cores.
func BenchmarkDeliveries(b *testing.B) {
	f := sampleForge(autoPost, anHourAgo)
	// GitHub's payload for a pull request is about 20 KB of URLs.
	padding := `{"links":[` + strings.Repeat(`{"html_url":"https://demo.invalid/acme/tools/pull/1/commits/0123456789abcdef"},`, 250) + `0],`
	for i := range loadPulls {
		f.As(fmt.Sprint("author", i)).OpenPull(samplePull(fmt.Sprint("Change ", i)))
	}
	url := serveOnDisk(b, b.TempDir(), f, newModel(5*time.Second))
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: loadSenders}}

	var (
		took          = make([]time.Duration, int(loadFor.Seconds()*float64(*loadRate)))
		next, refused atomic.Int64
		senders       sync.WaitGroup
	)
	items := loadPulls
	if *loadNew {
		items = len(took)
	}
	runtime.GC()
	began := time.Now()
	for range loadSenders {
		senders.Go(func() {
			body := []byte(padding)
			for i := int(next.Add(1) - 1); i < len(took); i = int(next.Add(1) - 1) {
				due := began.Add(time.Duration(i) * time.Second / time.Duration(*loadRate))
				time.Sleep(time.Until(due))
				body = append(body[:len(padding)], pushed(1 + i%items).payload()[1:]...)
				if !acknowledged(client, signed(url, "pull_request", body)) {
					refused.Add(1)
				}
				took[i] = time.Since(due)
			}
		})
	}
	for quarter := 1; quarter <= 4; quarter++ {
		time.Sleep(*loadFor / 4)
		b.ReportMetric(liveHeap(), fmt.Sprintf("heap-MB-q%d", quarter))
	}
	senders.Wait()
	b.ReportMetric(float64(len(took))/time.Since(began).Seconds(), "deliveries/s")
	slices.Sort(took)
	for _, percent := range []int{50, 99} {
		b.ReportMetric(took[len(took)*percent/100].Seconds()*1000, fmt.Sprintf("p%d-ms", percent))
	}
	b.ReportMetric(took[len(took)-1].Seconds()*1000, "max-ms")
	if n := refused.Load(); n > 0 {
		b.Errorf("%d deliveries were not acknowledged", n)
	}
}

// liveHeap returns the megabytes that the last collection kept.
func liveHeap() float64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return float64(sample[0].Value.Uint64()) / (1 << 20)
}
