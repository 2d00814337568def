package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"gh-prgenie/agents/brief"
	"gh-prgenie/agents/risk"
	"gh-prgenie/cache"
	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/llm"
)

// knowledge is what the default branch says to reviewers at one commit.
type knowledge struct {
	Head  string                `json:"head"`
	Tree  []string              `json:"tree"`
	Files map[string]forge.File `json:"files"`
}

// brief gathers all that a model may learn of the change, and packs it for the model's window.
func (r *run) brief(ctx context.Context) (*brief.Brief, llm.Info, error) {
	info, err := r.model.Info(ctx)
	if err != nil {
		return nil, llm.Info{}, err
	}
	settings := r.policy.Settings
	facts := brief.Facts{
		Pull: r.detail.Pull, Commits: r.detail.Commits, Languages: r.state.Overview.Languages,
		Settings: settings, Sensitive: risk.Sensitive(settings.Risk.EscalateOn),
	}
	if r.Local != nil {
		err = r.readLocal(&facts)
	} else {
		err = r.gather(ctx, &facts)
	}
	if err != nil {
		return nil, llm.Info{}, err
	}
	if settings.Context.Skills {
		own, err := r.skills()
		if err != nil {
			return nil, llm.Info{}, err
		}
		facts.Knowledge.Skills = append(facts.Knowledge.Skills, own...)
	}
	return brief.New(facts, info.Window), info, nil
}

func (r *run) readLocal(facts *brief.Facts) (err error) {
	if facts.Patches, err = diff.Split(r.Local.Diff); err == nil && len(facts.Patches) == 0 {
		return errors.New("the diff is empty: there is no change to read")
	}
	return err
}

// gather fetches the diff, the linked issues and the repository's knowledge side by side.
func (r *run) gather(ctx context.Context, facts *brief.Facts) error {
	repo, pull, settings := r.Ref.Repo, r.detail.Pull, r.policy.Settings
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		if facts.Patches, err = r.patches(ctx, repo, pull); err != nil {
			return err
		}
		if facts.Contents, err = r.contents(ctx, brief.Wanted(facts.Patches, settings)); err != nil {
			return err
		}
		return r.narrow(ctx, facts)
	})
	group.Go(func() (err error) {
		if numbers := brief.LinkedIssues(repo, pull, settings); len(numbers) > 0 {
			facts.Issues, err = r.reader.IssuesByNumber(ctx, repo, numbers)
			slices.SortFunc(facts.Issues, func(a, b forge.Issue) int { return slices.Index(numbers, a.Number) - slices.Index(numbers, b.Number) })
		}
		return r.optional("the linked issues", err)
	})
	group.Go(func() (err error) {
		facts.Knowledge, err = r.knowledge(ctx)
		return err
	})
	return group.Wait()
}

// optional turns the partial or refused reading of something that only adds context into a note.
func (r *run) optional(what string, err error) error {
	if errors.Is(err, forge.ErrPartial) || errors.Is(err, forge.ErrNotFound) || errors.Is(err, forge.ErrForbidden) {
		r.note("Not all of %s could be read: %v", what, err)
		return nil
	}
	return err
}

// narrow cuts the patches down to what is new since the last review, if the job asks for that.
func (r *run) narrow(ctx context.Context, facts *brief.Facts) error {
	if !r.Incremental {
		return nil
	}
	_, patches, err := r.sinceReview(ctx, r.Ref.Repo, r.detail, facts.Patches)
	switch {
	case errors.Is(err, ErrNotReviewed):
		r.note("There is no earlier review, so this one covers the whole change.")
	case errors.Is(err, forge.ErrNotFound):
		r.note("The commit that was last reviewed is gone, so this review covers the whole change.")
	case slices.ContainsFunc(patches, func(p forge.Patch) bool { return p.Status == diff.TakenBack }):
		r.note("Some of what was reviewed has been taken back, so this review covers the whole change.")
	default:
		facts.Patches, facts.Incremental = patches, true
		return err
	}
	return nil
}

// contents returns files at the head commit. They only widen the diff, so a missing one is no loss.
func (r *run) contents(ctx context.Context, paths []string) (map[string]forge.File, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	pull := r.detail.Pull
	files, err := remember(ctx, r.fetched.contents, changeKey(r.Ref.Repo, pull, pull.HeadSHA)+fmt.Sprint(len(paths)), func() (map[string]forge.File, error) {
		return r.reader.Files(ctx, r.Ref.Repo, pull.HeadSHA, paths)
	})
	return files, r.optional("the changed files", err)
}

// knowledge returns the default branch's rules and skills, fetching what the cache lacks.
func (r *run) knowledge(ctx context.Context) (brief.Knowledge, error) {
	repo, settings := r.Ref.Repo, r.policy.Settings
	known, _, err := r.fetched.knowledge.Get(ctx, repo.Key())
	if err != nil {
		return brief.Knowledge{}, err
	}
	moved := known.Head != r.head
	if moved {
		known = knowledge{Head: r.head}
		known.Tree, err = r.reader.Tree(ctx, repo, r.head)
		if err := r.optional("the repository's files", err); err != nil {
			return brief.Knowledge{}, err
		}
	}
	paths := brief.KnowledgePaths(known.Tree, settings)
	lacking := slices.ContainsFunc(paths, func(path string) bool { _, have := known.Files[path]; return !have })
	if lacking {
		known.Files, err = r.reader.Files(ctx, repo, r.head, paths)
		if err := r.optional("the repository's rules and skills", err); err != nil {
			return brief.Knowledge{}, fmt.Errorf("read the rules of %s: %w", repo, err)
		}
	}
	if moved || lacking {
		err = r.fetched.knowledge.Put(ctx, repo.Key(), known)
	}
	wanted := map[string]forge.File{}
	for _, path := range paths {
		wanted[path] = known.Files[path]
	}
	return brief.NewKnowledge(wanted, settings), err
}

// remember returns a table's record, which it fetches and stores if there is none.
// What comes with an error is returned, but not stored.
func remember[T any](ctx context.Context, table *cache.Table[T], key string, fetch func() (T, error)) (T, error) {
	record, found, err := table.Get(ctx, key)
	if found || err != nil {
		return record, err
	}
	if record, err = fetch(); err != nil {
		return record, err
	}
	if err := table.Put(ctx, key, record); !errors.Is(err, cache.ErrTooLarge) {
		return record, err
	}
	return record, nil
}
