package demo

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/compare"
)

const pageSize = 50

var _ forge.Reader = (*Forge)(nil)

// read counts a call and answers it, unless it is to fail.
func (f *Forge) read[T any](ctx context.Context, method string, repo forge.Repo, answer func() (T, error)) (T, error) {
	defer f.lock()()
	f.reads = append(f.reads, method)
	after, err := f.admit(ctx, method, repo)
	if err != nil {
		return *new(T), err
	}
	value, err := answer()
	return value, cmp.Or(err, after)
}

// Capabilities implements [forge.Reader].
func (f *Forge) Capabilities() forge.Capabilities {
	defer f.lock()()
	return f.capabilities
}

// Overview implements [forge.Reader].
func (f *Forge) Overview(ctx context.Context, repo forge.Repo) (forge.Overview, error) {
	return f.read(ctx, "Overview", repo, func() (forge.Overview, error) {
		o := forge.Overview{
			URL: f.url(), DefaultBranch: DefaultBranch, Head: f.branches[DefaultBranch].SHA,
			Languages: slices.Clone(f.languages), Viewer: f.viewer, CanWrite: f.writers[f.viewer],
		}
		if o.CanWrite {
			o.Writers = slices.Sorted(maps.Keys(f.writers))
		}
		return o, nil
	})
}

// Head implements [forge.Reader].
func (f *Forge) Head(ctx context.Context, repo forge.Repo) (string, error) {
	return f.read(ctx, "Head", repo, func() (string, error) { return f.branches[DefaultBranch].SHA, nil })
}

// CanWrite implements [forge.Reader].
func (f *Forge) CanWrite(ctx context.Context, repo forge.Repo, login string) (bool, error) {
	return f.read(ctx, "CanWrite", repo, func() (bool, error) {
		return slices.ContainsFunc(slices.Collect(maps.Keys(f.writers)), func(w string) bool { return strings.EqualFold(w, login) }), nil
	})
}

// Pulls implements [forge.Reader].
func (f *Forge) Pulls(ctx context.Context, repo forge.Repo, q forge.Query, yield func([]forge.Pull) error) error {
	pulls, err := f.read(ctx, "Pulls", repo, func() ([]forge.Pull, error) { return each(f.query(q, true), f.asPull), nil })
	return cmp.Or(inPages(pulls, yield), err)
}

// Issues implements [forge.Reader].
func (f *Forge) Issues(ctx context.Context, repo forge.Repo, q forge.Query, yield func([]forge.Issue) error) error {
	issues, err := f.read(ctx, "Issues", repo, func() ([]forge.Issue, error) { return each(f.query(q, false), (*item).asIssue), nil })
	return cmp.Or(inPages(issues, yield), err)
}

