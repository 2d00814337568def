package demo_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gh-prgenie/internal/app"
	"gh-prgenie/internal/app/apptest"
	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/llm"
	"gh-prgenie/internal/llm/demo"
	"gh-prgenie/internal/mirror"
)

// generic is in every answer about a pull request that has no sample.
const generic = "has not read the change"

func synced(t *testing.T) *app.App {
	env := apptest.Env()
	env.MockModel = true
	a := apptest.With(t, env, app.Options{Now: apptest.Now})
	if _, err := a.Sync(t.Context(), app.DemoRepo(), mirror.Options{}); err != nil {
		t.Fatal(err)
	}
	return a
}

func TestSamplesFitEveryPullRequest(t *testing.T) {
	a := synced(t)
	rows, err := a.Queue(t.Context(), app.DemoRepo())
	if err != nil {
		t.Fatal(err)
	}
	inline := 0
	for _, tool := range []engine.Tool{engine.Triage, engine.Review, engine.Describe, engine.Improve, engine.Ask, engine.Changelog} {
		for _, row := range rows {
			got, err := a.Run(t.Context(), engine.Job{Tool: tool, Ref: app.DemoRepo().Item(row.Number), Question: engine.Question{Text: "Why?"}})
			if err != nil || len(got.Dropped) > 0 {
				t.Errorf("%s of #%d: %v, dropped %+v", tool, row.Number, err, got.Dropped)
			}
			for _, post := range got.Posts {
				inline += len(post.Comments)
				if !post.Allowed || strings.Contains(post.Body, generic) || len(post.Comments) != len(post.Findings) {
					t.Errorf("%s of #%d does not fit: %s\n%s", tool, row.Number, post.Reason, post.Raw())
				}
			}
		}
	}
	if inline == 0 {
		t.Error("no sample finding was anchored")
	}
}

func TestPersonaAndClustersFitTheRepository(t *testing.T) {
	a := synced(t)
	p, err := a.RefreshPersona(t.Context(), app.DemoRepo(), "", false)
	if err != nil || len(p.Phrases) != 5 {
		t.Errorf("phrases = %+v, %v", p.Phrases, err)
	}
	if err := a.ClusterIssues(t.Context(), app.DemoRepo()); err != nil {
		t.Fatal(err)
	}
	clusters, _ := a.Clusters(t.Context(), app.DemoRepo())
	got := map[string][]int{}
	for _, c := range clusters {
		got[c.Name] = c.Issues
	}
	want := map[string][]int{"Uploads time out": {301, 303, 320, 311}, "The CSV export does not suit spreadsheets": {305, 307, 316, 324}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnyOtherChangeGetsAPlainSample(t *testing.T) {
	var shown string
	got, err := demo.New().Complete(t.Context(), llm.Request{Shared: "\nTitle: Something real\n", Stream: func(piece string) { shown += piece }})
	if err != nil || !strings.Contains(got.Text, generic) || shown != got.Text || !strings.Contains(got.Model, "demo") {
		t.Errorf("Complete = %+v, %v", got, err)
	}
}
