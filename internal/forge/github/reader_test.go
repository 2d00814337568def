package github

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/marker"
)

// listOf is a list's page. A cursor says that more follows.
func listOf(cursor string, nodes ...string) string {
	return fmt.Sprintf(`{"pageInfo":{"hasNextPage":%v,"endCursor":%q},"nodes":[%s]}`, cursor != "", cursor, strings.Join(nodes, ","))
}

func pageOf(cursor string, nodes ...string) string {
	return `{"list":` + listOf(cursor, nodes...) + `}`
}

func updated(number, day int) string {
	return fmt.Sprintf(`{"number":%d,"state":"OPEN","updatedAt":%s}`, number, timestamp(at(day)))
}

func postBy(login string, day int, body, more string) string {
	return fmt.Sprintf(`{"author":{"login":%q},"createdAt":%s,"body":%s%s}`, login, timestamp(at(day)), quote(body), more)
}

func markedText(t *testing.T) string {
	text := marker.Marker{Key: "review"}.String() + "\ntext"
	if !marker.Has(text) {
		t.Fatalf("%q has no marker", text)
	}
	return text
}

func pullPages(t *testing.T, c *Client, q forge.Query) (pages [][]int, err error) {
	err = c.Pulls(t.Context(), repo, q, func(pulls []forge.Pull) error {
		var page []int
		for _, pull := range pulls {
			page = append(page, pull.Number)
		}
		pages = append(pages, page)
		return nil
	})
	return pages, err
}

func TestPaging(t *testing.T) {
	for _, tt := range []struct {
		name    string
		query   forge.Query
		script  []scripted
		want    [][]int
		wantErr error
	}{
		{
			name: "a timeout halves the page at the same cursor",
			script: []scripted{
				data("pullRequests(first:15 states:OPEN", pageOf("c1", updated(3, 9))),
				{want: []string{"first:50 states", `after:"c1"`}, status: 504, body: "<html>"},
				{want: []string{"first:25 states"}, body: `{"errors":[{"message":"This may be the result of a timeout"}]}`},
				data(`first:12 states:OPEN orderBy:{field:UPDATED_AT,direction:DESC} after:"c1"`, pageOf("", updated(2, 8))),
			},
			want: [][]int{{3}, {2}},
		},
		{
			name:    "a server that stays down is given up on",
			script:  slices.Repeat([]scripted{{status: 502}}, 6),
			wantErr: forge.ErrUnreachable,
		},
		{
			name: "since ends the listing", query: forge.Query{Scope: forge.AllItems, Since: at(8)},
			script: []scripted{data("pullRequests(first:5 ", pageOf("c1", updated(3, 9), updated(2, 8), updated(1, 7)))},
			want:   [][]int{{3, 2}},
		},
		{
			name: "so does a limit", query: forge.Query{Scope: forge.DecidedItems, Limit: 2},
			script: []scripted{data("first:2 states:[CLOSED,MERGED]", pageOf("c1", updated(3, 9), updated(2, 8)))},
			want:   [][]int{{3, 2}},
		},
		{
			name: "a partial answer loses only what it touches",
			script: []scripted{
				data("", pageOf("c1", updated(4, 9), updated(3, 9), "null")).withErrors(`{"message":"no","path":["p0","list","nodes",0,"files"]}`),
				data("", pageOf("", updated(1, 8))),
			},
			want: [][]int{{3}, {1}}, wantErr: forge.ErrPartial,
		},
		{
			name: "a token that may not see checks still lists",
			script: []scripted{data("", pageOf("", updated(1, 8))).withErrors(
				`{"type":"FORBIDDEN","path":["p0","list","nodes",0,"tip","nodes",0,"commit","statusCheckRollup"]}`)},
			want: [][]int{{1}},
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			c, _ := serve(t, tt.script...)
			pages, err := pullPages(t, c, tt.query)
			if !errors.Is(err, tt.wantErr) {
				t.Errorf("error = %v, want %v", err, tt.wantErr)
			}
			equal(t, "pages", pages, tt.want)
		})
	}
}

