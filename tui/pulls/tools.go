package pulls

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gh-prgenie/internal/engine"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/marker"
	"gh-prgenie/internal/term"
	"gh-prgenie/nemoclaw"
	"gh-prgenie/tui/desk"
	"gh-prgenie/tui/dialog"
	"gh-prgenie/tui/keys"
	"gh-prgenie/tui/layout"
	"gh-prgenie/tui/pane"
	"gh-prgenie/tui/talk"
)

// run is a run of a tool that the person started, while it lasts or once it has failed.
type run struct {
	// streamed is the answer so far.
	streamed string
	err      error
}

func (v *preview) run(tool engine.Tool) *run {
	return v.runs[desk.Target{Ref: v.row.Ref(), Tool: tool}]
}

// start runs the tool of an action, if it has one.
func (v *preview) start(action keys.Action) bool {
	incremental := action == keys.ReviewSince
	t, found := findTab(func(t tab) bool { return t.start == action || incremental && t.start == keys.Review })
	job := engine.Job{Tool: t.tool, Ref: v.row.Ref(), Incremental: incremental}
	switch r := v.run(t.tool); {
	case !found:
	case r != nil && r.err == nil:
		v.tab = t
	case t.tool == engine.Ask:
		v.Host.Fail(v.ask(t, job))
	default:
		v.launch(t, job)
	}
	return found
}

func (v *preview) ask(t tab, job engine.Job) (err error) {
	if job.Question.Lines, err = v.diff.Range(); err != nil {
		return err
	}
	label := fmt.Sprintf("Ask about #%d:", job.Ref.Number)
	if job.Question.Lines != (forge.Anchor{}) {
		label = "Ask about " + talk.Place(job.Question.Lines) + ":"
	}
	dialog.Prompt(v.Host, dialog.Line{Label: label, Example: "the answer stays private unless you send it", Accept: func(text string) error {
		if job.Question.Text = strings.TrimSpace(text); job.Question.Text == "" {
			return errors.New("type a question, or press esc")
		}
		v.launch(t, job)
		return nil
	}})
	return nil
}

func (v *preview) launch(t tab, job engine.Job) {
	target, r := desk.Target{Ref: job.Ref, Tool: job.Tool}, &run{}
	v.runs[target], v.tab = r, t
	job.Question.Stream = func(piece string) { v.Host.Post(func() { r.streamed += piece }) }
	var result engine.Result
	v.Host.Start(fmt.Sprintf("%s #%d", t.doing, job.Ref.Number), func(ctx context.Context, progress func(string)) (err error) {
		job.Step = func(step engine.Step) {
			if !step.Done && step.Agent != string(job.Tool) {
				progress("(" + step.Agent + ")")
			} else {
				progress("")
			}
		}
		result, err = v.Engine.Run(ctx, job)
		return err
	}, func(err error) {
		if r.err = err; err == nil || errors.Is(err, context.Canceled) {
			delete(v.runs, target)
		}
		if result.DraftID != "" {
			v.Host.Say(fmt.Sprintf("%s of #%d: drafted. Nothing is posted until you press %s.", t.title, job.Ref.Number, v.Host.Keys.Key(keys.Send)))
		} else {
			v.Host.Say(fmt.Sprintf("%s of #%d: nothing new to post. %s", t.title, job.Ref.Number, strings.Join(result.Notes, " ")))
		}
		v.Host.Fail(err)
	})
}

// state returns the lines above a tool's output: that it is running or has
// failed, and what stands in the way of its draft.
func (v *preview) state(width int) []string {
	th, tool := v.Host.Theme, v.tab.tool
	var background engine.Triaging
	if _, done := v.work.Data.last[tool]; tool == engine.Triage && !done {
		background = v.Engine.Triaging(v.row.Ref())
	}
	var lines []string
	switch r := v.run(tool); {
	case v.work.Err != nil:
		lines = v.Host.Problem(v.work.Err, width)
	case r != nil && r.err != nil:
		lines = v.Host.Problem(r.err, width)
	case r != nil, background.Running:
		lines = []string{th.Accent.Render(v.tab.doing + " this pull request…")}
	case background.Err != nil:
		text := fmt.Sprintf("%v. The badges and the Why tab need no model. Press %s to triage now.", background.Err, v.Host.Keys.Key(keys.Triage))
		lines = layout.Hang(th.Warn.Render("No triage: "), term.Line(text), min(width, pane.Measure))
	}
	return append(lines, v.Desk.Warnings(v.work.Data.drafts[tool], width)...)
}

// output returns what the tab's tool has made, or else how to run it.
func (v *preview) output(width int) []string {
	th, tool := v.Host.Theme, v.tab.tool
	r := v.run(tool)
	if r != nil && r.err == nil && r.streamed != "" {
		return layout.Wrap(term.Clean(r.streamed)+"▍", min(width, pane.Measure))
	}
	if !v.work.Ready {
		return nil
	}
	lines := v.state(width)
	draft, drafted := v.work.Data.drafts[tool]
	last, ran := v.work.Data.last[tool]
	again := v.Host.Keys.Key(v.tab.start)
	own := "open the Diff tab and press " + v.Host.Keys.Key(keys.Write) + " on a line to write your own finding."
	switch {
	case drafted && (ran || tool != engine.Triage || slices.ContainsFunc(draft.Posts, nemoclaw.Post.Editable)):
		lines = append(lines, v.Desk.Posts(draft.Posts, width)...)
	case ran:
		lines = append(lines, th.Dim.Render("No draft waits. This is the last result; press "+again+" for a new one."))
		lines = append(lines, v.Desk.Posts(last.Posts, width)...)
	case tool == engine.Triage:
		body, _ := v.Host.Render(marker.AuthorText(v.work.Data.body), width)
		return slices.Concat(lines, []string{th.Dim.Render("Not triaged yet. The author writes:"), ""}, body)
	case tool == engine.Review && r != nil && r.err != nil:
		lines = append(append(lines, ""), layout.Wrap("You can "+own, width)...)
	case lines != nil:
	case tool == engine.Review:
		return layout.Wrap("No review draft. Press "+again+" to draft one, or "+own, width)
	default:
		return []string{"Nothing yet. Press " + again + "."}
	}
	for _, note := range last.Notes {
		lines = append(lines, layout.Hang(th.Dim.Render("note: "), term.Line(note), min(width, pane.Measure))...)
	}
	return lines
}
