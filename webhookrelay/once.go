package webhookrelay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	"gh-prgenie/internal/app"
	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/marker"
	"gh-prgenie/internal/mirror"
	"gh-prgenie/nemoclaw"
)

// Event is what started a GitHub Actions workflow.
type Event struct {
	Name    string
	Payload []byte
	// Repos are surveyed by a run that no item started, such as a scheduled one.
	Repos []forge.Repo
	// Window is how far back such a run looks, if its store is new.
	Window time.Duration
}

// Once handles one event with no server, and writes what it did to summary as Markdown.
func Once(ctx context.Context, a *app.App, event Event, log *slog.Logger, summary io.Writer) error {
	attendant := a.Attendant()
	visits, err := visitsFor(ctx, attendant, event)
	if err != nil {
		return err
	}
	if len(visits) == 0 {
		log.Info("nothing to do", "event", event.Name)
	}
	for _, visit := range visits {
		visit.Alone = true
		acts, attendErr := attendant.Attend(ctx, visit)
		if errors.Is(attendErr, engine.ErrBudget) {
			// The operator chose this, so it must not fail a contributor's checks.
			log.Warn("the model was not asked", "item", visit.Ref.String(), "error", attendErr)
		} else {
			err = errors.Join(err, attendErr)
		}
		for _, act := range acts {
			logAct(log, act)
			_, writeErr := io.WriteString(summary, summarize(act))
			err = errors.Join(err, writeErr)
		}
	}
	return err
}

func visitsFor(ctx context.Context, attendant *engine.Attendant, event Event) ([]engine.Visit, error) {
	if event.Name == "schedule" || event.Name == "workflow_dispatch" {
		return survey(ctx, attendant, event.Repos, time.Now().Add(-event.Window))
	}
	header := http.Header{}
	header.Set("X-GitHub-Event", event.Name)
	hook, err := parseHook(header, event.Payload)
	if err != nil || hook.Number == 0 {
		return nil, err
	}
	if visit, wanted := visitFor(hook, hook.Repos[0]); wanted {
		return []engine.Visit{visit}, nil
	}
	return nil, nil
}

func survey(ctx context.Context, attendant *engine.Attendant, repos []forge.Repo, since time.Time) ([]engine.Visit, error) {
	var all []engine.Visit
	for _, repo := range repos {
		if _, err := attendant.Begin(ctx, repo, since); err != nil {
			return nil, err
		}
		if _, err := attendant.Sync(ctx, repo, mirror.Options{}); forge.Failed(err) {
			return nil, err
		}
		visits, err := attendant.Due(ctx, repo)
		if err != nil {
			return nil, err
		}
		all = append(all, visits...)
	}
	return all, nil
}

// summarize shows only text that passed the gate: a job's summary is as public as a post.
func summarize(act engine.Act) string {
	var text strings.Builder
	fmt.Fprintf(&text, "## PRGenie: %s of %s\n\n", act.Tool, act.Ref)
	switch {
	case errors.Is(act.Err, engine.ErrNotAllowed):
		return text.String() + "Ignored: commands need write permission.\n\n"
	case errors.Is(act.Err, engine.ErrBudget):
		text.WriteString("The model was not asked, as unasked calls are off or their budget is spent. A maintainer can ask in a comment.\n\n")
	case act.Err != nil:
		text.WriteString("The run fell short. The job's log says why.\n\n")
	case !slices.ContainsFunc(act.Posts, nemoclaw.Post.Pending) && act.Sent > 0:
		text.WriteString("Answered in a comment.\n\n")
	case act.Sent > 0:
		text.WriteString("Posted.\n\n")
	case act.By == "" && act.DraftID != "":
		text.WriteString("Not posted. Set `relay.auto_post` in the policy to have this posted.\n\n")
	}
	for _, post := range act.Posts {
		switch {
		case !post.Pending():
			fmt.Fprintf(&text, "**%s** is left out: %s\n\n", post.Kind, post.Reason)
		case post.Editable() && act.Sent == 0:
			fmt.Fprintf(&text, "**%s**\n\n%s\n\n", post.Summary(), marker.Strip(post.Raw()))
		default:
			fmt.Fprintf(&text, "**%s**\n\n", post.Summary())
		}
	}
	return text.String()
}
