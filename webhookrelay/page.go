package webhookrelay

import (
	"context"
	"net/http"
	"slices"

	"gh-prgenie/agents/persona"
	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/llm"
	"gh-prgenie/nemoclaw"
	"gh-prgenie/webhookrelay/dashboard"
)

// pageRoutes adds the routes that only the dashboard uses. None of them sends anything.
func (r *Relay) pageRoutes(api *http.ServeMux) {
	api.Handle("GET /api/page/mode", r.answer(r.mode))
	api.Handle("POST /api/page/open", r.answer(r.onTarget(r.openSubject)))
	api.HandleFunc("POST /api/page/run", r.runTool)
	api.Handle("POST /api/page/persona", r.answer(r.onTarget(r.persona)))
	api.Handle("POST /api/page/learn", r.answer(r.onTarget(r.learnPersona)))
	api.Handle("POST /api/page/compare", r.answer(r.onTarget(r.compare)))
	api.Handle("GET /api/page/draft", r.answer(r.previewDraft))
	api.Handle("POST /api/page/render", r.answer(renderPosts))
}

func (r *Relay) mode(*http.Request) (any, error) {
	return map[string]bool{"mock_forge": r.env.MockForge, "mock_model": r.env.MockModel}, nil
}

type pageRequest struct {
	// Target is a repository or an item, as a person writes it.
	Target string      `json:"target"`
	Tool   engine.Tool `json:"tool"`
}

// onTarget returns the answer to a request about a repository or an item that the relay serves.
func (r *Relay) onTarget(handle func(context.Context, forge.Ref) (any, error)) func(*http.Request) (any, error) {
	return func(req *http.Request) (any, error) {
		asked, err := decode[pageRequest](req)
		if err != nil {
			return nil, err
		}
		ref, err := r.served(asked.Target)
		if err != nil {
			return nil, err
		}
		return handle(req.Context(), ref)
	}
}

// previewDraft answers with a draft and its rendering together, so that the hash is of what is shown.
func (r *Relay) previewDraft(req *http.Request) (any, error) {
	draft, err := r.app.Draft(req.Context(), req.URL.Query().Get("id"))
	return struct {
		nemoclaw.Draft
		Writes []dashboard.Write `json:"writes"`
	}{draft, dashboard.Writes(draft.Posts)}, err
}

// renderPosts is for the posts of a run that left no draft, being refused or already there.
func renderPosts(req *http.Request) (any, error) {
	posts, err := decode[[]nemoclaw.Post](req)
	return dashboard.Writes(posts), err
}

// runTool only drafts, whatever relay.auto_post says: to look at an item is not to approve.
func (r *Relay) runTool(w http.ResponseWriter, req *http.Request) {
	job, err := r.pageJob(req)
	if err != nil {
		r.refuse(w, err)
		return
	}
	r.respondRun(w, req, func(step func(engine.Step)) (engine.Result, nemoclaw.Receipt, error) {
		job.Step = step
		result, err := r.app.Run(req.Context(), job)
		return result, nemoclaw.Receipt{}, err
	})
}

func (r *Relay) pageJob(req *http.Request) (job engine.Job, err error) {
	asked, err := decode[pageRequest](req)
	if err != nil {
		return job, err
	}
	if job.Tool = asked.Tool; !slices.Contains([]engine.Tool{engine.Triage, engine.Review, engine.Demand}, job.Tool) {
		return job, refusal(http.StatusBadRequest, "tool must be triage, review or demand")
	}
	if job.Ref, err = r.served(asked.Target); err != nil {
		return job, err
	}
	job.Voice, err = r.voiceFor(req.Context(), job.Ref)
	return job, err
}

// voiceFor returns whose persona a run on an item uses.
func (r *Relay) voiceFor(ctx context.Context, item forge.Ref) (string, error) {
	if item.Number == 0 {
		return "", refusal(http.StatusBadRequest, "name one pull request or issue of %s", item.Repo)
	}
	return r.app.MostActiveReviewer(ctx, item.Repo)
}

func (r *Relay) persona(ctx context.Context, ref forge.Ref) (any, error) {
	voice, err := r.app.MostActiveReviewer(ctx, ref.Repo)
	if err != nil {
		return nil, err
	}
	return r.app.Persona(ctx, ref.Repo, voice)
}

func (r *Relay) learnPersona(ctx context.Context, ref forge.Ref) (any, error) {
	voice, err := r.app.MostActiveReviewer(ctx, ref.Repo)
	if err != nil {
		return nil, err
	}
	var answer struct {
		Persona persona.Persona `json:"persona"`
		Calls   []llm.Call      `json:"calls"`
	}
	ctx = llm.WithRecorder(ctx, func(call llm.Call) { answer.Calls = append(answer.Calls, call) })
	answer.Persona, err = r.app.RefreshPersona(ctx, ref.Repo, voice, true)
	return answer, err
}

func (r *Relay) compare(ctx context.Context, ref forge.Ref) (any, error) {
	voice, err := r.voiceFor(ctx, ref)
	if err != nil {
		return nil, err
	}
	return r.app.Compare(ctx, ref, voice)
}
