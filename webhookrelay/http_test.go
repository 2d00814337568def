package webhookrelay_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gh-prgenie/internal/forge"
	"gh-prgenie/nemoclaw"
	"gh-prgenie/webhookrelay"
	"gh-prgenie/webhookrelay/client"
)

func TestDeliveriesAreVerifiedBeforeTheyAreRead(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.start()
		good := opened(1).payload()
		with := func(body []byte, header, value string) *http.Request {
			req := signed(relayURL, "pull_request", body)
			req.Header.Set(header, value)
			return req
		}
		const form, signature = "application/x-www-form-urlencoded", "X-Hub-Signature-256"
		for name, c := range map[string]struct {
			req  *http.Request
			code int
			says string
		}{
			"form":            {with([]byte("payload="+url.QueryEscape(string(good))), "Content-Type", form), 202, "accepted"},
			"ping":            {signed(relayURL, "ping", []byte("{}")), 202, "ignored"},
			"not served":      {signed(relayURL, "pull_request", bytes.ReplaceAll(good, []byte("tools"), []byte("other"))), 202, "ignored"},
			"unsigned":        {with(good, signature, ""), 401, "not signed"},
			"wrong signature": {with([]byte("{"), signature, "sha256="+strings.Repeat("0", 64)), 401, "wrong"},
			"not JSON":        {signed(relayURL, "pull_request", []byte("{")), 400, "pull_request"},
			"empty form":      {with(nil, "Content-Type", form), 400, "payload"},
			"no event":        {signed(relayURL, "", good), 400, "X-GitHub-Event"},
		} {
			code, body := w.do(c.req)
			w.equal([]any{name, code}, []any{name, c.code})
			w.contains(body, c.says)
		}

		w.env.WebhookSecret = ""
		w.start()
		code, _ := w.do(signed(relayURL, "pull_request", good))
		w.equal(code, http.StatusNotFound)

		w.env.WebhookSecret = "dev_secret_change_me"
		_, err := webhookrelay.New(w.t.Context(), w.app, webhookrelay.Options{Env: w.env})
		w.contains(fmt.Sprint(err), "sample value")
	})
}

func TestLargeAndSlowSendersAreCutOff(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.start()
		head := "POST /webhook HTTP/1.1\r\nHost: relay\r\nX-Hub-Signature-256: sha256=" + strings.Repeat("0", 64) + "\r\n"
		for _, c := range []struct {
			sent, status string
			after        time.Duration
		}{
			{head + "Content-Length: 26214401\r\n\r\n", "413", 0},
			{head + "Transfer-Encoding: chunked\r\n\r\n2000000\r\n" + strings.Repeat(" ", 26<<20), "413", 0},
			{head + "Content-Length: 9\r\n\r\n{", "408", 10 * time.Second},
			{head, "", 5 * time.Second},
		} {
			conn, _ := w.dial(w.t.Context(), "", "")
			began := time.Now()
			go func() { _, _ = io.WriteString(conn, c.sent) }()
			line, _ := bufio.NewReader(conn).ReadString('\n')
			w.contains(line, c.status)
			w.equal(time.Since(began), c.after)
			conn.Close()
		}
		time.Sleep(time.Second)
	})
}

func TestTheAPINeedsTheTokenAndItsOwnSite(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.start()
		for _, path := range []string{"/api/info", "/api/events", "/api/drafts", "/api/log", "/api/jobs", "/api/unknown", "/metrics"} {
			for _, authorization := range []string{"", "Bearer ", "Bearer wrong", "Basic " + token} {
				code, _ := w.api(http.MethodGet, path, "", "Authorization", authorization)
				w.equal(code, http.StatusUnauthorized)
			}
		}
		code, _ := w.api(http.MethodPost, "/api/jobs/retry", "", "Sec-Fetch-Site", "cross-site")
		w.equal(code, http.StatusForbidden)
		_, health := w.api(http.MethodGet, "/health", "", "Authorization", "")
		w.equal(health, `{"status":"ok","service":"prgenie"}`+"\n")
		_, info := w.api(http.MethodGet, "/api/info", "")
		w.contains(info, `"service":"prgenie","mock_mode":true,"model":"`)
	})
}

