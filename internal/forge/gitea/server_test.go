//go:build gitea

package gitea

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	sdk "gitea.dev/sdk"

	"gh-prgenie/cache"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/forgetest"
	"gh-prgenie/internal/forge/gitea/giteatest"
	"gh-prgenie/internal/mirror"
)

const owner = "maintainer"

// live is a real server, and a client that is signed in to it as the owner.
type live struct {
	*giteatest.Server
	client   *Client
	requests atomic.Int64
	waiting  atomic.Int64
	// overlapped reports that more requests were under way at once than one item needs.
	overlapped atomic.Bool
}

func (l *live) RoundTrip(req *http.Request) (*http.Response, error) {
	l.requests.Add(1)
	defer l.waiting.Add(-1)
	if l.waiting.Add(1) == maxInFlight {
		l.overlapped.Store(true)
	}
	return http.DefaultTransport.RoundTrip(req)
}

func (l *live) as(t testing.TB, login string) *Client {
	t.Helper()
	client, err := New(l.URL, l.Token(t, login), Options{Transport: l})
	must(t, err)
	return client
}

func start(t testing.TB) *live {
	l := &live{Server: giteatest.Start(t)}
	l.client = l.as(t, owner)
	return l
}

func (l *live) detail(t *testing.T, r *giteatest.Repo, number int) forge.Detail {
	t.Helper()
	d, err := l.client.Detail(t.Context(), r.Item(number))
	must(t, err)
	return d
}

func (l *live) newRepo(t testing.TB, name string) *giteatest.Repo {
	r := l.NewRepo(t, owner, name, giteatest.Files{"src/a.txt": "one\ntwo\nthree\n"})
	r.AddWriter("writer")
	return r
}

func change(line string) giteatest.Files {
	return giteatest.Files{"src/a.txt": "one\n" + line + "\nmore\nthree\n"}
}

func onLine(line int64, body string) sdk.CreatePullReviewComment {
	return sdk.CreatePullReviewComment{Path: "src/a.txt", NewLineNum: line, Body: body}
}

func TestOnARealServer(t *testing.T) {
	l := start(t)
	t.Run("Contract", l.keepsTheContract)
	t.Run("Reviews", l.readsReviews)
	t.Run("Edits", l.tellsEdits)
	t.Run("LongLists", l.readsLongLists)
	t.Run("Conflicts", l.tellsConflicts)
	t.Run("Permissions", l.tellsWhoCanWrite)
	t.Run("Hooks", l.readsHooks)
	t.Run("Sync", func(t *testing.T) { l.syncsOnlyWhatChanged(t, pageSize+5) })
}

func (l *live) keepsTheContract(t *testing.T) {
	r := l.newRepo(t, "contract")
	merged := r.OpenPull("outsider", "Add a file", "", giteatest.Files{"b.txt": "b\n"})
	r.Review(owner, merged, sdk.ReviewStateApproved, "Fine.", sdk.CreatePullReviewComment{Path: "b.txt", NewLineNum: 1, Body: "Short."})
	r.Merge(owner, merged)
	r.OpenPull("outsider", "From a fork", "", change("fork"))
	pushed := r.OpenPull("writer", "From a branch", "Fixes #4", change("branch"))
	r.Push(pushed, change("pushed"))
	issue := r.OpenIssue("outsider", "It breaks", "Often.")
	r.Comment("writer", issue, "It does.")
	_, _, err := l.API(t, "writer").Issues.PostIssueReaction(t.Context(), r.Owner, r.Name, int64(issue), "+1")
	must(t, err)
	giteatest.Eventually(t, "the pull request is checked", func() bool { return r.Pull(pushed).Mergeable })
	forgetest.Run(t, forgetest.Subject{Reader: l.client, Writer: l.client, Repo: r.Repo})

	issues, err := l.client.IssuesByNumber(t.Context(), r.Repo, []int{issue})
	must(t, err)
	same(t, issues[0].Reactions, 1)
}

