//go:build bench && linux

package peers

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"gh-prgenie/bench/harness"
)

// front stands before the stand-in. It scripts a fitting answer for each model
// call, times those calls, and fills in the one route that PR-Agent needs and the stand-in lacks.
type front struct {
	url   string
	proxy *httputil.ReverseProxy
	// control is the stand-in's endpoint for scripted answers.
	control string

	mu sync.Mutex
	// change is the pull request at hand, whose lines the answers quote.
	change change
	// inModel is the time during which any call was under way.
	inModel time.Duration
	calls   int
	since   time.Time
}

func newFront(tb testing.TB, s *harness.StandIn) *front {
	target, err := url.Parse(s.URL)
	harness.Check(tb, err)
	f := &front{proxy: httputil.NewSingleHostReverseProxy(target), control: s.URL + "/_standin/model"}
	f.proxy.ModifyResponse = addLanguages
	server := httptest.NewServer(f)
	tb.Cleanup(server.Close)
	f.url = server.URL
	return f
}

// addLanguages replaces a 404, so that the stand-in has still counted the request.
func addLanguages(response *http.Response) error {
	if !strings.HasSuffix(response.Request.URL.Path, "/languages") {
		return nil
	}
	const languages = `{"C": 1}`
	defer response.Body.Close()
	response.StatusCode, response.Body = http.StatusOK, io.NopCloser(strings.NewReader(languages))
	response.Header.Set("Content-Length", strconv.Itoa(len(languages)))
	return nil
}

func (f *front) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/v1/chat/completions" {
		change := f.enter()
		defer f.leave()
		if err := f.script(r, change); err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
	}
	f.proxy.ServeHTTP(w, r)
}

// script queues the answer to a call, for that very prompt.
func (f *front) script(r *http.Request, change change) error {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return err
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	var call chat
	if err := json.Unmarshal(body, &call); err != nil {
		return err
	}
	content, scripted := call.answer(change)
	if !scripted {
		return nil
	}
	script, err := json.Marshal(map[string][]map[string]string{"answers": {{"match": call.prompt(), "content": content}}})
	if err != nil {
		return err
	}
	response, err := http.Post(f.control, "application/json", bytes.NewReader(script))
	if err != nil {
		return err
	}
	return response.Body.Close()
}

func (f *front) enter() change {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.calls++; f.calls == 1 {
		f.since = time.Now()
	}
	return f.change
}

func (f *front) leave() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.calls--; f.calls == 0 {
		f.inModel += time.Since(f.since)
	}
}

// during answers for a change while run lasts, and returns the time spent in the model.
func (f *front) during(c change, run func()) time.Duration {
	f.mu.Lock()
	f.change, f.inModel = c, 0
	f.mu.Unlock()
	run()
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.inModel
}
