package github

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"gh-prgenie/internal/forge"
)

// historyBatch is how many paths' commits are asked for in one request.
const historyBatch = 50

// Files implements [forge.Reader].
func (c *Client) Files(ctx context.Context, repo forge.Repo, rev string, paths []string) (map[string]forge.File, error) {
	type object struct {
		Object struct {
			Oid, Text             string
			IsBinary, IsTruncated bool
		}
	}
	at := func(expression, fields string) string {
		return inRepo(repo, "object(expression:"+quote(expression)+"){"+fields+"}")
	}
	files := map[string]forge.File{}
	var parts []part
	// At a commit that does not exist, every file would seem absent.
	exists := rev == "" || len(paths) == 0
	if !exists {
		parts = append(parts, newPart(at(rev, "oid"), func(r object) []part {
			exists = r.Object.Oid != ""
			return nil
		}))
	}
	for _, path := range paths {
		parts = append(parts, newPart(at(cmp.Or(rev, "HEAD")+":"+path, "...on Blob{oid text isBinary isTruncated}"), func(r object) []part {
			if blob := r.Object; blob.IsBinary || blob.IsTruncated {
				files[path] = forge.File{BlobSHA: blob.Oid, Unreadable: true}
			} else if blob.Oid != "" {
				files[path] = forge.File{BlobSHA: blob.Oid, Text: blob.Text}
			}
			return nil
		}))
	}
	err := c.fetch(ctx, repo, maxPage+1, parts...)
	if err == nil && !exists {
		return nil, c.notFound(repo.String() + "@" + rev)
	}
	return files, err
}

// Tree implements [forge.Reader].
func (c *Client) Tree(ctx context.Context, repo forge.Repo, rev string) ([]string, error) {
	var listing struct {
		Tree      []struct{ Path, Type string }
		Truncated bool
	}
	if err := c.getJSON(ctx, repo, "/git/trees/"+url.PathEscape(cmp.Or(rev, "HEAD"))+"?recursive=1", &listing); err != nil {
		return nil, err
	}
	var paths []string
	for _, entry := range listing.Tree {
		if entry.Type == "blob" {
			paths = append(paths, entry.Path)
		}
	}
	if listing.Truncated {
		return paths, fmt.Errorf("%w: %s has more files than GitHub lists", forge.ErrPartial, repo)
	}
	return paths, nil
}

// Commits implements [forge.Reader].
func (c *Client) Commits(ctx context.Context, repo forge.Repo, paths []string, since time.Time, limit int) ([]forge.Commit, error) {
	type history struct {
		DefaultBranchRef struct {
			Target struct{ History connection[commitNode] }
		}
	}
	bySHA := map[string]forge.Commit{}
	var ask func(path, cursor string, left int) part
	ask = func(path, cursor string, left int) part {
		l := list{name: "history", args: "path:" + quote(path), nodes: commitFields}
		if !since.IsZero() {
			l.args += " since:" + timestamp(since)
		}
		return newPart(inRepo(repo, "defaultBranchRef{target{...on Commit{"+l.page(min(left, maxPage), cursor)+"}}}"), func(r history) []part {
			page := r.DefaultBranchRef.Target.History
			for _, n := range page.entries() {
				commit := n.commit()
				commit.Paths = slices.Concat(bySHA[n.Oid].Paths, []string{path})
				bySHA[n.Oid] = commit
			}
			if !page.PageInfo.HasNextPage || left <= maxPage {
				return nil
			}
			return []part{ask(path, page.PageInfo.EndCursor, left-maxPage)}
		})
	}
	var parts []part
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		parts = append(parts, ask(path, "", limit))
	}
	err := c.fetch(ctx, repo, historyBatch, parts...)
	return slices.SortedFunc(maps.Values(bySHA), func(a, b forge.Commit) int {
		return cmp.Or(b.At.Compare(a.At), cmp.Compare(a.SHA, b.SHA))
	}), err
}

// WikiFile implements [forge.Reader]. github.com serves wikis from another host,
// which is sent no token, so a private wiki there is not found.
func (c *Client) WikiFile(ctx context.Context, repo forge.Repo, path string) (string, error) {
	s, err := c.session(ctx, repo)
	if err != nil {
		return "", err
	}
	r := request{method: http.MethodGet, url: c.urls.wiki + repoPath(repo) + "/" + escapePath(path), accept: "text/plain", subject: path + " in the wiki of " + repo.String()}
	a, err := c.read(ctx, s, r)
	if err != nil {
		return "", err
	}
	if strings.HasPrefix(a.header.Get("Content-Type"), "text/html") { // a sign-in page
		return "", c.notFound(r.subject)
	}
	return string(a.body), nil
}
