package mirror

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"gh-prgenie/internal/forge"
)

// pathsPerPage is how many paths' commits are read before any is stored.
const pathsPerPage = 200

// commitLog is the past year's commits to the paths that were asked about.
type commitLog struct {
	// Paths has the time at which each one's commits were loaded.
	Paths   map[string]time.Time `json:"paths"`
	Commits []forge.Commit       `json:"commits"`
}

// loadCommits reads the commits of the pull requests' paths, where they are
// missing or the head has left them behind.
func (j *job) loadCommits(ctx context.Context, l ledger, pulls []forge.Pull) error {
	log, _, err := j.commits.Get(ctx, j.repo.Key())
	if err != nil {
		return err
	}
	paths := slices.DeleteFunc(pathsOf(pulls), func(path string) bool {
		loaded, ok := log.Paths[path]
		return ok && (!loaded.Before(l.HeadMovedAt) || !j.due(loaded, commitsEvery))
	})
	var steps []step
	for page := range slices.Chunk(paths, pathsPerPage) {
		steps = append(steps, func(ctx context.Context) error { return j.loadCommitPage(ctx, page) })
	}
	return inTurn(ctx, steps...)
}

func (j *job) loadCommitPage(ctx context.Context, paths []string) error {
	since := j.start.Add(-year)
	commits, err := j.reader.Commits(ctx, j.repo, paths, since, commitsPerPath)
	if err != nil {
		return err
	}
	return j.save(ctx, StageCommits, len(paths), func(ctx context.Context, _ *ledger) (bool, error) {
		return len(commits) > 0, j.commits.Update(ctx, j.repo.Key(), func(log *commitLog, _ bool) error {
			if log.Paths == nil {
				log.Paths = map[string]time.Time{}
			}
			maps.DeleteFunc(log.Paths, func(_ string, loaded time.Time) bool { return loaded.Before(since) })
			for _, path := range paths {
				log.Paths[path] = j.start
			}
			log.Commits = slices.DeleteFunc(log.Commits, func(c forge.Commit) bool { return c.At.Before(since) })
			log.Commits = mergeCommits(log.Commits, commits)
			return nil
		})
	})
}

// mergeCommits returns each commit once, newest first, with all of its known paths.
func mergeCommits(old, fresh []forge.Commit) []forge.Commit {
	bySHA := make(map[string]forge.Commit, len(old)+len(fresh))
	for _, commit := range slices.Concat(old, fresh) {
		commit.Paths = slices.Concat(bySHA[commit.SHA].Paths, commit.Paths)
		slices.Sort(commit.Paths)
		commit.Paths = slices.Compact(commit.Paths)
		bySHA[commit.SHA] = commit
	}
	return slices.SortedFunc(maps.Values(bySHA), func(a, b forge.Commit) int {
		return cmp.Or(b.At.Compare(a.At), cmp.Compare(a.SHA, b.SHA))
	})
}

// pathsOf returns the paths whose history matters, those of the first pull
// requests first. A renamed file has its history under the old name.
func pathsOf(pulls []forge.Pull) []string {
	var paths []string
	seen := map[string]bool{"": true}
	for _, pull := range pulls {
		for _, file := range pull.Files[:min(len(pull.Files), pathsPerPull)] {
			for _, path := range []string{file.Path, file.OldPath} {
				if !seen[path] {
					seen[path], paths = true, append(paths, path)
				}
			}
		}
	}
	return paths[:min(len(paths), maxPaths)]
}
