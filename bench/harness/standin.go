//go:build bench && linux

// Package harness runs built programs against the stand-in for GitHub and a
// model server, and measures them from outside. Any fault fails the benchmark.
package harness

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"testing"
	"time"
)

// StandIn is a running stand-in.
type StandIn struct {
	URL  string `json:"url"`
	Repo string `json:"repo"`
	// Env points gh and go-gh at it, and makes it the proxy that refuses every other host.
	Env   map[string]string `json:"env"`
	Model struct {
		URL  string `json:"url"`
		Name string `json:"name"`
	} `json:"model"`
	Open struct {
		Pulls  int `json:"pulls"`
		Issues int `json:"issues"`
	} `json:"open"`

	tb testing.TB
}

// Stats are the stand-in's counters since it started or was reset.
type Stats struct {
	Requests struct {
		Total int `json:"total"`
	} `json:"requests"`
	Model struct {
		Calls int `json:"calls"`
	} `json:"model"`
}

// Path returns the file or folder that a variable names.
func Path(tb testing.TB, variable, what string) string {
	tb.Helper()
	path := os.Getenv(variable)
	if _, err := os.Stat(path); err != nil {
		tb.Fatalf("%s is missing (%s=%q): set the variable to its path, and run this through make; see docs/performance.md", what, variable, path)
	}
	return path
}

// Start runs the stand-in with these flags until the benchmark ends.
func Start(tb testing.TB, flags ...string) *StandIn {
	tb.Helper()
	path := Path(tb, "PRGENIE_STANDIN", "the stand-in, which is not part of this repository,")
	// A real forge takes none of this machine's time, so the stand-in gives way to what is measured.
	cmd := exec.CommandContext(tb.Context(), "nice", append([]string{"-n", "19", path, "serve"}, flags...)...)
	cmd.Stderr = os.Stderr
	ready, err := cmd.StdoutPipe()
	Check(tb, err)
	Check(tb, cmd.Start())
	tb.Cleanup(func() { _ = cmd.Wait() }) // The context has killed it.

	s := &StandIn{tb: tb}
	if err := json.NewDecoder(ready).Decode(s); err != nil {
		tb.Fatalf("the stand-in did not start with %v: %v", flags, err)
	}
	return s
}

// Stats returns the counters.
func (s *StandIn) Stats() (stats Stats) {
	s.Control("stats", nil, &stats)
	return stats
}

// Requests returns how many requests to GitHub arrive while do runs.
func (s *StandIn) Requests(do func()) int {
	before := s.Stats().Requests.Total
	do()
	return s.Stats().Requests.Total - before
}

// AwaitQuiet returns once two seconds have passed without a request.
func (s *StandIn) AwaitQuiet() {
	for arrived := 1; arrived > 0; {
		arrived = s.Requests(func() { time.Sleep(2 * time.Second) })
	}
}

// Reset winds data, counters, limits and the model's prefix cache back to the start.
func (s *StandIn) Reset() { s.Control("reset", struct{}{}, nil) }

// Control calls one of the stand-in's own endpoints: a POST if there is input, else a GET.
func (s *StandIn) Control(endpoint string, input, output any) {
	s.tb.Helper()
	Call(s.tb, s.URL+"/_standin/"+endpoint, nil, input, output)
}

// Get reads a route of the repository as the maintainer.
func (s *StandIn) Get(route string, output any) {
	s.tb.Helper()
	Call(s.tb, s.URL+"/repos/"+s.Repo+route, http.Header{"Authorization": {"token " + s.Env["GH_TOKEN"]}}, nil, output)
}

// Call posts the input as JSON, or gets the URL if it is nil, and decodes the answer unless output is nil.
func Call(tb testing.TB, url string, header http.Header, input, output any) {
	tb.Helper()
	method, body := http.MethodGet, []byte(nil)
	if input != nil {
		encoded, err := json.Marshal(input)
		Check(tb, err)
		method, body = http.MethodPost, encoded
	}
	request, err := http.NewRequestWithContext(tb.Context(), method, url, bytes.NewReader(body))
	Check(tb, err)
	if header != nil {
		request.Header = header.Clone()
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	Check(tb, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	Check(tb, err)
	if response.StatusCode >= http.StatusMultipleChoices {
		tb.Fatalf("%s %s: %s: %s", method, url, response.Status, answer)
	}
	if output != nil {
		Check(tb, json.Unmarshal(answer, output))
	}
}

// Check ends the benchmark on an error.
func Check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
