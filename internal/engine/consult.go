package engine

import (
	"context"

	"gh-prgenie/agents/brief"
	"gh-prgenie/cache"
)

// answered is a tool's last answer on a pull request, and the question that it answers.
type answered[T any] struct {
	Question string `json:"question"`
	HeadSHA  string `json:"head_sha"`
	Result   T      `json:"result"`
}

// answers returns the table of the running tool's answers.
func (r *run) answers[T any]() *cache.Table[answered[T]] {
	return cache.NewTable[answered[T]](r.store, cache.Fetched, string(r.Tool)+"-answers").WithTTL(keepFor)
}

// consult asks the model about the whole change, unless it has answered the
// very question that hash identifies. A reworded answer would cost a call and an edit.
func (r *run) consult[T any](ctx context.Context, answers *cache.Table[answered[T]], hash func(*brief.Brief) string, ask func(*brief.Brief) (T, error)) (result T, err error) {
	defer r.step(string(r.Tool))()
	r.Incremental = false
	b, model, err := r.brief(ctx)
	if err != nil {
		return result, err
	}
	if r.Local != nil {
		return ask(b)
	}
	// Whoever comes second, in this process or another, finds the first one's answer.
	unlock, err := r.store.Lock(ctx, string(r.Tool)+"/"+r.Ref.Key())
	if err != nil {
		return result, err
	}
	defer unlock()

	question := model.Name + "/" + hash(b)
	stored, _, err := answers.Get(ctx, r.Ref.Key())
	if err != nil {
		return result, err
	}
	if stored.Question != question {
		if stored.Result, err = ask(b); err != nil {
			return result, err
		}
	}
	stored.Question, stored.HeadSHA = question, r.detail.Pull.HeadSHA
	return stored.Result, answers.Put(ctx, r.Ref.Key(), stored)
}
