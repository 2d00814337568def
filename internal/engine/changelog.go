package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gh-prgenie/agents/brief"
	"gh-prgenie/agents/changelog"
	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
	"gh-prgenie/nemoclaw"
)

// changelog proposes the pull request's changelog entry, as a comment or as a commit to its branch.
func (r *run) changelog(ctx context.Context) ([]nemoclaw.Post, error) {
	if r.Local != nil {
		return nil, errors.New("update-changelog needs a pull request: give its number")
	}
	settings, pull := r.policy.Settings.Changelog, r.detail.Pull
	file, err := r.readChangelog(ctx, settings.File)
	if err != nil {
		return nil, err
	}
	log := changelog.Parse(file.Text)
	grows := slices.ContainsFunc(pull.Files, func(f forge.FileChange) bool { return f.Path == settings.File && f.Additions > f.Deletions })
	if grows || log.Links(pull.URL) {
		r.note("%s already has an entry for this pull request, which is left as it is.", settings.File)
		return nil, nil
	}
	result, err := r.consult(ctx, r.answers[changelog.Result](),
		func(b *brief.Brief) string { return changelog.Hash(b, log) },
		func(b *brief.Brief) (changelog.Result, error) { return changelog.Run(ctx, r.model, b, log) })
	if err != nil {
		return nil, err
	}
	r.result.Coverage = result.Coverage
	entry := changelog.Entry(result, log, pull, settings)
	if log.Has(entry) {
		r.note("%s already has this entry.", settings.File)
		return nil, nil
	}

	text := changelog.Comment(result, entry, settings)
	if obstacle := r.pushObstacle(); settings.Push && obstacle == "" {
		return []nemoclaw.Post{{Kind: nemoclaw.KindCommit, Text: entry, Commit: forge.NewCommit{
			Branch: pull.HeadRef, Path: settings.File, BlobSHA: file.BlobSHA,
			Content: log.With(entry, result.Section), Message: "Add a changelog entry",
		}}}, nil
	} else if settings.Push {
		why := fmt.Sprintf("The entry was not committed, because %s.", obstacle)
		r.note("%s", why)
		text += "\n\n" + why
	}
	return []nemoclaw.Post{{Kind: nemoclaw.KindComment, Text: r.withFooter(text, "changelog")}}, nil
}

// readChangelog returns the file at the head commit, empty if there is none. A
// failed read must not pass for that, or the commit would wipe the file.
func (r *run) readChangelog(ctx context.Context, path string) (forge.File, error) {
	files, err := r.reader.Files(ctx, r.Ref.Repo, r.detail.Pull.HeadSHA, []string{path})
	if err != nil {
		return forge.File{}, fmt.Errorf("read %s: %w", path, err)
	}
	if files[path].Unreadable {
		return forge.File{}, fmt.Errorf("%s is not text, or too large to fetch: name another file in changelog.file", path)
	}
	return files[path], nil
}

// pushObstacle says what keeps a commit off the pull request's branch, if anything does.
func (r *run) pushObstacle() string {
	switch pull := r.detail.Pull; {
	case r.policy.Settings.Forbids(config.PushChangelog):
		return fmt.Sprintf("the policy forbids %s", config.PushChangelog)
	case pull.FromFork:
		return "the branch is in a fork"
	case pull.State != forge.Open:
		return "the pull request is no longer open"
	case pull.HeadRef == r.state.Overview.DefaultBranch:
		return "it would go to the default branch"
	}
	return ""
}
