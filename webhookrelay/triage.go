package webhookrelay

import (
	"cmp"
	"net/http"
	"strings"

	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/nemoclaw"
)

type triageRequest struct {
	// Repo is "owner/name" or a URL. That of a pull request needs no Number.
	Repo   string `json:"repo"`
	Number int    `json:"pr_number"`
	DryRun *bool  `json:"dry_run"`
}

// runAnswer holds, after an error, all that needed no model.
type runAnswer struct {
	engine.Result
	// Results says what became of the posts, if relay.auto_post sent them.
	Results []nemoclaw.Entry `json:"results,omitempty"`
	Error   string           `json:"error,omitempty"`
}

// runProgress is one message of a streamed run. The last has the result.
type runProgress struct {
	Step   *engine.Step `json:"step,omitempty"`
	Result *runAnswer   `json:"result,omitempty"`
}

func (r *Relay) triage(w http.ResponseWriter, req *http.Request) {
	asked, err := decode[triageRequest](req)
	var ref forge.Ref
	if err == nil {
		ref, err = r.pullOf(asked)
	}
	if err != nil {
		r.refuse(w, err)
		return
	}
	r.respondRun(w, req, func(step func(engine.Step)) (engine.Result, nemoclaw.Receipt, error) {
		return r.attendant.TriageNow(req.Context(), ref, asked.DryRun == nil || *asked.DryRun, step)
	})
}

// respondRun answers with a run's result, after each of its steps if the client accepts a stream.
func (r *Relay) respondRun(w http.ResponseWriter, req *http.Request, run func(step func(engine.Step)) (engine.Result, nemoclaw.Receipt, error)) {
	var step func(engine.Step)
	finish := func(code int, answer runAnswer) { respond(w, code, answer) }
	if strings.Contains(req.Header.Get("Accept"), eventStream) {
		// A client that has left ends the request's context, and with it the run.
		send := openStream(w)
		step = func(step engine.Step) { _ = send("", runProgress{Step: &step}) }
		finish = func(_ int, answer runAnswer) { _ = send("", runProgress{Result: &answer}) }
	}
	result, receipt, err := run(step)
	answer := runAnswer{Result: result, Results: receipt.Results}
	if err != nil {
		answer.Error = r.explain(err)
	}
	finish(statusOf(err), answer)
}

func (r *Relay) pullOf(asked triageRequest) (forge.Ref, error) {
	ref, err := r.served(asked.Repo)
	if err != nil {
		return ref, err
	}
	number := cmp.Or(asked.Number, ref.Number)
	if number < 1 || (ref.Number != 0 && ref.Number != number) {
		return ref, refusal(http.StatusBadRequest, "name one pull request: give pr_number, or its URL as repo")
	}
	return ref.Repo.Item(number), nil
}
