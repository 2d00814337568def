package gitea

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	sdk "gitea.dev/sdk"

	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/compare"
)

const (
	treePageSize = 1000
	// maxCompared bounds Compare, which costs two requests a file.
	maxCompared = 300
)

// Head implements [forge.Reader]. It is empty for a repository without commits.
func (c *Client) Head(ctx context.Context, repo forge.Repo) (string, error) {
	return c.resolve(ctx, repo, "")
}

func (c *Client) resolve(ctx context.Context, repo forge.Repo, rev string) (string, error) {
	latest := sdk.ListCommitOptions{SHA: rev, Page: 1, PageSize: 1}
	commits, err := got(c.api.Repositories.ListRepoCommits(ctx, repo.Owner, repo.Name, latest))
	if refusedWith(err, http.StatusConflict) {
		return "", nil
	}
	if err != nil || len(commits) == 0 {
		return "", err
	}
	return commitOf(commits[0]).SHA, nil
}

// Diff implements [forge.Reader].
func (c *Client) Diff(ctx context.Context, repo forge.Repo, pull forge.Pull) ([]forge.Patch, error) {
	raw, err := got(c.api.PullRequests.GetPullRequestDiff(ctx, repo.Owner, repo.Name, int64(pull.Number), sdk.PullRequestDiffOptions{}))
	if err != nil {
		return nil, err
	}
	return diff.Split(string(raw))
}

// Compare implements [forge.Reader]. Gitea gives only the commits in between, so
// the diff is worked out from the files that they touch.
func (c *Client) Compare(ctx context.Context, repo forge.Repo, base, head string) ([]forge.Patch, error) {
	between, err := got(c.api.Repositories.CompareCommits(ctx, repo.Owner, repo.Name, base, head))
	if err != nil {
		return nil, err
	}
	touched := map[string]bool{}
	for _, commit := range between.Commits {
		for _, file := range commit.Files {
			touched[file.Filename] = true
		}
	}
	if len(touched) > maxCompared {
		return nil, fmt.Errorf("the commits touch %d files, and at most %d can be compared on this forge", len(touched), maxCompared)
	}
	sides, err := each(ctx, []string{mergeBase(between.Commits, base), head}, func(ctx context.Context, rev string) (map[string]string, error) {
		files, err := c.Files(ctx, repo, rev, slices.Collect(maps.Keys(touched)))
		texts := make(map[string]string, len(files))
		for path, file := range files {
			if texts[path] = file.Text; file.Unreadable {
				texts[path] = "\x00" + file.BlobSHA // binary, and equal only to itself
			}
		}
		return texts, err
	})
	if err != nil {
		return nil, err
	}
	return compare.Trees(sides[0], sides[1]), nil
}

// mergeBase returns the first parent outside the commits, which come newest first.
func mergeBase(commits []*sdk.Commit, fallback string) string {
	inside := map[string]bool{}
	for _, commit := range commits {
		inside[commitOf(commit).SHA] = true
	}
	for _, commit := range commits {
		for _, parent := range commit.Parents {
			if !inside[parent.SHA] {
				return parent.SHA
			}
		}
	}
	return fallback
}

// Files implements [forge.Reader].
func (c *Client) Files(ctx context.Context, repo forge.Repo, rev string, paths []string) (map[string]forge.File, error) {
	found, err := each(ctx, paths, func(ctx context.Context, path string) (*forge.File, error) { return c.file(ctx, repo, rev, path) })
	if err != nil {
		return nil, err
	}
	files := map[string]forge.File{}
	for i, file := range found {
		if file != nil {
			files[paths[i]] = *file
		}
	}
	// A missing repository or commit is answered just as a missing file is.
	if len(files) == 0 && len(paths) > 0 {
		_, err = c.resolve(ctx, repo, rev)
	}
	return files, err
}

// file returns nil for a path that is missing or no file.
func (c *Client) file(ctx context.Context, repo forge.Repo, rev, path string) (*forge.File, error) {
	if !fs.ValidPath(path) {
		return nil, nil
	}
	var answer json.RawMessage
	route := contentsRoute(path) + "?ref=" + url.QueryEscape(rev)
	if err := done(c.call(ctx, http.MethodGet, repo, route, nil, &answer)); err != nil || answer[0] == '[' { // a folder's listing
		return nil, unlessMissing(err)
	}
	var entry struct {
		Type, SHA string
		Size      int
		Content   []byte
	}
	if err := json.Unmarshal(answer, &entry); err != nil || entry.Type != "file" {
		return nil, err
	}
	text := string(entry.Content)
	if len(text) < entry.Size || compare.IsBinary(text) {
		return &forge.File{BlobSHA: entry.SHA, Unreadable: true}, nil
	}
	return &forge.File{Text: text, BlobSHA: entry.SHA}, nil
}

func contentsRoute(path string) string {
	return "/contents/" + strings.ReplaceAll(url.PathEscape(path), "%2F", "/")
}

// Tree implements [forge.Reader].
func (c *Client) Tree(ctx context.Context, repo forge.Repo, rev string) ([]string, error) {
	var paths []string
	for page, seen := 1, 0; ; page++ {
		var tree sdk.GitTreeResponse
		route := fmt.Sprintf("/git/trees/%s?recursive=true&page=%d&per_page=%d", url.PathEscape(rev), page, treePageSize)
		if err := done(c.call(ctx, http.MethodGet, repo, route, nil, &tree)); err != nil {
			return nil, err
		}
		for _, entry := range tree.Entries {
			if entry.Type == "blob" {
				paths = append(paths, entry.Path)
			}
		}
		if seen += len(tree.Entries); len(tree.Entries) == 0 || seen >= tree.TotalCount {
			return paths, nil
		}
	}
}

// Commits implements [forge.Reader].
func (c *Client) Commits(ctx context.Context, repo forge.Repo, paths []string, since time.Time, limit int) ([]forge.Commit, error) {
	lists, err := each(ctx, paths, func(ctx context.Context, path string) ([]forge.Commit, error) {
		commits, err := listAll(limit, func(page sdk.ListOptions) ([]*sdk.Commit, *sdk.Response, error) {
			return c.api.Repositories.ListRepoCommits(ctx, repo.Owner, repo.Name, sdk.ListCommitOptions{ListOptions: page, Path: path})
		})
		return convertAll(commits, commitOf), unlessMissing(err)
	})
	var all []forge.Commit
	index := map[string]int{}
	for i, list := range lists {
		for _, commit := range list {
			if commit.At.Before(since) {
				continue
			}
			if _, seen := index[commit.SHA]; !seen {
				index[commit.SHA], all = len(all), append(all, commit)
			}
			all[index[commit.SHA]].Paths = append(all[index[commit.SHA]].Paths, paths[i])
		}
	}
	slices.SortStableFunc(all, func(a, b forge.Commit) int { return b.At.Compare(a.At) })
	return all, err
}

// WikiFile implements [forge.Reader]. Gitea gives only pages, by their title.
func (c *Client) WikiFile(ctx context.Context, repo forge.Repo, path string) (string, error) {
	page, err := got(c.api.Wiki.GetPage(ctx, repo.Owner, repo.Name, strings.TrimSuffix(path, ".md")))
	if err != nil {
		return "", err
	}
	text, err := base64.StdEncoding.DecodeString(page.ContentBase64)
	return string(text), err
}