func TestTriageByRequest(t *testing.T) {
	inWorld(t, autoPost, func(w *world) {
		w.forge.As("ada").OpenPull(samplePull("Retry"))
		w.start()
		for body, want := range map[string]int{
			`{"repo":"acme/tools","pr_number":1}`:                             200,
			`{"repo":"https://demo.invalid/acme/tools/pull/1"}`:               200,
			`{"repo":"https://demo.invalid/acme/tools/pull/1","pr_number":2}`: 400,
			`{"repo":"acme/tools"}`:                                           400,
			`{"repo":"acme/tools","pr_number":1,"dryrun":false}`:              400,
			``:                                     400,
			`{"repo":"acme/other","pr_number":1}`:  403,
			`{"repo":"acme/tools","pr_number":99}`: 404,
		} {
			code, _ := w.api(http.MethodPost, "/api/triage", body)
			w.equal([]any{body, code}, []any{body, want})
		}
		w.equal([]any{w.news(soon), w.draftTools()}, []any{"", []string(nil)})

		_, events := w.api(http.MethodPost, "/api/triage", `{"repo":"acme/tools#1","dry_run":false}`, "Accept", "text/event-stream")
		w.contains(events, `data: {"step":{"agent":"triage","done":true}}`+"\n\n"+`data: {"result":{`)
		w.equal(w.news(soon), triagePosts)
	})
}

func TestAClientDecidesDrafts(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.start()
		ada := w.forge.As("ada")
		w.deliver(opened(ada.OpenPull(samplePull("Keep"))), opened(ada.OpenPull(samplePull("Drop"))))
		w.news(soon)
		ctx, c := w.t.Context(), client.New(relayURL+"/", token, w.http.Transport)
		drafts, err := c.Drafts(ctx, sampleRepo())
		if err != nil || len(drafts) != 2 {
			t.Fatalf("%d drafts, %v", len(drafts), err)
		}
		keep, drop := drafts[0], drafts[1]
		changed, err := c.EditDraft(ctx, keep.ID, 0, "In my words.")
		w.equal(err, nil)
		_, err = c.Send(ctx, nemoclaw.Approval{ID: keep.ID, Hash: keep.Hash})
		w.equal(err, nemoclaw.ErrStale)
		receipt, err := c.Send(ctx, nemoclaw.Approval{ID: keep.ID, Hash: changed.Hash, By: "maya"})
		w.equal([]any{receipt.Sent(), err, w.news(soon)}, []any{3, nil, triagePosts})

		_, err = c.Renew(ctx, drop.ID)
		w.equal(errors.Join(err, c.DropDraft(ctx, drop.ID, "")), nil)
		_, err = c.Draft(ctx, drop.ID)
		w.equal(err, nemoclaw.ErrNoDraft)
		log, err := c.Log(ctx, nemoclaw.LogQuery{Limit: 4})
		w.equal([]any{err, len(log), log[0].Outcome, log[3].By}, []any{nil, 4, nemoclaw.OutcomeDropped, "maya through the relay's API"})

		w.equal(w.app.Attendant().TrimLog(ctx, 4), nil)
		trimmed, err := c.Log(ctx, nemoclaw.LogQuery{})
		w.equal([]any{trimmed, err}, []any{log, nil})

		w.deliver(opened(drop.Ref.Number))
		w.equal([]any{w.news(later), w.draftTools()}, []any{"", []string(nil)})
		_, err = client.New(relayURL, "wrong", w.http.Transport).Drafts(ctx, forge.Repo{})
		w.equal(err, forge.ErrSignIn)
	})
}

func TestAClientFollowsEventsAndFallsBack(t *testing.T) {
	inWorld(t, "", func(w *world) {
		w.start()
		ctx, cancel := context.WithCancel(w.t.Context())
		defer cancel()
		var changes atomic.Int64
		c := client.New(relayURL, token, w.http.Transport)
		go c.Follow(ctx, func(forge.Repo) { changes.Add(1) })
		w.news(later)
		w.equal([]any{c.Live(sampleRepo()), c.Live(forge.Repo{Name: "other"}), changes.Load()}, []any{true, false, int64(0)})

		w.deliver(delivery{event: "pull_request", action: "labeled", number: 1})
		w.news(0)
		w.equal(changes.Load(), int64(1))

		w.stop()
		w.news(0)
		w.equal(c.Live(sampleRepo()), false)
		w.start()
		w.news(soon)
		w.equal([]any{c.Live(sampleRepo()), changes.Load()}, []any{true, int64(2)})
	})
}

func TestTheLogHoldsNoSecret(t *testing.T) {
	var out strings.Builder
	webhookrelay.NewLog(&out, func() []string { return []string{"", token} }).Warn("bad "+token, "error", errors.New(token), "text", token)
	if strings.Count(out.String(), "[redacted]") != 3 || strings.Contains(out.String(), token) {
		t.Error(out.String())
	}
}
