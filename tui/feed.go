package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/mirror"
	"gh-prgenie/internal/term"
	"gh-prgenie/tui/keys"
	"gh-prgenie/tui/layout"
	"gh-prgenie/tui/pane"
)

// feed keeps the console level with the engine, and words how current it is.
type feed struct {
	host   *pane.Host
	engine Engine
	repos  []forge.Repo

	statuses pane.Value[struct{}, []engine.Status]
	// synced is the oldest of the last syncs, leaving out repositories that never had one.
	synced   time.Time
	watching bool
}

func newFeed(host *pane.Host, e Engine, repos []forge.Repo) *feed {
	f := &feed{host: host, engine: e, repos: repos}
	f.statuses.Topic = engine.TopicStatus
	changes := e.Subscribe()
	host.Go(func(ctx context.Context) func() {
		defer changes.Close()
		for batch, err := changes.Next(ctx); err == nil; batch, err = changes.Next(ctx) {
			host.Post(func() {
				for _, change := range batch {
					host.Changed(change.Topic)
				}
			})
		}
		return nil
	})
	return f
}

// relay shows each notice as it comes.
func (f *feed) relay(notices <-chan string) {
	f.host.Go(func(ctx context.Context) func() {
		for {
			select {
			case notice := <-notices:
				f.host.Post(func() { f.host.Fail(errors.New(notice)) })
			case <-ctx.Done():
				return nil
			}
		}
	})
}

// want loads the statuses and, once the cached rows are on screen, starts to watch the forge.
func (f *feed) want(warm bool) {
	f.statuses.Want(f.host, struct{}{}, func(ctx context.Context) ([]engine.Status, error) {
		statuses := make([]engine.Status, len(f.repos))
		for i, repo := range f.repos {
			var err error
			if statuses[i], err = f.engine.Status(ctx, repo); err != nil {
				return nil, err
			}
		}
		return statuses, nil
	})
	if all := slices.DeleteFunc(slices.Clone(f.statuses.Data), neverSynced); len(all) > 0 {
		oldest := slices.MinFunc(all, func(a, b engine.Status) int { return a.SyncedAt.Compare(b.SyncedAt) }).SyncedAt
		if !oldest.Equal(f.synced) {
			f.synced = oldest
			f.host.Retry()
		}
	}
	if warm && !f.watching {
		f.watching = true
		f.host.Go(func(ctx context.Context) func() {
			f.engine.Watch(ctx, f.repos...)
			return nil
		})
	}
}

func neverSynced(s engine.Status) bool { return s.SyncedAt.IsZero() }

// sync syncs now. Its failures show in the banner, as those of any sync do.
func (f *feed) sync() {
	f.host.Start("Syncing", func(ctx context.Context, _ func(string)) error {
		for _, repo := range f.repos {
			_, _ = f.engine.Sync(ctx, repo, mirror.Options{})
		}
		return ctx.Err()
	}, func(err error) {
		f.host.Retry()
		f.host.Fail(err)
	})
}

// trouble returns the first thing that is wrong: in a word, and in full.
func (f *feed) trouble() (string, error) {
	if f.statuses.Err != nil {
		return "store failed", f.statuses.Err
	}
	for i, s := range f.statuses.Data {
		_, limited := errors.AsType[*forge.RateLimitError](s.Err)
		word, err := "sync failed", s.Err
		switch {
		case limited:
			word = "rate-limited"
		case errors.Is(err, forge.ErrUnreachable):
			word = "offline"
		case errors.Is(err, forge.ErrSignIn):
			word = "signed out"
		case err != nil && !errors.Is(err, context.Canceled):
		case s.PolicyErr != nil && !s.SyncedAt.IsZero():
			word, err = "posts stopped", s.PolicyErr
		default:
			continue
		}
		if len(f.repos) > 1 && !strings.Contains(err.Error(), f.repos[i].String()) {
			err = fmt.Errorf("%s: %w", f.repos[i], err)
		}
		return word, err
	}
	return "", nil
}

// state says in a few words how current the screen is.
func (f *feed) state(roomy bool) string {
	th := f.host.Theme
	if word, err := f.trouble(); err != nil {
		return th.Warn.Render("! " + word)
	}
	for _, s := range f.statuses.Data {
		switch {
		case s.Syncing && roomy && s.Progress.Done > 0:
			return th.Accent.Render(fmt.Sprintf("syncing %s %d", s.Progress.Stage, s.Progress.Done))
		case s.Syncing:
			return th.Accent.Render("syncing")
		}
	}
	if f.synced.IsZero() {
		return ""
	}
	// A time of day stays true without redrawing.
	if now := f.host.Now(); now.Sub(f.synced) < 12*time.Hour {
		return th.Dim.Render("synced " + f.synced.In(now.Location()).Format("15:04"))
	}
	return th.Warn.Render("synced " + layout.Ago(f.host.Now(), f.synced))
}

// banner explains what is wrong, and how old the data on screen is.
func (f *feed) banner(width int) []string {
	const most = 3
	_, err := f.trouble()
	if err == nil || f.synced.IsZero() && len(f.repos) == 1 {
		return nil
	}
	text := term.Line(err.Error())
	if !f.synced.IsZero() {
		text = "Showing data synced " + layout.Ago(f.host.Now(), f.synced) + ". " + text
	}
	lines := layout.Hang(f.host.Theme.Warn.Render(" ! "), text, width-1)
	return lines[:min(len(lines), most)]
}

// unsynced explains a list that is empty for want of a first sync.
func (f *feed) unsynced() string {
	if _, err := f.trouble(); err != nil && f.synced.IsZero() {
		return term.Clean(err.Error()) + "\n\nPress " + f.host.Keys.Key(keys.Refresh) + " to try again. `gh prgenie doctor` checks your set-up."
	}
	if f.synced.IsZero() || slices.ContainsFunc(f.statuses.Data, func(s engine.Status) bool { return neverSynced(s) && s.Err == nil }) {
		return "Reading the repository for the first time. Rows appear as they arrive.\n\nNothing is ever posted until you press " +
			f.host.Keys.Key(keys.Send) + " and confirm. Press " + f.host.Keys.Key(keys.Help) + " for the keys."
	}
	return ""
}
