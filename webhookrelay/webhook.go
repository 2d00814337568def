package webhookrelay

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"gh-prgenie/internal/app"
	"gh-prgenie/internal/command"
	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/webhookrelay/stream"
)

const (
	// maxDelivery is the largest body that a forge sends.
	maxDelivery = 25 << 20
	// A body is read before its signature can be checked, so only largeAtOnce may exceed largeDelivery.
	largeDelivery = 1 << 20
	largeAtOnce   = 4
	// pushSettle is how long a push waits for the next one of its burst.
	pushSettle = 5 * time.Second
)

// webhook verifies a delivery, stores what it asks for, and only then acknowledges it.
func (r *Relay) webhook(w http.ResponseWriter, req *http.Request) {
	began, code := time.Now(), http.StatusAccepted
	if status, err := r.receive(w, req); err != nil {
		// What is left of the body is not worth waiting for.
		w.Header().Set("Connection", "close")
		code = r.refuse(w, err)
	} else {
		respond(w, code, map[string]string{"status": status})
	}
	r.metrics.deliveries.WithLabelValues(strconv.Itoa(code)).Inc()
	r.metrics.deliveryTime.Observe(time.Since(began).Seconds())
}

func (r *Relay) receive(w http.ResponseWriter, req *http.Request) (status string, err error) {
	if r.env.WebhookSecret == "" {
		return "", refusal(http.StatusNotFound, "webhooks are off: set GITHUB_WEBHOOK_SECRET on the relay")
	}
	if req.ContentLength > maxDelivery {
		return "", unreadable(&http.MaxBytesError{Limit: maxDelivery})
	}
	digits, prefixed := strings.CutPrefix(req.Header.Get("X-Hub-Signature-256"), "sha256=")
	signature, err := hex.DecodeString(digits)
	if !prefixed || err != nil || len(signature) != sha256.Size {
		return "", refusal(http.StatusUnauthorized, "the delivery is not signed: give the webhook the relay's secret")
	}
	buffer := r.buffers.Get().(*bytes.Buffer)
	defer r.recycle(buffer)
	if err := r.readDelivery(buffer, http.MaxBytesReader(w, req.Body, maxDelivery)); err != nil {
		return "", err
	}
	body := buffer.Bytes()
	mac := hmac.New(sha256.New, []byte(r.env.WebhookSecret))
	mac.Write(body)
	if !hmac.Equal(signature, mac.Sum(nil)) {
		return "", refusal(http.StatusUnauthorized, "the signature is wrong: give the webhook the relay's secret")
	}
	hook, err := parseHook(req.Header, body)
	if err != nil {
		return "", refusal(http.StatusBadRequest, "%w", err)
	}
	status, err = r.accept(req.Context(), hook)
	if err != nil {
		r.log.Error("a delivery cannot be stored", "delivery", hook.Delivery, "error", err)
		return "", refusal(http.StatusServiceUnavailable, "the delivery cannot be stored: the relay's log says why")
	}
	return status, nil
}

func (r *Relay) readDelivery(body *bytes.Buffer, from io.Reader) error {
	n, err := body.ReadFrom(io.LimitReader(from, largeDelivery))
	if err == nil && n == largeDelivery {
		select {
		case r.large <- struct{}{}:
			defer func() { <-r.large }()
		default:
			return refusal(http.StatusServiceUnavailable, "too many large deliveries at once: redeliver this one")
		}
		_, err = body.ReadFrom(from)
	}
	return unreadable(err)
}

// recycle keeps a buffer for the next delivery, unless a large one made it grow.
func (r *Relay) recycle(buffer *bytes.Buffer) {
	if buffer.Cap() < largeDelivery {
		buffer.Reset()
		r.buffers.Put(buffer)
	}
}

func parseHook(header http.Header, payload []byte) (forge.Hook, error) {
	if kind, _, _ := mime.ParseMediaType(header.Get("Content-Type")); kind == "application/x-www-form-urlencoded" {
		form, err := url.ParseQuery(string(payload))
		if err != nil || !form.Has("payload") {
			return forge.Hook{}, errors.New("the form has no field named payload: send JSON as application/json")
		}
		payload = []byte(form.Get("payload"))
	}
	for _, parse := range app.HookParsers() {
		if hook, found, err := parse(header, payload); found {
			return hook, err
		}
	}
	return forge.Hook{}, errors.New("no header names the event, such as X-GitHub-Event")
}

// accept stores the work that a delivery asks for. The rest needs no record: the next sync finds it.
func (r *Relay) accept(ctx context.Context, hook forge.Hook) (status string, err error) {
	status = "ignored"
	for _, repo := range hook.Repos {
		m, err := r.admit(ctx, repo)
		if err != nil {
			return "", err
		}
		if m == nil {
			continue
		}
		m.hooked.Store(true)
		if visit, wanted := visitFor(hook, m.repo); wanted {
			var settle time.Duration
			if visit.Pushed {
				settle = pushSettle
			}
			if err := r.inbox.Add(ctx, visit, settle); err != nil {
				return "", err
			}
		}
		if !hook.IsPull {
			signal(m.wake)
		}
		r.events.Publish(stream.Changed, m.repo.Item(hook.Number))
		status = "accepted"
	}
	return status, nil
}

// visitFor reports whether a delivery is worth a look at its item. The comment in it
// only decides that: what is obeyed is read from the forge.
func visitFor(hook forge.Hook, repo forge.Repo) (engine.Visit, bool) {
	visit := engine.Visit{Ref: repo.Item(hook.Number), Opened: hook.Kind == forge.HookOpened, Pushed: hook.Kind == forge.HookPushed}
	if hook.Kind != forge.HookComment {
		return visit, hook.IsPull && (visit.Opened || visit.Pushed || hook.Kind == forge.HookReviewed)
	}
	_, isCommand := command.Parse(hook.Comment.Body)
	visit.Comments = []int64{hook.Comment.ID}
	return visit, isCommand && hook.Comment.Author.IsPerson()
}
