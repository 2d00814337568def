package webhookrelay

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"gh-prgenie/internal/engine"
)

// metrics has no label that a sender chooses, so their number is bounded.
type metrics struct {
	registry                               *prometheus.Registry
	deliveries, jobs, syncs, posts, tokens *prometheus.CounterVec
	deliveryTime, jobTime                  prometheus.Histogram
}

func newMetrics(r *Relay) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	in := promauto.With(registry)
	counter := func(name, help, label string) *prometheus.CounterVec {
		return in.NewCounterVec(prometheus.CounterOpts{Namespace: "prgenie", Name: name, Help: help}, []string{label})
	}
	seconds := func(name, help string, least float64) prometheus.Histogram {
		return in.NewHistogram(prometheus.HistogramOpts{Namespace: "prgenie", Name: name, Help: help, Buckets: prometheus.ExponentialBuckets(least, 2, 12)})
	}
	gauge := func(name, help string, read func() int) {
		in.NewGaugeFunc(prometheus.GaugeOpts{Namespace: "prgenie", Name: name, Help: help}, func() float64 { return float64(read()) })
	}
	gauge("jobs_waiting", "Jobs that run or are still to run.", func() int { return r.inbox.Status().Waiting })
	gauge("jobs_failed", "Jobs that are tried no more.", func() int { return r.inbox.Status().Failed })
	gauge("repositories", "Repositories served.", func() int { return len(r.roster.repos()) })
	return &metrics{
		registry:     registry,
		deliveries:   counter("deliveries_total", "Webhook deliveries, by the status of the answer.", "code"),
		jobs:         counter("job_attempts_total", "Attempts at jobs.", "outcome"),
		syncs:        counter("syncs_total", "Syncs of repositories.", "outcome"),
		posts:        counter("posts_total", "Posts that jobs sent.", "tool"),
		tokens:       counter("model_tokens_total", "Tokens that jobs used.", "kind"),
		deliveryTime: seconds("delivery_seconds", "Time to acknowledge a delivery.", 0.001),
		jobTime:      seconds("job_seconds", "Time of an attempt at a job.", 0.25),
	}
}

func (m *metrics) count(act engine.Act) {
	m.posts.WithLabelValues(string(act.Tool)).Add(float64(act.Sent))
	for _, call := range act.Metrics.Calls {
		m.tokens.WithLabelValues("prompt").Add(float64(max(call.PromptTokens, 0)))
		m.tokens.WithLabelValues("completion").Add(float64(max(call.CompletionTokens, 0)))
	}
}

func outcome(err error) string {
	if err != nil {
		return "error"
	}
	return "ok"
}
