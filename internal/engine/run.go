package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"gh-prgenie/agents/finding"
	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/llm"
	"gh-prgenie/internal/mirror"
	"gh-prgenie/internal/policy"
	"gh-prgenie/nemoclaw"
)

// run is one job under way, with the facts that every tool starts from.
type run struct {
	*Engine
	Job

	reader forge.Reader
	detail forge.Detail
	state  mirror.State
	// head is the default branch's commit, which the policy and the knowledge are read at.
	head   string
	policy policy.Policy

	mu     sync.Mutex // guards Step, and the result's calls and notes
	result Result
}

// Run runs a tool and, unless it is a dry run, keeps its posts as a draft. It
// sends nothing: see [Engine.Send].
//
// When the model fails, the error comes with a result that holds all that needs
// no model, such as a triage's scores.
func (e *Engine) Run(ctx context.Context, job Job) (Result, error) {
	r := &run{Engine: e, Job: job, result: Result{
		Tool: job.Tool, Ref: job.Ref, Posts: []nemoclaw.Post{}, Dropped: []finding.Dropped{},
		Coverage: diff.Coverage{Skipped: []diff.Skip{}}, Metrics: Metrics{Calls: []llm.Call{}},
	}}
	tool, found := r.tools()[job.Tool]
	if !found {
		return r.result, fmt.Errorf("there is no tool named %q", job.Tool)
	}
	ctx = llm.WithRecorder(about(ctx, job.Ref), r.record)
	if err := r.open(ctx); err != nil {
		return r.result, err
	}
	posts, err := tool(ctx)
	if err != nil && posts == nil {
		return r.result, err
	}
	if notes := r.result.Notes; posts == nil && len(notes) > 0 && job.Tool != Demand {
		r.result.Reason = notes[len(notes)-1]
	}
	err = errors.Join(err, r.propose(ctx, posts, err == nil))
	return r.result, err
}

// tools returns what each tool does. One that fails may still return the posts that needed no model.
// One that has nothing to post on a pull request says why in its last note, which may be made public.
func (r *run) tools() map[Tool]func(context.Context) ([]nemoclaw.Post, error) {
	return map[Tool]func(context.Context) ([]nemoclaw.Post, error){
		Triage:    r.triage,
		Review:    r.review,
		Describe:  r.describe,
		Improve:   r.improve,
		Ask:       r.ask,
		Changelog: r.changelog,
		Demand:    r.demand,
	}
}

// Last returns what a tool last found for an item, also once its draft was sent or dropped.
func (e *Engine) Last(ctx context.Context, ref forge.Ref, tool Tool) (Result, bool, error) {
	return e.fetched.results.Get(ctx, ref.Key()+string(tool))
}

// open reads the item, the repository and its policy.
func (r *run) open(ctx context.Context) (err error) {
	if r.Local != nil {
		r.detail = forge.Detail{IsPull: true, Commits: r.Local.Commits, Pull: forge.Pull{Item: forge.Item{Title: r.Local.Title, State: forge.Open}, HeadSHA: "local"}}
		r.policy = r.policies.Local(r.Local.Settings)
	} else if err := r.fetch(ctx); err != nil {
		return err
	}
	switch {
	case r.detail.IsPull && r.Tool == Demand:
		return fmt.Errorf("%s is a pull request: give the number of an issue", r.Ref)
	case !r.detail.IsPull && r.Tool != Demand:
		return fmt.Errorf("%s is an issue: give the number of a pull request", r.Ref)
	}
	r.result.Title, r.result.HeadSHA = r.detail.Pull.Title, r.detail.Pull.HeadSHA
	for _, warning := range r.policy.Warnings {
		r.note("%s", warning)
	}
	return nil
}

