package mirror

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"gh-prgenie/internal/forge"
)

// pastCommitsPerPath bounds a path's commits when its whole past is read.
const pastCommitsPerPath = 1000

// Past is a repository's history, to replay scores over. It is without
// PRGenie's own posts.
type Past struct {
	// Pulls are open and decided ones, with files and events, oldest first.
	Pulls []forge.Pull
	// Commits are those to the pull requests' paths, newest first.
	Commits     []forge.Commit
	Maintainers []string
}

// LoadPast reads the limit most recently updated pull requests and the commits
// to their paths. It stores nothing. Progress may be nil. After an error that
// wraps [forge.ErrPartial], the result holds what did arrive.
func LoadPast(ctx context.Context, reader forge.Reader, repo forge.Repo, limit int, progress func(Progress)) (Past, error) {
	p := pastLoader{reader: reader, repo: repo, limit: limit, progress: progress}
	if progress == nil {
		p.progress = func(Progress) {}
	}
	err := inTurn(ctx, p.loadRepo, p.loadPulls, p.loadCommits)
	p.ledger.Mergers = withMergers(nil, p.Pulls)
	state := p.ledger.state()
	p.Maintainers = state.Maintainers
	for i, pull := range p.Pulls {
		p.Pulls[i] = state.WithoutOwn(pull)
	}
	slices.SortFunc(p.Pulls, func(a, b forge.Pull) int {
		return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.Number, b.Number))
	})
	if err != nil {
		return p.Past, fmt.Errorf("load the past of %s: %w", repo, err)
	}
	return p.Past, nil
}

type pastLoader struct {
	Past
	reader   forge.Reader
	repo     forge.Repo
	limit    int
	progress func(Progress)
	ledger   ledger
}

func (p *pastLoader) loadRepo(ctx context.Context) error {
	overview, head, err := fetchRepo(ctx, p.reader, p.repo, true)
	if err != nil {
		return err
	}
	files, err := fetchPeopleFiles(ctx, p.reader, p.repo, head)
	p.ledger = ledger{Overview: overview, Owners: files.owners()}
	return err
}

func (p *pastLoader) loadPulls(ctx context.Context) error {
	return p.reader.Pulls(ctx, p.repo, forge.Query{Scope: forge.AllItems, Limit: p.limit}, func(page []forge.Pull) error {
		p.Pulls = append(p.Pulls, page...)
		p.progress(Progress{Stage: StageHistory, Done: len(p.Pulls)})
		return nil
	})
}

func (p *pastLoader) loadCommits(ctx context.Context) error {
	var steps []step
	done := 0
	for paths := range slices.Chunk(pathsOf(p.Pulls), pathsPerPage) {
		steps = append(steps, func(ctx context.Context) error {
			commits, err := p.reader.Commits(ctx, p.repo, paths, time.Time{}, pastCommitsPerPath)
			p.Commits = mergeCommits(p.Commits, commits)
			done += len(paths)
			p.progress(Progress{Stage: StageCommits, Done: done})
			return err
		})
	}
	return inTurn(ctx, steps...)
}
