package gitea

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	sdk "gitea.dev/sdk"
	"github.com/google/go-cmp/cmp"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/allow"
)

var widgets = forge.Repo{Owner: "acme", Name: "widgets"}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// fake is a server that is reached below a folder, with a client of it.
type fake struct {
	*Client
	server   *httptest.Server
	requests atomic.Int32
}

func serve(t *testing.T, handler http.HandlerFunc) *fake {
	f := &fake{}
	f.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		f.requests.Add(1)
		handler(w, req)
	}))
	t.Cleanup(f.server.Close)
	var err error
	f.Client, err = New(f.server.URL+"/git/", "secret\n", Options{})
	must(t, err)
	f.web.Transport.(*transport).delay = 0
	return f
}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func TestFailures(t *testing.T) {
	const page = "<html>a proxy's page</html>"
	for name, c := range map[string]struct {
		handler     http.HandlerFunc
		read, write error
		reads       int32
	}{
		"signed out":     {answer(401, `{}`), forge.ErrSignIn, forge.ErrSignIn, 1},
		"read-only":      {answer(403, `{"message":"scope"}`), forge.ErrForbidden, forge.ErrForbidden, 1},
		"unknown":        {answer(404, `{}`), forge.ErrNotFound, forge.ErrNotFound, 1},
		"gateway":        {answer(504, page), forge.ErrUnreachable, forge.ErrUncertain, maxAttempts},
		"sign-in page":   {answer(200, page), forge.ErrUnreachable, forge.ErrUncertain, 1},
		"broken JSON":    {answer(200, `{"id":`), forge.ErrUnreachable, forge.ErrUncertain, 1},
		"connection cut": {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, forge.ErrUnreachable, forge.ErrUncertain, 1},
	} {
		t.Run(name, func(t *testing.T) {
			f := serve(t, c.handler)
			_, readErr := f.Head(t.Context(), widgets)
			same(t, f.requests.Swap(0), c.reads)
			_, writeErr := f.Comment(t.Context(), widgets.Item(1), "text")
			same(t, f.requests.Load(), 1)
			if !errors.Is(readErr, c.read) || !errors.Is(writeErr, c.write) || strings.Contains(readErr.Error()+writeErr.Error(), "<html>") {
				t.Errorf("a read fails with %v\nand a write with %v", readErr, writeErr)
			}
		})
	}
}

func TestAWriteThatWasNeverSentIsNotUncertain(t *testing.T) {
	f := serve(t, answer(201, `{}`))
	f.server.Close()
	_, err := f.Comment(t.Context(), widgets.Item(1), "text")
	same(t, errors.Is(err, forge.ErrUnreachable) && !errors.Is(err, forge.ErrUncertain), true)
}

func TestRateLimit(t *testing.T) {
	_, err := serve(t, answer(429, "")).Head(t.Context(), widgets)
	_, limited := errors.AsType[*forge.RateLimitError](err)
	same(t, limited, true)
}

func TestTheTokenStaysOnItsHost(t *testing.T) {
	elsewhere := serve(t, answer(200, `[]`))
	f := serve(t, func(w http.ResponseWriter, req *http.Request) {
		same(t, req.Header.Get("Authorization"), "token secret")
		http.Redirect(w, req, elsewhere.server.URL, http.StatusTemporaryRedirect)
	})
	_, readErr := f.Head(t.Context(), widgets)
	_, writeErr := f.Comment(t.Context(), widgets.Item(1), "text")
	same(t, readErr != nil && writeErr != nil, true)
	same(t, elsewhere.requests.Load(), 0)
}

func TestForbiddenWritesNeverLeave(t *testing.T) {
	f := serve(t, answer(200, `{}`))
	api, owner, name := f.api, widgets.Owner, widgets.Name
	failure := func(_ any, _ *sdk.Response, err error) error { return err }
	for what, err := range map[string]error{
		"merge":   failure(api.PullRequests.MergePullRequest(t.Context(), owner, name, 1, sdk.MergePullRequestOption{Style: sdk.MergeStyleMerge, HeadCommitId: "abc"})),
		"close":   failure(api.PullRequests.EditPullRequest(t.Context(), owner, name, 1, sdk.EditPullRequestOption{State: new(sdk.StateClosed)})),
		"assign":  failure(api.Issues.EditIssue(t.Context(), owner, name, 1, sdk.EditIssueOption{Assignees: []string{"me"}})),
		"approve": failure(api.PullRequests.CreatePullReview(t.Context(), owner, name, 1, sdk.CreatePullReviewOptions{State: sdk.ReviewStateApproved})),
		"status":  failure(api.Repositories.CreateStatus(t.Context(), owner, name, "abc", sdk.CreateStatusOption{State: sdk.StatusSuccess, Context: "tests"})),
		"force":   failure(api.Repositories.CreateFile(t.Context(), owner, name, "a", sdk.CreateFileOptions{BranchName: "main", ForcePush: true})),
		"dismiss": done(api.PullRequests.DismissPullReview(t.Context(), owner, name, 1, 2, sdk.DismissPullReviewOptions{})),
		"request": done(api.PullRequests.CreateReviewRequests(t.Context(), owner, name, 1, sdk.PullReviewRequestOptions{Reviewers: []string{"me"}})),
	} {
		if !errors.Is(err, allow.ErrRefused) {
			t.Errorf("%s: the error is %v", what, err)
		}
	}
	same(t, f.requests.Load(), 0)
}

func TestNothingChangedCostsThreeRequests(t *testing.T) {
	f := serve(t, func(w http.ResponseWriter, req *http.Request) {
		w.Header().Set("X-Total-Count", "300")
		fmt.Fprint(w, map[string]string{
			"commits": `[{"sha":"abc"}]`,
			"pulls":   `[{"number":300,"updated_at":"2026-01-01T00:00:00Z"}]`,
			"issues":  `[]`,
		}[strings.TrimPrefix(req.URL.Path, "/git/api/v1/repos/acme/widgets/")])
	})
	q := forge.Query{Scope: forge.AllItems, Since: time.Date(2026, 1, 1, 0, 0, 1, 0, time.UTC)}
	head, err := f.Head(t.Context(), widgets)
	must(t, errors.Join(err, f.Pulls(t.Context(), widgets, q, nil), f.Issues(t.Context(), widgets, q, nil)))
	same(t, head, "abc")
	same(t, f.requests.Load(), 3)
}

func TestNewRefusesWhatCannotWork(t *testing.T) {
	for _, address := range []string{"", "git.example.org", "ftp://git.example.org", "https://me:password@git.example.org"} {
		_, err := New(address, "secret", Options{})
		same(t, err != nil && !strings.Contains(err.Error(), "password"), true)
	}
	_, err := New("https://git.example.org", " ", Options{})
	same(t, errors.Is(err, forge.ErrSignIn), true)
}
