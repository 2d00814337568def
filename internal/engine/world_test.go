package engine_test

import (
	"context"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"gh-prgenie/internal/app"
	"gh-prgenie/internal/app/apptest"
	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/demo"
	"gh-prgenie/internal/llm/llmtest"
	"gh-prgenie/internal/mirror"
	"gh-prgenie/internal/queue"
	"gh-prgenie/nemoclaw"
)

// Sample answers. They show the plumbing, and nothing of a model's judgement.
const (
	triageAnswer  = `{"summary":"Adds a retry.","concerns":["The loop has no bound."],"checklist":[],"priority":"low","suggested_action":"comment","requirements":[]}`
	personaAnswer = `{"focus":["naming"],"strictness":0.4,"tone":"dry","common_phrases":[],"tolerance":{"missing_tests":"low","style_issues":"low","performance":"low","docs":"low"}}`
	reviewAnswer  = `{"findings":[{"path":"retry.go","quote":"for !ok() {","line":99,"problem":"This loop never gives up.","severity":"major","suggestion":""}],
		"security":[],"tests":false,"effort":1,"verdict":"COMMENT","requirements":[]}`
	scoresAnswer = `{"scores":[{"finding":1,"reason":"It can hang.","score":8}]}`

	retrySource = "package up\n\nfunc retry() {\n\tfor !ok() {\n\t\twait()\n\t}\n}\n"
)

// world is the engine over an invented repository with one open pull request.
type world struct {
	*app.App
	t     *testing.T
	forge *demo.Forge
	model *llmtest.Model
	repo  forge.Repo
	ref   forge.Ref
}

func newWorld(t *testing.T) *world {
	t.Helper()
	repo := forge.Repo{Host: "demo.invalid", Owner: "acme", Name: "tools"}
	f := demo.New(repo, "maya", apptest.Now)
	f.As("maya").Commit("Start", demo.Files{"README.md": "# tools\n"})
	number := f.As("ada").OpenPull(demo.NewPull{Title: "Retry uploads", Files: demo.Files{"retry.go": retrySource}})
	return worldOn(t, f, number)
}

func worldOn(t *testing.T, f *demo.Forge, number int) *world {
	t.Helper()
	model := llmtest.New(scoresAnswer).On("submit_triage", triageAnswer).On("submit_review", reviewAnswer).On("submit_persona", personaAnswer)
	return &world{App: apptest.New(t, f, model), t: t, forge: f, model: model, repo: f.Repo(), ref: f.Repo().Item(number)}
}

func (w *world) ok(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) equal(got, want any) {
	w.t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		w.t.Errorf("-want +got:\n%s", diff)
	}
}

func (w *world) sync() {
	w.t.Helper()
	_, err := w.Sync(w.t.Context(), w.repo, mirror.Options{})
	w.ok(err)
}

func (w *world) run(tool engine.Tool) engine.Result {
	w.t.Helper()
	result, err := w.Run(w.t.Context(), engine.Job{Tool: tool, Ref: w.ref})
	w.ok(err)
	return result
}

func (w *world) send(id, hash string) {
	w.t.Helper()
	_, err := w.Send(w.t.Context(), nemoclaw.Approval{ID: id, Hash: hash, Previewed: true})
	w.ok(err)
}

func (w *world) post(tool engine.Tool) engine.Result {
	w.t.Helper()
	result := w.run(tool)
	w.send(result.DraftID, result.Hash)
	return result
}

func (w *world) drafts() []nemoclaw.Draft {
	w.t.Helper()
	drafts, err := w.Drafts(w.t.Context(), w.repo)
	w.ok(err)
	return drafts
}

func (w *world) row() queue.Row {
	w.t.Helper()
	rows, err := w.Queue(w.t.Context(), w.repo)
	w.ok(err)
	for _, row := range rows {
		if row.Number == w.ref.Number {
			return row
		}
	}
	w.t.Fatalf("%s is not in the queue", w.ref)
	return queue.Row{}
}

// writes returns the names of the writes that reached the forge.
func (w *world) writes() (methods []string) {
	for _, write := range w.forge.Writes() {
		methods = append(methods, write.Method)
	}
	return methods
}

// asked returns the agents behind the model calls so far.
func (w *world) asked() (agents []string) {
	for _, req := range w.model.Requests() {
		agents = append(agents, req.Agent)
	}
	return agents
}

// watch runs the background work for the rest of the test, and returns a function that waits for a condition.
func (w *world) watch() (until func(func() bool)) {
	ctx, cancel := context.WithTimeout(w.t.Context(), time.Minute)
	changes, stopped := w.Subscribe(), make(chan struct{})
	go func() {
		defer close(stopped)
		w.Watch(ctx, w.repo)
	}()
	w.t.Cleanup(func() { cancel(); <-stopped; changes.Close() })
	return func(holds func() bool) {
		w.t.Helper()
		for !holds() {
			_, err := changes.Next(ctx)
			w.ok(err)
		}
	}
}
