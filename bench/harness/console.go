//go:build bench && linux

package harness

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/hinshun/vt10x"
)

const (
	columns, rows = 120, 40
	// patience is how long a screen may take to show what is awaited.
	patience = time.Minute
	// longestPause spreads keys over the renderer's tick. Sent at once after a frame, each would wait a whole one.
	longestPause = 17 * time.Millisecond
)

// Console is a program in a pseudo-terminal, whose screen is read through an emulator.
type Console struct {
	tb       testing.TB
	cmd      *exec.Cmd
	terminal *os.File
	screen   vt10x.Terminal
	// drawn signals new output, and is closed when the program has ended.
	drawn chan struct{}
	// since is the start, or the time of the last key.
	since time.Time
	// Close ends the program.
	Close func()
}

// Open starts the program in a terminal of 120×40.
func (p Program) Open(args ...string) *Console {
	p.tb.Helper()
	c := &Console{
		tb: p.tb, cmd: p.With("TERM=xterm-256color", "COLORTERM=truecolor").Command(args...),
		screen: vt10x.New(vt10x.WithSize(columns, rows)), drawn: make(chan struct{}, 1), since: time.Now(),
	}
	var err error
	c.terminal, err = pty.StartWithSize(c.cmd, &pty.Winsize{Cols: columns, Rows: rows})
	Check(p.tb, err)
	c.Close = sync.OnceFunc(func() {
		_ = c.cmd.Process.Signal(os.Interrupt) // It may have ended already.
		_ = c.cmd.Wait()
		c.terminal.Close()
	})
	p.tb.Cleanup(c.Close)
	go c.emulate()
	return c
}

func (c *Console) emulate() {
	defer close(c.drawn)
	for output := bufio.NewReaderSize(c.terminal, 1<<16); c.screen.Parse(output) == nil; {
		select {
		case c.drawn <- struct{}{}:
		default:
		}
	}
}

// Press types a key after a short random pause.
func (c *Console) Press(key string) *Console {
	c.tb.Helper()
	time.Sleep(rand.N(longestPause))
	c.since = time.Now()
	_, err := c.terminal.WriteString(key)
	Check(c.tb, err)
	return c
}

// Shows waits until the screen matches, and returns the time since the last key, or the start.
func (c *Console) Shows(pattern *regexp.Regexp) time.Duration {
	c.tb.Helper()
	return c.await(pattern, pattern.MatchString)
}

// Changes types a key, and returns the time until the pattern matches another text than before.
func (c *Console) Changes(key string, pattern *regexp.Regexp) time.Duration {
	c.tb.Helper()
	before := pattern.FindString(c.screen.String())
	return c.Press(key).await(pattern, func(screen string) bool {
		now := pattern.FindString(screen)
		return now != "" && now != before
	})
}

func (c *Console) await(pattern *regexp.Regexp, shown func(screen string) bool) time.Duration {
	c.tb.Helper()
	for timeout := time.After(patience); !shown(c.screen.String()); {
		select {
		case _, running := <-c.drawn:
			if !running {
				c.tb.Fatalf("the console ended before it showed %s:\n%s", pattern, c.screen)
			}
		case <-timeout:
			c.tb.Fatalf("the console did not show %s:\n%s", pattern, c.screen)
		}
	}
	return time.Since(c.since)
}

// PeakMB returns the most resident memory that the program has held.
func (c *Console) PeakMB() float64 {
	c.tb.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", c.cmd.Process.Pid))
	Check(c.tb, err)
	return megabytes(c.tb, string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
}

// CPU watches the program for a while, and returns the percentage of one core that it used.
func (c *Console) CPU(span time.Duration) float64 {
	c.tb.Helper()
	before := c.busy()
	time.Sleep(span)
	return 100 * float64(c.busy()-before) / float64(span)
}

// busy sums the scheduler's count for each thread, which is far finer than the ticks in stat.
func (c *Console) busy() (total time.Duration) {
	c.tb.Helper()
	threads, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", c.cmd.Process.Pid))
	Check(c.tb, err)
	if len(threads) == 0 {
		c.tb.Fatal("this kernel has no schedstat to read the use of the CPU from")
	}
	for _, thread := range threads {
		text, err := os.ReadFile(thread)
		Check(c.tb, err)
		var ran time.Duration
		_, err = fmt.Sscan(string(text), &ran)
		Check(c.tb, err)
		total += ran
	}
	return total
}
