package cmd

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/cli/go-gh/v2/pkg/jq"
	"github.com/itchyny/gojq"
	"github.com/muesli/termenv"

	"gh-prgenie/cmd/report"
	"gh-prgenie/internal/mirror"
	"gh-prgenie/internal/term"
	"gh-prgenie/tui/layout"
	"gh-prgenie/tui/theme"
)

func (c *cli) wantsJSON() bool { return c.json || c.jq != "" }

// checkJQ refuses a faulty expression before the command spends or sends anything.
func (c *cli) checkJQ() error {
	if c.jq == "" {
		return nil
	}
	query, err := gojq.Parse(c.jq)
	if err == nil {
		_, err = gojq.Compile(query)
	}
	if err != nil {
		return fmt.Errorf("cannot read the --jq expression: %w", err)
	}
	return nil
}

// show prints a command's data: value under --json, and else what draw lays out.
func (c *cli) show(value any, draw func(*report.Page)) error {
	if c.wantsJSON() {
		return c.printJSON(value)
	}
	return c.print(draw)
}

// done reports a change: value under --json, and else one line on stderr.
func (c *cli) done(value any, format string, args ...any) error {
	return c.show(value, func(*report.Page) { c.notef(format, args...) })
}

// print lays out text for a person. Under --json, stdout is taken, so it goes to stderr.
func (c *cli) print(draw func(*report.Page)) error {
	if c.wantsJSON() {
		return c.printAside(draw)
	}
	return c.printTo(c.sys.Out, c.sys.Terminal.Out, draw)
}

// printAside lays out, on stderr, text that is about the data.
func (c *cli) printAside(draw func(*report.Page)) error {
	return c.printTo(c.sys.Err, c.sys.Terminal.Err, draw)
}

func (c *cli) printTo(out io.Writer, terminal bool, draw func(*report.Page)) error {
	styles := &theme.Theme{Profile: termenv.Ascii} // not even bold
	if colours := c.sys.Terminal.Colours; terminal && colours != termenv.Ascii {
		styles = theme.New(theme.IsDark(string(c.env.Theme), c.sys.Getenv("COLORFGBG")), colours)
	}
	page := report.NewPage(styles, terminal, c.sys.Terminal.Width, c.sys.Now())
	draw(page)
	c.endProgress()
	_, err := io.WriteString(out, page.String())
	return err
}

func (c *cli) printJSON(value any) error {
	data := new(bytes.Buffer)
	encoder := json.NewEncoder(data)
	encoder.SetEscapeHTML(false)
	if c.sys.Terminal.Out {
		encoder.SetIndent("", "  ")
	}
	if err := encoder.Encode(value); err != nil {
		return err
	}
	if c.jq != "" {
		selected := new(bytes.Buffer)
		if err := jq.Evaluate(data, selected, c.jq); err != nil {
			return fmt.Errorf("apply --jq: %w", err)
		}
		data = selected
	}
	if c.sys.Terminal.Out {
		data = bytes.NewBufferString(term.Clean(data.String()))
	}
	c.endProgress()
	_, err := data.WriteTo(c.sys.Out)
	return err
}

// orEmpty returns items in a form that JSON writes as an array, also when there are none.
func orEmpty[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// notef tells the person something on stderr. Any goroutine may call it.
func (c *cli) notef(format string, args ...any) {
	c.writeErr(term.Clean(fmt.Sprintf(format, args...))+"\n", false)
}

// progressf shows, on a terminal only, a line that the next output replaces.
func (c *cli) progressf(format string, args ...any) {
	if c.sys.Terminal.Err {
		c.writeErr(layout.Fit(term.Line(fmt.Sprintf(format, args...)), c.sys.Terminal.Width-1), true)
	}
}

// loading returns the function that shows how far a fetch has come.
func (c *cli) loading(what fmt.Stringer) func(mirror.Progress) {
	c.progressf("Reading %s…", what)
	return func(p mirror.Progress) { c.progressf("Reading %s: %s (%d)…", what, p.Stage, p.Done) }
}

func (c *cli) endProgress() { c.writeErr("", false) }

func (c *cli) writeErr(text string, isProgress bool) {
	c.stderr.Lock()
	defer c.stderr.Unlock()
	if c.showProgress {
		text = "\r\x1b[K" + text
	}
	c.showProgress = isProgress
	fmt.Fprint(c.sys.Err, text)
}

// createFile writes a new file, never over one that is there, and leaves none behind if it fails.
func createFile(path string, mode fs.FileMode, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already: move it away, or name another file", path)
	} else if err != nil {
		return err
	}
	if err := errors.Join(write(file), file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
