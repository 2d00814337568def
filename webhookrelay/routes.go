package webhookrelay

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/llm"
	"gh-prgenie/nemoclaw"
	"gh-prgenie/webhookrelay/dashboard"
)

// maxRequest bounds the body of a request to the API.
const maxRequest = 1 << 20

func (r *Relay) routes() http.Handler {
	api := http.NewServeMux()
	api.Handle("GET /api/info", r.answer(r.info))
	api.HandleFunc("POST /api/triage", r.triage)
	api.Handle("GET /api/drafts", r.answer(r.drafts))
	api.Handle("GET /api/draft", r.answer(r.draft))
	api.HandleFunc("POST /api/drafts/send", r.send)
	api.Handle("POST /api/drafts/edit", r.answer(r.edit))
	api.Handle("POST /api/drafts/renew", r.answer(r.renew))
	api.Handle("POST /api/drafts/drop", r.answer(r.drop))
	api.Handle("GET /api/log", r.answer(r.auditLog))
	api.Handle("GET /api/jobs", r.answer(r.jobs))
	api.Handle("POST /api/jobs/retry", r.answer(r.retry))
	api.HandleFunc("GET /api/events", r.follow)
	api.Handle("GET /metrics", promhttp.HandlerFor(r.metrics.registry, promhttp.HandlerOpts{}))
	r.pageRoutes(api)

	mux := http.NewServeMux()
	mux.Handle("/api/", r.guard(api))
	mux.Handle("/metrics", r.guard(api))
	mux.HandleFunc("POST /webhook", r.webhook)
	mux.HandleFunc("GET /health", func(w http.ResponseWriter, _ *http.Request) {
		respond(w, http.StatusOK, struct {
			Status  string `json:"status"`
			Service string `json:"service"`
		}{"ok", service})
	})
	mux.Handle("/", dashboard.Handler())
	return mux
}

// guard admits the holder of the token, unless another site's page makes the request.
func (r *Relay) guard(next http.Handler) http.Handler {
	want, origins := sha256.Sum256([]byte(r.env.RelayToken)), http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		scheme, token, _ := strings.Cut(req.Header.Get("Authorization"), " ")
		got := sha256.Sum256([]byte(token))
		switch {
		case !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare(got[:], want[:]) != 1:
			w.Header().Set("WWW-Authenticate", "Bearer")
			w.Header().Set("Connection", "close")
			r.refuse(w, refusal(http.StatusUnauthorized, "the token is missing or wrong: send the relay's PRGENIE_RELAY_TOKEN as a bearer token"))
		case origins.Check(req) != nil:
			r.refuse(w, refusal(http.StatusForbidden, "another site's page may not use the relay"))
		default:
			req.Body = http.MaxBytesReader(w, req.Body, maxRequest)
			next.ServeHTTP(w, req)
		}
	})
}

// answer makes a handler of a function that returns a value to send as JSON.
func (r *Relay) answer(handle func(*http.Request) (any, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if value, err := handle(req); err != nil {
			r.refuse(w, err)
		} else {
			respond(w, http.StatusOK, value)
		}
	})
}

func respond(w http.ResponseWriter, code int, value any) {
	setType(w, "application/json")
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(value) // a client that has left cannot be told
}

func setType(w http.ResponseWriter, contentType string) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
}

// decode refuses an unknown field, since a misspelt one would be taken for its default.
func decode[T any](req *http.Request) (value T, err error) {
	decoder := json.NewDecoder(req.Body)
	decoder.DisallowUnknownFields()
	err = unreadable(decoder.Decode(&value))
	return value, err
}

func unreadable(err error) error {
	switch large, tooLarge := errors.AsType[*http.MaxBytesError](err); {
	case err == nil:
		return nil
	case tooLarge:
		return refusal(http.StatusRequestEntityTooLarge, "the body is over the limit of %d MB", large.Limit>>20)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return refusal(http.StatusRequestTimeout, "the request took more than %s to arrive", requestTime)
	}
	return refusal(http.StatusBadRequest, "the request's body cannot be read: %w", err)
}

// statusError is an error that names its own HTTP status.
type statusError struct {
	error
	code int
}

func refusal(code int, format string, args ...any) error {
	return statusError{fmt.Errorf(format, args...), code}
}

// refuse answers with an error, and returns the status that it chose.
func (r *Relay) refuse(w http.ResponseWriter, err error) int {
	code := statusOf(err)
	respond(w, code, map[string]string{"error": r.explain(err)})
	return code
}

func statusOf(err error) int {
	if status, found := errors.AsType[statusError](err); found {
		return status.code
	}
	_, limited := errors.AsType[*forge.RateLimitError](err)
	is := func(targets ...error) bool {
		for _, target := range targets {
			if errors.Is(err, target) {
				return true
			}
		}
		return false
	}
	switch {
	case err == nil:
		return http.StatusOK
	case limited:
		return http.StatusTooManyRequests
	case is(nemoclaw.ErrNoDraft):
		return http.StatusGone
	case is(forge.ErrNotFound, engine.ErrNotSynced):
		return http.StatusNotFound
	case is(nemoclaw.ErrStale):
		return http.StatusConflict
	case is(nemoclaw.ErrRefused):
		return http.StatusForbidden
	case is(llm.ErrUnavailable):
		return http.StatusServiceUnavailable
	case is(forge.ErrSignIn, forge.ErrForbidden, forge.ErrUnreachable, forge.ErrPartial, forge.ErrRejected, forge.ErrUncertain,
		llm.ErrInvalid, llm.ErrTruncated, llm.ErrOverflow):
		return http.StatusBadGateway
	}
	return http.StatusInternalServerError
}
