package tui

import (
	"context"
	"testing"
	"time"

	"gh-prgenie/internal/app/apptest"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/demo"
)

// Both repositories have a #1, and only the one that is chosen may be touched.
func TestSeveralRepositoriesInOneQueue(t *testing.T) {
	t.Parallel()
	var worlds []*world
	for _, name := range []string{"gadgets", "gizmos"} {
		f := demo.New(forge.Repo{Host: "demo.invalid", Owner: "acme", Name: name}, "maya", apptest.Now)
		f.As("ada").OpenPull(demo.NewPull{Title: "Speed up the " + name, Files: demo.Files{"auth/" + name + ".py": "FAST = True\n"}})
		worlds = append(worlds, &world{forge: f})
	}
	gadgets, gizmos := worlds[0], worlds[1]
	opts := gadgets.options()
	opts.Repos = append(opts.Repos, gizmos.forge.Repo(), forge.Repo{Host: "demo.invalid", Owner: "acme", Name: "gone"})
	c := open(t, apptest.New(t, pair{gadgets.forge, gizmos.forge}, sampleModel()), opts)
	c.see("3 repositories", "Needs me 2", "gadgets 1", "gizmos 1", "Showing data synced just now.", "acme/gone")

	c.press("/repo:gizmos", "enter").see("Needs me 1", "acme/gizmos#1 Speed up the gizmos", "Will post: comment")
	c.press("]]").see("auth/gizmos.py").press("[[S").see("[y/N]").press("y").see("to acme/gizmos#1.")
	gizmos.wantWrites(t, "Comment 1", "AddLabels 1", "Check 0")
	gadgets.wantWrites(t)
	c.press("z1").see("Snoozed 1").press("esc").see("Needs me 1", "acme/gadgets#1")
	c.resize(80, 24).see("Speed up the gadgets").press("5").see("gizmos 1 ✓ sent")
}

// pair is two repositories on one host, as far as a sync and a triage go.
type pair struct {
	*demo.Forge
	second *demo.Forge
}

func (p pair) of(r forge.Repo) *demo.Forge {
	if r == p.second.Repo() {
		return p.second
	}
	return p.Forge
}

func (p pair) Overview(ctx context.Context, r forge.Repo) (forge.Overview, error) {
	return p.of(r).Overview(ctx, r)
}

func (p pair) Head(ctx context.Context, r forge.Repo) (string, error) {
	return p.of(r).Head(ctx, r)
}

func (p pair) CanWrite(ctx context.Context, r forge.Repo, login string) (bool, error) {
	return p.of(r).CanWrite(ctx, r, login)
}

func (p pair) Pulls(ctx context.Context, r forge.Repo, q forge.Query, yield func([]forge.Pull) error) error {
	return p.of(r).Pulls(ctx, r, q, yield)
}

func (p pair) Issues(ctx context.Context, r forge.Repo, q forge.Query, yield func([]forge.Issue) error) error {
	return p.of(r).Issues(ctx, r, q, yield)
}

func (p pair) Sweep(ctx context.Context, r forge.Repo) (forge.Sweep, error) {
	return p.of(r).Sweep(ctx, r)
}

func (p pair) PullsBy(ctx context.Context, r forge.Repo, logins []string, limit int) ([]forge.Pull, error) {
	return p.of(r).PullsBy(ctx, r, logins, limit)
}

func (p pair) Detail(ctx context.Context, r forge.Ref) (forge.Detail, error) {
	return p.of(r.Repo).Detail(ctx, r)
}

func (p pair) Diff(ctx context.Context, r forge.Repo, pull forge.Pull) ([]forge.Patch, error) {
	return p.of(r).Diff(ctx, r, pull)
}

func (p pair) Files(ctx context.Context, r forge.Repo, rev string, paths []string) (map[string]forge.File, error) {
	return p.of(r).Files(ctx, r, rev, paths)
}

func (p pair) Commits(ctx context.Context, r forge.Repo, paths []string, since time.Time, limit int) ([]forge.Commit, error) {
	return p.of(r).Commits(ctx, r, paths, since, limit)
}

func (p pair) Comment(ctx context.Context, r forge.Ref, body string) (string, error) {
	return p.of(r.Repo).Comment(ctx, r, body)
}

func (p pair) AddLabels(ctx context.Context, r forge.Ref, labels []string) error {
	return p.of(r.Repo).AddLabels(ctx, r, labels)
}

func (p pair) Check(ctx context.Context, r forge.Repo, check forge.NewCheck) error {
	return p.of(r).Check(ctx, r, check)
}
