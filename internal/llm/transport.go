package llm

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"time"
)

const (
	maxTries    = 3
	firstPause  = 500 * time.Millisecond
	maxPause    = 20 * time.Second
	maxResponse = 16 << 20
	maxRefusal  = 16 << 10
)

// transport adds what go-openai lacks: more body fields, headers and retries.
// A status other than success comes back as a [refusal].
type transport struct {
	client  *http.Client
	fields  *extras
	headers http.Header
}

// Do sends the request, and again after a failure that may pass.
func (t transport) Do(req *http.Request) (*http.Response, error) {
	body, err := t.body(req)
	if err != nil {
		return nil, err
	}
	maps.Copy(req.Header, t.headers)
	for try := 1; ; try++ {
		resp, err := t.once(req, body)
		if err == nil {
			return resp, nil
		}
		pause, worthwhile := pauseAfter(err, try)
		if !worthwhile || try == maxTries || req.Context().Err() != nil {
			return nil, err
		}
		select {
		case <-time.After(pause):
		case <-req.Context().Done():
			return nil, err
		}
	}
}

func (t transport) body(req *http.Request) ([]byte, error) {
	if t.fields == nil {
		return nil, nil
	}
	var merged map[string]json.RawMessage
	more, err := json.Marshal(t.fields)
	if err := errors.Join(err, json.NewDecoder(req.Body).Decode(&merged), json.Unmarshal(more, &merged)); err != nil {
		return nil, err
	}
	return json.Marshal(merged)
}

func (t transport) once(original *http.Request, body []byte) (*http.Response, error) {
	req, err := http.NewRequestWithContext(original.Context(), original.Method, original.URL.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header = original.Header
	resp, err := t.client.Do(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode == http.StatusOK {
		resp.Body = http.MaxBytesReader(nil, resp.Body, maxResponse)
		return resp, nil
	}
	defer resp.Body.Close()
	// The status is the news; a body that breaks off only says less about it.
	text, _ := io.ReadAll(io.LimitReader(resp.Body, maxRefusal))
	return nil, &refusal{status: resp.StatusCode, body: string(text), retryAfter: resp.Header.Get("Retry-After")}
}

// pauseAfter returns how long to wait after a failed try, and whether to. A
// server that is not there is not waited for: working without one is normal.
func pauseAfter(err error, try int) (time.Duration, bool) {
	backoff := firstPause<<(try-1) + rand.N(firstPause/2)
	refused := asRefusal(err)
	if refused == nil {
		return backoff, !isAbsent(err)
	}
	if seconds, err := strconv.ParseUint(refused.retryAfter, 10, 31); err == nil {
		backoff = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(refused.retryAfter); err == nil {
		backoff = time.Until(at)
	}
	return backoff, refused.passing() && backoff <= maxPause
}

func isAbsent(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return ok && (op.Op == "dial" || op.Op == "proxyconnect")
}