func (f *Forge) query(q forge.Query, pulls bool) []*item {
	items := f.newestFirst(func(it *item) bool {
		inScope := q.Scope == forge.AllItems || (q.Scope == forge.OpenItems) == (it.State == forge.Open)
		return it.isPull() == pulls && inScope && !it.UpdatedAt.Before(q.Since)
	})
	slices.SortStableFunc(items, func(a, b *item) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
	return first(items, cmp.Or(q.Limit, len(items)))
}

// Sweep implements [forge.Reader].
func (f *Forge) Sweep(ctx context.Context, repo forge.Repo) (forge.Sweep, error) {
	return f.read(ctx, "Sweep", repo, func() (forge.Sweep, error) {
		sweep := forge.Sweep{Health: map[int]forge.Health{}, Reactions: map[int]int{}}
		for number, it := range f.items {
			switch {
			case it.State != forge.Open:
			case it.isPull():
				sweep.Health[number] = f.health(it)
			default:
				sweep.Reactions[number] = it.reactions
			}
		}
		return sweep, nil
	})
}

// PullsBy implements [forge.Reader].
func (f *Forge) PullsBy(ctx context.Context, repo forge.Repo, logins []string, limit int) ([]forge.Pull, error) {
	return f.read(ctx, "PullsBy", repo, func() (pulls []forge.Pull, _ error) {
		for _, login := range logins {
			decided := f.newestFirst(func(it *item) bool {
				return it.isPull() && it.State != forge.Open && strings.EqualFold(it.Author.Login, login)
			})
			pulls = append(pulls, each(first(decided, limit), f.asPull)...)
		}
		return pulls, nil
	})
}

// IssuesByNumber implements [forge.Reader].
func (f *Forge) IssuesByNumber(ctx context.Context, repo forge.Repo, numbers []int) ([]forge.Issue, error) {
	return f.read(ctx, "IssuesByNumber", repo, func() (issues []forge.Issue, _ error) {
		for _, number := range numbers {
			if it := f.items[number]; it != nil && !it.isPull() {
				issues = append(issues, it.asIssue())
			}
		}
		return issues, nil
	})
}

// Detail implements [forge.Reader].
func (f *Forge) Detail(ctx context.Context, ref forge.Ref) (forge.Detail, error) {
	return f.read(ctx, "Detail", ref.Repo, func() (forge.Detail, error) {
		it, err := f.find(ref.Number)
		if err != nil {
			return forge.Detail{}, err
		}
		return f.asDetail(it), nil
	})
}

// ReviewsBy implements [forge.Reader].
func (f *Forge) ReviewsBy(ctx context.Context, repo forge.Repo, login string, limit int) ([]forge.PastReview, error) {
	return f.read(ctx, "ReviewsBy", repo, func() (reviews []forge.PastReview, _ error) {
		for _, it := range f.newestFirst(func(it *item) bool { return !strings.EqualFold(it.Author.Login, login) }) {
			for _, review := range it.reviews {
				if !strings.EqualFold(review.Author.Login, login) {
					continue
				}
				past := forge.PastReview{Review: review, Number: it.Number}
				for _, t := range it.threads {
					if t.review.ID == review.ID {
						past.Inline = append(past.Inline, t.Comments[0])
					}
				}
				reviews = append(reviews, past)
			}
		}
		slices.SortStableFunc(reviews, func(a, b forge.PastReview) int { return b.At.Compare(a.At) })
		return first(reviews, limit), nil
	})
}

// Diff implements [forge.Reader].
func (f *Forge) Diff(ctx context.Context, repo forge.Repo, pull forge.Pull) ([]forge.Patch, error) {
	return f.read(ctx, "Diff", repo, func() ([]forge.Patch, error) {
		it, err := f.findPull(pull.Number)
		if err != nil {
			return nil, err
		}
		return slices.Clone(it.patches), nil
	})
}

// Compare implements [forge.Reader].
func (f *Forge) Compare(ctx context.Context, repo forge.Repo, base, head string) ([]forge.Patch, error) {
	return f.read(ctx, "Compare", repo, func() ([]forge.Patch, error) {
		from, fromErr := f.resolve(base)
		to, toErr := f.resolve(head)
		if err := cmp.Or(fromErr, toErr); err != nil {
			return nil, err
		}
		return patches(mergeBase(from, to), to), nil
	})
}

// Files implements [forge.Reader].
func (f *Forge) Files(ctx context.Context, repo forge.Repo, rev string, paths []string) (map[string]forge.File, error) {
	return f.read(ctx, "Files", repo, func() (map[string]forge.File, error) {
		c, err := f.resolve(rev)
		if err != nil {
			return nil, err
		}
		files := map[string]forge.File{}
		for _, path := range paths {
			if text, ok := c.tree[path]; ok && compare.IsBinary(text) {
				files[path] = forge.File{BlobSHA: hash(text), Unreadable: true}
			} else if ok {
				files[path] = forge.File{Text: text, BlobSHA: hash(text)}
			}
		}
		return files, nil
	})
}

// Tree implements [forge.Reader].
func (f *Forge) Tree(ctx context.Context, repo forge.Repo, rev string) ([]string, error) {
	return f.read(ctx, "Tree", repo, func() ([]string, error) {
		c, err := f.resolve(rev)
		if err != nil {
			return nil, err
		}
		return slices.Sorted(maps.Keys(c.tree)), nil
	})
}

// Commits implements [forge.Reader].
func (f *Forge) Commits(ctx context.Context, repo forge.Repo, paths []string, since time.Time, limit int) ([]forge.Commit, error) {
	return f.read(ctx, "Commits", repo, func() (commits []forge.Commit, _ error) {
		seen := map[string]int{}
		for c := f.branches[DefaultBranch]; c.parent != nil; c = c.parent {
			found := c.Commit
			for _, path := range paths {
				if seen[path] < limit && !c.At.Before(since) && c.differs(c.parent, path) {
					seen[path]++
					found.Paths = append(found.Paths, path)
				}
			}
			if found.Paths != nil {
				commits = append(commits, found)
			}
		}
		return commits, nil
	})
}

// WikiFile implements [forge.Reader]. The wiki is empty.
func (f *Forge) WikiFile(ctx context.Context, repo forge.Repo, path string) (string, error) {
	return f.read(ctx, "WikiFile", repo, func() (string, error) {
		return "", fmt.Errorf("wiki file %s: %w", path, forge.ErrNotFound)
	})
}

func each[T any](items []*item, convert func(*item) T) []T {
	converted := make([]T, len(items))
	for i, it := range items {
		converted[i] = convert(it)
	}
	return converted
}

func first[T any](all []T, n int) []T { return all[:min(len(all), n)] }

func inPages[T any](all []T, yield func([]T) error) error {
	for page := range slices.Chunk(all, pageSize) {
		if err := yield(page); err != nil {
			return err
		}
	}
	return nil
}
