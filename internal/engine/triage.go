package engine

import (
	"context"
	"fmt"
	"time"

	"gh-prgenie/agents/brief"
	"gh-prgenie/agents/persona"
	"gh-prgenie/agents/reviewers"
	"gh-prgenie/agents/triage"
	"gh-prgenie/agents/trust"
	"gh-prgenie/internal/queue"
	"gh-prgenie/nemoclaw"
)

// triaged is the model's answer, with the reviewers who were suggested at the time.
type triaged struct {
	triage.Result
	Reviewers []reviewers.Suggestion `json:"reviewers"`
}

type storedTriage = answered[triaged]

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
	answer, err := r.consultTriage(ctx, in)
	if err != nil {
		return labelPost(labels...), err
	}
	result := answer.Result
	if len(answer.Reviewers) > 0 {
		in.Reviewers, r.result.Reviewers = answer.Reviewers, answer.Reviewers
	}
	r.result.Triage, r.result.Coverage = &result, result.Coverage

	text := triage.Comment(result, in, settings)
	comment := nemoclaw.Post{Kind: nemoclaw.KindComment, Text: r.withFooter(text, "review")}
	if settings.Reviewers.Mention {
		for _, reviewer := range in.Reviewers {
			comment.Mentions = append(comment.Mentions, reviewer.Login)
		}
	}
	check := nemoclaw.Post{Kind: nemoclaw.KindCheck, Text: text, Title: triage.CheckTitle(result, in)}
	return append(append([]nemoclaw.Post{comment}, labelPost(labels...)...), check), nil
}

// consultTriage returns the model's answer. The reviewers and the learned persona
// drift with every review of other pull requests, so they alone make no new
// question: an unchanged pull request would cost a call and an edit each time.
func (r *run) consultTriage(ctx context.Context, in triage.Input) (triaged, error) {
	settings := r.policy.Settings
	_, edits, err := r.personaParts(ctx, r.Ref.Repo, r.voice(), settings)
	if err != nil {
		return triaged{}, err
	}
	steady := triage.Input{Trust: in.Trust, Risk: in.Risk, Persona: persona.FromPolicy("", settings.Persona).With(edits).ForTriage()}
	return r.consult(ctx, r.fetched.triages,
		func(b *brief.Brief) string { return triage.Hash(b, steady) + fmt.Sprint(settings.Reviewers.Conflicts) },
		func(b *brief.Brief) (triaged, error) {
			result, err := triage.Run(ctx, r.model, b, in)
			return triaged{result, in.Reviewers}, err
		})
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