func (l *live) readsReviews(t *testing.T) {
	r := l.newRepo(t, "reviews")
	number := r.OpenPull("outsider", "Change", "", change("first"))
	_, err := l.API(t, owner).PullRequests.CreateReviewRequests(t.Context(), r.Owner, r.Name, int64(number), sdk.PullReviewRequestOptions{Reviewers: []string{"writer"}})
	must(t, err)
	r.Review(owner, number, sdk.ReviewStateRequestChanges, "No.", onLine(2, "Why?"), onLine(3, "And this?"))
	r.Review("outsider", number, sdk.ReviewStateComment, "", onLine(2, "Because."))
	r.Push(number, change("second"))
	r.Review(owner, number, sdk.ReviewStateApproved, "Yes.")
	_, err = l.client.Review(t.Context(), r.Item(number), forge.NewReview{Body: "Text.", Comments: []forge.InlineComment{
		{Path: "src/a.txt", Line: 2, Side: forge.Left, Body: "Gone."},
	}})
	must(t, err)
	r.Review(owner, number, sdk.ReviewStatePending, "Later.", onLine(3, "Not sent yet."))

	d := l.detail(t, r, number)
	same(t, d.Pull.Requested, []string{"writer"})
	same(t, d.Pull.FromFork, true)
	same(t, convertAll(d.Reviews, func(r forge.Review) forge.Verdict { return r.Verdict }),
		[]forge.Verdict{forge.VerdictChanges, forge.VerdictComment, forge.VerdictApproved, forge.VerdictComment})
	same(t, convertAll(d.Threads, func(th forge.Thread) string { return fmt.Sprint(th.Side, th.Line, len(th.Comments), th.Outdated) }),
		[]string{"RIGHT2 2 true", "RIGHT3 1 false", "LEFT2 1 false"})
	must(t, l.client.Acknowledge(t.Context(), r.Item(number), d.Threads[0].Comments[0].ID, true))

	_, err = l.client.Review(t.Context(), r.Item(number), forge.NewReview{Body: "Text."})
	same(t, errors.Is(err, forge.ErrRejected), true)
}

func (l *live) tellsEdits(t *testing.T) {
	r := l.newRepo(t, "edits")
	ref := r.Item(r.OpenIssue(owner, "Issue", ""))
	kept, edited := r.Comment(owner, ref.Number, "Kept."), r.Comment(owner, ref.Number, "Edited.")
	// Gitea's times are whole seconds.
	giteatest.Eventually(t, "an edit shows", func() bool {
		_, err := l.client.EditComment(t.Context(), ref, edited, time.Now().String())
		must(t, err)
		return l.detail(t, r, ref.Number).Comments[1].Edited
	})
	must(t, l.client.Acknowledge(t.Context(), ref, kept, false))
	same(t, l.detail(t, r, ref.Number).Comments[0].Edited, false)
}

func (l *live) readsLongLists(t *testing.T) {
	const many = pageSize + 5
	r := l.newRepo(t, "long")
	number := r.OpenPull("writer", "Change", "", change("first"))
	var labels []string
	for i := range many {
		labels = append(labels, fmt.Sprint("label ", i))
		r.OpenIssue(owner, "Issue", "")
		r.Comment(owner, number, "Comment.")
		r.Review(owner, number, sdk.ReviewStateComment, "Review.")
		_, _, err := l.API(t, owner).Repositories.CreateStatus(t.Context(), r.Owner, r.Name, r.Pull(number).Head.Sha, sdk.CreateStatusOption{State: sdk.StatusFailure, Context: labels[i]})
		must(t, err)
	}
	must(t, l.client.AddLabels(t.Context(), r.Item(number), labels))
	must(t, l.client.AddLabels(t.Context(), r.Item(number), labels[many-1:]))
	d := l.detail(t, r, number)
	sweep, err := l.client.Sweep(t.Context(), r.Repo)
	must(t, err)
	same(t, []int{len(d.Comments), len(d.Reviews), len(d.LabelEvents), len(d.Pull.Checks), len(sweep.Reactions)}, slices.Repeat([]int{many}, 5))
}

func (l *live) tellsConflicts(t *testing.T) {
	r := l.newRepo(t, "conflicts")
	clashing := r.OpenPull("writer", "Clash", "", change("branch"))
	apart := r.OpenPull("writer", "Apart", "", giteatest.Files{"README.md": "Other.\n"})
	r.Commit(owner, change("main"))
	giteatest.Eventually(t, "the conflict shows", func() bool {
		if l.detail(t, r, apart).Pull.Mergeable == forge.MergeConflict {
			t.Fatal("a pull request that Gitea is still checking shows a conflict")
		}
		return l.detail(t, r, clashing).Pull.Mergeable == forge.MergeConflict
	})
	pull := r.Pull(apart)
	pull.Mergeable = false
	mergeable, err := l.client.mergeable(t.Context(), r.Repo, pull)
	must(t, err)
	same(t, mergeable, forge.MergeUnknown)
}

