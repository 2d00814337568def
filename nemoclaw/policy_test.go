package nemoclaw_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"gh-prgenie/internal/config"
	"gh-prgenie/internal/forge"
	"gh-prgenie/internal/forge/sample"
	"gh-prgenie/internal/marker"
	"gh-prgenie/nemoclaw"
)

func TestForbiddenWritesAreNeverMade(t *testing.T) {
	actions := map[string]config.Action{
		"comment": config.PostComment, "reply": config.PostComment, "+risk:high": config.AddLabel, "check": config.PostCheck,
		"review": config.SubmitReview, "describe": config.EditDescription, "commit": config.PushChangelog,
	}
	forbidden := rapid.SliceOf(rapid.SampledFrom([]config.Action{
		config.PostComment, config.AddLabel, config.PostCheck, config.SubmitReview, config.EditDescription, config.PushChangelog,
	}))
	sample.Check(t, func(rt *rapid.T) {
		atPreview, atSend := forbidden.Draw(rt, "at preview"), forbidden.Draw(rt, "at send")
		for name, post := range everyKind() {
			w := newWorld(t)
			w.Settings.Forbidden = atPreview
			d := w.save("triage", post)
			w.Settings.Forbidden = atSend
			err := w.send(d)
			allowed := !slices.Contains(slices.Concat(atPreview, atSend), actions[name])
			if (len(w.writes) > 0) != allowed || (err == nil) != allowed {
				rt.Fatalf("%s: wrote %v, error %v", name, w.writes, err)
			}
		}
	})
}

func TestAnUnknownKindIsRefusedAndLoggedOnce(t *testing.T) {
	w := newWorld(t)
	for range 2 {
		w.run("triage", nemoclaw.Post{Kind: "merge"})
	}
	w.wrote()
	w.logged("merge refused")
}

func TestEveryBodyIsDisclosedCleanAndShortEnough(t *testing.T) {
	w := newWorld(t)
	w.Facts.Capabilities.CheckRuns = true
	text := "@bob " + secret + "\n```\n" + strings.Repeat("語", 25_000)
	for _, post := range []nemoclaw.Post{
		comment(text), description(text, "@bob "+secret), commit(strings.Replace(text, secret, "", 1)),
		{Kind: nemoclaw.KindCheck, Text: text, Title: "🎉" + text},
		review(nemoclaw.Finding{Path: "a", Line: 1, Body: text, Suggestion: secret}, nemoclaw.Finding{Body: text}),
	} {
		got := w.preview("triage", post).Posts[0]
		bodies := []string{got.Body}
		for _, c := range got.Comments {
			bodies = append(bodies, c.Body)
		}
		for _, body := range bodies {
			if len(body) > 60_000 || !utf8.ValidString(body) || !strings.Contains(body, "🤖 PRGenie · AI-assisted") {
				t.Errorf("%s: %d bytes, from %.200q", got.Kind, len(body), body)
			}
		}
		all := got.Raw() + got.Title + got.Commit.Content
		if !got.Pending() || strings.Contains(all, "@bob") || strings.Contains(all+got.Text, secret) || len(got.Title) > 140 {
			t.Errorf("%s: %q, title %q, %.200q", got.Kind, got.Reason, got.Title, all)
		}
	}
}

func TestALabelNeedsItsSwitch(t *testing.T) {
	proposed := []string{"Trust:flagged", "trust:unknown", "risk:low", "demand:low", "Bug fix", "bad\x1blabel"}
	for name, tt := range map[string]struct {
		tool string
		set  func(*config.Settings)
		want []string
	}{
		"defaults":   {"describe", func(*config.Settings) {}, []string{"risk:low", "demand:low"}},
		"all off":    {"triage", func(s *config.Settings) { s.Risk.AutoLabel, s.Demand.AutoLabel = false, false }, []string{}},
		"trust":      {"triage", func(s *config.Settings) { s.Trust.AutoLabel = true }, []string{"Trust:flagged", "risk:low", "demand:low"}},
		"describe":   {"describe", func(s *config.Settings) { s.Describe.Labels = true }, []string{"risk:low", "demand:low", "Bug fix"}},
		"other tool": {"ask", func(s *config.Settings) { s.Describe.Labels = true }, []string{"risk:low", "demand:low"}},
	} {
		w := newWorld(t)
		tt.set(&w.Settings)
		got := w.preview(tt.tool, labels(proposed...)).Posts[0]
		if diff := cmp.Diff(tt.want, got.Labels); diff != "" || got.Allowed != (len(tt.want) > 0) || strings.Contains(got.Reason, "flagged") {
			t.Errorf("%s: allowed %v because %q\n%s", name, got.Allowed, got.Reason, diff)
		}
	}
}

