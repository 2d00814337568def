package engine

import (
	"context"
	"time"

	"gh-prgenie/agents/brief"
	"gh-prgenie/agents/reviewers"
	"gh-prgenie/agents/triage"
	"gh-prgenie/agents/trust"
	"gh-prgenie/internal/queue"
	"gh-prgenie/nemoclaw"
)

type storedTriage = answered[triage.Result]

// triage scores the pull request, has the model read it, and proposes one
// comment, the labels and a check. Without a model, the labels remain.
func (r *run) triage(ctx context.Context) ([]nemoclaw.Post, error) {
	in, err := r.triageInput(ctx)
	if err != nil {
		return nil, err
	}
	settings := r.policy.Settings
	var labels []string
	if settings.Risk.AutoLabel {
		labels = append(labels, in.Risk.Label())
	}
	if settings.Trust.AutoLabel {
		labels = append(labels, in.Trust.Label())
	}
	result, err := consult(ctx, r, r.fetched.triages,
		func(b *brief.Brief) string { return triage.Hash(b, in) },
		func(b *brief.Brief) (triage.Result, error) { return triage.Run(ctx, r.model, b, in) })
	if err != nil {
		return labelPost(labels...), err
	}
	r.result.Triage, r.result.Coverage = &result, result.Coverage

	text := triage.Comment(result, in, settings)
	comment := nemoclaw.Post{Kind: nemoclaw.KindComment, Text: r.withFooter(text, "review")}
	if settings.Reviewers.Mention {
		for _, reviewer := range in.Reviewers {
			comment.Mentions = append(comment.Mentions, reviewer.Login)
		}
	}
	check := nemoclaw.Post{Kind: nemoclaw.KindCheck, Text: text, Payload: nemoclaw.Payload{Title: triage.CheckTitle(result, in)}}
	return append(append([]nemoclaw.Post{comment}, labelPost(labels...)...), check), nil
}

// triageInput puts the private scores in the result, and returns what a prompt and a post may know.
func (r *run) triageInput(ctx context.Context) (triage.Input, error) {
	scores, err := r.score(ctx)
	if err != nil {
		return triage.Input{}, err
	}
	r.result.Trust, r.result.Risk, r.result.Demand = &scores.Trust, &scores.Risk, &scores.Demand
	r.result.Reviewers = append([]reviewers.Suggestion{}, scores.Reviewers...)
	if scores.Trust.Level == trust.Unknown {
		r.note("The author's history has not loaded, so nothing that depends on it is posted.")
	}
	voice, err := r.persona(ctx, r.Ref.Repo, r.voice(), r.policy.Settings)
	public := r.policy.Settings.Trust.AutoLabel
	return triage.Input{
		Persona: voice.ForTriage(), Reviewers: scores.Reviewers,
		Trust: scores.Trust.Public(public), Risk: scores.Risk.Public(public),
	}, err
}

// score runs the scorers on the pull request, loading the history that they lack.
func (r *run) score(ctx context.Context) (queue.Scores, error) {
	defer r.step("trust", "risk", "reviewers")()
	repo, settings := r.Ref.Repo, r.policy.Settings
	err := r.mirror.Prepare(ctx, r.reader, repo, r.detail.Pull, time.Duration(settings.Trust.CacheHours)*time.Hour)
	if err := r.optional("the repository's history", err); err != nil {
		return queue.Scores{}, err
	}
	snapshot, err := r.mirror.Snapshot(ctx, repo)
	if err != nil {
		return queue.Scores{}, err
	}
	facts := queueFacts(repo, snapshot, settings, r.now())
	if facts.Overrides, err = r.Bands(ctx, repo); err != nil {
		return queue.Scores{}, err
	}
	return queue.NewScorer(facts).Score(snapshot.WithoutOwn(r.detail.Pull)), nil
}