func (l *live) tellsWhoCanWrite(t *testing.T) {
	api, repo := l.API(t, owner), forge.Repo{Host: l.Host, Owner: "acme", Name: "shared"}
	_, _, err := api.Organizations.CreateOrg(t.Context(), sdk.CreateOrgOption{Name: repo.Owner})
	must(t, err)
	_, _, err = api.Repositories.CreateOrgRepo(t.Context(), repo.Owner, sdk.CreateRepoOption{Name: repo.Name})
	must(t, err)
	addTeam := func(login string, mode sdk.AccessMode) {
		l.Token(t, login)
		team, _, err := api.Organizations.CreateTeam(t.Context(), repo.Owner, sdk.CreateTeamOption{
			Name: login + "s", Permission: mode, IncludesAllRepositories: true, Units: []sdk.RepoUnitType{sdk.RepoUnitCode, sdk.RepoUnitPulls},
		})
		must(t, err)
		must(t, done(api.Organizations.AddTeamMember(t.Context(), team.ID, login)))
	}
	answers := func(viewer string, repo forge.Repo, logins ...string) (all []string) {
		for _, login := range logins {
			can, err := l.as(t, viewer).CanWrite(t.Context(), repo, login)
			all = append(all, fmt.Sprint(can, errors.Is(err, forge.ErrForbidden)))
			must(t, unlessForbidden(err))
		}
		return all
	}
	const yes, no, unknown = "true false", "false false", "false true"
	l.Token(t, "outsider")
	personal := l.newRepo(t, "personal").Repo
	must(t, done(api.Repositories.AddCollaborator(t.Context(), owner, personal.Name, "outsider", sdk.AddCollaboratorOption{Permission: new(sdk.AccessModeRead)})))
	same(t, answers("writer", personal, owner, "WRITER", "outsider"), []string{yes, yes, no})
	addTeam("writer", sdk.AccessModeWrite)
	same(t, answers("writer", repo, owner, "outsider"), []string{yes, no})
	addTeam("reader", sdk.AccessModeRead)
	same(t, answers(owner, repo, "writer", "reader", "outsider"), []string{yes, no, no})
	same(t, answers("writer", repo, "writer", "reader", "outsider"), []string{yes, unknown, no})

	overview, err := l.client.Overview(t.Context(), repo)
	must(t, err)
	same(t, overview.Writers, []string{owner, "writer"})
	same(t, overview.Teams, []string{"acme/Owners"})

	// The repository has no commit yet.
	_, err = mirror.New(cache.Memory(), time.Now).Sync(t.Context(), l.as(t, "writer"), repo, mirror.Options{})
	must(t, err)
}

func (l *live) readsHooks(t *testing.T) {
	var mu sync.Mutex
	var seen []string
	relay := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, req *http.Request) {
		payload, _ := io.ReadAll(req.Body)
		hook, ours, err := ParseHook(req.Header, payload)
		if err != nil || !ours || hook.Delivery == "" {
			t.Errorf("a delivery reads as %+v, %v, %v", hook, ours, err)
		}
		mu.Lock()
		defer mu.Unlock()
		seen = append(seen, fmt.Sprintf("%v %s %d %v %s", hook.Repos, hook.Kind, hook.Number, hook.IsPull, hook.Comment.Body))
	}))
	defer relay.Close()
	r := l.newRepo(t, "hooks")
	r.AddHook(relay.URL, "secret")
	number := r.OpenPull("writer", "Change", "", change("first"))
	r.Push(number, change("second"))
	r.Comment(owner, number, "/review")
	r.Review(owner, number, sdk.ReviewStateApproved, "Yes.")
	r.OpenIssue(owner, "Issue", "")
	for _, want := range []string{"opened 1 true ", "pushed 1 true ", "comment 1 true /review", "reviewed 1 true ", "opened 2 false "} {
		giteatest.Eventually(t, "a delivery says "+want, func() bool {
			mu.Lock()
			defer mu.Unlock()
			return slices.Contains(seen, "[maintainer/hooks] "+want)
		})
	}
}