func (r *run) fetch(ctx context.Context) (err error) {
	repo := r.Ref.Repo
	if r.reader, err = r.readers(repo); err != nil {
		return err
	}
	group, groupCtx := errgroup.WithContext(forge.SideBySide(ctx))
	group.Go(func() (err error) {
		r.state, err = r.mirror.Refresh(groupCtx, r.reader, repo)
		return err
	})
	group.Go(func() (err error) {
		r.detail, err = r.mirror.Detail(groupCtx, r.reader, r.Ref)
		return err
	})
	if err := group.Wait(); err != nil {
		return err
	}
	if r.head = r.detail.DefaultHead; r.head == "" {
		if r.head, err = r.reader.Head(ctx, repo); err != nil {
			return err
		}
	}
	r.policy, err = r.policies.At(ctx, repo, r.head, r.Overrides...)
	return err
}

// preview puts posts before the gate, which gives them their final form.
func (r *run) preview(posts []nemoclaw.Post) nemoclaw.Draft {
	facts := nemoclaw.Facts{
		Settings: r.policy.Settings, PolicyError: r.policy.Err, Detail: r.detail,
		Viewer: r.state.Overview.Viewer, Maintainers: r.state.Maintainers, DefaultBranch: r.state.Overview.DefaultBranch,
	}
	if r.reader != nil {
		facts.Capabilities = r.reader.Capabilities()
	}
	pull := r.detail.Pull
	return r.gate.Preview(nemoclaw.Proposal{Ref: r.Ref, Tool: string(r.Tool), Title: pull.Title, HeadSHA: pull.HeadSHA, Posts: posts}, facts)
}

// propose makes the draft. What is left of a failed run never replaces a draft that waits.
func (r *run) propose(ctx context.Context, posts []nemoclaw.Post, whole bool) error {
	draft := r.preview(posts)
	if r.Local != nil {
		r.result.Posts = append(r.result.Posts, draft.Posts...)
		return nil
	}
	keep := !r.DryRun
	if keep && !whole {
		_, err := r.gate.Draft(ctx, draft.ID)
		keep = errors.Is(err, nemoclaw.ErrNoDraft)
	}
	finish := r.gate.Merge
	if keep {
		finish = r.gate.Save
	}
	draft, err := finish(ctx, draft)
	if err != nil {
		return err
	}
	r.result.Posts, r.result.Hash = append(r.result.Posts, draft.Posts...), draft.Hash
	if keep && draft.Pending() {
		r.result.DraftID = draft.ID
	}
	defer r.changed(r.Ref, TopicDrafts, TopicActivity)
	if !whole || r.DryRun {
		return nil
	}
	return r.fetched.results.Put(ctx, r.Ref.Key()+string(r.Tool), r.result)
}

func (r *run) record(call llm.Call) {
	if call.Warning != "" {
		r.note("%s", call.Warning)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.result.Metrics.Calls = append(r.result.Metrics.Calls, call)
}

func (r *run) note(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if note := fmt.Sprintf(format, args...); !slices.Contains(r.result.Notes, note) {
		r.result.Notes = append(r.result.Notes, note)
	}
}

// step reports that the agents have started, and returns the function that reports their end.
func (r *run) step(agents ...string) (done func()) {
	tell := func(done bool) {
		r.mu.Lock()
		defer r.mu.Unlock()
		for _, agent := range agents {
			if r.Step != nil {
				r.Step(Step{Agent: agent, Done: done})
			}
		}
	}
	tell(false)
	return func() { tell(true) }
}

// labelPost proposes the labels that are not empty, if there are any.
func labelPost(labels ...string) []nemoclaw.Post {
	if labels = slices.DeleteFunc(labels, func(label string) bool { return label == "" }); len(labels) == 0 {
		return nil
	}
	return []nemoclaw.Post{{Kind: nemoclaw.KindLabels, Labels: labels}}
}

// withFooter ends a post's text with the settings of its section, where the policy asks for that.
func (r *run) withFooter(text, section string) string {
	if footer := r.policy.Footer(section); footer != "" {
		return text + "\n\n" + footer
	}
	return text
}
