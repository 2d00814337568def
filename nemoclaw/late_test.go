package nemoclaw_test

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"gh-prgenie/internal/forge"
	"gh-prgenie/nemoclaw"
)

const writeLag = 15 * time.Second

// sendLate sends a draft whose first write the forge applies only after a delay.
// It needs the clock of [synctest].
func (w *world) sendLate(d nemoclaw.Draft, delay time.Duration, crash bool) {
	w.now, w.Facts.Capabilities.WriteLag = time.Now, writeLag
	w.late = func(apply func()) {
		due := time.Now().Add(delay)
		w.beforeLook = func() {
			if !time.Now().Before(due) {
				w.beforeLook = func() {}
				apply()
			}
		}
		if crash {
			panic("crash")
		}
	}
	if crash {
		w.crashWhileSending(d)
	} else {
		wantErr(w.t, w.send(d), forge.ErrUncertain)
	}
}

func TestAWriteThatArrivesLateIsMadeOnce(t *testing.T) {
	again := map[string]func(*world, nemoclaw.Draft, nemoclaw.Post) nemoclaw.Draft{
		"send":  func(_ *world, d nemoclaw.Draft, _ nemoclaw.Post) nemoclaw.Draft { return d },
		"rerun": func(w *world, _ nemoclaw.Draft, p nemoclaw.Post) nemoclaw.Draft { return w.save("triage", p) },
		"drop and rerun": func(w *world, d nemoclaw.Draft, p nemoclaw.Post) nemoclaw.Draft {
			w.must(d, w.gate.Drop(w.t.Context(), d.ID, viewer))
			return w.save("triage", p)
		},
	}
	for name, post := range everyKind() {
		for how, draft := range again {
			for end, crash := range map[string]bool{"crash": true, "timeout": false} {
				t.Run(name+"/"+end+"/"+how, func(t *testing.T) {
					synctest.Test(t, func(t *testing.T) {
						w := newWorld(t)
						d := w.save("triage", post)
						w.sendLate(d, writeLag-time.Second, crash)
						if err := w.send(draft(w, d, post)); err != nil && !errors.Is(err, nemoclaw.ErrStale) {
							t.Error(err)
						}
						time.Sleep(writeLag)
						w.beforeLook()
						w.wrote(name)
					})
				})
			}
		}
	}
}

func TestAWriteThatNeverArrivesIsMadeAfterTheWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t)
		d := w.save("triage", comment("text"))
		w.sendLate(d, time.Hour, true)
		w.must(d, w.send(d))
		w.wrote("comment")
		w.logged("comment sent")
	})
}

func TestAnInterruptedPostIsLoggedWhateverReplacesIt(t *testing.T) {
	for name, tc := range map[string]struct {
		replace func(*world, nemoclaw.Draft)
		want    string
	}{
		"another text": {func(w *world, _ nemoclaw.Draft) { w.save("triage", comment("second")) }, "comment sent"},
		"another kind": {func(w *world, _ nemoclaw.Draft) { w.save("triage", labels("risk:high")) }, "comment sent"},
		"an edit":      {func(w *world, d nemoclaw.Draft) { w.must(w.gate.Edit(w.t.Context(), d.ID, 0, "second")) }, "comment failed"},
		"a drop":       {func(w *world, d nemoclaw.Draft) { w.must(d, w.gate.Drop(w.t.Context(), d.ID, viewer)) }, "comment dropped"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			d := w.save("triage", comment("first"))
			w.crashWhileSending(d)
			tc.replace(w, d)
			w.logged(tc.want)
			entries, _ := w.gate.Log(t.Context(), nemoclaw.LogQuery{})
			for _, e := range entries {
				if !strings.HasSuffix(e.Body, "first") || !strings.Contains(e.Reason, "on the forge") {
					t.Errorf("logged %q for the reason %q", e.Body, e.Reason)
				}
			}
		})
	}
}
