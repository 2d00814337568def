package github

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
)

const (
	// maxListedFiles is where GitHub stops listing a pull request's files.
	maxListedFiles = 3000
	// maxDiffFiles is the most that a raw diff or a comparison holds.
	maxDiffFiles = 300
)

// restFile is one file of a pull request or a comparison.
type restFile struct {
	Filename, Status, Patch string
	PreviousFilename        string `json:"previous_filename"`
	Additions, Deletions    int
}

func (f *restFile) patch() forge.Patch {
	p := forge.Patch{Path: f.Filename, Status: fileStatus(f.Status), Additions: f.Additions, Deletions: f.Deletions}
	if p.Status == forge.Renamed {
		p.OldPath = f.PreviousFilename
	}
	switch {
	case f.Patch != "":
		p.Text = strings.ReplaceAll(strings.TrimSuffix(f.Patch, "\n")+"\n", "\r\n", "\n") // as diff.Split gives it
	case p.Status != forge.Renamed || f.Additions+f.Deletions > 0:
		// This list does not tell a binary file from text that is too large.
		p.Withheld = true
	}
	return p
}

// Diff implements [forge.Reader]. Like the pull request's Files, the result ends
// at 3,000 files: ChangedFiles tells how many there are.
func (c *Client) Diff(ctx context.Context, repo forge.Repo, pull forge.Pull) ([]forge.Patch, error) {
	if pull.ChangedFiles <= maxDiffFiles {
		patches, err := c.rawDiff(ctx, repo, fmt.Sprintf("/pulls/%d", pull.Number))
		if !isTooLarge(err) {
			return patches, err
		}
	}
	return c.listFiles(ctx, repo, pull)
}

// Compare implements [forge.Reader].
func (c *Client) Compare(ctx context.Context, repo forge.Repo, base, head string) ([]forge.Patch, error) {
	path := "/compare/" + url.PathEscape(base) + "..." + url.PathEscape(head)
	patches, err := c.rawDiff(ctx, repo, path)
	if !isTooLarge(err) {
		return patches, err
	}
	var comparison struct{ Files []*restFile }
	if err := c.getJSON(ctx, repo, path, &comparison); err != nil {
		return nil, err
	}
	patches = convert(comparison.Files, (*restFile).patch)
	if len(patches) >= maxDiffFiles {
		return patches, fmt.Errorf("%w: GitHub compares only the first %d files", forge.ErrPartial, maxDiffFiles)
	}
	return patches, nil
}

func (c *Client) rawDiff(ctx context.Context, repo forge.Repo, path string) ([]forge.Patch, error) {
	raw, err := c.get(ctx, repo, path, diffMedia)
	if err != nil {
		return nil, err
	}
	patches, err := diff.Split(string(raw))
	if err != nil {
		return nil, fmt.Errorf("read the diff of %s%s: %w", repo, path, err)
	}
	return patches, nil
}

func isTooLarge(err error) bool {
	return statusOf(err) == http.StatusNotAcceptable || statusOf(err) == http.StatusUnprocessableEntity
}

func (c *Client) listFiles(ctx context.Context, repo forge.Repo, pull forge.Pull) ([]forge.Patch, error) {
	pages := make([][]*restFile, 1+(min(max(pull.ChangedFiles, 1), maxListedFiles)-1)/maxPage)
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(parallelBatches)
	for i := range pages {
		g.Go(func() error {
			return c.getJSON(ctx, repo, fmt.Sprintf("/pulls/%d/files%s", pull.Number, pageQuery(i+1)), &pages[i])
		})
	}
	if err := g.Wait(); err != nil {
		return nil, err
	}
	return convert(slices.Concat(pages...), (*restFile).patch), nil
}

func pageQuery(page int) string { return fmt.Sprintf("?per_page=%d&page=%d", maxPage, page) }

// nameRenames fills in the old names in the pull requests' Files. GraphQL has no
// field for them, and a file that moves out of a sensitive folder is a risk.
func (c *Client) nameRenames(ctx context.Context, repo forge.Repo, pulls ...forge.Pull) error {
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(parallelBatches)
	for _, pull := range pulls {
		if !slices.ContainsFunc(pull.Files, func(f forge.FileChange) bool { return f.Status == forge.Renamed }) {
			continue
		}
		g.Go(func() error {
			patches, err := c.listFiles(ctx, repo, pull)
			if isTooLarge(err) || statusOf(err) == http.StatusNotFound {
				return nil // one pull request that GitHub cannot list must not stop every sync
			}
			old := map[string]string{}
			for _, p := range patches {
				old[p.Path] = p.OldPath
			}
			for i := range pull.Files {
				pull.Files[i].OldPath = old[pull.Files[i].Path]
			}
			return err
		})
	}
	return g.Wait()
}