func TestLongThreadsAreCountedWhole(t *testing.T) {
	c, _ := serve(t,
		data(`filterBy:{since:"2026-05-01T00:00:00Z"}`, pageOf("", `{"__typename":"Issue","id":"I1","updatedAt":"2026-05-09T00:00:00Z","reactions":{"totalCount":4},"comments":`+listOf("c1", `{"author":null}`)+`}`)),
		data(`node(id:"I1"){...on Issue{list:comments(first:100  after:"c1")`, pageOf("c2", `{"author":{"__typename":"Bot","login":"ci"}}`)),
		data(`after:"c2"`, pageOf("", postBy("ada", 2, "", ""))),
	)
	var got []forge.Issue
	equal(t, "error", c.Issues(t.Context(), repo, forge.Query{Since: at(1)}, func(page []forge.Issue) error { got = page; return nil }), nil)
	equal(t, "issues", got, []forge.Issue{{Reactions: 4, Author: forge.Actor{Login: forge.Ghost}, UpdatedAt: at(9), Events: []forge.Event{
		{Kind: forge.Commented, Actor: forge.Actor{Login: forge.Ghost}},
		{Kind: forge.Commented, Actor: forge.Actor{Login: "ci[bot]", Bot: true}},
		{Kind: forge.Commented, Actor: forge.Actor{Login: "ada"}, At: at(2)},
	}}})
}

func TestDetail(t *testing.T) {
	own := markedText(t)
	in := func(review string) string { return `,"pullRequestReview":{"id":"` + review + `"}` }
	pull := `{"item":{"__typename":"PullRequest","id":"P1","number":7,"state":"OPEN","body":"a \\u001b \u001b","mergeable":"CONFLICTING",
		"createdAt":"2026-05-01T00:00:00Z","updatedAt":"2026-05-09T00:00:00Z","author":{"login":"ada","createdAt":"2026-05-01T00:00:00Z"},
		"changedFiles":1,"files":` + listOf("", `{"path":"new.go","changeType":"RENAMED"}`) + `,"repository":{"id":"R1"},
		"closingIssuesReferences":` + listOf("", `{"number":1,"repository":{"id":"R1"}}`, `{"number":2,"repository":{"id":"elsewhere"}}`) + `,
		"reviewRequests":` + listOf("", `{"requestedReviewer":{"combinedSlug":"acme/core"}}`, `{"requestedReviewer":null}`) + `,
		"labelEvents":` + listOf("", `{"__typename":"UnlabeledEvent","actor":{"login":"me"},"label":{"name":"bug"}}`) + `,
		"tip":` + listOf("", `{"commit":{"committedDate":"2026-05-08T02:00:00+02:00","statusCheckRollup":{"contexts":`+listOf("",
		`{"name":"a","conclusion":"SKIPPED"}`, `{"name":"b","conclusion":null}`, `{"context":"c","state":"ERROR"}`)+`}}}`) + `,
		"reviews":` + listOf("", postBy("me", 2, own, `,"id":"V1","state":"CHANGES_REQUESTED"`), postBy("me", 5, "", `,"id":"V2","state":"COMMENTED"`), postBy("me", 7, "", `,"state":"PENDING"`)) + `,
		"reviewThreads":` + listOf("t1", `{"comments":`+listOf("", postBy("me", 7, "", `,"state":"PENDING"`))+`}`) + `}}`
	c, _ := serve(t,
		data("issueOrPullRequest(number:7)", pull, headAnswer),
		data(`reviewThreads(first:100  after:"t1")`, pageOf("", `{"id":"T2","path":"new.go","originalLine":3,"diffSide":"RIGHT","isOutdated":true,"comments":`+
			listOf("c1", postBy("me", 3, "finding", in("V1")+`,"lastEditedAt":null`), postBy("ada", 4, "> "+own, in("V3")+`,"lastEditedAt":"2026-05-05T00:00:00Z"`))+`}`)),
		data(`node(id:"T2"){...on PullRequestReviewThread`, pageOf("", postBy("me", 6, own, in("V2")))),
		scripted{want: []string{"/pulls/7/files"}, body: `[{"filename":"new.go","status":"renamed","previous_filename":"auth/old.go"}]`},
	)
	d := must(c.Detail(t.Context(), repo.Item(7)))(t)
	me, ada := forge.Actor{Login: "me"}, forge.Actor{Login: "ada"}
	equal(t, "pull request", d.Pull, forge.Pull{
		Number: 7, State: forge.Open, Body: "a \\u001b \x1b", Author: ada, CreatedAt: at(1), UpdatedAt: at(9), Events: []forge.Event{
			{Kind: forge.Reviewed, Actor: me, At: at(2), Verdict: forge.VerdictChanges, Marked: true},
			{Kind: forge.LineCommented, Actor: me, At: at(3), Marked: true},
			{Kind: forge.LineCommented, Actor: ada, At: at(4)},
			{Kind: forge.Reviewed, Actor: me, At: at(5), Verdict: forge.VerdictComment, Marked: true},
			{Kind: forge.LineCommented, Actor: me, At: at(6), Marked: true},
			{Kind: forge.Pushed, Actor: ada, At: at(8)},
		},
		AuthorSince: at(1), ChangedFiles: 1, Files: []forge.FileChange{{Path: "new.go", OldPath: "auth/old.go", Status: forge.Renamed}},
		Requested: []string{"acme/core"}, Closes: []int{1},
		Mergeable: forge.MergeConflict, Checks: []forge.Check{
			{Name: "a", State: forge.CheckPassed}, {Name: "b", State: forge.CheckPending}, {Name: "c", State: forge.CheckFailed},
		},
	})
	equal(t, "counts", []int{len(d.Reviews), len(d.Threads), len(d.Threads[0].Comments)}, []int{2, 1, 3})
	equal(t, "edited", []bool{d.Threads[0].Comments[0].Edited, d.Threads[0].Comments[1].Edited}, []bool{false, true})
	equal(t, "anchor", d.Threads[0].Anchor, forge.Anchor{Path: "new.go", Line: 3, Side: forge.Right})
	equal(t, "label events", d.LabelEvents, []forge.LabelEvent{{Label: "bug", Actor: me}})
	equal(t, "default head", d.DefaultHead, "abc")
}

