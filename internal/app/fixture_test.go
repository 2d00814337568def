package app_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"gh-prgenie/agents/cluster"
	"gh-prgenie/agents/trust"
	"gh-prgenie/cache"
	"gh-prgenie/internal/app"
	"gh-prgenie/internal/app/apptest"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/demo"
	demomodel "gh-prgenie/internal/llm/demo"
	"gh-prgenie/internal/mirror"
	"gh-prgenie/internal/queue"
	"gh-prgenie/nemoclaw"
	"gh-prgenie/webhookrelay/inbox"
)

// The sample person's words, and the demo's pull requests that they work on.
const (
	editedText = "My own summary 界"
	ownFinding = "My own finding"
	ownTone    = "my own tone"

	drafted, commanded, snoozed = 412, 381, 412
)

// person is the program on a store on disk, over the demo's forge and model.
type person struct {
	*app.App
	t       *testing.T
	forge   *demo.Forge
	repo    forge.Repo
	notices chan string
}

func open(t *testing.T, dir string) *person {
	p := &person{t: t, forge: demo.Sample(apptest.Now), repo: app.DemoRepo(), notices: make(chan string, 10)}
	p.App = apptest.With(t, config.Env{User: config.DefaultUser(), DataDir: dir}, app.Options{
		Forge: p.forge, Model: demomodel.New(), Now: apptest.Now,
		Store: cache.Options{Notice: func(notice string) { p.notices <- notice }},
	})
	return p
}

// must returns a function that fails the test on an error, and else passes the value on.
func must[T any](v T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		ok(t, err)
		return v
	}
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// work makes every kind of personal record.
func (p *person) work() {
	t, ctx, ref := p.t, p.t.Context(), p.repo.Item(drafted)
	must(p.Sync(ctx, p.repo, mirror.Options{}))(t)

	triage := must(p.Run(engine.Unasked(ctx), engine.Job{Tool: engine.Triage, Ref: ref}))(t)
	must(p.EditDraft(ctx, triage.DraftID, 0, editedText))(t)
	review := must(p.Run(ctx, engine.Job{Tool: engine.Review, Ref: ref}))(t)
	first := review.Posts[0].Findings[0]
	must(p.DropFinding(ctx, review.DraftID, first.ID, true))(t)
	must(p.AddFinding(ctx, ref, engine.Remark{Anchor: first.Anchor, Body: ownFinding}))(t)

	ok(t, errors.Join(p.Snooze(ctx, p.repo.Item(snoozed), time.Time{}), p.SetBand(ctx, p.repo, "ada", trust.High)))
	must(p.EditPersona(ctx, p.repo, "", "tone: "+ownTone))(t)
	ok(t, p.ClusterIssues(ctx, p.repo))

	must(p.Attendant().Begin(ctx, p.repo, apptest.Now()))(t)
	p.command()
	ok(t, inbox.New(p.Store).Add(ctx, engine.Visit{Ref: ref, Pushed: true}, 0))
}

// command pushes to a pull request, types a command there, and has both attended to.
func (p *person) command() []engine.Act {
	p.forge.As("maya").Comment(commanded, "/prgenie help")
	return must(p.Attendant().Attend(p.t.Context(), engine.Visit{Ref: p.repo.Item(commanded), Pushed: true}))(p.t)
}

// checkWork finds again all that work made.
func (p *person) checkWork() {
	t, ctx, ref := p.t, p.t.Context(), p.repo.Item(drafted)
	triage := must(p.Draft(ctx, engine.Triage.DraftID(ref)))(t)
	equal(t, "the edit", triage.Posts[0].Text, editedText)
	findings := must(p.Draft(ctx, engine.Review.DraftID(ref)))(t).Posts[0].Findings
	own := findings[len(findings)-1]
	equal(t, "the findings", []any{findings[0].Dropped, own.Own, own.Body, own.Anchor}, []any{true, true, ownFinding, findings[0].Anchor})

	var log []string
	for _, e := range must(p.Log(ctx, nemoclaw.LogQuery{}))(t) {
		log = append(log, e.By+" "+string(e.Outcome)+" "+string(e.Kind))
	}
	equal(t, "the log", log, []string{"maya sent comment", "maya sent reaction"})
	equal(t, "the bands", must(p.Bands(ctx, p.repo))(t), map[string]trust.Level{"ada": trust.High})
	equal(t, "tokens are spent", must(p.Usage(ctx))(t).Tokens > 0, true)
	equal(t, "the attended", must(p.Attendant().Repos(ctx))(t), []forge.Repo{p.repo})

	jobs := inbox.New(p.Store)
	ok(t, jobs.Load(ctx))
	equal(t, "the jobs", jobs.Status().Waiting, 1)
}

// checkEffects syncs, and finds that what work decided still holds.
func (p *person) checkEffects() {
	t, ctx, ref := p.t, p.t.Context(), p.repo.Item(drafted)
	must(p.Sync(ctx, p.repo, mirror.Options{}))(t)
	equal(t, "the tone", must(p.Persona(ctx, p.repo, ""))(t).Tone, ownTone)
	isSnoozed := func(r queue.Row) bool { return r.Number == snoozed && r.Turn == queue.Snoozed }
	equal(t, "snoozed", slices.ContainsFunc(must(p.Queue(ctx, p.repo))(t), isSnoozed), true)
	isConfirmed := func(c cluster.Cluster) bool { return c.Confirmed }
	equal(t, "a cluster is confirmed", slices.ContainsFunc(must(p.Clusters(ctx, p.repo))(t), isConfirmed), true)
	equal(t, "acts that are repeated", len(p.command()), 0)

	review := must(p.Draft(ctx, engine.Review.DraftID(ref)))(t)
	ok(t, p.DropDraft(ctx, review.ID, ""))
	again := must(p.Run(ctx, engine.Job{Tool: engine.Review, Ref: ref}))(t)
	isDropped := func(f nemoclaw.Finding) bool { return f.ID == review.Posts[0].Findings[0].ID }
	equal(t, "the dropped finding is back", slices.ContainsFunc(again.Posts[0].Findings, isDropped), false)
}

// records returns the personal database as its backup has it.
func (p *person) records() []string {
	var backup bytes.Buffer
	ok(p.t, p.Store.Backup(p.t.Context(), &backup))
	return strings.Split(backup.String(), "\n")
}
