package webhookrelay

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"time"

	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/term"
	"gh-prgenie/nemoclaw"
)

const (
	service = "prgenie"
	// modelPatience is how long a request for information waits for the model's server.
	modelPatience = 2 * time.Second
	// defaultPage and maxPage bound a page of the log.
	defaultPage, maxPage = 100, 1000
)

type info struct {
	Service  string `json:"service"`
	MockMode bool   `json:"mock_mode"`
	Model    string `json:"model"`
	// ModelError says why the model does not answer. Model is then the configured name, if any.
	ModelError string       `json:"model_error,omitempty"`
	Repos      []forge.Repo `json:"repos"`
	Webhooks   bool         `json:"webhooks"`
	Budget     engine.Usage `json:"budget"`
}

func (r *Relay) info(req *http.Request) (any, error) {
	answer := info{Service: service, MockMode: r.env.MockForge || r.env.MockModel, Repos: r.roster.repos(), Webhooks: r.env.WebhookSecret != ""}
	ctx, cancel := context.WithTimeout(req.Context(), modelPatience)
	defer cancel()
	model, err := r.app.Model(ctx)
	if answer.Model = cmp.Or(model.Name, r.env.Model.Name); err != nil {
		answer.ModelError = r.explain(err)
	}
	answer.Budget, err = r.app.Usage(req.Context())
	return answer, err
}

// served reads a repository or an item as a client names it, and refuses one that the relay was not given.
func (r *Relay) served(text string) (forge.Ref, error) {
	ref, err := r.env.ParseRef(text)
	if err != nil {
		return ref, refusal(http.StatusBadRequest, "repo: %w", err)
	}
	if r.roster.allows(ref.Repo) {
		return ref, nil
	}
	// "owner/name" does not say which host it is on.
	for _, repo := range r.roster.repos() {
		if text == repo.String() || text == repo.Item(ref.Number).String() {
			return repo.Item(ref.Number), nil
		}
	}
	return ref, refusal(http.StatusForbidden, "this relay does not serve %s: start it with -R %[1]s", ref.Repo)
}

// scope returns the repository that a request narrows its answer to, or the zero Repo.
func (r *Relay) scope(req *http.Request) (forge.Repo, error) {
	if text := req.URL.Query().Get("repo"); text != "" {
		ref, err := r.served(text)
		return ref.Repo, err
	}
	return forge.Repo{}, nil
}

func (r *Relay) drafts(req *http.Request) (any, error) {
	repo, err := r.scope(req)
	if err != nil {
		return nil, err
	}
	drafts, err := r.app.Drafts(req.Context(), repo)
	return append([]nemoclaw.Draft{}, drafts...), err
}

func (r *Relay) draft(req *http.Request) (any, error) {
	return r.app.Draft(req.Context(), req.URL.Query().Get("id"))
}

// decision is a person's word on a draft.
type decision struct {
	ID   string `json:"id"`
	Hash string `json:"hash"`
	By   string `json:"by"`
}

// who names the person for the log. The token proves only that they hold it.
func (d decision) who() string {
	if d.By == "" {
		return "the relay's API"
	}
	return term.Line(d.By) + " through the relay's API"
}

func (r *Relay) send(w http.ResponseWriter, req *http.Request) {
	d, err := decode[decision](req)
	if err == nil && (d.ID == "" || d.Hash == "") {
		err = refusal(http.StatusBadRequest, "give the draft's id, and the hash that it had when it was previewed")
	}
	if err != nil {
		r.refuse(w, err)
		return
	}
	// An approval holds even if the page is closed.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(req.Context()), jobTime)
	defer cancel()
	var answer struct {
		nemoclaw.Receipt
		Error string `json:"error,omitempty"`
	}
	answer.Receipt, err = r.app.Send(ctx, nemoclaw.Approval{ID: d.ID, Hash: d.Hash, By: d.who(), Previewed: true})
	if err != nil {
		answer.Error = r.explain(err)
	}
	respond(w, statusOf(err), answer)
}

func (r *Relay) edit(req *http.Request) (any, error) {
	edit, err := decode[struct {
		ID    string `json:"id"`
		Index int    `json:"index"`
		Text  string `json:"text"`
	}](req)
	if err != nil {
		return nil, err
	}
	draft, err := r.app.EditDraft(req.Context(), edit.ID, edit.Index, edit.Text)
	if statusOf(err) == http.StatusInternalServerError {
		err = refusal(http.StatusBadRequest, "%w", err)
	}
	return draft, err
}

func (r *Relay) renew(req *http.Request) (any, error) {
	d, err := decode[decision](req)
	if err != nil {
		return nil, err
	}
	return r.app.Renew(req.Context(), d.ID)
}

func (r *Relay) drop(req *http.Request) (any, error) {
	d, err := decode[decision](req)
	if err != nil {
		return nil, err
	}
	return map[string]string{"dropped": d.ID}, r.app.DropDraft(req.Context(), d.ID, d.who())
}

func (r *Relay) auditLog(req *http.Request) (any, error) {
	repo, err := r.scope(req)
	if err != nil {
		return nil, err
	}
	query := req.URL.Query()
	limit, err := strconv.Atoi(cmp.Or(query.Get("limit"), strconv.Itoa(defaultPage)))
	if err != nil || limit < 1 || limit > maxPage {
		return nil, refusal(http.StatusBadRequest, "limit must be a number from 1 to %d", maxPage)
	}
	entries, err := r.app.Log(req.Context(), nemoclaw.LogQuery{Repo: repo, Before: query.Get("before"), Limit: limit})
	return append([]nemoclaw.Entry{}, entries...), err
}

func (r *Relay) jobs(*http.Request) (any, error) { return r.inbox.Status(), nil }

// retry gives a fresh start to every job whose last attempt failed.
func (r *Relay) retry(req *http.Request) (any, error) {
	troubled := r.inbox.Status().Troubled
	for _, job := range troubled {
		if err := r.inbox.Add(req.Context(), engine.Visit{Ref: job.Ref}, 0); err != nil {
			return nil, err
		}
	}
	return map[string]int{"retried": len(troubled)}, nil
}