func TestMissingNumbers(t *testing.T) {
	const missing = `{"type":"NOT_FOUND","path":["p0","item"]}`
	c, _ := serve(t,
		data("", `{"item":null}`, headAnswer).withErrors(missing),
		data("!99999999999", `{"item":null}`, `{"item":{"__typename":"PullRequest"}}`, `{"item":{"__typename":"Issue","number":3}}`).withErrors(missing),
	)
	if _, err := c.Detail(t.Context(), repo.Item(1)); !errors.Is(err, forge.ErrNotFound) || !strings.Contains(err.Error(), "acme/widgets#1") {
		t.Errorf("error = %v, want that #1 is not found", err)
	}
	equal(t, "issues", must(c.IssuesByNumber(t.Context(), repo, []int{1, 2, 3, 99999999999}))(t), []forge.Issue{{Number: 3, Author: forge.Actor{Login: forge.Ghost}}})
}

func TestOverview(t *testing.T) {
	const about = `{"viewerPermission":"MAINTAIN","primaryLanguage":{"name":"Go"},"languages":{"nodes":[{"name":"Go"},{"name":"C"}]}}`
	const refused = `{"type":"FORBIDDEN","path":["p1","collaborators"]}`
	for name, tt := range map[string]struct {
		script []scripted
		want   forge.Overview
	}{
		"maintainer": {
			[]scripted{
				data("viewer{", about, `{"collaborators":{"pageInfo":{"hasNextPage":true,"endCursor":"c"},"edges":[{"permission":"ADMIN","node":{"login":"me"}},{"permission":"TRIAGE","node":{"login":"x"}}]}}`,
					`{"member":{"nodes":[{"combinedSlug":"acme/core"}]}}`, `{"login":"me"}`),
				data(`after:"c"`, `{"collaborators":{"edges":[{"permission":"WRITE","node":{"login":"lin"}}]}}`),
			},
			forge.Overview{Languages: []string{"Go", "C"}, Viewer: "me", CanWrite: true, Teams: []string{"acme/core"}, Writers: []string{"me", "lin"}},
		},
		"outsider": {
			[]scripted{data("", `{"viewerPermission":"READ"}`, `{"collaborators":null}`, "null", `{"login":"me"}`).withErrors(refused)},
			forge.Overview{Viewer: "me"},
		},
		"workflow": {
			[]scripted{{body: `{"data":null,"errors":[{"type":"FORBIDDEN","path":["p3"]}]}`}, data("!viewer{", `{}`, "null").withErrors(refused)},
			forge.Overview{Viewer: "github-actions[bot]", CanWrite: true},
		},
	} {
		t.Run(name, func(t *testing.T) {
			c, _ := serve(t, tt.script...)
			equal(t, "overview", must(c.Overview(t.Context(), repo))(t), tt.want)
		})
	}
}

