package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gh-prgenie/agents/risk"
	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/marker"
	"gh-prgenie/internal/mirror"
)

// Item returns an open pull request's or issue's own text.
func (e *Engine) Item(ctx context.Context, ref forge.Ref) (forge.Item, bool, error) {
	return e.mirror.Item(ctx, ref)
}

// Conversation returns an item with all that was said on it. It asks the forge
// unless the cached copy is as new as the last sync, and falls back to that copy
// when the forge is out of reach.
func (e *Engine) Conversation(ctx context.Context, ref forge.Ref) (forge.Detail, error) {
	cached, found, err := e.mirror.CachedDetail(ctx, ref)
	if err != nil {
		return forge.Detail{}, err
	}
	if found && e.watching.Load() {
		if item, open, err := e.mirror.Item(ctx, ref); err != nil || (open && !item.UpdatedAt.After(cached.Pull.UpdatedAt)) {
			return cached, err
		}
	}
	detail, err := e.Fetch(ctx, ref)
	if found && forge.OutOfReach(err) {
		return cached, nil
	}
	return detail, err
}

// Fetch reads one item from the forge into the cache.
func (e *Engine) Fetch(ctx context.Context, ref forge.Ref) (forge.Detail, error) {
	reader, err := e.readers(ref.Repo)
	if err != nil {
		return forge.Detail{}, err
	}
	defer e.changed(ref, TopicRows)
	return e.mirror.Detail(ctx, reader, ref)
}

// Diff is a pull request's change, to be read by a person.
type Diff struct {
	HeadSHA string `json:"head_sha"`
	// Since is the reviewed commit that Files are new since, or empty for the whole change.
	Since string      `json:"since,omitempty"`
	Files []diff.File `json:"files"`
	// Unlisted counts the changed files that the forge did not send.
	Unlisted  int            `json:"unlisted"`
	Sensitive []string       `json:"sensitive"`
	Threads   []forge.Thread `json:"threads"`
}

// ErrNotReviewed is the answer to a question about the last review, where there is none.
var ErrNotReviewed = errors.New("you have not reviewed this pull request yet")

// Diff returns a pull request's change: all of it, or the hunks that are new
// or taken back since the user's last review. It fetches what the cache lacks.
func (e *Engine) Diff(ctx context.Context, ref forge.Ref, sinceReview bool) (Diff, error) {
	detail, err := e.Conversation(ctx, ref)
	if err != nil {
		return Diff{}, err
	}
	if !detail.IsPull {
		return Diff{}, fmt.Errorf("%s is an issue: give the number of a pull request", ref)
	}
	patches, err := e.patches(ctx, ref.Repo, detail.Pull)
	if err != nil {
		return Diff{}, err
	}
	d := Diff{HeadSHA: detail.Pull.HeadSHA, Threads: detail.Threads, Unlisted: max(0, detail.Pull.ChangedFiles-len(patches))}
	if sinceReview {
		if d.Since, patches, err = e.sinceReview(ctx, ref.Repo, detail, patches); err != nil {
			return Diff{}, err
		}
	}
	policy, err := e.policies.Cached(ctx, ref.Repo)
	sensitive := risk.Sensitive(policy.Settings.Risk.EscalateOn)
	for _, patch := range patches {
		if sensitive(patch.Path) || (patch.OldPath != "" && sensitive(patch.OldPath)) {
			d.Sensitive = append(d.Sensitive, patch.Path)
		}
	}
	d.Files = diff.Parse(patches)
	return d, err
}

// sinceReview returns the commit last reviewed, and those of the patches' hunks that it
// did not have. After them comes what has been [diff.TakenBack].
func (e *Engine) sinceReview(ctx context.Context, repo forge.Repo, detail forge.Detail, patches []forge.Patch) (string, []forge.Patch, error) {
	state, err := e.mirror.State(ctx, repo)
	if err != nil {
		return "", nil, err
	}
	reviewed := lastReviewed(detail, state)
	if reviewed == "" {
		return "", nil, ErrNotReviewed
	}
	earlier, err := e.patchesAt(ctx, repo, detail.Pull, reviewed)
	if err != nil {
		return "", nil, fmt.Errorf("read the change as it was last reviewed, at %.7s: %w", reviewed, err)
	}
	return reviewed, append(diff.Since(earlier, patches), diff.Withdrawn(earlier, patches)...), nil
}

// lastReviewed returns the commit of the newest review that the viewer gave or
// sent. A table of suggestions is no review, and nor is a reply in a thread,
// which forges file as a review with nothing to say.
func lastReviewed(detail forge.Detail, state mirror.State) string {
	for _, review := range slices.Backward(detail.Reviews) {
		mark, marked := marker.Parse(review.Body)
		switch {
		case !strings.EqualFold(review.Author.Login, state.Overview.Viewer):
		case marked && mark.Key != string(Review):
		case review.Body == "" && review.Verdict == forge.VerdictComment && !opensThread(detail, review):
		default:
			return review.SHA
		}
	}
	return ""
}

// opensThread reports whether the review's author had started a thread by the
// time of the review, and since their review before it.
func opensThread(detail forge.Detail, review forge.Review) bool {
	var before forge.Review
	for _, other := range detail.Reviews {
		if other.Author == review.Author && other.At.Before(review.At) {
			before = other
		}
	}
	return slices.ContainsFunc(detail.Threads, func(t forge.Thread) bool {
		return len(t.Comments) > 0 && t.Comments[0].Author == review.Author &&
			t.Comments[0].At.After(before.At) && !t.Comments[0].At.After(review.At)
	})
}

// patches returns a pull request's diff at its head.
func (e *Engine) patches(ctx context.Context, repo forge.Repo, pull forge.Pull) ([]forge.Patch, error) {
	return e.patchesAt(ctx, repo, pull, pull.HeadSHA)
}

// patchesAt returns a pull request's diff as it is or was with its head at sha.
// Diffs stay in the cache, so an earlier one outlives a force-push.
func (e *Engine) patchesAt(ctx context.Context, repo forge.Repo, pull forge.Pull, sha string) ([]forge.Patch, error) {
	patches, err := remember(ctx, e.fetched.patches, changeKey(repo, pull, sha), func() ([]forge.Patch, error) {
		reader, err := e.readers(repo)
		switch {
		case err != nil:
			return nil, err
		case sha == pull.HeadSHA:
			return reader.Diff(ctx, repo, pull)
		}
		return reader.Compare(ctx, repo, pull.BaseSHA, sha)
	})
	if errors.Is(err, forge.ErrPartial) && len(patches) > 0 {
		return patches, nil // The coverage counts the files that are missing.
	}
	return patches, err
}

// changeKey names a diff by what decides it: the head commit and the branch that it is compared with.
func changeKey(repo forge.Repo, pull forge.Pull, sha string) string {
	return repo.Item(pull.Number).Key() + sha + "/" + pull.BaseRef + "/"
}
