//go:build browser

package dashboard_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// tab is a page in a Chromium of its own. Its steps wait for what they need.
type tab struct {
	t   *testing.T
	ctx context.Context
}

// newTab also fails the test if a script throws, or the page breaks its own content policy.
func newTab(t *testing.T) tab {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatalf("install Chromium: %v", err)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.StartTimeout(time.Minute), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for message, err := range messages {
			if err == nil && message.Source != "network" && (message.IsException() || message.Type == "error") {
				t.Errorf("the page reports: %s", message)
			}
		}
	}()
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		cancel()
		<-done
	})
	b := tab{t, ctx}
	b.do(chromedp.EmulateViewport(1280, 900))
	return b
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func evaluate[T any](b tab, script string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script))
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}

// sees waits until an element that the selector matches shows the text.
func (b tab) sees(selector, text string) {
	b.t.Helper()
	b.until(fmt.Sprintf("[...document.querySelectorAll(%q)].some((e) => e.checkVisibility() && e.innerText.includes(%q))", selector, text))
}

func (b tab) until(condition string) {
	b.t.Helper()
	if _, err := chromedp.Run(b.ctx, chromedp.Poll[bool](condition, chromedp.WithPollingInterval(50*time.Millisecond))); err != nil {
		b.t.Fatalf("%s: %v. The page reads:\n%s", condition, err, evaluate[string](b, "document.body.innerText"))
	}
}

// press works the first visible control whose text starts with the label, by the keyboard.
func (b tab) press(label string) {
	b.t.Helper()
	const controls = "button, a, summary"
	b.sees(controls, label)
	evaluate[chromedp.Void](b, fmt.Sprintf(`[...(document.querySelector("dialog") ?? document).querySelectorAll(%q)]
		.find((e) => e.checkVisibility() && e.innerText.startsWith(%q)).focus()`, controls, label))
	b.do(chromedp.KeyEvent("\r"))
}

// enter replaces a field's text and submits it.
func (b tab) enter(id, text string) {
	b.t.Helper()
	b.do(chromedp.WaitVisible(chromedp.CSS("#" + id)))
	evaluate[chromedp.Void](b, fmt.Sprintf(`document.getElementById(%q).value = ""`, id))
	b.do(chromedp.SendKeys(chromedp.CSS("#"+id), text+"\r"))
}

// fits checks that the view needs no sideways scrolling, wide or narrow, and
// saves its pictures if SCREENSHOTS names a folder.
func (b tab) fits(view string) {
	b.t.Helper()
	for _, screen := range []struct {
		width  int64
		scheme string
	}{{360, "dark"}, {1280, "light"}} {
		scheme := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: screen.scheme}}
		if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: scheme}); err != nil {
			b.t.Fatal(err)
		}
		b.do(chromedp.EmulateViewport(screen.width, 900))
		if width := evaluate[int64](b, "document.documentElement.scrollWidth"); width > screen.width {
			b.t.Errorf("%s is %d pixels wide on a screen of %d", view, width, screen.width)
		}
		if dir := os.Getenv("SCREENSHOTS"); dir != "" {
			picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
			if err == nil {
				err = os.WriteFile(filepath.Join(dir, view+"-"+screen.scheme+".png"), picture, 0o600)
			}
			if err != nil {
				b.t.Fatal(err)
			}
		}
	}
}