func TestCanWrite(t *testing.T) {
	c, _ := serve(t, scripted{body: `{"permission":"write"}`}, scripted{body: `{"permission":"read"}`}, scripted{status: 404})
	for _, want := range []bool{true, false, false} {
		equal(t, "can write", must(c.CanWrite(t.Context(), repo, "ada"))(t), want)
	}
}

func TestSweep(t *testing.T) {
	c, _ := serve(t, data("CREATED_AT", pageOf("", `{"number":1,"mergeable":"UNKNOWN"}`)), data("issues(", pageOf("", `{"number":2,"reactions":{"totalCount":5}}`)))
	equal(t, "sweep", must(c.Sweep(t.Context(), repo))(t), forge.Sweep{Health: map[int]forge.Health{1: {}}, Reactions: map[int]int{2: 5}})
}

func TestPullsBySplitsAHeavyBatch(t *testing.T) {
	c, _ := serve(t,
		scripted{want: []string{"author:ada", "author:lin", "!other/repo"}, status: 502},
		data("!author:lin", listOf("", updated(1, 1))),
		data("!author:ada", listOf("", updated(2, 1))),
	)
	pulls := must(c.PullsBy(t.Context(), repo, []string{"ada", "x repo:other/repo", "lin"}, 20))(t)
	equal(t, "pull requests", []int{len(pulls), pulls[0].Number, pulls[1].Number}, []int{2, 1, 2})
}

func TestReviewsByLeavesOutOwnPosts(t *testing.T) {
	own := markedText(t)
	inline := func(body string) string {
		return `,"state":"COMMENTED","comments":` + listOf("", postBy("me", 1, body, ""))
	}
	c, _ := serve(t, data("reviewed-by:me -author:me", listOf("", `{"number":4,"reviews":`+listOf("",
		postBy("me", 1, "old", ""), postBy("me", 2, "mine", inline("nit")), postBy("me", 3, own, inline("x")), postBy("me", 4, "", inline(own)))+`}`)))
	me := forge.Actor{Login: "me"}
	equal(t, "reviews", must(c.ReviewsBy(t.Context(), repo, "me", 1))(t), []forge.PastReview{{
		Author: me, Body: "mine", At: at(2), Verdict: forge.VerdictComment,
		Number: 4, Inline: []forge.Comment{{Author: me, Body: "nit", At: at(1)}},
	}})
}

func TestFiles(t *testing.T) {
	const none = `{"object":null}`
	c, _ := serve(t,
		data(`"abc:é \"mutation\".go"`, `{"object":{"oid":"abc"}}`, `{"object":{"oid":"1","text":"\\u001b\r\n"}}`, `{"object":{"oid":"2","isBinary":true}}`, `{"object":{}}`, none),
		data("", none, none),
		data(`"HEAD:policy.yml"`, none).withErrors(`{"path":["p0","object"]}`),
	)
	equal(t, "files", must(c.Files(t.Context(), repo, "abc", []string{`é "mutation".go`, "logo.png", "folder", "absent"}))(t), map[string]forge.File{
		`é "mutation".go`: {BlobSHA: "1", Text: "\\u001b\r\n"}, "logo.png": {BlobSHA: "2", Unreadable: true},
	})
	if _, err := c.Files(t.Context(), repo, "gone", []string{"a"}); !errors.Is(err, forge.ErrNotFound) {
		t.Errorf("at an unknown commit: error = %v, want not found", err)
	}
	if _, err := c.Files(t.Context(), repo, "", []string{"policy.yml"}); !errors.Is(err, forge.ErrPartial) {
		t.Errorf("a failed file: error = %v, want a partial answer", err)
	}
}