func TestANewLevelReplacesOnlyOurOwn(t *testing.T) {
	for _, login := range []string{viewer, "prgenie[bot]"} {
		w := newWorld(t)
		w.Viewer = login
		w.label(maintainer, "risk:medium", true)
		w.lose["-risk:high"] = true
		for _, level := range []string{"risk:high", "risk:high", "risk:low", "risk:high"} {
			w.run("triage", labels(level))
		}
		w.wrote("+risk:high", "+risk:low", "-risk:high", "+risk:high", "-risk:low")
	}
}

func TestARemovedLabelStaysRemoved(t *testing.T) {
	for _, login := range []string{viewer, maintainer} {
		w := newWorld(t)
		w.run("triage", labels("risk:high"))
		w.label(login, "risk:high", false)
		w.label(login, "risk:low", true)
		w.run("triage", labels("risk:high"))
		w.wrote("+risk:high")

		d := w.save("demand", labels("demand:high"))
		w.label(login, "demand:high", false)
		w.must(d, w.send(d))
		w.wrote()
	}
}

func description(summary, title string) nemoclaw.Post {
	return nemoclaw.Post{
		Kind: nemoclaw.KindDescription, Title: title,
		Description: nemoclaw.Description{Sections: []marker.Section{{Name: marker.Type, Text: "Bug fix"}, {Name: marker.Summary, Text: summary}}},
	}
}

func TestDescriptionIsRefreshedAroundTheAuthorsText(t *testing.T) {
	w := newWorld(t)
	pull := &w.item().Pull
	own := pull.Body
	for _, summary := range []string{"old words", "old words", "new words"} {
		w.run("describe", description(summary, " Retry failed uploads\n"))
	}
	w.wrote("describe", "describe")
	if marker.AuthorText(pull.Body) != own || strings.Contains(pull.Body, "old words") || pull.Title != "Retry failed uploads" {
		t.Errorf("title %q, body %q", pull.Title, pull.Body)
	}
}

func TestEditsMadeMidRunSurvive(t *testing.T) {
	w := newWorld(t)
	d := w.save("describe", description("words", "Generated"))
	d = w.must(w.gate.Edit(t.Context(), d.ID, 0, strings.Replace(d.Posts[0].Text, "words", "my summary", 1)))
	pull := &w.item().Pull
	pull.Title, pull.Body = "By hand", "Rewritten"
	wantErr(t, w.send(d), nemoclaw.ErrStale)
	w.wrote()
	w.must(d, w.send(w.stored(d)))
	if marker.AuthorText(pull.Body) != "Rewritten" || pull.Title != "By hand" || !strings.Contains(pull.Body, "\n\nmy summary\n\n") {
		t.Errorf("title %q, body %q", pull.Title, pull.Body)
	}
}

func TestDescriptionIsLeftAlone(t *testing.T) {
	w := newWorld(t)
	markerMode := description("words", "Generated")
	markerMode.Description.SlotsOnly = true
	w.run("describe", markerMode)
	w.item().Pull.Body = strings.Repeat("x", 59_900)
	w.run("describe", description("words", ""))
	w.wrote()
	w.logged("description refused")
}

func commit(entry string) nemoclaw.Post {
	content := strings.ReplaceAll("# Changes\n\n"+entry+"\n- Older, by @ada\n", "\n", "\r\n")
	return nemoclaw.Post{Kind: nemoclaw.KindCommit, Text: entry, Commit: forge.NewCommit{
		Branch: "retry", Path: "CHANGELOG.md", Message: "Note that it `fixes #1`", Content: content,
	}}
}

func TestCommitCarriesTheEditedEntry(t *testing.T) {
	w := newWorld(t)
	d := w.save("update-changelog", commit("- One\n- Two"))
	d = w.must(w.gate.Edit(t.Context(), d.ID, 0, "- Mine\n- Too\n"))
	w.must(d, w.send(d))
	if want := "# Changes\r\n\r\n- Mine\r\n- Too\r\n- Older, by @ada\r\n"; w.file != want || strings.Contains(d.Posts[0].Body, "fixes #1") {
		t.Errorf("committed %q with the message %q", w.file, d.Posts[0].Body)
	}
}

func TestCommitIsRefused(t *testing.T) {
	for want, change := range map[string]func(*world, *forge.NewCommit){
		"only the changelog": func(_ *world, c *forge.NewCommit) { c.Path = ".github/workflows/ci.yml" },
		"only to the branch": func(_ *world, c *forge.NewCommit) { c.Branch = "release" },
		"open pull request":  func(w *world, _ *forge.NewCommit) { w.item().Pull.State = forge.Merged },
		"default branch":     func(w *world, _ *forge.NewCommit) { w.DefaultBranch = "retry" },
		"fork":               func(w *world, _ *forge.NewCommit) { w.item().Pull.FromFork = true },
		"secret":             func(_ *world, c *forge.NewCommit) { c.Content += secret },
	} {
		w, post := newWorld(t), commit("- Entry")
		change(w, &post.Commit)
		if got := w.preview("update-changelog", post).Posts[0]; got.Allowed || !strings.Contains(got.Reason, want) {
			t.Errorf("allowed %v because %q, want %q", got.Allowed, got.Reason, want)
		}
	}
}
