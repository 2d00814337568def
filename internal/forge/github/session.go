package github

import (
	"context"
	"net/http"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"gh-prgenie/internal/forge"
)

const (
	// maxInFlight keeps well clear of the secondary limit on concurrent requests.
	maxInFlight = 8
	// writeBurst writes go out at once; after that, one a second.
	writeBurst = 10
	// reserveShare is the part of a limit that background reads leave alone: one in five.
	reserveShare = 5
	// pointsInFlight is what a few heavy queries, sent side by side, can cost.
	pointsInFlight = 250
)

// session is one identity, with the limits that GitHub keeps for it.
type session struct {
	client   func(context.Context) (*http.Client, error)
	inFlight *semaphore.Weighted
	writing  *semaphore.Weighted
	pace     *rate.Limiter

	mu     sync.Mutex
	quotas map[resource]quota
	// pausedUntil is the end of a secondary limit that was too long to wait for.
	pausedUntil time.Time
	// pools are the queries that reads can still join, by their shared context.
	pools map[context.Context]*pool
}

// resource names one of the hourly limits.
type resource string

const (
	restResource    resource = "core"
	graphQLResource resource = "graphql"
)

type quota struct {
	limit, remaining int
	reset            time.Time
}

func newSession(client func(context.Context) (*http.Client, error)) *session {
	return &session{
		client:   client,
		inFlight: semaphore.NewWeighted(maxInFlight),
		writing:  semaphore.NewWeighted(1),
		pace:     rate.NewLimiter(rate.Every(time.Second), writeBurst),
		quotas:   map[resource]quota{},
		pools:    map[context.Context]*pool{},
	}
}

// admit refuses a request during a secondary limit, and a background read that
// would eat into the user's reserve.
func (s *session) admit(ctx context.Context, r resource) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	now, q := time.Now(), s.quotas[r]
	if now.Before(s.pausedUntil) {
		return &forge.RateLimitError{Reset: s.pausedUntil}
	}
	reserve := q.limit / reserveShare
	if r == graphQLResource {
		reserve += pointsInFlight
	}
	if forge.IsBackground(ctx) && now.Before(q.reset) && q.remaining <= reserve {
		return &forge.RateLimitError{Reset: q.reset, Reserved: q.remaining > 0}
	}
	return nil
}

func (s *session) observe(r resource, header http.Header) {
	if q, ok := quotaOf(header); ok {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.quotas[r] = q
	}
}

func (s *session) pause(until time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pausedUntil = until
}

// quotaOf reports false for a server that has rate limits switched off.
func quotaOf(header http.Header) (quota, bool) {
	limit, errLimit := strconv.Atoi(header.Get("X-RateLimit-Limit"))
	remaining, errRemaining := strconv.Atoi(header.Get("X-RateLimit-Remaining"))
	reset, errReset := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64)
	return quota{limit, remaining, time.Unix(reset, 0)}, errLimit == nil && errRemaining == nil && errReset == nil
}