func TestCommits(t *testing.T) {
	history := func(cursor string, nodes ...string) string {
		return `{"defaultBranchRef":{"target":{"history":` + listOf(cursor, nodes...) + `}}}`
	}
	both := `{"oid":"2","committedDate":"2026-05-02T00:00:00Z","author":{"user":{"login":"ada"}}}`
	c, _ := serve(t,
		data(`path:"b" since:`, history("c", both), history("", both)),
		data(`history(first:1 path:"a"`, history("more", `{"oid":"1","committedDate":"2026-05-01T00:00:00Z","author":{"user":null}}`)),
	)
	equal(t, "commits", must(c.Commits(t.Context(), repo, []string{"b", "a", "b"}, at(1), 101))(t), []forge.Commit{
		{SHA: "2", Author: forge.Actor{Login: "ada"}, At: at(2), Paths: []string{"a", "b"}},
		{SHA: "1", Author: forge.Actor{Login: forge.Ghost}, At: at(1), Paths: []string{"a"}},
	})
}

func TestDiff(t *testing.T) {
	const text = "@@ -1,1 +1,1 @@\n-a\n+\\u001b\n"
	edit := forge.Patch{Path: "a.go", Status: forge.Modified, Additions: 1, Deletions: 1, Text: text}
	big := forge.Patch{Path: "big", Status: forge.Deleted, Deletions: 9, Withheld: true}
	files := `[{"filename":"a.go","status":"modified","additions":1,"deletions":1,"patch":` + quote(strings.TrimSpace(text)) + `},{"filename":"big","status":"removed","deletions":9}]`
	for name, tt := range map[string]struct {
		changed int
		script  []scripted
		want    []forge.Patch
	}{
		"raw":                {1, []scripted{{want: []string{"/pulls/7 "}, body: "diff --git a/a.go b/a.go\n--- a/a.go\n+++ b/a.go\n" + text}}, []forge.Patch{edit}},
		"too many lines":     {2, []scripted{{status: 406}, {want: []string{"/pulls/7/files?per_page=100&page=1"}, body: files}}, []forge.Patch{edit, big}},
		"301 files":          {301, slices.Repeat([]scripted{{body: files}}, 4), slices.Repeat([]forge.Patch{edit, big}, 4)},
		"beyond 3,000 files": {5000, slices.Repeat([]scripted{{body: files}}, 30), slices.Repeat([]forge.Patch{edit, big}, 30)},
	} {
		t.Run(name, func(t *testing.T) {
			c, _ := serve(t, tt.script...)
			equal(t, "patches", must(c.Diff(t.Context(), repo, forge.Pull{Number: 7, ChangedFiles: tt.changed}))(t), tt.want)
		})
	}
	c, _ := serve(t, scripted{want: []string{"/compare/a...b"}, status: 406}, scripted{body: `{"files":` + files + `}`})
	equal(t, "a large comparison", must(c.Compare(t.Context(), repo, "a", "b"))(t), []forge.Patch{edit, big})
}

func TestWikiFile(t *testing.T) {
	c, _ := serve(t, scripted{body: "text"}, scripted{header: map[string]string{"Content-Type": "text/html"}, body: "Sign in"})
	equal(t, "file", must(c.WikiFile(t.Context(), repo, "a.md"))(t), "text")
	if _, err := c.WikiFile(t.Context(), repo, "a.md"); !errors.Is(err, forge.ErrNotFound) {
		t.Errorf("a sign-in page: error = %v, want not found", err)
	}
}
